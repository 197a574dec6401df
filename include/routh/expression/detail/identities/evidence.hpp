#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>

namespace routh::detail {

/// What is known of the claim that an expression is zero everywhere, from the least to the most.
enum class Evidence {
    /// It is not zero, or the test points cannot see enough of it to say.
    none,
    /// It is zero at the test points, and they saw each of its functions at work.
    sampled,
    /// Its terms cancel.
    proved,
};

inline bool is_noise(const Measured& number) {
    return is_finite(number.value) && is_rounding(number.value, 2 * number.magnitude);
}

} // namespace routh::detail
