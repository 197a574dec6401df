#pragma once

#include <routh/drawing/detail/scene.hpp>
#include <routh/drawing/detail/shapes/point_graph.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <string>
#include <vector>

namespace routh::detail::sketch {

/// A shape at any positions. Its points and axes are those of its `Form`, with these exceptions.
///
/// - A surface or a rail has an origin, then the points that move over it, and unit vectors. It
///   gets its extent from their motion.
/// - So does a spring or a damper that has an axis. It comes along that from a wall.
/// - A string has the centres of its waypoints.
/// - A support has only its own point.
struct Blueprint {
    Form form;
    std::vector<Spot> points;
    std::vector<Spot> axes = {};
    /// A particle's mass, a string's signed radii, or the radius of what moves over a surface.
    std::vector<double> numbers = {};
    std::string name = {};
    /// The part that it shows, for messages.
    const Part* part = nullptr;
};

constexpr bool is_line(Form form) {
    return form >= Form::radius && form <= Form::link;
}

/// Whether it gets its extent from the motion.
inline bool is_guide(const Blueprint& plan) {
    return plan.form == Form::surface || plan.form == Form::rail ||
           (is_line(plan.form) && !plan.axes.empty());
}

} // namespace routh::detail::sketch
