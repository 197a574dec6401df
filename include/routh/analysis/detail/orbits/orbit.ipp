#pragma once

#include <routh/analysis/detail/orbits/orbit_report.hpp>
#include <routh/analysis/orbit.hpp>

namespace routh::detail {

ROUTH_ENGINE
Orbit find_orbit(const Lagrangian<>& system, const State<double>& guess, double period,
                 const OrbitOptions& options) {
    require_orbit_options(options);
    OrbitEquations<double> equations(system, options, "");
    Orbit orbit;
    least_orbit<double>(equations, to_phase_vector(guess), period, {0, 0}, orbit_step_tolerance,
                        orbit);
    return orbit;
}

} // namespace routh::detail
