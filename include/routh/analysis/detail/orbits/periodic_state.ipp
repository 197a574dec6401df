#pragma once

#include <routh/analysis/detail/orbits/orbit_search.hpp>
#include <routh/analysis/floquet.hpp>

namespace routh::detail {

ROUTH_ENGINE
State<double> find_periodic_state(const Lagrangian<>& system, const State<double>& guess,
                                  double period, double time) {
    require_positive("period", period);
    if (!system.depends_on_time()) {
        fail("the system is not forced, so it has a period of its own; use periodic_orbit");
    }
    OrbitEquations<double> equations(system, {.time = time}, "");
    const OrbitGuess<double> rough(equations, to_phase_vector(guess), period, 0);
    rough.classify(true);
    const Column<double> u =
        OrbitSearch<double>(equations, rough, false).find(orbit_step_tolerance);
    const double phase = equations.phase(u, 0);
    return to_state(equations.motion(u, equations.node(u, 0), phase, std::ceil(phase)).end.x);
}

} // namespace routh::detail
