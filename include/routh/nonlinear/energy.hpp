#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/nonlinear/detail/constraints/constraint_queries.hpp>
#include <routh/nonlinear/detail/model/energy_terms.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>

// Each function takes the time in s. It throws `Error` if the state has the wrong size, or it or
// the result is not finite.

namespace routh {

/// A `Lagrangian`, or the class that `to_cpp` has written for one.
template <class System>
concept NonlinearSystem =
    GeneratedSystem<System> || std::derived_from<System, Lagrangian<System::size_at_compile_time>>;

/// L, in J.
template <NonlinearSystem System, int M = System::size_at_compile_time>
double lagrangian_value(const System& system, const State<double, M>& state, double time = 0) {
    return detail::checked_result(
        "the Lagrangian",
        detail::EnergyTerms<System::size_at_compile_time>(system, state, time).lagrangian);
}

/// The canonical momenta p = ∂L/∂v, in kg m/s or kg m²/s.
template <NonlinearSystem System, int M = System::size_at_compile_time>
VectorOf<System> momenta(const System& system, const State<double, M>& state, double time = 0) {
    const detail::EnergyTerms<System::size_at_compile_time> terms(system, state, time);
    detail::checked_result("a momentum", terms.momenta.sum());
    return terms.momenta;
}

/// p·v − L, in J. It changes at the rate Q·v − ∂L/∂t, and by the power of friction and of moving
/// constraints. It is T + U unless a part is driven; then it is Jacobi's integral.
template <NonlinearSystem System, int M = System::size_at_compile_time>
double energy(const System& system, const State<double, M>& state, double time = 0) {
    const detail::EnergyTerms<System::size_at_compile_time> terms(system, state, time);
    return detail::checked_result("the energy", terms.momenta.dot(terms.at.v) - terms.lagrangian);
}

/// The energy at rest in the same place, −L(q, 0, t), in J. If a part is driven it includes the
/// centrifugal potential.
template <NonlinearSystem System, int M = System::size_at_compile_time>
double potential_energy(const System& system, const State<double, M>& state, double time = 0) {
    StateOf<System> rest = detail::checked_state(system, state);
    rest.v.setZero();
    return 0 - lagrangian_value(system, rest, time);
}

/// `energy` less `potential_energy`, in J: ½ vᵀM v if L is quadratic in v.
template <NonlinearSystem System, int M = System::size_at_compile_time>
double kinetic_energy(const System& system, const State<double, M>& state, double time = 0) {
    return energy(system, state, time) - potential_energy(system, state, time);
}

/// Q, the sum of the forces that are not in L nor among the `constraint_forces`, in N or N m.
template <int N, int M = N>
Eigen::Vector<double, N> applied_forces(const Lagrangian<N>& system, const State<double, M>& state,
                                        double time = 0) {
    detail::EnergyTerms<N> terms(system, state, time);
    const detail::Dynamics& dynamics = detail::dynamics_of(system);
    const detail::Point point{terms.at.q.data(), terms.at.v.data(), time};
    dynamics.add_callbacks(point, terms.applied.data());
    detail::add_coupled_forces(dynamics, point, terms.applied.data());
    detail::checked_result("an applied force", terms.applied.sum());
    return terms.applied;
}

/// Q·v, in W.
template <int N, int M = N>
double power(const Lagrangian<N>& system, const State<double, M>& state, double time = 0) {
    return applied_forces(system, state, time).dot(detail::checked_state(system, state).v);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
