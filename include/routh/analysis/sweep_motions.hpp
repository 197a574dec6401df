#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/detail/sweep/adaptive_sweep.hpp>
#include <routh/analysis/detail/sweep/lane_batches.hpp>
#include <routh/analysis/detail/sweep/lane_steps.hpp>
#include <routh/analysis/detail/sweep/lane_sweeps.hpp>
#include <routh/analysis/sweep.hpp>
#include <routh/analysis/trial.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/method.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/linear/normal_modes.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

// Sweeps that work on several cases at once, in the processor's vector lanes, where they can. They
// treat threads, ranges and failures as `sweep` does, and throw as that does.

namespace routh {

/// A function that gives a `Trial` for each of a list's cases.
template <class Function, class List>
concept TrialFunction = requires(const CaseResult<Function, List>& trial) {
    detail::as_system(trial.system);
    trial.start;
};

inline namespace ROUTH_DETAIL_THREADING {

/// The fold of the motion that `simulate` gives for each `trial_of(case)`. No sample is stored.
///
/// Lanes are used for `Exact` on linear systems of a fixed size up to 12 without a forcing or N,
/// and for `Adaptive` and `RungeKutta4` on a generated class without breakpoints, or a `Lagrangian`
/// without those, constraints or numeric forces.
template <CaseList List, TrialFunction<List> Function, std::copyable Value, class Step,
          SimulationMethod Method>
SweepResult<Value> sweep_motions(const List& cases, const Function& trial_of,
                                 const TimeGrid<double>& grid, const Fold<Value, Step>& fold,
                                 const Method& method, const SweepOptions& options = {}) {
    using Input = CaseResult<Function, List>;
    const auto alone = [&](const Input& trial) {
        Value value = fold.initial;
        simulate(
            detail::as_system(trial.system), trial.start, grid, method,
            [&](const auto& state, const auto& time) {
                static_assert(
                    !std::integral<Value> ||
                        !std::floating_point<decltype(fold.step(std::move(value), state, time))>,
                    "routh: the fold would cut its step's result to a whole number; begin it at "
                    "0.0, not 0");
                value = fold.step(std::move(value), state, time);
            });
        return value;
    };
    if constexpr (std::same_as<Method, Adaptive> && detail::SteppedInLanes<Input>) {
        return detail::sweep_adaptively(cases, trial_of, grid, fold, method, alone, options);
    } else if constexpr (requires(detail::Batch<Input> batch, detail::BatchResults<Value> results) {
                             detail::fold_in_lanes(method, batch, grid, fold, results);
                         }) {
        const auto together = [&](const auto& batch, detail::BatchResults<Value>& results) {
            detail::fold_in_lanes(method, batch, grid, fold, results);
        };
        return detail::sweep_in_lanes<Value>(cases, trial_of, together, alone, options);
    } else {
        return sweep(
            cases, [&](const auto& one) { return alone(trial_of(one)); }, options);
    }
}

/// The same by the system's default method.
template <CaseList List, TrialFunction<List> Function, std::copyable Value, class Step>
SweepResult<Value> sweep_motions(const List& cases, const Function& trial_of,
                                 const TimeGrid<double>& grid, const Fold<Value, Step>& fold,
                                 const SweepOptions& options = {}) {
    using System = std::remove_cvref_t<decltype(detail::as_system(
        std::declval<CaseResult<Function, List>>().system))>;
    return sweep_motions(cases, trial_of, grid, fold,
                         typename detail::DefaultMethodOf<System>::Type{}, options);
}

/// The `angular_frequencies()` of each `system_of(case)`, a `LinearLagrangian` or `LinearMatrices`,
/// in rad/s. A case with a mode that diverges fails. Lanes are used at a fixed size up to 12.
template <CaseList List, CaseFunction<List> Function,
          SweptSystem System = CaseResult<Function, List>>
SweepResult<VectorOf<System>> sweep_frequencies(const List& cases, const Function& system_of,
                                                const SweepOptions& options = {}) {
    const auto alone = [](const System& system) {
        return normal_modes(detail::as_system(system)).angular_frequencies();
    };
    if constexpr (detail::SmallLinear<System>) {
        return detail::sweep_in_lanes<VectorOf<System>>(
            cases, system_of, &detail::frequencies_in_lanes<System>, alone, options);
    } else {
        return sweep(
            cases, [&](const auto& one) { return alone(system_of(one)); }, options);
    }
}

} // namespace ROUTH_DETAIL_THREADING
} // namespace routh

#include <routh/detail/epilogue.hpp>
