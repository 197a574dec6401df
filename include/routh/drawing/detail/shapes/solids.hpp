#pragma once

#include <routh/numerics/dense.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/space_vector.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

// The uniform solids that have a body's inertia. Each is given by its half sides, in the body's
// axes.

namespace routh::detail::sketch {

/// The box for the rows of an inertia tensor over the mass, in m². A half side a has
/// a² = 3 (I₁ + I₂ + I₃ − 2 I) / 2 m, where I is the moment about it. None is left thinner than a
/// fiftieth of the longest, so that a rod or a plate can be seen.
template <class...>
std::array<SpaceVector, 3> box_of(const std::array<SpaceVector, 3>& gyration) {
    const double trace = gyration[0].x + gyration[1].y + gyration[2].z;
    Dense<double> tensor = zeros<double>(3, 3);
    for (Index i = 0; i < 3; ++i) {
        const SpaceVector& row = gyration[static_cast<std::size_t>(i)];
        for (Index j = 0; const double entry : {row.x, row.y, row.z}) {
            // Where two moments are equal, rounding would choose the axes.
            tensor(i, j++) = std::abs(entry) > tolerance::given * trace ? entry / trace : 0;
        }
    }
    const Dense<double> vectors = jacobi_vectors(tensor);
    std::array<SpaceVector, 3> sides;
    double longest = 0;
    std::array<double, 3> halves{};
    for (std::size_t k = 0; k < 3; ++k) {
        const auto column = static_cast<Index>(k);
        const SpaceVector axis{vectors(0, column), vectors(1, column), vectors(2, column)};
        const double moment =
            axis.dot({gyration[0].dot(axis), gyration[1].dot(axis), gyration[2].dot(axis)});
        sides[k] = axis;
        halves[k] = std::sqrt(std::max(0.0, 1.5 * (trace - 2 * moment)));
        longest = std::max(longest, halves[k]);
    }
    for (std::size_t k = 0; k < 3; ++k) {
        sides[k] = std::max(halves[k], longest / 50) * sides[k];
    }
    return sides;
}

/// A rectangle for the inertia over the mass, in m², which is (a² + b²)/3. It is a bar along the
/// arm, if the body has one that is not short beside it, and otherwise twice as long as it is wide.
template <class...>
std::array<SpaceVector, 3> rectangle_of(double gyration, const SpaceVector& arm) {
    const bool is_bar = arm.norm() > 0.3 * std::sqrt(gyration);
    const double aspect = is_bar ? 0.12 : 0.5;
    const SpaceVector length = std::sqrt(3 * gyration / (1 + aspect * aspect)) *
                               (is_bar ? arm.unit_or_zero() : SpaceVector{1, 0, 0});
    return {length, aspect * SpaceVector{-length.y, length.x, 0}, SpaceVector{}};
}

} // namespace routh::detail::sketch
