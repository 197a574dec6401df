#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/nonlinear/detail/constraints/constraint_queries.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <vector>

// Each function takes the time in s, and throws as `accelerations` does. Which contacts are closed
// and which stick is found from the state.

namespace routh {

/// λ in  d/dt ∂L/∂v − ∂L/∂q = Q + Σ λ ∂c/∂q, in the order in which the constraints were given. If c
/// is a length in m, λ is a force in N: a floor c = y has λ = +N. Of redundant constraints it gives
/// the multipliers with the least friction, and of those the shortest vector.
template <int N, int M = N>
Eigen::VectorXd multipliers(const Lagrangian<N>& system, const State<double, M>& state,
                            double time = 0) {
    return detail::reactions_at(detail::dynamics_of(system), detail::dynamic_state(system, state),
                                time)
        .multipliers;
}

/// Whether no other multipliers exert the same force, that is, no constraint is redundant here.
template <int N, int M = N>
bool has_unique_multipliers(const Lagrangian<N>& system, const State<double, M>& state,
                            double time = 0) {
    return detail::reactions_at(detail::dynamics_of(system), detail::dynamic_state(system, state),
                                time)
        .is_unique;
}

/// The generalized force Σ λ ∂c/∂q of all constraints, friction included, in N or N m.
template <int N, int M = N>
Eigen::Vector<double, N> constraint_forces(const Lagrangian<N>& system,
                                           const State<double, M>& state, double time = 0) {
    return detail::reactions_at(detail::dynamics_of(system), detail::dynamic_state(system, state),
                                time)
        .forces;
}

/// Each constraint's c: what is left of an equation, the width of a gap, or the speed of a slip.
template <int N, int M = N>
Eigen::VectorXd constraint_residuals(const Lagrangian<N>& system, const State<double, M>& state,
                                     double time = 0) {
    return detail::residuals_at(detail::dynamics_of(system), detail::dynamic_state(system, state),
                                time);
}

/// The `multipliers` along a path, with a row for each sample.
template <int N, int M>
Eigen::MatrixXd multipliers(const Lagrangian<N>& system, const Trajectory<double, M>& path) {
    return detail::along(system, path, system.constraint_count(),
                         [](const auto&... at) { return multipliers(at...); });
}

/// The `constraint_forces` along a path, with a row for each sample.
template <int N, int M>
Eigen::MatrixXd constraint_forces(const Lagrangian<N>& system, const Trajectory<double, M>& path) {
    return detail::along(system, path, system.size(),
                         [](const auto&... at) { return constraint_forces(at...); });
}

/// The `constraint_residuals` along a path, with a row for each sample.
template <int N, int M>
Eigen::MatrixXd constraint_residuals(const Lagrangian<N>& system,
                                     const Trajectory<double, M>& path) {
    return detail::along(system, path, system.constraint_count(),
                         [](const auto&... at) { return constraint_residuals(at...); });
}

/// A state near the guess that obeys the constraints. Light coordinates move the most, and the
/// velocities change as a plastic impact would change them. The `held` coordinates keep their
/// positions and rates. Throws `Error`, with the residual, if none is found.
template <int N, int M = N>
State<double, N> consistent_state(const Lagrangian<N>& system, const State<double, M>& guess,
                                  double time = 0, const std::vector<Eigen::Index>& held = {}) {
    const State<double> found = detail::projected_state(
        detail::dynamics_of(system), detail::dynamic_state(system, guess, "guess.q", "guess.v"),
        time, held);
    return {found.q, found.v};
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
