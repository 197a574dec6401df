#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/linear/stability_report.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// The stability of the balance at q, with the steady rates v.
ROUTH_ENGINE
Stability<double> judge_balance(const Dynamics& dynamics, const Balance& balance,
                                const Eigen::VectorXd& q, const Eigen::VectorXd& v);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/balance/judge_balance.ipp>
#endif
