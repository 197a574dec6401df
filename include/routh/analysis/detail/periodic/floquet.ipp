#pragma once

#include <routh/analysis/detail/periodic/multipliers.hpp>
#include <routh/analysis/detail/periodic/period.hpp>
#include <routh/analysis/floquet.hpp>
#include <routh/core/detail/checks.hpp>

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

} // namespace routh::detail
