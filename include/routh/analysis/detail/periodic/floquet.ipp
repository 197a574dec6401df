#pragma once

#include <routh/analysis/detail/periodic/multipliers.hpp>
#include <routh/analysis/detail/periodic/period.hpp>
#include <routh/analysis/detail/periodic/shooting.hpp>
#include <routh/analysis/floquet.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/numerics/newton.hpp>

namespace routh::detail {

ROUTH_ENGINE
Floquet floquet_of(const Lagrangian<>& system, const State<double>& start, double period,
                   double time, const std::vector<Event>& events) {
    require_positive("period", period);
    require_finite("time", time);

    Period<double> cycle(system, start, period, time, events);
    cycle.require_periodic_up_to_turns();
    Floquet result{cycle.monodromy(cycle.outcome.end.slopes), cycle.space.variables, {}};
    result.multipliers = multipliers_of<double>(result.monodromy);
    result.verdict =
        verdict_of(result.multipliers, multipliers_of(cycle.monodromy(cycle.follow(32).end.slopes)),
                   system.depends_on_time() ? 0 : cycle.blur());
    return result;
}

ROUTH_ENGINE
State<double> find_periodic_state(const Lagrangian<>& system, const State<double>& guess,
                                  double period, double time) {
    require_positive("period", period);
    require_finite("time", time);
    if (!system.depends_on_time()) {
        fail("the system is not forced, so it has a period of its own; simulate it until it "
             "settles, and take the period and the state from an event");
    }
    Shooting<double> shooting(system, period, time);
    auto at = shooting.evaluate(to_phase_vector(guess));
    if (int steps = 30; !newton(shooting, at, steps)) {
        fail("no motion of period ", period,
             " was found; take the guess from the end of a long simulation");
    }
    at = shooting.settled(at);
    at.cycle.require_periodic();
    return to_state(at.x);
}

} // namespace routh::detail
