#pragma once

#include <routh/analysis/detail/balance/balance_judge.hpp>
#include <routh/analysis/detail/balance/in_chart.hpp>
#include <routh/analysis/detail/balance/judge_balance.hpp>

namespace routh::detail {

ROUTH_ENGINE
Stability<double> judge_balance(const Dynamics& dynamics, const Balance& balance,
                                const Eigen::VectorXd& q, const Eigen::VectorXd& v) {
    Stability<double> report;
    in_chart(dynamics, balance, {q, v}, Given::balance, ChartStyle::symmetric,
             [&report](const Chart& chart, const Balance& own) {
                 const auto& [y, rates] = chart.state;
                 report = BalanceJudge<double>(*chart.dynamics, own, y, rates).report();
                 lift_report(chart, y, report);
             });
    return report;
}

} // namespace routh::detail
