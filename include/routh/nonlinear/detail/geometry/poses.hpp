#pragma once

#include <routh/detail/config.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/frame.hpp>

#include <array>
#include <string>

// Between a `Frame`, and the `Pose` that a part keeps of it.

namespace routh::detail {

template <int Dimension>
Pose pose_of(const Frame<Dimension>& frame);

/// A pose in the plane can be had as a frame in space too.
template <int Dimension>
Frame<Dimension> frame_of(const Pose& pose);

/// A marker of the description's last part.
ROUTH_ENGINE
Expr marked(Description& description, const Expr& value);

/// The frame on markers of the description's last part, which gets it as its next pose.
template <int Dimension>
Frame<Dimension> marked(Description& description, const Frame<Dimension>& frame);

/// The same for a point, whose pose has the fixed axes.
ROUTH_ENGINE
Components marked(Description& description, const Components& point);

/// The turn of a quaternion (w, x, y, z) of any length: R v = q v q⁻¹, and ω = 2 Im(q⁻¹ q').
ROUTH_ENGINE
Pose turn_of(const std::array<Expr, 4>& quaternion);

/// Throws, naming the part, if an axis is zero or not finite.
ROUTH_ENGINE
Eigen::Vector3d unit_axis(const char* kind, const std::string& name, const Eigen::Vector3d& axis);

/// A frame turned so that its z axis lies along a direction that is given in it.
ROUTH_ENGINE
Frame<3> with_z_along(const Frame<3>& frame, const Eigen::Vector3d& axis);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/geometry/poses.ipp>
#endif
