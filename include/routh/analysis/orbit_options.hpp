#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/integrate/event.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <functional>
#include <string>
#include <vector>

namespace routh {

/// Settings for `periodic_orbit`, and for the functions that follow orbits.
struct OrbitOptions {
    /// As in `simulate`, but none stops the motion.
    std::vector<Event> events = {};
    /// In place of those, if the events depend on a parameter that is followed: it makes them for
    /// the system at each of its values.
    std::function<std::vector<Event>(const Lagrangian<>&)> events_of = {};
    /// The time of the start, in s.
    double time = 0;
    /// Entries of a free orbit's start that stay as in the guess, such as "x" or "x'". The first
    /// takes the place of a conservative system's energy, and the next fixes the phase.
    std::vector<std::string> held = {};
    /// Whether a conservative system's orbit has the period of the guess, in place of its energy.
    bool holds_period = false;
    /// The highest harmonic that is listed.
    int harmonics = 9;
    /// For `response_curve`: the period in periods of the forcing, such as 3 for a subharmonic.
    int cycles = 1;
    /// For a branch: the coordinate whose amplitude's peaks are located, and at whose turning point
    /// an orbit that grows from a mode starts.
    Eigen::Index coordinate = 0;
    /// For a branch: the tolerance of each time step, as in `Adaptive`. A single orbit has 1e-13.
    double tolerance = 1e-11;
    /// For a branch: called with each new point's value. The branch stops if it returns false.
    std::function<bool(double)> progress = {};
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
