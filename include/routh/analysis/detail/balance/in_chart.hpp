#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/core/error.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/attitude_engine.hpp>
#include <routh/nonlinear/detail/model/chart.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

/// What a user's state is to be.
enum class Given { balance, guess };

/// Work on a chart, with the balance in the chart's coordinates.
using ChartWork = std::function<void(const Chart&, const Balance&)>;

/// Does the work in one chart. An error's state and culprits are put in the system's coordinates.
template <class...>
void work_in(const Chart& chart, const Dynamics& dynamics, Balance balance, const ChartWork& work) {
    balance.held = chart.places(balance.held);
    balance.accelerating = chart.places(balance.accelerating);
    try {
        work(chart, balance);
    } catch (const SimulationError& error) {
        if (error.state().q.size() != chart.dynamics->size()) {
            throw;
        }
        const std::vector<Index>& own = error.coordinates();
        std::vector<Index> culprits;
        for (Index i = 0; const Index place : chart.places(indices(dynamics.size()))) {
            culprits.insert(culprits.end(), std::count(own.begin(), own.end(), place) > 0 ? 1 : 0,
                            i++);
        }
        throw SimulationError(error.what(), error.time(), chart.lifted(error.state()), culprits);
    }
}

/// Does some work on a balance in a `Chart`. No state tells how its angular velocities split into
/// precession and spin, so the charts are tried until the work succeeds; else the first error is
/// thrown. A style may have no chart, and then nothing is done. Empty rates are zero.
template <class...>
void in_chart(const Dynamics& dynamics, const Balance& balance, State<double> state, Given given,
              ChartStyle style, const ChartWork& work) {
    const Description& description = dynamics.description();
    if (state.v.size() == 0) {
        state.v = zeros<double>(state.q.size());
    }
    if (description.attitude_engine == nullptr) {
        work(Chart(dynamics, std::move(state)), balance);
        return;
    }
    if (given == Given::balance) {
        require_unit_attitudes(description, state, "the state");
    }
    normalise_attitudes(description, state);
    for (const Attitude& attitude : description.attitudes) {
        const auto has = [&attitude](Index i) { return attitude.has(i); };
        if (std::any_of(balance.accelerating.begin(), balance.accelerating.end(), has)) {
            fail("the quaternion of the joint \"", attitude.name,
                 "\" is listed as accelerating; give that turn a revolute joint");
        }
    }
    const bool lists_none = balance.held.empty() && balance.accelerating.empty();
    const std::vector<ChartMaker> makers = description.attitude_engine->charts(
        dynamics, state, balance.time.value_or(0),
        lists_none || style != ChartStyle::symmetric ? style : ChartStyle::symmetric_in_place);
    try_in_turn(makers.size(),
                [&](std::size_t k) { work_in(*makers[k](), dynamics, balance, work); });
}

} // namespace routh::detail
