#pragma once

#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>

#include <limits>
#include <vector>

// When the equations fail within a fixed step, the step may be at fault rather than the model.

namespace routh::detail {

/// The coordinates of a state that are so large that a fourth power overflows.
template <Real Scalar>
std::vector<Index> overflowing(const State<Scalar>& state) {
    const Scalar limit = sqrt(sqrt((std::numeric_limits<Scalar>::max)()));
    std::vector<Index> found;
    for (Index i = 0; i < state.q.size(); ++i) {
        if (!(abs(state.q[i]) < limit && abs(state.v[i]) < limit)) {
            found.push_back(i);
        }
    }
    return found;
}

/// The moving coordinates for which a step is past the stability of explicit methods. Half a step
/// at constant acceleration estimates v'', and h² |v''| > 4 |v| means h ω > 2 for an oscillation.
template <MechanicalSystem System, Real Scalar>
std::vector<Index> outrunning(const System& system, State<Scalar> state, const Scalar& time,
                              const Scalar& step) {
    const State<Scalar> start = state;
    Eigen::VectorX<Scalar> first = state.v;
    Eigen::VectorX<Scalar> second = state.v;
    std::vector<Index> found;
    try {
        accelerate(system, state.q.data(), state.v.data(), time, first.data());
        for (Index i = 0; i < first.size(); ++i) {
            state.q[i] += step / 2 * (state.v[i] + step / 4 * first[i]);
            state.v[i] += step / 2 * first[i];
        }
        accelerate(system, state.q.data(), state.v.data(), time, second.data());
    } catch (const SimulationError&) {
        return found;
    }
    for (Index i = 0; i < first.size(); ++i) {
        const Scalar speed = abs(start.v[i]) + abs(step * first[i]) / 2;
        if (speed > 0 && abs(step * (second[i] - first[i])) > 2 * speed) {
            found.push_back(i);
        }
    }
    return found;
}

/// For the start of an explicit step in or after which the equations have thrown. Throws
/// `SimulationError` if the motion has blown up by then, and returns if the model is at fault.
template <MechanicalSystem System, Real Scalar>
void stop_if_blown_up(const System& system, const State<Scalar>& state, const Scalar& time,
                      const Scalar& step) {
    if (const std::vector<Index> culprits = overflowing(state); !culprits.empty()) {
        stop_at(
            time, state.q.data(), state.v.data(), system.names(), culprits,
            "the motion has blown up in",
            "take smaller steps if the stepper is unstable, or shorten the run if the system is");
    }
    if (const std::vector<Index> culprits = outrunning(system, state, time, step);
        !culprits.empty()) {
        stop_at(time, state.q.data(), state.v.data(), system.names(), culprits,
                text("the step of ", abs(step), " is too long, and blows up the motion of"),
                "take smaller steps, or use Adaptive or Stiff");
    }
}

} // namespace routh::detail
