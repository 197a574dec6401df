#pragma once

#include <routh/analysis/detail/sweep/damped_lane_motion.hpp>
#include <routh/analysis/detail/sweep/lane_batches.hpp>
#include <routh/analysis/detail/sweep/lane_modes.hpp>
#include <routh/analysis/detail/sweep/lane_motion.hpp>
#include <routh/analysis/detail/sweep/lane_start.hpp>
#include <routh/analysis/trial.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/linear/exact.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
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

/// Folds the motions that `motion_of(start)` gives for a batch of linear trials.
template <SmallLinear System, int M, class MotionOf, class Value, class Step>
void fold_linear(Batch<Trial<System, M>> batch, const MotionOf& motion_of,
                 const TimeGrid<double>& grid, const Fold<Value, Step>& fold,
                 BatchResults<Value>& results) {
    LaneStart<System::size_at_compile_time> start;
    // The step must see only real states, so a lane that is dropped is loaded again.
    while (load_lanes(batch, [&](Index lane, const auto& trial) {
        start.load(lane, matrices_of(trial.system), trial.start);
    })) {
        start.solve();
        auto motion = motion_of(start, batch);
        const auto is_sound = [&](Index lane, const auto&) { return motion.vouches_for(lane); };
        if (keep_only(batch, is_sound)) {
            continue;
        }
        std::array<Value, lane_count> values = in_every_lane(fold.initial);
        motion.fold(grid, fold.step, values);
        if (!keep_only(batch, is_sound)) {
            hand_over(batch, values, results);
            return;
        }
    }
}

template <SmallLinear System, int M, class Value, class Step>
void fold_in_lanes(const Exact& method, Batch<Trial<System, M>> batch, const TimeGrid<double>& grid,
                   const Fold<Value, Step>& fold, BatchResults<Value>& results) {
    constexpr int size = System::size_at_compile_time;
    keep_only(batch, [&](Index /*lane*/, const auto& trial) {
        return is_sound_start(trial.start, size) && method.forcing_tolerance >= 0;
    });
    if constexpr (MechanicalSystem<System>) {
        keep_only(batch, [](Index /*lane*/, const auto& trial) {
            return all_zero(trial.system.circulatory()) && !trial.system.depends_on_time();
        });
        const auto is_damped = [](Index /*lane*/, const auto& trial) {
            return trial.system.depends_on_velocity();
        };
        auto damped = batch;
        keep_only(damped, is_damped);
        keep_only(batch, std::not_fn(is_damped));
        const auto damped_motion = [&grid](const LaneStart<size>& start, const auto& trials) {
            LaneDamping<size> damping;
            load_lanes(trials, [&](Index lane, const auto& trial) {
                damping.load(lane, trial.system.damping(), trial.system.gyroscopic());
            });
            return DampedLaneMotion<size>(start, damping.modal(start.shapes), grid.step());
        };
        fold_linear(damped, damped_motion, grid, fold, results);
    }
    const auto free_motion = [&grid](const LaneStart<size>& start, const auto& /*trials*/) {
        return LaneMotion<size>(start, grid.last() - grid.first());
    };
    fold_linear(batch, free_motion, grid, fold, results);
}

} // namespace routh::detail
