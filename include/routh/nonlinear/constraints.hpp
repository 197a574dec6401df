#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/coordinates.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <string>
#include <vector>

// Each function takes the time in s, and throws as `accelerations` does. Which contacts are closed
// and which stick is found from the state.

namespace routh {
namespace detail {

template <int N, int M>
const ConstrainedMotion& motion_at(const Lagrangian<N>& system, const State<double, M>& state,
                                   double time) {
    const State<double, N> at = checked_state(system, state);
    require_finite("time", time);
    return solved_at(dynamics_of(system), {at.q.data(), at.v.data(), time}).motion;
}

/// A row for each sample.
template <int M, class Function>
Eigen::MatrixXd along(const Trajectory<double, M>& path, Index columns, const Function& function) {
    Eigen::MatrixXd table(path.size(), columns);
    for (std::size_t i = 0; i < path.size(); ++i) {
        table.row(static_cast<Index>(i)) = function(path.state(i), path.time(i));
    }
    return table;
}

/// Moves a state onto the constraints, and out of every gap that it has sunk into.
inline void make_consistent(ConstrainedMotion& at) {
    Flags holds = at.two_sided();
    for (bool has_sunk = true; has_sunk;) {
        at.project_positions(holds);
        has_sunk = false;
        for (Index i = 0; i < at.count(); ++i) {
            if (at.kind(i) == ConstraintKind::one_sided && !holds[i] && at.gaps[i] < -at.noise(i)) {
                holds[i] = has_sunk = true;
            }
        }
    }
    at.project_velocities(at.two_sided());
    if (const std::string breach = at.breach(); !breach.empty()) {
        fail("no consistent state was found near the guess: ", breach,
             "; try another guess, hold fewer coordinates, or check that the constraints agree");
    }
}

} // namespace detail

/// λ in  d/dt ∂L/∂v − ∂L/∂q = Q + Σ λ ∂c/∂q, in the order in which the constraints were given. If c
/// is a length in m, λ is a force in N: a floor c = y has λ = +N. Of redundant constraints it gives
/// the multipliers with the least friction, and of those the shortest vector.
template <int N, int M = N>
Eigen::VectorXd multipliers(const Lagrangian<N>& system, const State<double, M>& state,
                            double time = 0) {
    return detail::motion_at(system, state, time).multipliers;
}

/// Whether no other multipliers exert the same force, that is, no constraint is redundant here.
template <int N, int M = N>
bool has_unique_multipliers(const Lagrangian<N>& system, const State<double, M>& state,
                            double time = 0) {
    const detail::ConstrainedMotion& motion = detail::motion_at(system, state, time);
    return motion.rows().waiting().empty();
}

/// The generalized force Σ λ ∂c/∂q of all constraints, friction included, in N or N m.
template <int N, int M = N>
Eigen::Vector<double, N> constraint_forces(const Lagrangian<N>& system,
                                           const State<double, M>& state, double time = 0) {
    const detail::ConstrainedMotion& motion = detail::motion_at(system, state, time);
    return motion.gradients.lazyProduct(motion.multipliers);
}

/// Each constraint's c: what is left of an equation, the width of a gap, or the speed of a slip.
template <int N, int M = N>
Eigen::VectorXd constraint_residuals(const Lagrangian<N>& system, const State<double, M>& state,
                                     double time = 0) {
    const State<double, N> at = detail::checked_state(system, state);
    detail::require_finite("time", time);
    detail::ConstraintTerms terms;
    terms.place(detail::dynamics_of(system), at.q.data(), at.v.data(), time);
    terms.evaluate();
    for (Eigen::Index i = 0; i < terms.count(); ++i) {
        terms.gaps[i] = detail::checked_result(
            "a constraint",
            detail::binds_positions(terms.kind(i)) ? terms.gaps[i] : terms.speeds[i]);
    }
    return terms.gaps;
}

/// The `multipliers` along a path, with a row for each sample.
template <int N, int M>
Eigen::MatrixXd multipliers(const Lagrangian<N>& system, const Trajectory<double, M>& path) {
    return detail::along(path, system.constraint_count(), [&](const auto& state, double time) {
        return multipliers(system, state, time);
    });
}

/// The `constraint_forces` along a path, with a row for each sample.
template <int N, int M>
Eigen::MatrixXd constraint_forces(const Lagrangian<N>& system, const Trajectory<double, M>& path) {
    return detail::along(path, system.size(), [&](const auto& state, double time) {
        return constraint_forces(system, state, time);
    });
}

/// The `constraint_residuals` along a path, with a row for each sample.
template <int N, int M>
Eigen::MatrixXd constraint_residuals(const Lagrangian<N>& system,
                                     const Trajectory<double, M>& path) {
    return detail::along(path, system.constraint_count(), [&](const auto& state, double time) {
        return constraint_residuals(system, state, time);
    });
}

/// A state near the guess that obeys the constraints. Light coordinates move the most, and the
/// velocities change as a plastic impact would change them. The `held` coordinates keep their
/// positions and rates. Throws `Error`, with the residual, if none is found.
template <int N, int M = N>
State<double, N> consistent_state(const Lagrangian<N>& system, const State<double, M>& guess,
                                  double time = 0, const std::vector<Eigen::Index>& held = {}) {
    const State<double, N> at = detail::checked_state(system, guess, "guess.q", "guess.v");
    detail::require_finite("time", time);
    for (const Eigen::Index coordinate : held) {
        detail::require_coordinate(coordinate, system.size());
    }
    detail::ConstrainedMotion motion;
    motion.held = held;
    motion.begin(detail::dynamics_of(system), {at.q.data(), at.v.data(), time});
    detail::make_consistent(motion);
    return {motion.q, motion.v};
}

} // namespace routh
