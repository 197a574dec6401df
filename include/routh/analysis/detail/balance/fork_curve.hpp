#pragma once

#include <routh/analysis/branch.hpp>
#include <routh/analysis/detail/balance/balance_curve.hpp>
#include <routh/analysis/detail/balance/branch_follower.hpp>
#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/curve_follower.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>

namespace routh::detail {

/// Branch switching at a fork of balances. The first point of the new branch is sought in a
/// hyperplane that is parallel to the old one, and offset along the mode whose pole passes zero.
template <Real Scalar>
Branch other_branch(const Family& family, const Balance& balance, const Branch& branch,
                    const Branch::Change& fork, const ParameterRange& range, int side) {
    using Vector = Column<Scalar>;
    const Member member = family(fork.value);
    if (!member.dynamics->description().attitudes.empty()) {
        fail("switch_branch takes no equilibria of ball or free joints; start follow_equilibrium "
             "from a guess on the other branch");
    }
    const Scalar span = abs(range.to - range.from);
    // Of the step that passes the fork nearest, the end that is farther from it.
    const Branch::Point* beside = nullptr;
    Scalar nearest = std::numeric_limits<Scalar>::infinity();
    for (std::size_t i = 1; i < branch.points.size(); ++i) {
        const Branch::Point& a = branch.points[i - 1];
        const Branch::Point& b = branch.points[i];
        if (a.value != b.value && is_within(fork.value, {a.value, b.value}) &&
            a.state.q.size() == fork.state.q.size()) {
            const Scalar share = (fork.value - a.value) / (b.value - a.value);
            const Vector off =
                moved<Vector>(moved<Vector>(fork.state.q, share - 1, a.state.q), -share, b.state.q);
            if (dot(off, off) < nearest) {
                nearest = dot(off, off);
                beside = share > 0.5 ? &a : &b;
            }
        }
    }
    const auto refuse = [&] {
        fail("no other branch of balances was found at ", fork.value,
             "; take a change of this branch that is no fold, or at a Hopf point use follow_orbit");
    };
    const auto is_here = [&](const Branch::Fold& fold) {
        return abs(fold.value - fork.value) <= tolerance::negligible * span;
    };
    if (beside == nullptr || std::any_of(branch.folds.begin(), branch.folds.end(), is_here)) {
        refuse();
    }
    BalanceCurve<Scalar> curve(family, balance, beside->state.q, beside->value, range);
    const Vector origin = curve.point(fork.state.q, fork.value);
    const Vector old = moved(curve.first(), -1, origin);
    Vector mode = curve.critical_mode(moved(origin, tolerance::distinct, old));
    mode = moved(mode, -dot(curve.across(old), mode) / dot(curve.across(old), old), old);
    mode *= side / arclength(curve, mode);
    // The offset grows until the parameter tells the new branch from the fork.
    const Scalar least = std::max<Scalar>(0x1p-60, tolerance::given * curve.move(origin));
    for (Scalar offset = least; offset < 0x1p60; offset *= 2) {
        const auto found = unless_refused(
            [&] { return corrected(curve, moved(origin, offset, mode), curve.across(mode)); });
        const Scalar value = found ? (*found)[curve.last()] : fork.value;
        const Scalar steps = abs(value - fork.value) / span * range.steps;
        if (steps > 1.0 / 64 && steps < 1) {
            require_inside(fork.value, value, range);
            return BranchFollower<Scalar>(family, balance, curve.state(*found).q, value, range)
                .follow(value > fork.value);
        }
    }
    refuse();
    return {};
}

} // namespace routh::detail
