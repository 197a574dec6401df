#pragma once

#include <routh/drawing/detail/scene.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

// Rails, surfaces and the ground have no ends of their own, so they reach as far as the motion.

namespace routh::detail::sketch {

/// A rail, a surface or a spring from a wall as its `Blueprint` gives it, and the radius of what
/// moves over it.
struct Guide {
    Shape shape;
    double radius;
};

/// Gives a guide the extent that its visitors need, and a margin for a scene of this size.
template <class...>
Shape spread(const Guide& guide, double size) {
    Shape shape = guide.shape;
    std::vector<Interval> ranges(shape.placements[0].axes.size());
    for (const auto& [points, axes] : shape.placements) {
        for (std::size_t i = 1; i < points.size(); ++i) {
            SpaceVector height = points[i] - points[0];
            for (std::size_t k = 0; k < axes.size(); ++k) {
                ranges[k].include(height.dot(axes[k]), guide.radius);
                height = height.normal_to(axes[k]);
            }
            size = std::max(size, height.norm());
        }
    }
    // A single point that lies on its guide has no size to go by, and any will do.
    const double margin = size > 0 ? 0.12 * size : 1;
    for (auto& [points, axes] : shape.placements) {
        const SpaceVector visitor = points[1];
        points.resize(1);
        for (std::size_t k = 0; k < axes.size(); ++k) {
            points[0] = points[0] + ranges[k].middle() * axes[k];
            axes[k] = (ranges[k].width() / 2 + margin) * axes[k];
        }
        if (shape.form == Form::rail) {
            points = {points[0] - axes[0], points[0] + axes[0]};
            axes.clear();
        } else if (shape.form != Form::surface) {
            points = {points[0] - axes[0] - 2 * margin * axes[0].unit_or_zero(), visitor};
            axes.clear();
        }
    }
    return shape;
}

/// The height of a surface that stays level, faces up, and stays where it is.
template <class...>
std::optional<double> height_of_floor(const Shape& shape, const SpaceVector& up, double size) {
    const Placement& first = shape.placements[0];
    const Interval height = range_along(shape, up);
    const bool is_floor =
        shape.form == Form::surface && first.axes.size() == 2 &&
        first.axes[0].unit_or_zero().cross(first.axes[1].unit_or_zero()).dot(up) > 0 &&
        height.width() <= tolerance::distinct * size;
    return is_floor ? std::optional(height.middle()) : std::nullopt;
}

/// A ground under everything, which takes the place of the lowest floor. Without a floor, supports
/// stand on it and masses clear it.
template <class...>
void add_ground(Scene& scene) {
    const double size = size_of(scene);
    const Shape* floor = nullptr;
    Interval floors;
    Interval others;
    for (const Shape& shape : scene.shapes) {
        const std::optional<double> height = height_of_floor(shape, scene.up, size);
        if (height && *height < floors.low) {
            floors.include(*height);
            floor = &shape;
        }
        const bool is_mass = has_size(shape.form) || shape.form == Form::particle;
        others.include(range_along(shape, scene.up).low, is_mass ? 0.1 * size : 0);
    }
    Placement at{{(floor != nullptr ? floors.low : others.low) * scene.up}, {}};
    for (const SpaceVector& axis : {level_axis(scene.up), scene.up.cross(level_axis(scene.up))}) {
        const Interval range = range_along(scene, axis);
        at.points[0] = at.points[0] + range.middle() * axis;
        at.axes.push_back(
            std::max(range.width() / 2 + (floor != nullptr ? 0 : 0.06 * size), 0.25 * size) * axis);
    }
    if (floor != nullptr) {
        scene.shapes.erase(scene.shapes.begin() + (floor - scene.shapes.data()));
    }
    if (size > 0) {
        scene.shapes.push_back({Form::ground, "", std::vector<Placement>(scene.times.size(), at)});
    }
}

template <class...>
void add_scenery(Scene& scene, const std::vector<Guide>& guides) {
    const double size = size_of(scene);
    for (const Guide& guide : guides) {
        const Shape shape = spread(guide, size);
        scene.shapes.push_back(shape);
        if (shape.form == Form::spring || shape.form == Form::damper) {
            scene.shapes.push_back({Form::support, "", shape.placements});
        }
    }
    if (!scene.is_planar) {
        add_ground(scene);
    }
}

} // namespace routh::detail::sketch
