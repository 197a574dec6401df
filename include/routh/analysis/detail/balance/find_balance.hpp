#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh::detail {

/// An equilibrium near a guess, or a steady motion at the rates v.
ROUTH_ENGINE
State<double> find_balance(const Dynamics& dynamics, const Balance& balance,
                           const Eigen::VectorXd& guess, const Eigen::VectorXd& v = {});

/// The equilibria with low ≤ q ≤ high.
ROUTH_ENGINE
std::vector<Eigen::VectorXd> find_equilibria(const Dynamics& dynamics, const Balance& balance,
                                             const Eigen::VectorXd& low,
                                             const Eigen::VectorXd& high);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/balance/find_balance.ipp>
#endif
