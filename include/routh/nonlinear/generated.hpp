#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/detail/export/generated_dynamics.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <vector>

// What routh needs for a generated class that has constraints, or ball or free joints. Each
// function is that of the same name for a `Lagrangian`, and throws as that does.

namespace routh {

template <detail::CarriesRecording System>
StateOf<System> neutral_state(const System& system) {
    const State<double> state = neutral_state(detail::recorded_system(system));
    return {state.q, state.v};
}

template <detail::CarriesRecording System, int M = System::size_at_compile_time>
StateOf<System> consistent_state(const System& system, const State<double, M>& guess,
                                 double time = 0, const std::vector<Eigen::Index>& held = {}) {
    const State<double> state =
        consistent_state(detail::recorded_system(system), guess, time, held);
    return {state.q, state.v};
}

template <detail::CarriesRecording System, int M = System::size_at_compile_time>
Eigen::VectorXd multipliers(const System& system, const State<double, M>& state, double time = 0) {
    return multipliers(detail::recorded_system(system), state, time);
}

template <detail::CarriesRecording System, int M = System::size_at_compile_time>
VectorOf<System> constraint_forces(const System& system, const State<double, M>& state,
                                   double time = 0) {
    return constraint_forces(detail::recorded_system(system), state, time);
}

template <detail::CarriesRecording System, int M = System::size_at_compile_time>
Eigen::VectorXd constraint_residuals(const System& system, const State<double, M>& state,
                                     double time = 0) {
    return constraint_residuals(detail::recorded_system(system), state, time);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
