#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/linear/linear_lagrangian.hpp>

#include <Eigen/Core>

#include <type_traits>

// Each function throws `Error` if the state has the wrong size or is not finite, and the energies
// if they overflow. None depends on the time, which is taken only so that all systems are called
// alike.

namespace routh {

/// T = ½ vᵀM v, in J.
template <Real Scalar, int N, int M = N>
Scalar kinetic_energy(const LinearLagrangian<Scalar, N>& system, const State<Scalar, M>& state,
                      const std::type_identity_t<Scalar>& /*time*/ = 0) {
    const State<Scalar, N> at = detail::checked_state(system, state);
    return detail::checked_result<Scalar>("the kinetic energy",
                                          at.v.dot(system.mass().lazyProduct(at.v)) / 2);
}

/// U = ½ qᵀK q − f·q, in J: the springs and the constant force. Circulatory forces and forcings
/// have no potential.
template <Real Scalar, int N, int M = N>
Scalar potential_energy(const LinearLagrangian<Scalar, N>& system, const State<Scalar, M>& state,
                        const std::type_identity_t<Scalar>& /*time*/ = 0) {
    const State<Scalar, N> at = detail::checked_state(system, state);
    return detail::checked_result<Scalar>("the potential energy",
                                          at.q.dot(system.stiffness().lazyProduct(at.q)) / 2 -
                                              system.force().dot(at.q));
}

/// T + U, in J. It is constant unless there is damping, a circulatory force or a forcing.
template <Real Scalar, int N, int M = N>
Scalar energy(const LinearLagrangian<Scalar, N>& system, const State<Scalar, M>& state,
              const std::type_identity_t<Scalar>& /*time*/ = 0) {
    return kinetic_energy(system, state) + potential_energy(system, state);
}

/// L = T + ½ vᵀG q − U, in J.
template <Real Scalar, int N, int M = N>
Scalar lagrangian_value(const LinearLagrangian<Scalar, N>& system, const State<Scalar, M>& state,
                        const std::type_identity_t<Scalar>& /*time*/ = 0) {
    const State<Scalar, N> at = detail::checked_state(system, state);
    return kinetic_energy(system, at) + at.v.dot(system.gyroscopic().lazyProduct(at.q)) / 2 -
           potential_energy(system, at);
}

/// The canonical momenta ∂L/∂v = M v + ½ G q, in kg m/s or kg m²/s. Under gyroscopic forces these
/// are not the ones that a symmetry conserves; for those see `conserved_momenta`.
template <Real Scalar, int N, int M = N>
Eigen::Vector<Scalar, N> momenta(const LinearLagrangian<Scalar, N>& system,
                                 const State<Scalar, M>& state,
                                 const std::type_identity_t<Scalar>& /*time*/ = 0) {
    const State<Scalar, N> at = detail::checked_state(system, state);
    return system.mass().lazyProduct(at.v) + system.gyroscopic().lazyProduct(at.q) / Scalar(2);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
