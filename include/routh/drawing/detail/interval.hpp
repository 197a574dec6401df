#pragma once

#include <algorithm>
#include <limits>

namespace routh::detail::sketch {

/// The range of some numbers.
struct Interval {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void include(double value, double reach = 0) {
        low = std::min(low, value - reach);
        high = std::max(high, value + reach);
    }

    double width() const { return std::max(high - low, 0.0); }
    double middle() const { return (low + high) / 2; }
};

} // namespace routh::detail::sketch
