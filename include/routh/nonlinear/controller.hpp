#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/recorder.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/event.hpp>
#include <routh/integrate/method.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/nonlinear/detail/compiled_methods.hpp>
#include <routh/nonlinear/detail/control/control_law.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh {

/// The most sampling instants in one simulation, so that a mistyped period cannot pass for a hang.
inline constexpr std::size_t max_controller_calls = 100'000'000;

/// A law that sets some of a system's parameters, its inputs, during `simulate`. Each run has a
/// copy of its own.
struct Controller {
    /// The parameters' names.
    std::vector<std::string> inputs = {};
    /// `law(state, time)` returns their values in that order: a number, an Eigen vector, or a
    /// `std::vector` or `std::array`. It is given a `State<double>`.
    detail::ControlLaw law = {};
    /// If it is set, the law is called exactly once at each instant t₀ + k · period (s) of the run,
    /// in order, and its result is held until the next. It may then have a memory. Otherwise it is
    /// called wherever the forces are needed, trial steps included, and must have none.
    std::optional<double> period = std::nullopt;
};

/// A `SampleObserver`, or one that is called as `observer(state, time, inputs)` with an Eigen
/// vector of the inputs.
template <class Observer, int N>
concept ControlObserver = SampleObserver<Observer, Lagrangian<N>> || std::invocable < Observer&,
        const State<double, N>
&, const double&, const Eigen::VectorXd& > ;

namespace detail {

/// The arguments of `simulate` under a controller, with their types erased.
struct ControlledRun {
    Lagrangian<> system;
    State<double> start;
    TimeGrid<double> grid;
    Controller controller;
    std::vector<Event> events;
    /// Binds the method to a run.
    std::function<Flow<double>(const ControlledRun&)> flow;
};

template <int N, int M, SimulationMethod Method>
ControlledRun controlled_run(const Lagrangian<N>& system, const State<double, M>& start,
                             const TimeGrid<double>& grid, const Controller& controller,
                             const EventList<double>& events, const Method& method) {
    const Lagrangian<> simulated = SimulatedAs<Lagrangian<N>>::of(system);
    return {simulated,
            checked_state(simulated, start, "start.q", "start.v"),
            grid,
            controller,
            events.all(),
            [&method](const ControlledRun& run) {
                return Simulation<Lagrangian<>, Method>::flow(run.system, run.start, run.grid,
                                                              method);
            }};
}

/// Streams the motion. Before each sample, `inputs` is set to that sample's.
ROUTH_ENGINE
void stream_controlled(ControlledRun run, const Outlet<double>& outlet, Eigen::VectorXd& inputs);

ROUTH_ENGINE
Trajectory<double> record_controlled(ControlledRun run);

} // namespace detail

/// The motion under a controller and some events, stored. The trajectory's `inputs()` are those
/// that were applied.
///
/// Throws as the forms without a controller do, and `Error` if an input is no parameter, is listed
/// twice, or has a rate that would enter the equations, as that of a mass or of a length in a
/// constraint does; if the period is not positive or needs more than `max_controller_calls`; or if
/// the law returns the wrong number of values. A value that is not finite, or that makes a
/// stiffness or the like negative, throws `SimulationError`.
template <int N, int M = N, SimulationMethod Method = Adaptive, Real Time = double>
Trajectory<double, N> simulate(const Lagrangian<N>& system, const State<double, M>& start,
                               const TimeGrid<Time>& grid, const Controller& controller,
                               const EventList<double>& events, const Method& method = {}) {
    return detail::Recorder<double, N>::resized(detail::record_controlled(
        detail::controlled_run(system, start, TimeGrid<double>(grid), controller, events, method)));
}

/// The same without events.
template <int N, int M = N, SimulationMethod Method = Adaptive, Real Time = double>
Trajectory<double, N> simulate(const Lagrangian<N>& system, const State<double, M>& start,
                               const TimeGrid<Time>& grid, const Controller& controller,
                               const Method& method = {}) {
    return simulate(system, start, grid, controller, std::vector<Event>(), method);
}

/// Streams the motion under a controller and some events to an observer, in constant memory.
template <int N, int M = N, SimulationMethod Method, ControlObserver<N> Observer,
          Real Time = double>
void simulate(const Lagrangian<N>& system, const State<double, M>& start,
              const TimeGrid<Time>& grid, const Controller& controller,
              const EventList<double>& events, const Method& method, Observer&& observer) {
    Eigen::VectorXd inputs;
    const auto look = [&](const State<double, N>& state, const double& time) {
        if constexpr (SampleObserver<Observer, Lagrangian<N>>) {
            observer(state, time);
        } else {
            observer(state, time, std::as_const(inputs));
        }
    };
    detail::stream_controlled(
        detail::controlled_run(system, start, TimeGrid<double>(grid), controller, events, method),
        {detail::outlet_of<double, N>(look).sample, detail::listener_of<double>(observer)}, inputs);
}

/// The same by `Adaptive`.
template <int N, int M = N, ControlObserver<N> Observer, Real Time = double>
void simulate(const Lagrangian<N>& system, const State<double, M>& start,
              const TimeGrid<Time>& grid, const Controller& controller,
              const EventList<double>& events, Observer&& observer) {
    simulate(system, start, grid, controller, events, Adaptive{}, observer);
}

/// The same without events.
template <int N, int M = N, SimulationMethod Method, ControlObserver<N> Observer,
          Real Time = double>
void simulate(const Lagrangian<N>& system, const State<double, M>& start,
              const TimeGrid<Time>& grid, const Controller& controller, const Method& method,
              Observer&& observer) {
    simulate(system, start, grid, controller, std::vector<Event>(), method, observer);
}

/// The same without events, by `Adaptive`.
template <int N, int M = N, ControlObserver<N> Observer, Real Time = double>
void simulate(const Lagrangian<N>& system, const State<double, M>& start,
              const TimeGrid<Time>& grid, const Controller& controller, Observer&& observer) {
    simulate(system, start, grid, controller, Adaptive{}, observer);
}

/// The system with the inputs that a controller applied at one sample of a path, for the verbs that
/// take a state. Throws `Error` unless index < path.size(), and the inputs are its parameters.
template <int N, int M>
Lagrangian<N> system_at(const Lagrangian<N>& system, const Trajectory<double, M>& path,
                        std::size_t index) {
    static_cast<void>(path.time(index));
    return detail::at_sample(system, path, index);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/control/controller.ipp>
#endif

#include <routh/detail/epilogue.hpp>
