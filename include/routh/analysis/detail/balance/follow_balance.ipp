#pragma once

#include <routh/analysis/detail/balance/attitude_approach.hpp>
#include <routh/analysis/detail/balance/balanced_positions.hpp>
#include <routh/analysis/detail/balance/branch_follower.hpp>
#include <routh/analysis/detail/balance/follow_balance.hpp>
#include <routh/analysis/detail/balance/fork_curve.hpp>
#include <routh/analysis/detail/balance/in_chart.hpp>

namespace routh::detail {

/// Takes a branch from a chart's coordinates to the system's.
ROUTH_ENGINE
void lift_branch(const Chart& chart, Branch& branch) {
    for (Branch::Point& point : branch.points) {
        lift_report(chart, point.state.q, point.stability);
        for (ComplexMode<double>& mode : point.modes) {
            lift_mode(chart, point.state.q, mode);
        }
        point.state = chart.lifted(point.state);
    }
    for (Branch::Fold& fold : branch.folds) {
        fold.state = chart.lifted(fold.state);
    }
    for (Branch::Change& change : branch.changes) {
        change.state = chart.lifted(change.state);
    }
}

ROUTH_ENGINE
Branch follow_balance(const Family& family, const Balance& balance, const Eigen::VectorXd& guess,
                      const ParameterRange& range) {
    require_range(range);
    // The chart must show the rates, and those at one end may be zero.
    Member sample = family(range.from);
    const bool is_charted = !sample.dynamics->description().attitudes.empty();
    bool has_own_rates = true;
    if (is_charted && all_zero(sample.v)) {
        sample.v = family(range.at(1)).v;
        has_own_rates = all_zero(sample.v);
    }
    Branch branch;
    in_chart(*sample.dynamics, balance, {guess, sample.v}, Given::guess, ChartStyle::symmetric,
             [&](const Chart& chart, const Balance& own) {
                 const Family charted = [&](double value) -> Member {
                     const Member member = family(value);
                     return {chart.rebound(member.dynamics), chart.rates(member.v)};
                 };
                 const Eigen::VectorXd first =
                     has_own_rates ? starting_positions<double>(*sample.dynamics, chart, own)
                                   : chart.state.q;
                 const Member member = charted(range.from);
                 const Eigen::VectorXd q =
                     balanced_positions<double>(*member.dynamics, own, first, member.v);
                 branch = BranchFollower<double>(charted, own, q, range.from, range)
                              .follow(range.to > range.from);
                 lift_branch(chart, branch);
             });
    return branch;
}

ROUTH_ENGINE
Branch follow_fork(const Family& family, const Balance& balance, const Branch& branch,
                   const Branch::Change& fork, const ParameterRange& range, int side) {
    require_start(fork.value, range, side);
    return other_branch<double>(family, balance, branch, fork, range, side);
}

} // namespace routh::detail
