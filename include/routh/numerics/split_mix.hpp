#pragma once

#include <cstdint>

namespace routh::detail {

/// Output number `count` + 1 of SplitMix64 (Steele, Lea and Flood, 2014), computed directly.
constexpr std::uint64_t split_mix(std::uint64_t seed, std::uint64_t count) {
    std::uint64_t bits = seed + (count + 1) * 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBULL;
    return bits ^ (bits >> 31U);
}

} // namespace routh::detail
