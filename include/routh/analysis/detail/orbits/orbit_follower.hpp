#pragma once

#include <routh/analysis/detail/curve_follower.hpp>
#include <routh/analysis/detail/orbits/amplitude_peaks.hpp>
#include <routh/analysis/detail/orbits/arc_bifurcations.hpp>
#include <routh/analysis/detail/orbits/branch_limits.hpp>
#include <routh/analysis/detail/orbits/node_adaptation.hpp>
#include <routh/analysis/detail/orbits/orbit_guess.hpp>
#include <routh/analysis/orbit_branch.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Makes the `OrbitBranch` of `OrbitEquations` from the steps of a `CurveFollower`.
template <Real Scalar>
class OrbitFollower {
public:
    using Vector = Column<Scalar>;
    using Step = CurveStep<Scalar>;
    using Found = OrbitBranch::Point;
    using Follower = CurveFollower<OrbitEquations<Scalar>, Scalar>;

    OrbitFollower(OrbitEquations<Scalar>& equations, const ParameterRange& range)
        : e_(equations), range_(range), adaptation_(equations, range.steps),
          limits_(equations, range), peaks_(equations) {
        e_.span = abs(range.to - range.from);
    }

    /// The tangent at a solution u towards the range's end.
    Step onward(const Vector& u) {
        return {u,
                unit_tangent(e_, u, across_parameter<Scalar>(u, range_.to > range_.from ? 1 : -1))};
    }

    /// The solution at the range's end, from one at its start. The points between are not kept.
    Vector end_from(const Vector& u) {
        Step at = onward(u);
        arrive(at);
        const std::string stopped =
            Follower(e_, range_)
                .follow(
                    at, [](const Step&, const Step&) {}, [this](Step& end) { arrive(end); });
        if (e_.value(at.u) != range_.to) {
            fail("the branch does not reach ", range_.to, stopped.empty() ? "" : " ", stopped,
                 "; begin the range nearer to ", range_.from);
        }
        return at.u;
    }

    /// The branch from a solution on, with a first step of a given length. It ends if it comes back
    /// to an `origin`.
    OrbitBranch follow(Step at, Scalar length = Follower::longest_step,
                       const Found* origin = nullptr) {
        origin_ = origin;
        branch_.parameter = e_.parameter;
        branch_.names = e_.dynamics().names;
        branch_.cycles = e_.cycles;
        branch_.is_in_hertz = e_.is_in_hertz;
        branch_.datum = e_.is_backbone ? e_.datum() : 0;
        branch_.points.push_back(branch_point(e_, at.u));
        lasting_.see(branch_.points[0].floquet.multipliers, multiplier_error(e_, at.u));
        adaptation_.adapt(at);
        const auto report = [this](Step& end) {
            arrive(end);
            e_.samples_roots = true;
            if (e_.options.progress && !e_.options.progress(e_.value(end.u))) {
                ending_ = "it was told to stop";
                fail(ending_);
            }
        };
        branch_.stopped = Follower(e_, range_, length)
                              .follow(
                                  at,
                                  [this](const Step& from, const Step& to) {
                                      look({e_, from, to});
                                  },
                                  report);
        if (!branch_.stopped.empty() && ending_.empty()) {
            explain_failure();
        }
        return std::move(branch_);
    }

private:
    using Arc = OrbitArc<Scalar>;
    using Bifurcations = ArcBifurcations<Scalar>;

    /// Puts the failure of the last step, which `stopped` tells, in the terms of a branch.
    void explain_failure() {
        const char* const remedy = "; begin another branch from a guess on the other side";
        std::string& stopped = branch_.stopped;
        // What follows these words is about a single run.
        const std::size_t end =
            std::min(stopped.find(": it only touches"), stopped.find("; end the run"));
        const std::size_t ones =
            count_near<Scalar>(branch_.points.back().floquet.multipliers, 1, 1e-3);
        if (end != std::string::npos) {
            stopped = stopped.substr(0, end) + remedy;
        } else if (e_.is_hybrid) {
            stopped += text(", as where an impact grazes, or an event appears or vanishes", remedy);
        } else if (ones > std::max(trivial_count(e_), lasting_.ones)) {
            stopped = text("after ", branch_.points.back().value,
                           ": a further multiplier is so near 1 that the branch cannot be told "
                           "from its neighbours, as in a weak internal resonance",
                           remedy);
        }
    }

    /// Adds a step to the branch. If it throws, the branch is as it was.
    void look(const Arc& arc) {
        Found end = branch_point(e_, arc.to.u);
        e_.samples_roots = false;
        if (e_.is_forced) {
            require_repeating(e_, arc.to.u);
        }
        std::vector<Found>& points = branch_.points;
        lasting_.see(end.floquet.multipliers, multiplier_error(e_, arc.to.u));
        const Bifurcations search(e_, arc, points.back().floquet.multipliers,
                                  end.floquet.multipliers, lasting_);
        std::optional<typename Bifurcations::Earlier> earlier;
        if (last_arc_) {
            earlier = {points[points.size() - 2].floquet.multipliers, last_arc_->length()};
        }
        search.require_no_hidden_band(earlier);
        std::vector<Found> found;
        for (const auto& [place, kind, turns] : search.find()) {
            found.push_back(branch_point(e_, place.u, kind));
            if (kind == Bifurcation::fork && ends_at(found.back(), turns)) {
                add_bifurcations(found);
                points.push_back(branch_.bifurcations.back());
                return;
            }
        }
        add_bifurcations(found);
        points.push_back(std::move(end));
        add_change(found.size());
        if (last_arc_) {
            peaks_.look(branch_, *last_arc_, arc);
        }
        last_arc_ = arc;
    }

    void add_bifurcations(const std::vector<Found>& found) {
        for (Found special : found) {
            special.next = branch_.points.size();
            branch_.bifurcations.push_back(special);
            if (special.kind == Bifurcation::fold) {
                branch_.folds.push_back(special);
            }
        }
    }

    /// Notes a change of stability, once a step with `count` bifurcations has been added. It is
    /// lost at the first of them, and gained at the last. A multiplier within its error of the unit
    /// circle counts as on it, so a loss may show some steps late, and a gain early.
    void add_change(std::size_t count) {
        const std::vector<Found>& all = branch_.bifurcations;
        const Verdict before = branch_.changes.empty() ? branch_.points.front().floquet.verdict
                                                       : branch_.changes.back().after;
        const Verdict after = branch_.points.back().floquet.verdict;
        const bool is_lost = after == Verdict::unstable;
        if (is_lost == (before == Verdict::unstable) ||
            (is_lost ? all.size() == bifurcations_at_change_ : count == 0)) {
            return;
        }
        const Found& at = all[all.size() - (is_lost && count > 0 ? count : 1)];
        branch_.changes.push_back({at.value, at.start, before, after});
        bifurcations_at_change_ = all.size();
    }

    /// Whether the branch would only retrace itself beyond a fork. If so, it sets `ending_`.
    bool ends_at(const Found& fork, bool turns) {
        if (origin_ != nullptr && is_origin(fork)) {
            ending_ = text("the branch has come back to its beginning at ", fork.value);
        } else if (turns && fork.repeats > branch_.points.back().repeats && fork.repeats % 2 == 0) {
            ending_ = text("the branch ends at ", fork.value, " on an orbit of half the period");
        }
        return !ending_.empty();
    }

    /// Orbits are compared by their extremes, which do not depend on the phase.
    bool is_origin(const Found& fork) const {
        for (Index i = 0; i < fork.lowest.size(); ++i) {
            if (abs(fork.lowest[i] - origin_->lowest[i]) +
                    abs(fork.highest[i] - origin_->highest[i]) >
                tolerance::distinct * e_.scales[i]) {
                return false;
            }
        }
        return abs(fork.value - origin_->value) < 10 * tolerance::negligible * e_.span;
    }

    /// Adapts the equations to a step's end, and throws if the branch ends there.
    void arrive(Step& at) {
        if (ending_.empty()) {
            adaptation_.adapt(at);
            ending_ = limits_.reached_at(at.u);
        }
        if (!ending_.empty()) {
            fail(ending_);
        }
    }

    OrbitEquations<Scalar>& e_;
    ParameterRange range_;
    NodeAdaptation<Scalar> adaptation_;
    BranchLimits<Scalar> limits_;
    AmplitudePeaks<Scalar> peaks_;
    LastingMultipliers<Scalar> lasting_;
    OrbitBranch branch_;
    const Found* origin_ = nullptr;
    /// How many bifurcations the branch had at its last change of stability.
    std::size_t bifurcations_at_change_ = 0;
    /// The step that led to the last point.
    std::optional<Arc> last_arc_;
    /// Why the branch ends at its last point, if that is known.
    std::string ending_;
};

} // namespace routh::detail
