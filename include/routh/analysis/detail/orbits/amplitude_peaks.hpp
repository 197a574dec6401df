#pragma once

#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/orbits/orbit_arc.hpp>
#include <routh/analysis/detail/orbits/orbit_path.hpp>
#include <routh/analysis/detail/orbits/orbit_report.hpp>
#include <routh/analysis/orbit_branch.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace routh::detail {

/// The point of a branch that a solution u stands for.
template <Real Scalar>
OrbitBranch::Point branch_point(OrbitEquations<Scalar>& e, const Column<Scalar>& u,
                                Bifurcation kind = Bifurcation::none) {
    OrbitBranch::Point point;
    describe(e, u, point);
    point.value = e.value(u);
    point.kind = kind;
    return point;
}

/// Finds the local maxima of the amplitude of `OrbitOptions::coordinate` as a branch grows. One
/// counts only once the amplitude has fallen from it by more than the noise, so a plateau has none.
template <Real Scalar>
class AmplitudePeaks {
public:
    using Vector = Column<Scalar>;
    using Arc = OrbitArc<Scalar>;
    using Found = OrbitBranch::Point;

    explicit AmplitudePeaks(OrbitEquations<Scalar>& equations) : e_(equations) {}

    /// Looks at the last three points of a branch, which two arcs join.
    void look(OrbitBranch& branch, const Arc& earlier, const Arc& later) {
        const std::size_t last = branch.points.size() - 1;
        const Scalar before = height(branch.points[last - 2]);
        const Scalar middle = height(branch.points[last - 1]);
        const Scalar after = height(branch.points[last]);
        const Scalar noise =
            std::max(tolerance::negligible, 100 * e_.step_tolerance) * e_.scales[coordinate()];
        valley_ = std::min(valley_.value_or(before), middle);
        if (middle >= before && middle > after && middle > *valley_ + noise &&
            (!candidate_ || middle > height(*candidate_) + noise)) {
            // At a fork the corrector may fail, and the highest point is all that is known.
            candidate_ = branch.points[last - 1];
            candidate_->next = last;
            unless_refused([&] { return candidate_ = located(earlier, later, last); });
        }
        if (candidate_ && after > height(*candidate_) + noise) {
            candidate_.reset();
        } else if (candidate_ && after < height(*candidate_) - noise) {
            branch.peaks.push_back(*candidate_);
            candidate_.reset();
            valley_ = after;
        }
    }

private:
    Index coordinate() const { return e_.options.coordinate; }
    Scalar height(const Orbit& orbit) const { return orbit.amplitudes[coordinate()]; }

    /// A multiple of the amplitude's derivative along the branch, by central differences on its
    /// tangent.
    Scalar rise(const CurveStep<Scalar>& at) {
        const auto extent_at = [&](Scalar offset) {
            const OrbitPath<Scalar> path(e_, e_.evaluate(moved(at.u, offset, at.direction)).x,
                                         false);
            return path.extreme(coordinate(), 1) + path.extreme(coordinate(), -1);
        };
        return extent_at(tolerance::distinct) - extent_at(-tolerance::distinct);
    }

    /// The peak within two arcs whose common point is the highest. They end at the point `last`.
    Found located(const Arc& earlier, const Arc& later, std::size_t last) {
        const Scalar middle = rise(later.from);
        const bool is_later = middle > 0;
        const Arc& arc = is_later ? later : earlier;
        const Scalar outer = rise(is_later ? arc.to : arc.from);
        const auto slope = [&](const Vector& u) { return rise({u, arc.tangent(u)}); };
        const typename Arc::Ends ends{is_later ? middle : outer, is_later ? outer : middle};
        Found peak =
            branch_point(e_, (outer > 0) != is_later ? arc.zero_of(slope, ends).u : later.from.u);
        peak.next = is_later ? last : last - 1;
        return peak;
    }

    OrbitEquations<Scalar>& e_;
    /// The least amplitude since the last peak.
    std::optional<Scalar> valley_;
    /// A maximum from which the amplitude has not yet fallen clearly.
    std::optional<Found> candidate_;
};

} // namespace routh::detail
