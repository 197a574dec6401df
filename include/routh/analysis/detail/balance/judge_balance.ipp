#pragma once

#include <routh/analysis/detail/balance/balance_judge.hpp>
#include <routh/analysis/detail/balance/judge_balance.hpp>

namespace routh::detail {

ROUTH_ENGINE
Stability<double> judge_balance(const Dynamics& dynamics, const Balance& balance,
                                const Eigen::VectorXd& q, const Eigen::VectorXd& v) {
    return BalanceJudge<double>(dynamics, balance, q, v).report();
}

} // namespace routh::detail
