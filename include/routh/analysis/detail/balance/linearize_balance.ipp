#pragma once

#include <routh/analysis/detail/balance/linear_model.hpp>
#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/analysis/detail/balance/linearize_balance.hpp>

namespace routh::detail {

ROUTH_ENGINE
LinearLagrangian<double> linearize_balance(const Dynamics& dynamics, const Balance& balance,
                                           const Eigen::VectorXd& q, const Eigen::VectorXd& v) {
    return linear_model_with_inputs(Linearisation<double>(dynamics, balance, q, v).smooth_forces(),
                                    dynamics.names);
}

ROUTH_ENGINE
Eigen::MatrixXd basis_of_balance(const Dynamics& dynamics, const Balance& balance,
                                 const Eigen::VectorXd& q) {
    return Linearisation<double>(dynamics, balance, q).forces.basis;
}

} // namespace routh::detail
