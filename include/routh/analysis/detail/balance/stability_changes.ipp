#pragma once

#include <routh/analysis/stability_changes.hpp>

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
double last_holding(const std::function<bool(double)>& holds, double low, double high) {
    for (int halvings = 0; halvings < 50; ++halvings) {
        const double middle = (low + high) / 2;
        (holds(middle) ? low : high) = middle;
    }
    return low;
}

ROUTH_ENGINE
void add_changes(const std::function<std::optional<Verdict>(double)>& judge, double step,
                 Verdict first, Verdict last, double thin, std::vector<StabilityChange>& changes) {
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

} // namespace routh::detail
