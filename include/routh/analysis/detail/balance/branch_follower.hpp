#pragma once

#include <routh/analysis/branch.hpp>
#include <routh/analysis/detail/balance/balance_curve.hpp>
#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/balance_judge.hpp>
#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/curve_follower.hpp>
#include <routh/analysis/mode_tracking.hpp>
#include <routh/analysis/parameter_range.hpp>
#include <routh/analysis/stability_changes.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Makes the `Branch` of a `BalanceCurve`: judges each point, and locates folds and changes of
/// stability within each step.
template <Real Scalar>
class BranchFollower {
public:
    using Vector = Column<Scalar>;

    /// q is the balance at the parameter's first `value`.
    BranchFollower(const Family& family, const Balance& balance, const Vector& q, Scalar value,
                   const ParameterRange& range)
        : balance_(balance), range_(range), curve_(family, balance, q, value, range) {}

    /// The parameter at first `rises` or falls.
    Branch follow(bool rises) {
        Step at{curve_.first(), across_parameter<Scalar>(curve_.first(), rises ? 1 : -1)};
        at.direction = unit_tangent(curve_, at.u, at.direction);
        branch_.points.push_back(point_at(at.u));
        branch_.stopped = CurveFollower<BalanceCurve<Scalar>, Scalar>(curve_, range_)
                              .follow(
                                  at,
                                  [this](const Step& from, const Step& to) {
                                      Branch::Point point = point_at(to.u);
                                      look_between(from, to, point.stability.verdict);
                                      branch_.points.push_back(std::move(point));
                                  },
                                  [this](const Step& end) { curve_.note(end.u); });
        return std::move(branch_);
    }

private:
    /// The share of a step within which two changes of the verdict are one. It is wider than in
    /// `stability_changes`, since next to a fork the corrector's points have fewer digits.
    static constexpr double thin_share = 1e-3;

    using Step = CurveStep<Scalar>;

    BalanceJudge<Scalar> judge_at(const Member& member, const State<Scalar>& state) const {
        return {*member.dynamics, balance_, state.q, state.v};
    }

    Branch::Point point_at(const Vector& u) {
        const Member member = curve_.member(u);
        const State<Scalar> state = curve_.state(u);
        const BalanceJudge<Scalar> judge = judge_at(member, state);
        std::vector<ComplexMode<Scalar>> modes;
        if (!branch_.points.empty()) {
            for (const ComplexMode<Scalar>& mode : branch_.points.back().modes) {
                modes.push_back({mode.pole, mode.shape(judge.forces().free)});
            }
        }
        modes = modes_after(modes, linear_model(judge.forces(), member.dynamics->names));
        for (ComplexMode<Scalar>& mode : modes) {
            mode.shape = in_all_coordinates(judge.forces().basis, mode.shape);
        }
        return {u[curve_.last()], state, judge.report(), modes};
    }

    /// Locates the changes of stability and any fold between two points, by bisection.
    void look_between(const Step& from, const Step& to, Verdict verdict) {
        const Index last = curve_.last();
        const Vector normal = curve_.across(to.u - from.u);
        // Guesses from the nearest known points keep to this branch where another crosses it.
        std::map<double, Vector> known{{0, from.u}, {1, to.u}};
        const auto at = [&](double share) -> Vector {
            const auto high = known.lower_bound(std::clamp(share, 0.0, 1.0));
            if (high->first == std::clamp(share, 0.0, 1.0)) {
                return high->second;
            }
            const auto& [place, u] = *std::prev(high);
            const Vector guess = u + (share - place) / (high->first - place) * (high->second - u);
            return known.emplace(share, corrected(curve_, guess, normal)).first->second;
        };
        const auto step = static_cast<double>(branch_.points.size());
        std::vector<StabilityChange> changes = changes_;
        add_changes(
            [&](double share) {
                return unless_refused([&] {
                    const Vector u = at(share);
                    return judge_at(curve_.member(u), curve_.state(u)).report().verdict;
                });
            },
            step, branch_.points.back().stability.verdict, verdict, thin_share, changes);
        std::vector<Branch::Change> placed;
        for (const auto& [position, before, after] : changes) {
            if (placed.size() < changes_.size() && changes_[placed.size()].value == position) {
                placed.push_back(branch_.changes[placed.size()]);
                placed.back().after = after;
            } else {
                const Vector u = at(position - step);
                placed.push_back({u[last], curve_.state(u), before, after});
            }
        }
        const bool rises = from.direction[last] > 0;
        if (rises != (to.direction[last] > 0)) {
            const auto goes_on = [&](double share) {
                return unless_refused([&] {
                           return unit_tangent(curve_, at(share), normal)[last] > 0;
                       }) == rises;
            };
            const Vector u = at(last_holding(goes_on, 0, 1));
            branch_.folds.push_back({u[last], curve_.state(u)});
        }
        changes_ = std::move(changes);
        branch_.changes = std::move(placed);
    }

    Balance balance_;
    ParameterRange range_;
    BalanceCurve<Scalar> curve_;
    Branch branch_;
    /// The branch's changes, each located by a fractional index into the list of points.
    std::vector<StabilityChange> changes_;
};

} // namespace routh::detail
