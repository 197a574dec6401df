#pragma once

#include <routh/analysis/detail/sweep/lane_batches.hpp>
#include <routh/analysis/detail/sweep/lane_equations.hpp>
#include <routh/analysis/detail/sweep/lane_rules.hpp>
#include <routh/analysis/trial.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/fixed_steps.hpp>
#include <routh/integrate/runge_kutta4.hpp>
#include <routh/numerics/lanes.hpp>

#include <Eigen/Core>

#include <array>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Classical Runge-Kutta steps for several cases that share their `LaneEquations`.
template <class System>
class LaneSteps {
public:
    using Lanes = typename LaneEquations<System>::Lanes;

    explicit LaneSteps(const System& system)
        : equations_(system), states_(static_cast<std::size_t>(4 * system.size()), Lanes::Zero()) {}

    /// A lane that is not `is_used` only keeps the arithmetic busy, and has no rules.
    template <int M>
    void load(Index lane, const Trial<System, M>& trial, const TimeGrid<double>& grid,
              bool is_used) {
        equations_.load(lane, trial.system);
        write_lane(trial.start, lane, states_.data());
        if (is_used) {
            LaneRules<System>& rules = rules_[static_cast<std::size_t>(lane)];
            unless_refused(
                lane, [&] { rules.begin(trial.system, trial.start, grid, lane, states_.data()); });
            has_rules_ = has_rules_ || rules.projects();
        }
    }

    /// False if that lane has ever met a solve in doubt, a NaN or a breach of its rules.
    bool vouches_for(Index lane) const { return margin_[lane] > 0; }

    void read(Index lane, StateOf<System>& state) const { read_lane(states_.data(), lane, state); }

    void step(double time, double length) {
        const Index n = equations_.size();
        Lanes* const x = states_.data();
        Lanes* const sum = x + 2 * n;
        Lanes* const trial = equations_.inputs() + 1;
        for (Index i = 0; i < 2 * n; ++i) {
            trial[i] = x[i];
            sum[i].setZero();
        }
        double reach = 0;
        for (int stage = 0; stage < 4; ++stage) {
            equations_.inputs()->setConstant(time + reach);
            const Lanes* const a = equations_.accelerations(margin_);
            const double weight = stage == 0 || stage == 3 ? length / 6 : length / 3;
            reach = stage < 2 ? length / 2 : length;
            for (Index i = 0; i < n; ++i) {
                sum[i] += weight * trial[n + i];
                sum[n + i] += weight * a[i];
                trial[i] = x[i] + reach * trial[n + i];
                trial[n + i] = x[n + i] + reach * a[i];
            }
        }
        for (Index i = 0; i < 2 * n; ++i) {
            x[i] += sum[i];
            margin_ += 0.0 * x[i];
        }
        if (has_rules_) {
            project(time + length);
        }
    }

private:
    template <class Work>
    void unless_refused(Index lane, const Work& work) {
        try {
            work();
        } catch (const Error&) {
            margin_[lane] = -1;
        }
    }

    void project(double time) {
        for (Index lane = 0; lane < lane_count; ++lane) {
            LaneRules<System>& rules = rules_[static_cast<std::size_t>(lane)];
            if (rules.projects() && vouches_for(lane)) {
                unless_refused(lane, [&] { rules.project(states_.data(), lane, time); });
            }
        }
    }

    Lanes margin_ = Lanes::Ones();
    LaneEquations<System> equations_;
    /// q and v, then their changes in the present step.
    std::vector<Lanes> states_;
    std::array<LaneRules<System>, lane_count> rules_;
    bool has_rules_ = false;
};

/// Integrates a batch of trials whose systems are like `leader`, and folds their samples.
template <class System, int M, class Value, class Step>
void step_in_lanes(const RungeKutta4& method, Batch<Trial<System, M>> batch, const System& leader,
                   const TimeGrid<double>& grid, const Fold<Value, Step>& fold,
                   BatchResults<Value>& results) {
    LaneSteps<System> steps(leader);
    load_lanes(batch, [&](Index lane, const auto& trial) {
        steps.load(lane, trial, grid, batch[static_cast<std::size_t>(lane)] != nullptr);
    });
    std::array<Value, lane_count> values = in_every_lane(fold.initial);
    StateOf<System> state;
    double time = grid.first();
    for (std::size_t sample = 0; sample < grid.size() && batch != decltype(batch){}; ++sample) {
        const double length = grid.time(sample) - time;
        const std::size_t count = sample == 0 ? 0 : count_steps(length, method.max_step);
        for (std::size_t k = 0; k < count; ++k) {
            const double step = length / static_cast<double>(count);
            steps.step(time + static_cast<double>(k) * step, step);
        }
        time = grid.time(sample);
        keep_only(batch, [&](Index lane, const auto& trial) {
            if (!steps.vouches_for(lane)) {
                return false;
            }
            if (sample == 0) {
                copy_state(trial.start, state);
            } else {
                steps.read(lane, state);
            }
            Value& value = values[static_cast<std::size_t>(lane)];
            value = fold.step(std::move(value), std::as_const(state), time);
            return true;
        });
    }
    hand_over(batch, values, results);
}

template <class System, int M, class Value, class Step>
requires SteppedInLanes<Trial<System, M>>
void fold_in_lanes(const RungeKutta4& method, Batch<Trial<System, M>> batch,
                   const TimeGrid<double>& grid, const Fold<Value, Step>& fold,
                   BatchResults<Value>& results) {
    using Equations = LaneEquations<System>;
    const bool has_few_steps =
        method.max_step > 0 && abs(grid.last() - grid.first()) <=
                                   method.max_step * (static_cast<double>(method.max_steps) + 1);
    keep_only(batch, [&](Index /*lane*/, const auto& trial) {
        return has_few_steps && Equations::takes(trial.system) &&
               is_sound_start(trial.start, trial.system.size());
    });
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        if (batch[lane] != nullptr) {
            const System& leader = batch[lane]->system;
            const auto is_alike = [&](Index /*lane*/, const auto& trial) {
                return Equations::are_alike(trial.system, leader);
            };
            auto alike = batch;
            keep_only(alike, is_alike);
            keep_only(batch, std::not_fn(is_alike));
            step_in_lanes(method, alike, leader, grid, fold, results);
        }
    }
}

} // namespace routh::detail
