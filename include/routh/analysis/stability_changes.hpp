#pragma once

#include <routh/analysis/parameter_range.hpp>
#include <routh/core/verdict.hpp>

#include <algorithm>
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
inline double last_holding(const std::function<bool(double)>& holds, double low, double high) {
    for (int halvings = 0; halvings < 50; ++halvings) {
        const double middle = (low + high) / 2;
        (holds(middle) ? low : high) = middle;
    }
    return low;
}

/// Adds the changes within one step, which goes from `step` to `step + 1`. The judge takes a share
/// of the step. On a boundary rounding may give a third verdict over a `thin` share, in whose midst
/// it then lies.
inline void add_changes(const std::function<std::optional<Verdict>(double)>& judge, double step,
                        Verdict first, Verdict last, double thin,
                        std::vector<StabilityChange>& changes) {
    double low = 0;
    for (int count = 1; first != last; ++count) {
        double edge = last_holding([&](double at) { return judge(at) == first; }, low, 1);
        low = std::min(edge + thin, 1.0);
        const Verdict next = count < 8 ? judge(low).value_or(last) : last;
        if (judge(edge + 0x1p-49) != next) {
            const double far =
                last_holding([&](double at) { return judge(at) != next; }, edge, low);
            edge = judge((edge + far) / 2) ? (edge + far) / 2 : edge;
        }
        if (changes.empty() || step + edge - changes.back().value > 2 * thin) {
            changes.push_back({step + edge, first, next});
        }
        changes.back().after = first = next;
        if (changes.back().before == next) {
            changes.pop_back();
        }
    }
}

} // namespace detail

/// The values at which `judge(value).verdict` changes, each by bisection to the accuracy of the
/// judge. Two changes that undo each other within one step are missed. Throws what the judge does.
template <StabilityFunction Judge>
std::vector<StabilityChange> stability_changes(const Judge& judge, const ParameterRange& range) {
    detail::require_range(range);
    std::vector<StabilityChange> changes;
    Verdict verdict = judge(range.from).verdict;
    for (int step = 0; step < range.steps; ++step) {
        const Verdict next = judge(range.at(step + 1)).verdict;
        detail::add_changes([&](double share) { return judge(range.at(step + share)).verdict; },
                            step, verdict, next, 1e-6, changes);
        verdict = next;
    }
    for (StabilityChange& change : changes) {
        change.value = range.at(change.value);
    }
    return changes;
}

} // namespace routh
