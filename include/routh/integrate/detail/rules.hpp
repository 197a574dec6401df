#pragma once

#include <routh/core/occurrence.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/flow.hpp>
#include <routh/integrate/event.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace routh::detail {

/// What constraints or a controller need of a simulation beyond stepping. Any may be empty.
template <Real Scalar>
struct Rules {
    /// Projects a state onto the constraints, which removes the drift of the integration.
    std::function<void(State<Scalar>&, Scalar)> project;
    /// Throws unless a state from the user is allowed.
    std::function<void(const State<Scalar>&, Scalar, const char*)> admit;
    /// Is told the accepted state from which the next step starts.
    std::function<void(const State<Scalar>&, Scalar)> follow;
    /// The guard functions: the present equations hold until one of them turns negative.
    std::size_t guard_count = 0;
    std::function<void(const State<Scalar>&, Scalar, Scalar*)> guards;
    /// Chooses the equations that hold from here on, and lets impacts change the state.
    std::function<std::vector<Occurrence<Scalar>>(State<Scalar>&, Scalar)> resolve;
    /// A sampled controller. It is given the state at the start, may make the forces jump, and
    /// returns the elapsed time at which to call it next.
    std::function<Scalar(const State<Scalar>&)> steer;
};

/// Where the samples and the events of a motion go, whatever the observer's type.
template <Real Scalar>
struct Outlet {
    std::function<void(const State<Scalar>&, const Scalar&)> sample;
    std::function<void(const Occurrence<Scalar>&)> occurrence;
};

/// Runs a flow from a start over a grid, under rules and events, for coordinates of these names.
template <Real Scalar>
using Supervise = void (*)(Flow<Scalar>, Rules<Scalar>, const std::vector<BasicEvent<Scalar>>&,
                           const TimeGrid<Scalar>&, const std::vector<std::string>&,
                           const State<Scalar>&, const Outlet<Scalar>&);

/// Specialised for systems that may have rules, with
///
/// - `supervisor(system)`, which is null if this one has none. It is a pointer, so that a program
///   without constraints or events does not compile the event loop;
/// - `adopt(system, grid)`, which returns the rules and ties that copy of the system to them;
/// - `require_smooth(system)`, which throws if stepping without them would be wrong.
template <class System>
struct RulesOf {};

/// The system on which `simulate` works in place of the given one. `Lagrangian` specialises it to
/// drop the compile-time size, so that all sizes share one compiled copy of each method.
template <class System>
struct SimulatedAs {
    using Type = System;
    static const System& of(const System& system) {
        return system; // NOLINT(bugprone-return-const-ref-from-parameter): used at once
    }
};

} // namespace routh::detail
