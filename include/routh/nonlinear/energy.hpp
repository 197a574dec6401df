#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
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

namespace detail {

template <int N>
struct EnergyTerms {
    template <NonlinearSystem System, int M>
    EnergyTerms(const System& system, const State<double, M>& state, double time)
        : at(checked_state(system, state)) {
        require_finite("time", time);
        if constexpr (GeneratedSystem<System>) {
            take(system.energy_terms(at.q.data(), at.v.data(), time).data());
        } else {
            take(dynamics_of(system).run(Model::Outputs::energies,
                                         {at.q.data(), at.v.data(), time}));
        }
    }

    void take(const double* outputs) {
        const Index size = at.q.size();
        lagrangian = outputs[0];
        by_time = outputs[1];
        momenta = Eigen::Map<const Eigen::Vector<double, N>>(outputs + 2, size);
        applied = Eigen::Map<const Eigen::Vector<double, N>>(outputs + 2 + size, size);
    }

    State<double, N> at;
    double lagrangian = 0;
    double by_time = 0;
    Eigen::Vector<double, N> momenta;
    /// Without the callbacks.
    Eigen::Vector<double, N> applied;
};

} // namespace detail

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
    if (!dynamics.constraints().used.empty()) {
        const detail::ConstrainedMotion& motion = detail::solved_at(dynamics, point).motion;
        for (Eigen::Index i = 0; i < system.size(); ++i) {
            terms.applied[i] += motion.coupled_force(i);
        }
    }
    detail::checked_result("an applied force", terms.applied.sum());
    return terms.applied;
}

/// Q·v, in W.
template <int N, int M = N>
double power(const Lagrangian<N>& system, const State<double, M>& state, double time = 0) {
    return applied_forces(system, state, time).dot(detail::checked_state(system, state).v);
}

} // namespace routh
