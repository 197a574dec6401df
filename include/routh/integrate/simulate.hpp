#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/recorder.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/detail/simulation.hpp>
#include <routh/integrate/event.hpp>
#include <routh/integrate/method.hpp>
#include <routh/integrate/supervisor.hpp>

#include <concepts>

namespace routh {

/// Called as `observer(state, time)` for each sample, in order. If it has a member
/// `on_event(occurrence)`, that hears of each `Occurrence` in its turn.
template <class Observer, class System>
concept SampleObserver = std::invocable < Observer&,
        const StateOf<System>
&, const typename System::Scalar& > ;

/// Streams the motion that is at `start` at `grid.first()` to `observer`, in constant memory.
///
/// The observer gets exactly the grid's samples, the first being `start` itself. A stepper is
/// copied, and the copy forgets its past. No force is evaluated outside the grid.
///
/// Throws `Error` if the start has the wrong size, is not finite or breaks a constraint, or the
/// method does not suit the system, and `SimulationError` if the motion cannot be followed to the
/// end.
template <MechanicalSystem System, SimulationMethod Method, SampleObserver<System> Observer,
          int M = System::size_at_compile_time, Real Time = typename System::Scalar>
void simulate(const System& system, const State<typename System::Scalar, M>& start,
              const TimeGrid<Time>& grid, const Method& method, Observer&& observer) {
    using Scalar = typename System::Scalar;
    const auto& simulated = detail::SimulatedAs<System>::of(system);
    const auto first = detail::checked_state(simulated, start, "start.q", "start.v");
    using Simulation = detail::SimulationOf<System, Method>;
    if constexpr (Simulation::size == Eigen::Dynamic) {
        Simulation::stream(simulated, first, TimeGrid<Scalar>(grid), method,
                           detail::outlet_of<Scalar, System::size_at_compile_time>(observer));
    } else {
        // The drivers reuse the state that they show, so the observer must not change it.
        const auto look = [&observer](const StateOf<System>& state, const Scalar& time) {
            observer(state, time);
        };
        Simulation::run(simulated, first, TimeGrid<Scalar>(grid), method, look);
    }
}

/// Streams by the system's default method: `Exact` if it is linear, otherwise `Adaptive`.
template <MechanicalSystem System, SampleObserver<System> Observer,
          int M = System::size_at_compile_time, Real Time = typename System::Scalar>
void simulate(const System& system, const State<typename System::Scalar, M>& start,
              const TimeGrid<Time>& grid, Observer&& observer) {
    simulate(system, start, grid, typename detail::DefaultMethodOf<System>::Type{}, observer);
}

/// The motion that is at `start` at `grid.first()`, stored. Throws as the streaming form does, and
/// `Error` if the samples would take more than `max_trajectory_bytes`. A `SimulationError` carries
/// the samples so far.
template <MechanicalSystem System,
          SimulationMethod Method = typename detail::DefaultMethodOf<System>::Type,
          int M = System::size_at_compile_time, Real Time = typename System::Scalar>
Trajectory<typename System::Scalar, System::size_at_compile_time>
simulate(const System& system, const State<typename System::Scalar, M>& start,
         const TimeGrid<Time>& grid, const Method& method = {}) {
    using Scalar = typename System::Scalar;
    const auto& simulated = detail::SimulatedAs<System>::of(system);
    const auto first = detail::checked_state(simulated, start, "start.q", "start.v");
    return detail::Recorder<Scalar, System::size_at_compile_time>::resized(
        detail::SimulationOf<System, Method>::record(simulated, first, TimeGrid<Scalar>(grid),
                                                     method));
}

/// Streams the motion while watching for events, which are located to the accuracy of the method.
/// If one stops the motion, the last sample is at that event. Throws as the other forms do, and
/// `SimulationError` if an event's function or reset is not finite, or its resets pile up.
template <MechanicalSystem System, SimulationMethod Method, SampleObserver<System> Observer,
          int M = System::size_at_compile_time, Real Time = typename System::Scalar>
void simulate(const System& system, const State<typename System::Scalar, M>& start,
              const TimeGrid<Time>& grid, const EventList<typename System::Scalar>& events,
              const Method& method, Observer&& observer) {
    using Scalar = typename System::Scalar;
    const auto& simulated = detail::SimulatedAs<System>::of(system);
    const auto first = detail::checked_state(simulated, start, "start.q", "start.v");
    detail::SimulationOf<System, Method>::stream(
        simulated, first, TimeGrid<Scalar>(grid), events.all(), method,
        detail::outlet_of<Scalar, System::size_at_compile_time>(observer));
}

/// The same by the system's default method.
template <MechanicalSystem System, SampleObserver<System> Observer,
          int M = System::size_at_compile_time, Real Time = typename System::Scalar>
void simulate(const System& system, const State<typename System::Scalar, M>& start,
              const TimeGrid<Time>& grid, const EventList<typename System::Scalar>& events,
              Observer&& observer) {
    simulate(system, start, grid, events, typename detail::DefaultMethodOf<System>::Type{},
             observer);
}

/// The same, stored. What has happened is in the trajectory's `events()`.
template <MechanicalSystem System,
          SimulationMethod Method = typename detail::DefaultMethodOf<System>::Type,
          int M = System::size_at_compile_time, Real Time = typename System::Scalar>
Trajectory<typename System::Scalar, System::size_at_compile_time>
simulate(const System& system, const State<typename System::Scalar, M>& start,
         const TimeGrid<Time>& grid, const EventList<typename System::Scalar>& events,
         const Method& method = {}) {
    using Scalar = typename System::Scalar;
    const auto& simulated = detail::SimulatedAs<System>::of(system);
    const auto first = detail::checked_state(simulated, start, "start.q", "start.v");
    return detail::Recorder<Scalar, System::size_at_compile_time>::resized(
        detail::SimulationOf<System, Method>::record(simulated, first, TimeGrid<Scalar>(grid),
                                                     events.all(), method));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
