#pragma once

#include <routh/analysis/detail/curve_follower.hpp>
#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/analysis/detail/orbits/orbit_newton.hpp>

#include <algorithm>
#include <numbers>
#include <optional>
#include <vector>

namespace routh::detail {

/// Keeps the scales, the nodes and the phase condition suited to the orbit, as that changes along a
/// branch.
template <Real Scalar>
class NodeAdaptation {
public:
    using Vector = Column<Scalar>;
    using Step = CurveStep<Scalar>;

    /// The branch's range has so many steps.
    NodeAdaptation(OrbitEquations<Scalar>& equations, int range_steps)
        : e_(equations), range_steps_(range_steps), largest_(zeros<Scalar>(equations.width())) {}

    void adapt(Step& at) {
        rescale(at);
        e_.limit_steps(e_.shot(at.u).steps);
        if (e_.is_hybrid) {
            keep_clear_of_events(at);
            return;
        }
        suit_node_count(at);
        if (!e_.is_forced && !e_.has_switches && !keep_to_rest(at)) {
            keep_to_turning_point(at);
        }
    }

private:
    void rescale(const Step& at) {
        // A forced orbit may pass through rest, and so keeps this share of its greatest size.
        constexpr Scalar memory = 0.1;
        const Index n = e_.width() / 2;
        e_.scales.sizes = largest_;
        if (e_.rescale(at.u, e_.is_forced ? memory : 0)) {
            for (Index i = 0; i < 2 * n; ++i) {
                largest_[i] = std::max(largest_[i], e_.scales[i]);
            }
        } else if (e_.is_forced) {
            // At rest, the scale is how far the tangent takes the orbit in one step of the range.
            const Scalar stride = e_.span / range_steps_ / abs(e_.value(at.direction));
            const Scalar radian = e_.period(at.u) / (2 * std::numbers::pi);
            Vector reach(2 * n);
            for (Index i = 0; i < n; ++i) {
                reach[i] = stride * (abs(at.direction[i]) + radian * abs(at.direction[n + i]));
                reach[n + i] = reach[i] / radian;
            }
            if (all_finite(reach)) {
                e_.scales.sizes = largest_;
                e_.scales.measure(e_, at.u, zeros<Scalar>(2 * n), reach, memory);
            }
        }
    }

    /// Moves the single node if an event is nearer than a quarter of the mean gap between them.
    void keep_clear_of_events(Step& at) {
        const std::vector<Scalar> events = e_.shot(at.u).events;
        const Scalar first = e_.phase(at.u, 0);
        const Scalar clearance = 1 / (4 * Scalar(events.size() + 1));
        if (!events.empty() &&
            std::min(events.front() - first, first + 1 - events.back()) < clearance) {
            remesh(at, 1, clear_phase(events));
        }
    }

    /// Doubles the nodes if their motions magnify disturbances much, and halves them if little.
    void suit_node_count(Step& at) {
        constexpr Index most_nodes = 64;
        constexpr Scalar little_growth = 3;
        // A free orbit's phase condition is a sum over the nodes.
        const Index fewest_nodes = e_.is_forced ? 1 : 4;
        const Index count = e_.node_count(at.u);
        const Scalar growth = e_.growth(at.u);
        if (count < most_nodes && growth > much_growth) {
            remesh(at, 2 * count, e_.phase(at.u, 0));
        } else if (count > fewest_nodes && growth < little_growth) {
            remesh(at, count / 2, e_.phase(at.u, 0));
        }
    }

    /// The coordinate that turns back most sharply at the first node, if any does so clearly.
    std::optional<Index> turning_coordinate(const Vector& u) {
        const Index n = e_.width() / 2;
        // As a share of a harmonic motion's acceleration at its turning point.
        Scalar sharpest = 0.1;
        std::optional<Index> found;
        for (Index i = 0; i < n; ++i) {
            const Scalar sharpness = abs(e_.shot(u).rates(n + i, 0)) * e_.period(u) /
                                     (2 * std::numbers::pi * e_.scales[n + i]);
            if (abs(u[n + i]) < 10 * tolerance::negligible * e_.scales[n + i] &&
                sharpness > sharpest) {
                sharpest = sharpness;
                found = i;
            }
        }
        return found;
    }

    /// Whether the first node is at rest, and the accelerations there are even in the velocities.
    /// The orbit then retraces its path (a brake orbit), and so do the next ones of its family.
    bool is_brake_orbit(const Vector& u) const {
        const Index n = e_.width() / 2;
        Vector forth(n);
        Vector back(n);
        for (Index i = 0; i < n; ++i) {
            if (abs(u[n + i]) > 10 * tolerance::negligible * e_.scales[n + i]) {
                return false;
            }
            forth[i] = (2 + sin(Scalar(i * i))) / 3 * e_.scales[n + i];
            back[i] = -forth[i];
        }
        Vector ahead(n);
        Vector behind(n);
        e_.dynamics().accelerate(u.data(), forth.data(), e_.time(u, 0), ahead.data());
        e_.dynamics().accelerate(u.data(), back.data(), e_.time(u, 0), behind.data());
        for (Index i = 0; i < n; ++i) {
            if (!(abs(ahead[i] - behind[i]) <= tolerance::solved * abs(ahead[i]))) {
                return false;
            }
        }
        return true;
    }

    /// Keeps a backbone's start at rest, if it is so, and returns whether it is. In a weak internal
    /// resonance the equations hardly fix the phase between the two modes, and this does.
    bool keep_to_rest(Step& at) {
        if (!e_.is_backbone || e_.width() == 2 || !is_brake_orbit(at.u)) {
            return false;
        }
        if (e_.sections.cols() < e_.width() / 2) {
            e_.start_at_rest();
            at.direction = unit_tangent(e_, at.u, e_.across(at.direction));
        }
        return true;
    }

    /// A free orbit that starts at a turning point goes on starting there. The integral phase
    /// condition, which serves otherwise, only ties each orbit to the last, and lets the start
    /// drift.
    void keep_to_turning_point(Step& at) {
        const std::optional<Index> coordinate = turning_coordinate(at.u);
        const bool was_kept = e_.sections.cols() > 0;
        if (coordinate
                ? e_.sections.cols() == 1 && e_.sections(e_.width() / 2 + *coordinate, 0) != 0
                : !was_kept) {
            return;
        }
        if (coordinate) {
            e_.start_at_turning_point(*coordinate);
        } else {
            e_.sections = {};
        }
        at.direction = unit_tangent(e_, at.u, e_.across(at.direction));
    }

    /// Expresses a step by `count` nodes, of which the first is at a phase no earlier than before.
    void remesh(Step& at, Index count, Scalar first) {
        const Index m = e_.width();
        const Index old = e_.node_count(at.u);
        Dense<Scalar> nodes(m, count);
        Dense<Scalar> changes(m, count);
        for (Index k = 0; k < count; ++k) {
            const Index source = k * old / count;
            const Scalar from = e_.phase(at.u, source);
            const Scalar to = std::max(from, first + Scalar(k) / Scalar(count));
            const FlowPoint end = e_.slopes(at.u, e_.node(at.u, source), from, to).end;
            Vector change(m + 2);
            std::copy_n(at.direction.data() + source * m, m, change.data());
            change[m] = e_.period(at.direction);
            change[m + 1] = e_.value(at.direction);
            std::copy_n(end.x.data(), m, column_of(nodes, k));
            std::copy_n(times_vector<Scalar>(end.slopes, change).data(), m, column_of(changes, k));
        }
        const Vector u = e_.point(nodes, first, e_.period(at.u), e_.value(at.u));
        const Vector direction =
            e_.point(changes, 0, e_.period(at.direction), e_.value(at.direction));
        e_.rescale(u, 1);
        at = {u, unit_tangent(e_, u, e_.across(direction))};
    }

    OrbitEquations<Scalar>& e_;
    int range_steps_;
    /// The greatest scales of any orbit so far that has moved.
    Vector largest_;
};

} // namespace routh::detail
