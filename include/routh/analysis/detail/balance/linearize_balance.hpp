#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// The linear model about the balance at q, with the steady rates v.
ROUTH_ENGINE
LinearLagrangian<double> linearize_balance(const Dynamics& dynamics, const Balance& balance,
                                           const Eigen::VectorXd& q, const Eigen::VectorXd& v = {});

/// The basis Z of the linear model: column k is the displacement of all coordinates per unit of its
/// coordinate k.
ROUTH_ENGINE
Eigen::MatrixXd basis_of_balance(const Dynamics& dynamics, const Balance& balance,
                                 const Eigen::VectorXd& q, const Eigen::VectorXd& v = {});

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/balance/linearize_balance.ipp>
#endif
