#pragma once

#include <routh/analysis/detail/sweep/adaptive_lanes.hpp>
#include <routh/analysis/detail/sweep/lane_batches.hpp>
#include <routh/analysis/detail/sweep/lane_equations.hpp>
#include <routh/analysis/detail/sweep/sweep_run.hpp>
#include <routh/analysis/sweep.hpp>
#include <routh/analysis/trial.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/lanes.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Whether a system was recorded for one case. It would have the lanes to itself, and be slower
/// there than alone.
template <class System>
bool is_recorded_for_one(const System& system) {
    if constexpr (GeneratedSystem<System>) {
        return false;
    } else {
        const SharedDynamics& dynamics = NonlinearAccess::shared(system);
        return dynamics.use_count() == 1 && dynamics->model.use_count() == 1;
    }
}

/// A case that waits for its result.
template <class Input, class Value>
struct PendingCase {
    std::size_t index;
    Input trial;
    /// The fold so far, while it is in a lane.
    std::optional<Value> value = std::nullopt;
};

/// Folds the motions of cases whose systems are alike. A lane whose case has ended takes the next.
/// `finish(pending)` gets each case that was begun, without a value if the lanes do not vouch for
/// it.
template <class Input, class Value, class Step, class Finish>
void fold_adaptively(const std::vector<PendingCase<Input, Value>*>& queue,
                     const TimeGrid<double>& grid, const Fold<Value, Step>& fold,
                     const Adaptive& method, const SweepOptions& options, const Finish& finish) {
    using Pending = PendingCase<Input, Value>;
    AdaptiveLanes<decltype(Input::system)> lanes(method, grid, queue[0]->trial.system,
                                                 queue[0]->trial.start);
    std::array<Pending*, lane_count> running{};
    auto next = queue.begin();
    const auto advance = [&](Index lane, Pending& own) {
        const auto observer = [&](const auto& state, const double& time) {
            *own.value = fold.step(std::move(*own.value), state, time);
        };
        try {
            if (own.value) {
                return lanes.judge(lane, observer);
            }
            own.value.emplace(fold.initial);
            lanes.begin(lane, own.trial.system, own.trial.start, observer);
            return LaneOutcome::goes_on;
        } catch (...) {
            // The case throws again when it is run alone.
            return LaneOutcome::in_doubt;
        }
    };
    const auto take_next = [&]() -> Pending* {
        const bool is_cancelled = options.cancel != nullptr && *options.cancel;
        return next == queue.end() || is_cancelled ? nullptr : *next++;
    };
    std::generate(running.begin(), running.end(), take_next);
    while (true) {
        for (Index lane = 0; lane < lane_count; ++lane) {
            for (Pending*& own = running[static_cast<std::size_t>(lane)]; own != nullptr;
                 own = take_next()) {
                const LaneOutcome outcome = advance(lane, *own);
                if (outcome == LaneOutcome::goes_on) {
                    break;
                }
                lanes.vacate(lane);
                if (outcome == LaneOutcome::in_doubt) {
                    own->value.reset();
                }
                finish(*own);
            }
        }
        if (running == decltype(running){}) {
            return;
        }
        lanes.try_steps();
    }
}

inline namespace ROUTH_DETAIL_THREADING {

/// The number of cases that a thread takes at a time. Lanes stand idle at the end of each such run,
/// so it is long, as far as that leaves work for every thread.
template <class...>
std::size_t cases_in_a_run(std::size_t case_count, [[maybe_unused]] const SweepOptions& options) {
    constexpr std::size_t most_per_lane = 16;
    std::size_t threads = 1;
#ifdef _OPENMP
    threads =
        static_cast<std::size_t>(options.threads > 0 ? options.threads : omp_get_max_threads());
#endif
    const std::size_t end = std::min(case_count, options.end);
    const std::size_t per_lane = (end - std::min(end, options.first)) / lane_count + 1;
    return lane_count * std::clamp<std::size_t>(threads > 1 ? per_lane / (4 * threads) : per_lane,
                                                1, most_per_lane);
}

/// `sweep_motions` by `Adaptive`. What the lanes do not take, or do not vouch for, goes to
/// `alone(trial)`.
template <class List, class Make, class Value, class Step, class Alone>
SweepResult<Value> sweep_adaptively(const List& cases, const Make& make,
                                    const TimeGrid<double>& grid, const Fold<Value, Step>& fold,
                                    const Adaptive& method, const Alone& alone,
                                    const SweepOptions& options) {
    using Input = CaseResult<Make, List>;
    using Pending = PendingCase<Input, Value>;
    using Equations = LaneEquations<decltype(Input::system)>;
    const auto case_count = static_cast<std::size_t>(cases.size());
    SweepRun<Value> run(case_count, options);
    const auto finish = [&](Pending& own) {
        run.attempt(own.index, [&] {
            run.value(own.index).emplace(own.value ? std::move(*own.value) : alone(own.trial));
        });
    };
    const auto suits_lanes = [&](const Input& trial) {
        return grid.size() > 1 && method.max_step > 0 && Equations::takes(trial.system) &&
               !is_recorded_for_one(trial.system) &&
               is_sound_start(trial.start, trial.system.size());
    };
    return run.finish(cases_in_a_run(case_count, options), [&](std::size_t first,
                                                               std::size_t count) {
        std::vector<std::optional<Pending>> pending(count);
        std::vector<std::vector<Pending*>> queues;
        for (std::size_t k = 0; k < count && (options.cancel == nullptr || !*options.cancel); ++k) {
            const bool is_made = run.attempt(first + k, [&] {
                const auto& one = cases[first + k];
                pending[k].emplace(Pending{first + k, make(one)});
            });
            if (is_made && suits_lanes(pending[k]->trial)) {
                const auto alike =
                    std::find_if(queues.begin(), queues.end(), [&](const auto& queue) {
                        return Equations::are_alike(queue[0]->trial.system,
                                                    pending[k]->trial.system);
                    });
                (alike == queues.end() ? queues.emplace_back() : *alike).push_back(&*pending[k]);
            } else if (is_made) {
                finish(*pending[k]);
                pending[k].reset();
            }
        }
        for (const std::vector<Pending*>& queue : queues) {
            fold_adaptively(queue, grid, fold, method, options, finish);
        }
    });
}

} // namespace ROUTH_DETAIL_THREADING
} // namespace routh::detail
