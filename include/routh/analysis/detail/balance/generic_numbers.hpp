#pragma once

#include <routh/numerics/split_mix.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace routh::detail {

/// A fixed pseudo-random sequence, for directions that are special to no system.
class GenericNumbers {
public:
    /// A number of either sign, with a size from 1/4 to 1.
    double operator()() {
        const double share = 0.25 + 0.75 * std::ldexp(static_cast<double>(draw()), -64);
        return below(2) == 0 ? share : -share;
    }

    /// One of 0, 1, …, count − 1.
    std::size_t below(std::size_t count) { return static_cast<std::size_t>(draw() % count); }

private:
    std::uint64_t draw() { return split_mix(0, count_++); }

    std::uint64_t count_ = 0;
};

} // namespace routh::detail
