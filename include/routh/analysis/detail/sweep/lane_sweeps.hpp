#pragma once

#include <routh/analysis/detail/sweep/lane_batches.hpp>
#include <routh/analysis/detail/sweep/lane_modes.hpp>
#include <routh/analysis/detail/sweep/lane_motion.hpp>
#include <routh/analysis/detail/sweep/lane_steps.hpp>
#include <routh/analysis/trial.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/fixed_steps.hpp>
#include <routh/integrate/runge_kutta4.hpp>
#include <routh/linear/exact.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <utility>

// Which systems and methods a sweep runs in SIMD lanes. A case that gets no result here is run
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

template <class Input, class Value>
void hand_over(const Batch<Input>& batch, std::array<Value, lane_count>& values,
               BatchResults<Value>& results) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        if (batch[lane] != nullptr) {
            results[lane].emplace(std::move(values[lane]));
        }
    }
}

template <int M>
bool is_sound_start(const State<double, M>& start, Index size) {
    return start.q.size() == size && start.v.size() == size && all_finite(start.q) &&
           all_finite(start.v);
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

/// Integrates a batch of trials that share one `Model`, and folds their samples.
template <int N, int M, class Value, class Step>
void step_in_lanes(const RungeKutta4& method, Batch<Trial<Lagrangian<N>, M>> batch,
                   const Dynamics& dynamics, const TimeGrid<double>& grid,
                   const Fold<Value, Step>& fold, BatchResults<Value>& results) {
    LaneSteps<N> steps(dynamics);
    load_lanes(batch, [&](Index lane, const auto& trial) {
        steps.load(lane, dynamics_of(trial.system), trial.start);
    });
    std::array<Value, lane_count> values = in_every_lane(fold.initial);
    State<double, N> state;
    state.q.resize(dynamics.size());
    state.v.resize(dynamics.size());
    double time = grid.first();
    for (std::size_t sample = 0; sample < grid.size() && batch != decltype(batch){}; ++sample) {
        const double length = grid.time(sample) - time;
        const std::size_t count = sample == 0 ? 0 : count_steps(length, method.max_step);
        for (std::size_t k = 0; k < count; ++k) {
            const double step = length / static_cast<double>(count);
            steps.step(time + static_cast<double>(k) * step, step);
        }
        time = grid.time(sample);
        keep_only(batch, [&](Index lane, const auto& /*trial*/) {
            if (!steps.read(lane, state)) {
                return false;
            }
            Value& value = values[static_cast<std::size_t>(lane)];
            value = fold.step(std::move(value), std::as_const(state), time);
            return true;
        });
    }
    hand_over(batch, values, results);
}

template <int N, int M, class Value, class Step>
void fold_in_lanes(const RungeKutta4& method, Batch<Trial<Lagrangian<N>, M>> batch,
                   const TimeGrid<double>& grid, const Fold<Value, Step>& fold,
                   BatchResults<Value>& results) {
    const bool has_few_steps =
        method.max_step > 0 && abs(grid.last() - grid.first()) <=
                                   method.max_step * (static_cast<double>(method.max_steps) + 1);
    keep_only(batch, [&](Index /*lane*/, const auto& trial) {
        const Dynamics& dynamics = dynamics_of(trial.system);
        return has_few_steps && !dynamics.is_constrained() && dynamics.callbacks.empty() &&
               dynamics.breakpoints.empty() && dynamics.description().attitudes.empty() &&
               is_sound_start(trial.start, dynamics.size());
    });
    for (std::size_t leader = 0; leader < lane_count; ++leader) {
        if (batch[leader] != nullptr) {
            const Dynamics& dynamics = dynamics_of(batch[leader]->system);
            const auto is_alike = [&](Index /*lane*/, const auto& trial) {
                return dynamics_of(trial.system).model == dynamics.model;
            };
            auto alike = batch;
            keep_only(alike, is_alike);
            keep_only(batch, std::not_fn(is_alike));
            step_in_lanes(method, alike, dynamics, grid, fold, results);
        }
    }
}

} // namespace routh::detail
