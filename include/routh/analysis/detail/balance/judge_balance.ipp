#pragma once

#include <routh/analysis/detail/balance/balance_judge.hpp>
#include <routh/analysis/detail/balance/in_chart.hpp>
#include <routh/analysis/detail/balance/judge_balance.hpp>
#include <routh/analysis/detail/balance/unless_refused.hpp>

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
    if (report.verdict == Verdict::linearly_stable && !dynamics.description().attitudes.empty() &&
        !all_zero(v) && balance.held.empty() && balance.accelerating.empty() && !balance.time) {
        // The energy may be definite in axes that turn. The poles stay those of the fixed ones.
        in_chart(
            dynamics, balance, {q, v}, Given::balance, ChartStyle::rotating,
            [&report](const Chart& chart, const Balance& own) {
                const auto other = unless_refused([&] {
                    return BalanceJudge<double>(*chart.dynamics, own, chart.state.q, chart.state.v)
                        .report();
                });
                if (other && other->is_conclusive && other->verdict == Verdict::stable) {
                    report.verdict = other->verdict;
                    report.is_conclusive = true;
                    report.reason = "in axes that turn with a part of the spin, " + other->reason;
                    report.hessian = other->hessian;
                    report.amended_hessian = other->amended_hessian;
                }
            });
    }
    return report;
}

} // namespace routh::detail
