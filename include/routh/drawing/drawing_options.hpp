#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/nonlinear/components.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh {

/// How `drawing` and `animation` show a mechanism. Directions are in the fixed frame, and of any
/// length. A direction or a time of zero asks for the default.
struct DrawingOptions {
    /// Points whose paths are shown, such as `arm.point({1, 0, 0})`.
    std::vector<Components> traces = {};
    /// In space, the direction from the mechanism to the eye: {0, 0, 1} looks down the z axis. By
    /// default it is seen from the front, and a little from the right and from above.
    Eigen::Vector3d view = {0, 0, 0};
    /// By default it is against gravity. Without gravity it is y in the plane, and z in space.
    Eigen::Vector3d up = {0, 0, 0};
    /// How long an animation plays, in s. By default that is as long as the motion, but from 2 to
    /// 30 s.
    double playing_time = 0;
    /// The size of each body's box, over that of the box with its inertia. A small one bares the
    /// links.
    double body_scale = 1;
    /// Whether the parts' names are written beside them, where there is room.
    bool shows_names = true;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
