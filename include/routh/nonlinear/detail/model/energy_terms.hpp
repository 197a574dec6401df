#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// L, ∂L/∂t, the momenta p and the applied forces Q at one state, for a `Lagrangian` or a generated
/// class.
template <int N>
struct EnergyTerms {
    template <MechanicalSystem System, int M>
    EnergyTerms(const System& system, const State<double, M>& state, double time)
        : at(checked_state(system, state)) {
        require_finite("time", time);
        if constexpr (GeneratedSystem<System>) {
            take(system.energy_terms(at.q.data(), at.v.data(), time).data());
        } else {
            take(dynamics_of(system).run(Outputs::energies, {at.q.data(), at.v.data(), time}));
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
    /// Q, without the callbacks.
    Eigen::Vector<double, N> applied;
};

} // namespace routh::detail
