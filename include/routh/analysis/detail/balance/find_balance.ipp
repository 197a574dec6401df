#pragma once

#include <routh/analysis/detail/balance/attitude_approach.hpp>
#include <routh/analysis/detail/balance/balanced_positions.hpp>
#include <routh/analysis/detail/balance/find_balance.hpp>
#include <routh/analysis/detail/balance/in_chart.hpp>
#include <routh/analysis/detail/balance/multistart.hpp>

#include <vector>

namespace routh::detail {

ROUTH_ENGINE
State<double> find_balance(const Dynamics& dynamics, const Balance& balance,
                           const Eigen::VectorXd& guess, const Eigen::VectorXd& v) {
    State<double> found;
    in_chart(dynamics, balance, {guess, v}, Given::guess,
             all_zero(v) ? ChartStyle::body_axes : ChartStyle::symmetric,
             [&](const Chart& chart, const Balance& own) {
                 const Eigen::VectorXd y = starting_positions<double>(dynamics, chart, own);
                 const Eigen::VectorXd& rates = chart.state.v;
                 found = chart.lifted(
                     {balanced_positions<double>(*chart.dynamics, own, y, rates), rates});
             });
    return found;
}

ROUTH_ENGINE
std::vector<Eigen::VectorXd> find_equilibria(const Dynamics& dynamics, const Balance& balance,
                                             const Eigen::VectorXd& low,
                                             const Eigen::VectorXd& high) {
    std::vector<Eigen::VectorXd> found;
    in_chart(dynamics, balance, {low, {}}, Given::guess, ChartStyle::body_axes,
             [&](const Chart& chart, const Balance& own) {
                 found = Multistart<double>(dynamics, balance, low, high).run(chart, own);
             });
    return found;
}

} // namespace routh::detail
