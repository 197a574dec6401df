#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace routh::detail {

/// A shift just below a cluster of eigenvalues, by bisection (spectrum slicing). `count_below`
/// gives the number of them below a bound; there are none below `low`, and nothing is returned if
/// there are none below `high` either. Seen from the shift, the lowest stands clear of all but
/// `few`.
template <class Count>
std::optional<double> shift_below_cluster(double low, double high, Index few,
                                          const Count& count_below) {
    const double resolution = tolerance::solved * std::abs(low);
    // The highest bound so far that has no more than a few below it.
    double roomy = low;
    const auto has_some_below = [&](double bound) {
        const Index count = count_below(bound);
        roomy = count <= few ? std::max(roomy, bound) : roomy;
        return count > 0;
    };
    if (!has_some_below(high)) {
        return std::nullopt;
    }
    while (roomy - high < high - low &&
           high - low > std::max(resolution, tolerance::solved * std::abs(high))) {
        const double middle = (low + high) / 2;
        (has_some_below(middle) ? high : low) = middle;
    }
    // `low` itself may be so near an eigenvalue that the others would lose their digits beside it.
    return low - (high - low) / 2;
}

} // namespace routh::detail
