#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/attitudes/field_search.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/chart.hpp>
#include <routh/numerics/packed_ldlt.hpp>
#include <routh/numerics/space_vector.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

// Chooses the axes of a chart's angles, so that a steady rotation is linear in them.

namespace routh::detail {

/// The angles of one attitude: R = R(outer, α) R₀ R_tilt R(inner, γ). The tilt has the one, two or
/// three angles that are left.
struct ChartPlan {
    bool operator==(const ChartPlan&) const = default;

    /// The axis of precession, in the parent's axes.
    std::optional<SpaceVector> outer = std::nullopt;
    /// The axis of spin, in the body's.
    std::optional<SpaceVector> inner = std::nullopt;
    /// The point of the body whose travel a free joint's coordinates follow.
    SpaceVector pivot = {};
    /// If it is set, the travel is measured in axes that precess about this point.
    std::optional<SpaceVector> centre = std::nullopt;
    /// The rate at which the axes of the tilt turn about the inner axis, in rad/s.
    double frame_rate = 0;
};

/// The axes about which an attitude may turn without a change of L or the gaps, as orthonormal
/// bases, and the plans that follow from them at one state.
template <class...>
class ChartPlanner {
public:
    /// The number of guesses that `plan` knows.
    static constexpr int turn_guesses = 3;
    static constexpr int travel_guesses = 4;

    ChartPlanner(const Dynamics& dynamics, const Attitude& attitude, const State<double>& state,
                 double time, ChartStyle style)
        : q_(quaternion_in(state.q, attitude)),
          spin_(spin_of(q_, quaternion_in(state.v, attitude))),
          may_travel_(attitude.travel_count == 3 && style != ChartStyle::symmetric_in_place) {
        if (spin_.norm() == 0 && style == ChartStyle::body_axes) {
            may_travel_ = false;
            return;
        }
        const Dense<double> mass = from_triangle(
            dynamics.forces_and_mass({state.q.data(), state.v.data(), time}) + dynamics.size(),
            dynamics.size());
        if (may_travel_) {
            place_ = SpaceVector::at(&state.q[attitude.first - 3]);
            velocity_ = SpaceVector::at(&state.v[attitude.first - 3]);
            find_mass_centre(mass, attitude);
        }
        const Column<double> momenta = times_vector(mass, state.v);
        momentum_ = spin_of(q_, quaternion_in(momenta, attitude)) * 0.25;
        if (may_travel_) {
            momentum_ = momentum_ -
                        mass_centre_.cross(in_body(SpaceVector::at(&momenta[attitude.first - 3])));
        }
        find_symmetric_axes(dynamics, attitude);
        if (style == ChartStyle::rotating && spin_.norm() > 0 && is_within(spin_, body_axes_) &&
            is_within(spin_.turned(q_), parent_axes_)) {
            find_frame_rate(mass, attitude);
        }
    }

    /// The first guess at the turn goes by the symmetries, the second has all of it about the
    /// parent's axis, and the third about the body's. The guesses at the travel follow the centre
    /// of mass, then the joint, and then precess about the parent's origin or the path's centre.
    ChartPlan plan(int turn_guess, int travel_guess) const {
        ChartPlan plan = spin_.norm() == 0 ? at_rest() : turning(turn_guess);
        if (plan.inner && !plan.outer) {
            plan.frame_rate = frame_rate_ * spin_.dot(*plan.inner);
        }
        if (!may_travel_ || travel_guess == 1) {
            return plan;
        }
        const SpaceVector precession = plan.outer ? *plan.outer * rate_about(plan) : SpaceVector{};
        if (travel_guess == 0 || precession.norm() == 0) {
            plan.pivot = mass_centre_;
        } else {
            const SpaceVector inward =
                precession.cross(velocity_) * (1 / precession.dot(precession));
            plan.centre = travel_guess == 2
                              ? SpaceVector{}
                              : (place_ + inward).above(tolerance::negligible * inward.norm());
        }
        return plan;
    }

    const std::vector<SpaceVector>& body_axes() const { return body_axes_; }

private:
    using Basis = std::vector<SpaceVector>;

    SpaceVector in_body(const SpaceVector& vector) const { return vector.turned(conjugate(q_)); }

    /// From M_rq, since a turn about the body's axis e gives the momentum m R (e × c).
    void find_mass_centre(const Dense<double>& mass, const Attitude& attitude) {
        const Index first = attitude.first;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Quaternion<double> half{};
            half[1 + axis] = 0.5;
            SpaceVector push;
            for (Index j = first; const double entry : times(q_, half)) {
                push = push + SpaceVector::at(&mass(first - 3, j++)) * entry;
            }
            mass_centre_ = mass_centre_ + in_body(push).cross(SpaceVector::axis(axis)) *
                                              (0.5 / mass(first - 3, first - 3));
        }
        const double gyration = std::sqrt(mass(first, first) / mass(first - 3, first - 3));
        mass_centre_ =
            is_finite(gyration) ? mass_centre_.above(tolerance::solved * gyration) : SpaceVector{};
    }

    /// Chetaev's I₃ω/(2 I₁), at which a sleeping top's energy is definite whenever it can be.
    void find_frame_rate(const Dense<double>& mass, const Attitude& attitude) {
        // The trace of the quaternion's masses is 4 (2 I₁ + I₃), and that of |q| itself.
        double moments = 0;
        for (Index j = 0; j < 4; ++j) {
            for (Index i = 0; i < 4; ++i) {
                const double along =
                    q_[static_cast<std::size_t>(i)] * q_[static_cast<std::size_t>(j)];
                moments +=
                    mass(attitude.first + i, attitude.first + j) * ((i == j ? 1 : 0) - along) / 4;
            }
        }
        if (may_travel_) {
            moments -=
                2 * mass(attitude.first - 3, attitude.first - 3) * mass_centre_.dot(mass_centre_);
        }
        const double axial = momentum_.dot(spin_) / spin_.dot(spin_);
        frame_rate_ = axial / (moments - axial);
    }

    /// A free joint turns about its centre of mass, or carries its travel round.
    void find_symmetric_axes(const Dynamics& dynamics, const Attitude& attitude) {
        const auto& [x, y, z] = mass_centre_;
        Triple arm;
        for (std::size_t i = 0; i < 3; ++i) {
            const auto& axes = attitude.turn.axes;
            arm[i] = -(x * axes[i] + y * axes[3 + i] + z * axes[6 + i]);
        }
        const auto search = [&](TurnAxes axes, const Triple* swung) {
            std::vector<Field> fields;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                fields.push_back(turn_field(attitude, axes, axis));
                if (swung != nullptr) {
                    add_swing(attitude, axis, *swung, fields.back());
                }
            }
            const Dense<double> found =
                FieldSearch<>(dynamics, fields, Unchanged::gaps).run().columns;
            Basis basis;
            for (Index k = 0; k < found.cols(); ++k) {
                const SpaceVector own = SpaceVector::at(column_of(found, k));
                basis.push_back((own - own.within(basis)).unit());
            }
            return basis;
        };
        body_axes_ = search(TurnAxes::body, nullptr);
        parent_axes_ = search(TurnAxes::parent, may_travel_ ? &arm : nullptr);
        if (parent_axes_.empty() && may_travel_) {
            const Triple travel = travel_of(attitude);
            parent_axes_ = search(TurnAxes::parent, &travel);
        }
    }

    /// A direction as a unit vector, put exactly within a basis if it is so to a user's digits.
    static SpaceVector snapped(const SpaceVector& direction, const Basis& basis) {
        const SpaceVector unit = direction.unit();
        return (is_within(unit, basis) && basis.size() < 3 ? unit.within(basis)
                                                           : unit.above(tolerance::negligible))
            .unit();
    }

    static bool is_within(const SpaceVector& direction, const Basis& basis) {
        return (direction - direction.within(basis)).norm() <=
               tolerance::negligible * direction.norm();
    }

    /// Whether a parent's axis and a body's are far enough apart to be two of three angles.
    bool are_apart(const SpaceVector& outer, const SpaceVector& inner) const {
        return in_body(outer).cross(inner).norm() > tolerance::distinct;
    }

    /// Gives a plan that has one axis a symmetric one of the other kind too, if there is any.
    ChartPlan completed(ChartPlan plan) const {
        const bool lacks_inner = !plan.inner;
        for (const SpaceVector& axis : lacks_inner ? body_axes_ : parent_axes_) {
            if (lacks_inner ? are_apart(*plan.outer, axis) : are_apart(axis, *plan.inner)) {
                (lacks_inner ? plan.inner : plan.outer) = axis;
            }
        }
        return plan;
    }

    ChartPlan at_rest() const {
        if (!parent_axes_.empty()) {
            return completed({.outer = parent_axes_.back()});
        }
        return body_axes_.empty() ? ChartPlan{} : ChartPlan{.inner = body_axes_.back()};
    }

    ChartPlan turning(int guess) const {
        if (guess == 2 || (guess == 0 && is_within(spin_, body_axes_))) {
            return completed({.inner = snapped(spin_, body_axes_)});
        }
        if (guess == 0 && body_axes_.size() == 1 && !parent_axes_.empty()) {
            // Regular precession. A body that is free of torques precesses about its momentum.
            const SpaceVector outer = parent_axes_.size() == 1
                                          ? parent_axes_[0]
                                          : snapped(momentum_.turned(q_), parent_axes_);
            if (are_apart(outer, body_axes_[0])) {
                return {outer, body_axes_[0]};
            }
        }
        return completed({.outer = snapped(spin_.turned(q_), parent_axes_)});
    }

    /// α', in a plan with an outer axis.
    double rate_about(const ChartPlan& plan) const {
        const SpaceVector outer = in_body(*plan.outer);
        const SpaceVector across = plan.inner ? outer - outer.within({*plan.inner}) : outer;
        const double rate = spin_.dot(across) / across.dot(across);
        return std::abs(rate) > tolerance::negligible * spin_.norm() ? rate : 0;
    }

    Quaternion<double> q_;
    /// ω, the angular momentum about the centre of mass, and that centre, in the body's axes.
    SpaceVector spin_;
    SpaceVector momentum_;
    SpaceVector mass_centre_;
    /// Whether a plan may change what a free joint's coordinates of travel mean.
    bool may_travel_;
    /// That travel, and its rate.
    SpaceVector place_;
    SpaceVector velocity_;
    /// `ChartPlan::frame_rate`, as a share of the spin.
    double frame_rate_ = 0;
    Basis parent_axes_;
    Basis body_axes_;
};

/// The distinct ways to chart a state, the likeliest first. Each has a plan for every attitude.
template <class... None>
std::vector<std::vector<ChartPlan>>
chart_plans(const Dynamics& dynamics, const State<double>& state, double time, ChartStyle style) {
    std::vector<ChartPlanner<None...>> planners;
    for (const Attitude& attitude : dynamics.description().attitudes) {
        planners.emplace_back(dynamics, attitude, state, time, style);
    }
    std::vector<std::vector<ChartPlan>> all;
    for (int turn = 0; turn < ChartPlanner<>::turn_guesses; ++turn) {
        for (int travel = 0; travel < ChartPlanner<>::travel_guesses; ++travel) {
            std::vector<ChartPlan> plans;
            plans.reserve(planners.size());
            for (const ChartPlanner<>& planner : planners) {
                plans.push_back(planner.plan(turn, travel));
            }
            const auto rotates = [](const ChartPlan& plan) { return plan.frame_rate != 0; };
            if ((style != ChartStyle::rotating ||
                 std::any_of(plans.begin(), plans.end(), rotates)) &&
                std::find(all.begin(), all.end(), plans) == all.end()) {
                all.push_back(plans);
            }
        }
    }
    return all;
}

} // namespace routh::detail
