#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/method.hpp>
#include <routh/integrate/simulation_error.hpp>

#include <concepts>

namespace routh {

/// Called as `observer(state, time)` for each sample, in order.
template <class Observer, class System>
concept SampleObserver = std::invocable < Observer&,
        const StateOf<System>
&, const typename System::Scalar& > ;

/// Streams the motion that is at `start` at `grid.first()` to `observer`, in constant memory.
///
/// The observer gets exactly the grid's samples, the first being `start` itself. A stepper is
/// copied, and the copy forgets its past. No force is evaluated outside the grid.
///
/// Throws `Error` if the start has the wrong size or is not finite, or the method does not suit
/// the system, and `SimulationError` if the motion cannot be followed to the end.
template <MechanicalSystem System, SimulationMethod Method, SampleObserver<System> Observer,
          int M = System::size_at_compile_time, Real Time = typename System::Scalar>
void simulate(const System& system, const State<typename System::Scalar, M>& start,
              const TimeGrid<Time>& grid, const Method& method, Observer&& observer) {
    using Scalar = typename System::Scalar;
    const StateOf<System> first = detail::checked_state(system, start, "start.q", "start.v");
    if constexpr (std::same_as<Observer, detail::Recorder<Scalar, System::size_at_compile_time>&>) {
        detail::Driver<Method>::run(method, system, first, TimeGrid<Scalar>(grid), observer);
    } else {
        // The drivers reuse the state that they show, so the observer must not change it.
        const auto look = [&observer](const StateOf<System>& state, const Scalar& time) {
            observer(state, time);
        };
        detail::Driver<Method>::run(method, system, first, TimeGrid<Scalar>(grid), look);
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
    detail::Recorder<Scalar, System::size_at_compile_time> recorder(TimeGrid<Scalar>(grid),
                                                                    system.size());
    try {
        simulate(system, start, grid, method, recorder);
    } catch (const SimulationError& error) {
        throw error.with_path(recorder.so_far());
    }
    return recorder.finish();
}

} // namespace routh
