#pragma once

#include <routh/core/detail/recorder.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/detail/driver.hpp>
#include <routh/integrate/detail/event_loop.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/integrate/event.hpp>
#include <routh/integrate/method.hpp>

#include <utility>
#include <vector>

namespace routh::detail {

/// A function that passes each occurrence to the observer's `on_event`, if it has one.
template <Real Scalar, class Observer>
auto listener_of([[maybe_unused]] Observer& observer) {
    return [&](const Occurrence<Scalar>& occurrence) {
        if constexpr (requires { observer.on_event(occurrence); }) {
            observer.on_event(occurrence);
        }
    };
}

/// Wraps an observer of states of the compile-time size N as an `Outlet`, which it must outlive.
template <Real Scalar, int N, class Observer>
Outlet<Scalar> outlet_of(Observer& observer) {
    const auto sample = [&observer](const State<Scalar>& state, const Scalar& time) {
        if constexpr (N == Eigen::Dynamic) {
            observer(state, time);
        } else {
            State<Scalar, N> shown;
            copy_state(state, shown);
            observer(std::as_const(shown), time);
        }
    };
    return {sample, listener_of<Scalar>(observer)};
}

/// The four forms of `simulate`, from a start that has been checked. The members are defined apart,
/// and so are not inline, to let routh::compiled hold the usual pairs of system and method.
template <MechanicalSystem System, SimulationMethod Method>
struct Simulation {
    using Scalar = typename System::Scalar;
    static constexpr int size = System::size_at_compile_time;
    using Start = StateOf<System>;
    using Grid = TimeGrid<Scalar>;
    using Events = std::vector<BasicEvent<Scalar>>;
    using Path = Trajectory<Scalar, size>;

    static void stream(const System& system, const Start& start, const Grid& grid,
                       const Method& method, const Outlet<Scalar>& outlet);
    static void stream(const System& system, const Start& start, const Grid& grid,
                       const Events& events, const Method& method, const Outlet<Scalar>& outlet);
    static Path record(const System& system, const Start& start, const Grid& grid,
                       const Method& method);
    static Path record(const System& system, const Start& start, const Grid& grid,
                       const Events& events, const Method& method);

    /// The method bound to a system, which must outlive the result.
    static Flow<Scalar> flow(const System& system, const Start& start, const Grid& grid,
                             const Method& method);

    static constexpr bool may_have_rules = requires { &RulesOf<System>::supervisor; };

    /// The method's own loop, without events or rules, with the observer inlined.
    template <class Observer>
    static void run(const System& system, const Start& start, const Grid& grid,
                    const Method& method, Observer& observer) {
        if constexpr (method_fits<Method, System>()) {
            Driver<Method>::run(method, system, start, grid, observer);
        }
    }

private:
    static void run_supervised(Supervise<Scalar> supervisor, System system, const Start& start,
                               const Grid& grid, const Events& events, const Method& method,
                               const Outlet<Scalar>& outlet) {
        Rules<Scalar> rules;
        if constexpr (may_have_rules) {
            rules = RulesOf<System>::adopt(system, grid);
        }
        State<Scalar> first;
        copy_state(start, first);
        supervisor(flow(system, start, grid, method), std::move(rules), events, grid,
                   system.names(), first, outlet);
    }

    /// The trajectory that `fill(recorder)` writes. A `SimulationError` is rethrown with the
    /// samples so far attached.
    template <class Fill>
    static Path recorded(const System& system, const Grid& grid, const Fill& fill) {
        Recorder<Scalar, size> recorder(grid, system.size());
        try {
            fill(recorder);
        } catch (const SimulationError& error) {
            throw error.with_path(recorder.so_far());
        }
        return recorder.finish();
    }
};

template <MechanicalSystem System, SimulationMethod Method>
void Simulation<System, Method>::stream(const System& system, const Start& start, const Grid& grid,
                                        const Method& method, const Outlet<Scalar>& outlet) {
    if constexpr (may_have_rules) {
        if (const Supervise<Scalar> supervisor = RulesOf<System>::supervisor(system)) {
            run_supervised(supervisor, system, start, grid, {}, method, outlet);
            return;
        }
    }
    run(system, start, grid, method, outlet.sample);
}

template <MechanicalSystem System, SimulationMethod Method>
void Simulation<System, Method>::stream(const System& system, const Start& start, const Grid& grid,
                                        const Events& events, const Method& method,
                                        const Outlet<Scalar>& outlet) {
    run_supervised(&supervise<Scalar>, system, start, grid, events, method, outlet);
}

template <MechanicalSystem System, SimulationMethod Method>
auto Simulation<System, Method>::record(const System& system, const Start& start, const Grid& grid,
                                        const Method& method) -> Path {
    return recorded(system, grid, [&](Recorder<Scalar, size>& recorder) {
        if constexpr (may_have_rules) {
            stream(system, start, grid, method, outlet_of<Scalar, size>(recorder));
        } else {
            run(system, start, grid, method, recorder);
        }
    });
}

template <MechanicalSystem System, SimulationMethod Method>
auto Simulation<System, Method>::record(const System& system, const Start& start, const Grid& grid,
                                        const Events& events, const Method& method) -> Path {
    return recorded(system, grid, [&](Recorder<Scalar, size>& recorder) {
        stream(system, start, grid, events, method, outlet_of<Scalar, size>(recorder));
    });
}

template <MechanicalSystem System, SimulationMethod Method>
auto Simulation<System, Method>::flow(const System& system, const Start& start, const Grid& grid,
                                      const Method& method) -> Flow<Scalar> {
    if constexpr (method_fits<Method, System>()) {
        return Driver<Method>::flow(method, system, start, grid);
    } else {
        return {};
    }
}

/// The `Simulation` that serves a user's system.
template <class System, class Method>
using SimulationOf = Simulation<typename SimulatedAs<System>::Type, Method>;

} // namespace routh::detail
