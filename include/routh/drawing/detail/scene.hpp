#pragma once

#include <routh/drawing/detail/interval.hpp>
#include <routh/numerics/space_vector.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

// A mechanism as shapes in space, in the model's own units and fixed frame. Nothing here knows of
// a direction of view, or of pixels.

namespace routh::detail::sketch {

/// What a shape is, and what its `points` and `axes` are. In the plane, later kinds cover earlier.
enum class Form {
    /// A level rectangle under everything: its centre, and two half sides.
    ground,
    /// A rectangle, or a line whose solid side is to the right: its centre, and two half sides or
    /// one.
    surface,
    /// The two ends of the line along which something slides.
    rail,
    /// The centre and three half sides. In the plane the third is zero.
    box,
    /// The centre and three semi-axes.
    ellipsoid,
    /// The centre and two radii at right angles, which turn with it.
    disc,
    /// A fixed point, and then the points that it holds.
    support,
    /// A line from a pivot to a point whose distance from it changes.
    radius,
    /// A line through any number of points.
    rope,
    /// These three have two ends.
    spring,
    damper,
    link,
    /// A point, and the unit vector along which it slides.
    slider,
    /// A point, and a unit vector for each axis about which it turns, if those are few.
    pivot,
    /// A point.
    particle,
    /// A point whose path is shown.
    tracer,
    /// A point that only bears a name.
    tag,
};

/// Where a shape is at one time.
struct Placement {
    std::vector<SpaceVector> points;
    std::vector<SpaceVector> axes;
};

struct Shape {
    Form form;
    /// The user's name for its part, if any.
    std::string name = {};
    /// One for each of the scene's times, each with the same number of points.
    std::vector<Placement> placements = {};
    /// Of a particle, its mass over the largest.
    double weight = 1;
};

struct Scene {
    bool is_planar = true;
    /// A unit vector.
    SpaceVector up = {};
    std::vector<double> times = {};
    std::vector<Shape> shapes = {};
    /// The path of each tracer, in finer steps than the times.
    std::vector<std::vector<SpaceVector>> traces = {};
};

/// Whether a form's axes are lengths, and not only directions.
constexpr bool has_size(Form form) {
    return form == Form::ground || form == Form::surface || form == Form::box ||
           form == Form::ellipsoid || form == Form::disc;
}

/// The range that a shape covers along a unit vector, at all times.
template <class...>
Interval range_along(const Shape& shape, const SpaceVector& direction) {
    const bool is_round = shape.form == Form::ellipsoid || shape.form == Form::disc;
    Interval range;
    for (const auto& [points, axes] : shape.placements) {
        double reach = 0;
        for (const SpaceVector& axis : axes) {
            const double part = std::abs(axis.dot(direction));
            reach = is_round ? std::hypot(reach, part) : reach + part;
        }
        for (const SpaceVector& point : points) {
            range.include(point.dot(direction), has_size(shape.form) ? reach : 0);
        }
    }
    return range;
}

/// The same for all shapes and traces.
template <class...>
Interval range_along(const Scene& scene, const SpaceVector& direction) {
    Interval range;
    for (const Shape& shape : scene.shapes) {
        if (const Interval own = range_along(shape, direction); own.low <= own.high) {
            range.include(own.low);
            range.include(own.high);
        }
    }
    for (const std::vector<SpaceVector>& trace : scene.traces) {
        for (const SpaceVector& point : trace) {
            range.include(point.dot(direction));
        }
    }
    return range;
}

/// The longest side of the box about everything.
template <class...>
double size_of(const Scene& scene) {
    return std::max({range_along(scene, {1, 0, 0}).width(), range_along(scene, {0, 1, 0}).width(),
                     range_along(scene, {0, 0, 1}).width()});
}

/// A unit vector that is normal to `up`: along x as far as it can be, or else along y.
inline SpaceVector level_axis(const SpaceVector& up) {
    return (std::abs(up.x) < 0.9 ? SpaceVector{1, 0, 0} : SpaceVector{0, 1, 0})
        .normal_to(up)
        .unit_or_zero();
}

} // namespace routh::detail::sketch
