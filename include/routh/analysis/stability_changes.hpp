#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/parameter_range.hpp>
#include <routh/core/verdict.hpp>

#include <concepts>
#include <functional>
#include <optional>
#include <vector>

namespace routh {

/// A value of a parameter at which the verdict changes, in the order in which it was passed.
struct StabilityChange {
    double value;
    Verdict before;
    Verdict after;
};

/// A function of a parameter whose result has a `verdict`, as those of `stability` and `floquet`
/// do.
template <class Function>
concept StabilityFunction = requires(const Function& function, double value) {
    { function(value).verdict } -> std::convertible_to<Verdict>;
};

namespace detail {

/// Where something that holds at `low` and not at `high` last does, by bisection.
ROUTH_ENGINE
double last_holding(const std::function<bool(double)>& holds, double low, double high);

/// Adds the changes within one step, which goes from `step` to `step + 1`. The judge takes a share
/// of the step. On a boundary rounding may give a third verdict over a `thin` share, in whose midst
/// it then lies.
ROUTH_ENGINE
void add_changes(const std::function<std::optional<Verdict>(double)>& judge, double step,
                 Verdict first, Verdict last, double thin, std::vector<StabilityChange>& changes);

} // namespace detail

/// The values at which `judge(value).verdict` changes, each by bisection to the accuracy of the
/// judge. Two changes that undo each other within one step are missed. Throws what the judge does.
template <StabilityFunction Judge>
std::vector<StabilityChange> stability_changes(const Judge& judge, const ParameterRange& range) {
    detail::require_range(range);
    // Two changes within this share of a step are one, with rounding's verdict between them.
    constexpr double thin_share = 1e-6;
    std::vector<StabilityChange> changes;
    Verdict verdict = judge(range.from).verdict;
    for (int step = 0; step < range.steps; ++step) {
        const Verdict next = judge(range.at(step + 1)).verdict;
        detail::add_changes([&](double share) { return judge(range.at(step + share)).verdict; },
                            step, verdict, next, thin_share, changes);
        verdict = next;
    }
    for (StabilityChange& change : changes) {
        change.value = range.at(change.value);
    }
    return changes;
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/balance/stability_changes.ipp>
#endif

#include <routh/detail/epilogue.hpp>
