#pragma once

#include <routh/analysis/detail/balance/balanced_positions.hpp>
#include <routh/analysis/detail/balance/find_balance.hpp>
#include <routh/analysis/detail/balance/multistart.hpp>

#include <vector>

namespace routh::detail {

ROUTH_ENGINE
Eigen::VectorXd find_balance(const Dynamics& dynamics, const Balance& balance,
                             const Eigen::VectorXd& guess, const Eigen::VectorXd& v) {
    return balanced_positions<double>(dynamics, balance, guess, v);
}

ROUTH_ENGINE
std::vector<Eigen::VectorXd> find_equilibria(const Dynamics& dynamics, const Balance& balance,
                                             const Eigen::VectorXd& low,
                                             const Eigen::VectorXd& high) {
    return balances_within<double>(dynamics, balance, low, high);
}

} // namespace routh::detail
