#pragma once

#include <routh/detail/config.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/part_list.hpp>
#include <routh/nonlinear/frame.hpp>

#include <Eigen/Core>

// Bodies that other joints carry, and that roll on the xy plane of a frame. Each has a holonomic
// constraint on its height, and two nonholonomic ones on the slip of its lowest point.

namespace routh::detail {

ROUTH_ENGINE
void add_rolling_disc(PartList& parts, const Frame<3>& body, const Expr& radius,
                      const Eigen::Vector3d& axle, const Frame<3>& plane);

ROUTH_ENGINE
void add_rolling_sphere(PartList& parts, const Frame<3>& body, const Expr& radius,
                        const Frame<3>& plane);

ROUTH_ENGINE
void add_rolling_ellipsoid(PartList& parts, const Frame<3>& body,
                           const Eigen::Vector3<Expr>& semi_axes, const Frame<3>& plane);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/geometry/rolling.ipp>
#endif
