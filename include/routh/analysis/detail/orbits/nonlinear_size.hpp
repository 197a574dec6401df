#pragma once

#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model_hints.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <vector>

namespace routh::detail {

/// The bounds of `nonlinear_size`: forces that jump give the first, and linear ones the second.
inline constexpr double least_nonlinear_size = 1e-60;
inline constexpr double greatest_nonlinear_size = 1e60;

/// The multiple of a change of x = (q, v) at which the accelerations about a state of rest depart
/// from linear by a hundredth, for a motion of a given angular frequency.
template <Real Scalar>
Scalar nonlinear_size(const Dynamics& dynamics, Scalar time, const Column<Scalar>& rest,
                      const Column<Scalar>& change, Scalar frequency) {
    using Vector = Column<Scalar>;
    constexpr Scalar departure = 0.01;
    constexpr Scalar above_rounding = 1e5;
    const Index n = dynamics.size();
    const auto accelerations = [&](Scalar size) {
        const Vector x = moved(rest, size, change);
        Vector a(n);
        dynamics.accelerate(x.data(), x.data() + n, time, a.data());
        return a;
    };
    const Vector first = accelerations(0);
    const Point point{rest.data(), rest.data() + n, time, first.data()};
    const std::vector<Scalar> weights = coupling_at(dynamics, point).weights;
    const auto norm = [&](const Scalar* values) {
        Scalar sum = 0;
        for (const Scalar weight : weights) {
            sum += weight * abs(*values++);
        }
        return sum;
    };
    const Scalar linear = frequency * (frequency * norm(change.data()) + norm(change.data() + n));
    Vector noise = zeros<Scalar>(n);
    add_rounding_at(dynamics, point, noise.data());
    for (Index i = 0; i < n; ++i) {
        noise[i] = change[i] == 0 && change[n + i] == 0
                       ? 0
                       : noise[i] + frequency * frequency * epsilon<Scalar>() * abs(rest[i]);
    }
    Scalar size = std::max(least_nonlinear_size, above_rounding * norm(noise.data()) / linear);
    const auto is_linear = [&] {
        const Vector bend =
            moved(moved(first, -2, accelerations(size)), 1, accelerations(2 * size));
        return norm(bend.data()) < departure * size * linear;
    };
    while (size < greatest_nonlinear_size && unless_refused(is_linear).value_or(false)) {
        size *= 2;
    }
    return size;
}

} // namespace routh::detail
