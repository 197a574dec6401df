#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <cmath>
#include <type_traits>

namespace routh::detail {

template <class Number>
struct SineAndCosine {
    Number sine;
    Number cosine;
};

/// Below this angle the argument reduction is accurate: its products of a whole number with the
/// first two parts of π/2 are exact.
inline constexpr double largest_plain_angle = 1e6;

/// Rounds a `double`, or each entry of an Eigen array, to the nearest whole number.
template <class Number>
EIGEN_ALWAYS_INLINE Number nearest_whole(const Number& x) {
    if constexpr (std::is_arithmetic_v<Number>) {
        return static_cast<double>(static_cast<int>(x + std::copysign(0.5, x)));
    } else {
        return x.rint();
    }
}

/// Reduces the angle to |r| ≤ π/4 (Cody-Waite), sums Taylor's series, and rotates back by quarter
/// turns, all without a branch. Eigen 3.4 has no vector sine for `double`, and the C library's
/// takes twice as long.
template <class Number>
EIGEN_ALWAYS_INLINE SineAndCosine<Number> plain_sine_and_cosine(const Number& angle) {
    const Number k = nearest_whole(Number(angle * 0.6366197723675814));
    const Number r = angle - k * 0x1.921fb544p0 - k * 0x1.0b4611a6p-34 - k * 0x1.3198a2e037073p-69;
    const Number r2 = r * r;
    const Number r4 = r2 * r2;
    const Number r8 = r4 * r4;
    const Number odd = (r2 * (1.0 / 120) - 1.0 / 6) + r4 * (r2 * (1.0 / 362880) - 1.0 / 5040) +
                       r8 * ((r2 * (1.0 / 6227020800) - 1.0 / 39916800) +
                             r4 * (r2 * (1.0 / 355687428096000) - 1.0 / 1307674368000));
    const Number even = (r2 * (1.0 / 24) - 0.5) + r4 * (r2 * (1.0 / 40320) - 1.0 / 720) +
                        r8 * ((r2 * (1.0 / 479001600) - 1.0 / 3628800) +
                              r4 * (r2 * (1.0 / 20922789888000) - 1.0 / 87178291200));
    const Number sine = r + r * r2 * odd;
    const Number cosine = 1.0 + r2 * even;
    const Number quarters = k - 4.0 * nearest_whole(Number(k * 0.25));
    const Number along = 1.0 - abs(quarters);
    const Number across = quarters * (1.0 + along);
    return {sine * along + cosine * across, cosine * along - sine * across};
}

/// The sine and the cosine, each with a relative error within 3e-16.
EIGEN_ALWAYS_INLINE SineAndCosine<double> sine_and_cosine(double angle) {
    if (abs(angle) < largest_plain_angle) {
        return plain_sine_and_cosine(angle);
    }
    return {sin(angle), cos(angle)};
}

/// The sine and the cosine of each entry of an Eigen array.
template <int Count>
inline SineAndCosine<Eigen::Array<double, Count, 1>>
sine_and_cosine(const Eigen::Array<double, Count, 1>& angles) {
    auto result = plain_sine_and_cosine(angles);
    if (!(angles.abs().sum() < largest_plain_angle)) {
        for (Index lane = 0; lane < Count; ++lane) {
            if (!(abs(angles[lane]) < largest_plain_angle)) {
                result.sine[lane] = sin(angles[lane]);
                result.cosine[lane] = cos(angles[lane]);
            }
        }
    }
    return result;
}

} // namespace routh::detail
