#pragma once

#include <cstddef>
#include <vector>

namespace routh::detail::sketch {

/// A view of the positions along a motion.
struct Samples {
    /// Coordinate i of sample k is at `positions[k + i * stride]`.
    const double* positions;
    std::ptrdiff_t stride;
    const double* times;
    std::size_t count;
};

/// Up to `most` ≥ 2 of the indices below `count` ≥ 1: every nth from the first on, and the last.
inline std::vector<std::size_t> evenly_chosen(std::size_t count, std::size_t most) {
    const std::size_t step = (count + most - 3) / (most - 1);
    std::vector<std::size_t> chosen;
    for (std::size_t k = 0; k + 1 < count; k += step) {
        chosen.push_back(k);
    }
    chosen.push_back(count - 1);
    return chosen;
}

} // namespace routh::detail::sketch
