#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/branch.hpp>
#include <routh/analysis/detail/balance/family.hpp>
#include <routh/analysis/parameter_range.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// The branch of a family's balances that begins near a guess.
ROUTH_ENGINE
Branch follow_balance(const Family& family, const Balance& balance, const Eigen::VectorXd& guess,
                      const ParameterRange& range);

/// The other branch through a fork of one.
ROUTH_ENGINE
Branch follow_fork(const Family& family, const Balance& balance, const Branch& branch,
                   const Branch::Change& fork, const ParameterRange& range, int side);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/balance/follow_balance.ipp>
#endif
