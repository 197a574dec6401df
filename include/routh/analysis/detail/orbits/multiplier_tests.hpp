#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/poles.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <limits>

// Test functions for the bifurcations of periodic orbits.

namespace routh::detail {

/// How many multipliers lie within a distance of a point.
template <Real Scalar>
std::size_t count_near(const Poles<Scalar>& multipliers, Scalar point, Scalar distance) {
    return static_cast<std::size_t>(std::count_if(
        multipliers.begin(), multipliers.end(),
        [&](const std::complex<Scalar>& value) { return abs(value - point) <= distance; }));
}

/// How many multipliers have been at 1, and at −1, all along a branch, as symmetries make them.
/// They come in double pairs, which an error splits by a few times its square root.
template <Real Scalar>
struct LastingMultipliers {
    void see(const Poles<Scalar>& multipliers, Scalar error) {
        ones = std::min(ones, count_near<Scalar>(multipliers, 1, 10 * sqrt(error)));
        minus_ones = std::min(minus_ones, count_near<Scalar>(multipliers, -1, 10 * sqrt(error)));
    }

    std::size_t ones = (std::numeric_limits<std::size_t>::max)();
    std::size_t minus_ones = (std::numeric_limits<std::size_t>::max)();
};

/// Π (point − μ) over all multipliers but `trivial` ones that are always at the point. It changes
/// its sign where a real one passes the point. It is a coefficient of the characteristic polynomial
/// about that point, and so stays accurate where multipliers collide.
template <Real Scalar>
Scalar crossing_test(const Poles<Scalar>& multipliers, Scalar point, std::size_t trivial) {
    Poles<Scalar> coefficients(trivial + 1);
    coefficients[0] = 1;
    for (const std::complex<Scalar>& value : multipliers) {
        for (std::size_t k = trivial; k > 0; --k) {
            coefficients[k] = coefficients[k] * (point - value) + coefficients[k - 1];
        }
        coefficients[0] *= point - value;
    }
    return coefficients[trivial].real();
}

/// Π (1 − μᵢ μⱼ) over all pairs of multipliers, which changes its sign where a complex pair passes
/// the unit circle. It is 0 if a factor is within `error` of that, as without damping.
template <Real Scalar>
Scalar torus_test(const Poles<Scalar>& multipliers, Scalar error) {
    std::complex<Scalar> product = 1;
    for (std::size_t i = 0; i < multipliers.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const std::complex<Scalar> factor = Scalar(1) - multipliers[i] * multipliers[j];
            product *= abs(factor) > error ? factor : 0;
        }
    }
    return product.real();
}

/// The multipliers outside the unit circle by more than their `error`, in the same order. The
/// `trivial` ones nearest to 1 are left out. So are any within the error's square root of ±1, which
/// may be a double one that it has split.
template <Real Scalar>
Poles<Scalar> growing(Poles<Scalar> multipliers, std::size_t trivial, Scalar error) {
    for (; trivial > 0 && !multipliers.empty(); --trivial) {
        multipliers.erase(std::min_element(
            multipliers.begin(), multipliers.end(),
            [](const auto& a, const auto& b) { return abs(a - Scalar(1)) < abs(b - Scalar(1)); }));
    }
    std::erase_if(multipliers, [error](const std::complex<Scalar>& value) {
        return abs(value) <= 1 + error || abs(value * value - Scalar(1)) <= 2 * sqrt(error);
    });
    return multipliers;
}

} // namespace routh::detail
