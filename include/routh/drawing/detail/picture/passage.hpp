#pragma once

#include <routh/drawing/detail/scene.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail::sketch {

/// The shares of the way from a to b at which a line enters and leaves a box or an ellipsoid. Both
/// are 1 if it misses.
template <class...>
std::array<double, 2> passage(const SpaceVector& a, const SpaceVector& b, const Shape& solid,
                              std::size_t frame) {
    const auto& [points, axes] = solid.placements[frame];
    // In these coordinates the solid is the unit cube or ball.
    const auto local = [&axes = axes](const SpaceVector& vector) {
        const auto along = [&](const SpaceVector& axis) {
            return vector.dot(axis.unit_or_zero()) / axis.norm();
        };
        return SpaceVector{along(axes[0]), along(axes[1]), along(axes[2])};
    };
    const SpaceVector start = local(a - points[0]);
    const SpaceVector pace = local(b - a);
    double in = 0;
    double out = start.is_finite() && pace.is_finite() ? 1 : 0;
    const auto narrow = [&](double middle, double half) {
        in = std::max(in, middle - half);
        out = std::min(out, middle + half);
    };
    if (solid.form == Form::ellipsoid) {
        const double middle = -start.dot(pace) / pace.dot(pace);
        const SpaceVector nearest = start + middle * pace;
        narrow(middle, std::sqrt(std::max(0.0, 1 - nearest.dot(nearest))) / pace.norm());
    } else {
        for (const auto& [from, by] :
             {std::array{start.x, pace.x}, {start.y, pace.y}, {start.z, pace.z}}) {
            const double slope = std::abs(by) > 1e-9 ? by : 1e-9;
            narrow(-from / slope, 1 / std::abs(slope));
        }
    }
    return in < out ? std::array{in, out} : std::array{1.0, 1.0};
}

/// The solid that holds the most of a link at the first time, or null.
template <class...>
const Shape* most_pierced(const Scene& scene, const Shape& link) {
    const std::vector<SpaceVector>& ends = link.placements[0].points;
    const Shape* found = nullptr;
    double most = 0;
    for (const Shape& solid : scene.shapes) {
        if (solid.form == Form::box || solid.form == Form::ellipsoid) {
            const auto [in, out] = passage(ends[0], ends[1], solid, 0);
            if (out - in > most + 1e-3) {
                most = out - in;
                found = &solid;
            }
        }
    }
    return found;
}

} // namespace routh::detail::sketch
