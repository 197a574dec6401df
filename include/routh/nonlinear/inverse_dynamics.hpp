#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>
#include <routh/nonlinear/detail/outputs/needed_forces.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh {

/// The further force Q, in N or N m, under which a system has the given accelerations q'' at a
/// state and a time (s): Q = M q'' − F − Σ λ ∂c/∂q, where F has all the system's own forces.
///
/// Constraints leave Q open. This one has the least Qᵀ M⁻¹ Q, which no choice of units or
/// coordinates changes: the multipliers stay as they are without it. A contact that q'' opens
/// carries nothing, and a friction that q'' sets slipping has its kinetic force. The part of q''
/// along a quaternion only keeps its length, and is ignored.
///
/// Throws as `accelerations` does, and `Error`, naming the part, if q'' breaks a constraint, goes
/// into a contact, or is too small for its force to overcome static friction.
template <int N, int M = N, class Vector>
Eigen::Vector<double, N>
inverse_dynamics(const Lagrangian<N>& system, const State<double, M>& state,
                 const Eigen::MatrixBase<Vector>& accelerations, double time = 0) {
    return detail::needed_forces(detail::dynamics_of(system),
                                 detail::given_state(state, accelerations, time), nullptr)
        .forces;
}

/// The same with Q zero but on the `actuated` coordinates, which are given by their names or those
/// of their joints. If there are more than it takes, Σ Q_i²/M_ii is least. Throws `Error` also for
/// an unknown name, if they cannot give these accelerations, or if a contact would have to pull or
/// to exceed its friction.
template <int N, int M = N, class Vector>
Eigen::Vector<double, N>
inverse_dynamics(const Lagrangian<N>& system, const State<double, M>& state,
                 const Eigen::MatrixBase<Vector>& accelerations,
                 const std::vector<std::string>& actuated, double time = 0) {
    return detail::needed_forces(detail::dynamics_of(system),
                                 detail::given_state(state, accelerations, time), &actuated)
        .forces;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
