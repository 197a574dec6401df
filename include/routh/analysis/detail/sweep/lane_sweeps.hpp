#pragma once

#include <routh/analysis/detail/sweep/lane_batches.hpp>
#include <routh/analysis/detail/sweep/lane_modes.hpp>
#include <routh/analysis/detail/sweep/lane_motion.hpp>
#include <routh/analysis/trial.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/linear/exact.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <utility>

// Which linear systems a sweep runs in SIMD lanes. A case that gets no result here is run
// alone.

namespace routh::detail {

template <class System, int N = System::size_at_compile_time>
concept SmallLinear = N >
0 && N <= most_lane_coordinates &&
    (std::same_as<System, LinearLagrangian<double, N>> || std::same_as<System, LinearMatrices<N>>);

template <int N>
const LinearMatrices<N>& matrices_of(const LinearMatrices<N>& matrices) {
    return matrices; // NOLINT(bugprone-return-const-ref-from-parameter): never a temporary
}

template <int N>
const Coefficients<double, N>& matrices_of(const LinearLagrangian<double, N>& system) {
    return terms_of(system);
}

template <SmallLinear System, int N = System::size_at_compile_time>
void frequencies_in_lanes(Batch<System> batch, BatchResults<Eigen::Vector<double, N>>& results) {
    if constexpr (MechanicalSystem<System>) {
        keep_only(batch, [](Index /*lane*/, const System& system) {
            return all_zero(system.gyroscopic()) && all_zero(system.circulatory());
        });
    }
    LaneModes<N> modes;
    if (!load_lanes(batch, [&](Index lane, const System& system) {
            modes.load(lane, matrices_of(system).mass, matrices_of(system).stiffness);
        })) {
        return;
    }
    modes.solve();
    for (Index pass = 1; pass < N; ++pass) {
        for (Index j = pass; j > 0; --j) {
            const LanesFor<N> lower = modes.squares(j - 1).min(modes.squares(j));
            modes.squares(j) = modes.squares(j - 1).max(modes.squares(j));
            modes.squares(j - 1) = lower;
        }
    }
    keep_only(batch, [&](Index lane, const System& /*system*/) {
        if (modes.vouches_for(lane)) {
            auto& frequencies = results[static_cast<std::size_t>(lane)].emplace();
            for (Index j = 0; j < N; ++j) {
                frequencies[j] = sqrt(modes.squares(j)[lane]);
            }
        }
        return true;
    });
}

template <SmallLinear System, int M, class Value, class Step>
void fold_in_lanes(const Exact& method, Batch<Trial<System, M>> batch, const TimeGrid<double>& grid,
                   const Fold<Value, Step>& fold, BatchResults<Value>& results) {
    constexpr int size = System::size_at_compile_time;
    keep_only(batch, [&](Index /*lane*/, const auto& trial) {
        bool decouples = true;
        if constexpr (MechanicalSystem<System>) {
            decouples = terms_of(trial.system).decouples() && !trial.system.depends_on_time();
        }
        return decouples && is_sound_start(trial.start, size) && method.forcing_tolerance >= 0;
    });
    LaneMotion<size> motion;
    // The step must see only real states, so a lane that is dropped is loaded again.
    do {
        if (!load_lanes(batch, [&](Index lane, const auto& trial) {
                const auto& own = matrices_of(trial.system);
                motion.load(lane, own.mass, own.stiffness, own.force, trial.start);
            })) {
            return;
        }
        motion.solve(grid.last() - grid.first());
    } while (keep_only(batch, [&](Index lane, const auto&) { return motion.vouches_for(lane); }));
    std::array<Value, lane_count> values = in_every_lane(fold.initial);
    motion.fold(grid, fold.step, values);
    hand_over(batch, values, results);
}

} // namespace routh::detail
