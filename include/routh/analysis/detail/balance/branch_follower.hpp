#pragma once

#include <routh/analysis/branch.hpp>
#include <routh/analysis/detail/balance/balance_curve.hpp>
#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/balance_judge.hpp>
#include <routh/analysis/detail/balance/balanced_positions.hpp>
#include <routh/analysis/detail/balance/unless_refused.hpp>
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

/// Predictor-corrector continuation along a `BalanceCurve`: controls the step size, and locates
/// folds and changes of stability within each step.
template <Real Scalar>
class BranchFollower {
public:
    using Vector = Column<Scalar>;

    BranchFollower(const Family& family, const Balance& balance, const Vector& guess,
                   const ParameterRange& range)
        : balance_(balance), range_(range),
          curve_(family, balance, first_positions(family, guess), range) {}

    Branch follow() {
        Step at{curve_.first(), curve_.across_parameter() * (range_.to > range_.from ? 1 : -1)};
        at.direction = curve_.tangent(at.u, at.direction);
        branch_.points.push_back(point_at(at.u));
        try {
            do {
                if (std::ssize(branch_.points) > 20 * Index{range_.steps} + 2000) {
                    fail("the branch has wound to and fro without leaving the range");
                }
                at = advance(at);
                curve_.note(at.u);
            } while (place(at.u) > 0 && place(at.u) < range_.steps);
        } catch (const Error& error) {
            branch_.stopped = text("after ", branch_.points.back().value, ": ", error.what());
        }
        return std::move(branch_);
    }

private:
    /// The share of a step within which two changes of the verdict are one. It is wider than in
    /// `stability_changes`, since next to a fork the corrector's points have fewer digits.
    static constexpr double thin_share = 1e-3;

    struct Step {
        Vector u;
        Vector direction;
    };

    Vector first_positions(const Family& family, const Vector& guess) const {
        const Member member = family(range_.from);
        return balanced_positions<Scalar>(*member.dynamics, balance_, guess, member.v);
    }

    /// The parameter, in steps from the range's start.
    Scalar place(const Vector& u) const {
        const Scalar steps =
            (u[curve_.last()] - range_.from) / (range_.to - range_.from) * range_.steps;
        return range_.at(round(steps)) == u[curve_.last()] ? round(steps) : steps;
    }

    /// Takes one step, halving its length until it succeeds. Rethrows if it fails at any length.
    Step advance(const Step& from) {
        for (bool may_land = true;; may_land = !may_land) {
            try {
                Step next = stepped(from, may_land);
                Branch::Point point = point_at(next.u);
                look_between(from, next, point.stability.verdict);
                branch_.points.push_back(std::move(point));
                length_ = std::min(2 * length_, 2.0);
                return next;
            } catch (const Error&) {
                length_ /= may_land ? 1 : 2;
                if (length_ < tolerance::rank) {
                    throw;
                }
            }
        }
    }

    /// One predictor-corrector step. If `may_land`, it ends exactly on the range's next value when
    /// that is within reach, which fails at a fold or a bifurcation.
    Step stepped(const Step& from, bool may_land) {
        const Index last = curve_.last();
        const Vector unit = from.direction / curve_.length(from.direction);
        const Scalar here = place(from.u);
        const bool rises = (unit[last] > 0) == (range_.to > range_.from);
        const Scalar target = range_.at(rises ? std::floor(here) + 1 : std::ceil(here) - 1);
        const Scalar to_target = abs((target - from.u[last]) / unit[last]);
        const Scalar longest = std::min(length_, 0.1 / curve_.move(unit));
        const bool lands = may_land && to_target <= longest;
        // The tangent underestimates the distance to a fold by half, so allow a step past one on
        // that value.
        const Scalar stride = lands ? to_target : std::min(longest, 2.7 * to_target);
        Vector guess = from.u + stride * unit;
        guess[last] = lands ? target : guess[last];
        const Vector u =
            curve_.corrected(guess, lands ? curve_.across_parameter() : curve_.across(unit));
        const Vector direction = curve_.tangent(u, curve_.across(unit));
        const bool has_passed = may_land && (u[last] - target) * (target - from.u[last]) > 0;
        if (curve_.length(u - guess) > 0.2 * stride + tolerance::solved ||
            curve_.across(unit).dot(direction) < 0.9 || has_passed || place(u) < 0 ||
            place(u) > range_.steps) {
            fail("the branch has a corner");
        }
        return {u, direction};
    }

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
            return known.emplace(share, curve_.corrected(guess, normal)).first->second;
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
                return unless_refused(
                           [&] { return curve_.tangent(at(share), normal)[last] > 0; }) == rises;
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
    /// The arclength of the next step.
    Scalar length_ = 2;
};

} // namespace routh::detail
