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
    const Column<double> x = to_phase_vector(guess);
    const Column<double> u =
        least_orbit<double>(equations, x, period, {0, 0}, orbit_step_tolerance, orbit);
    if (!has_hidden_family(equations, u, orbit)) {
        return orbit;
    }
    // The member through the guess is the one whose start has the guess's energy.
    const auto through_guess = [&] {
        OrbitEquations<double> family(system, options, "");
        Orbit member;
        least_orbit<double>(family, x, orbit.period, {0, 0}, orbit_step_tolerance, member, true);
        return member;
    };
    return unless_refused(through_guess).value_or(orbit);
}

} // namespace routh::detail
