#pragma once

#include <routh/detail/config.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/detail/model/part_list.hpp>
#include <routh/nonlinear/frame.hpp>

#include <Eigen/Core>

#include <optional>
#include <string>

// The joints of a `JointTree`. Each function checks its arguments before it changes the parts, adds
// the joint and its coordinates, and returns the moving frame.

namespace routh::detail {

/// With a `given` angle or travel, the joint has no coordinate.
template <int Dimension>
Frame<Dimension> add_revolute(PartList& parts, const std::string& name,
                              const Frame<Dimension>& parent, const Eigen::Vector3d& axis,
                              const std::optional<Expr>& given);

template <int Dimension>
Frame<Dimension> add_prismatic(PartList& parts, const std::string& name,
                               const Frame<Dimension>& parent, const Eigen::Vector3d& axis,
                               const std::optional<Expr>& given);

ROUTH_ENGINE
Frame<3> add_universal(PartList& parts, const std::string& name, const Frame<3>& parent,
                       const Eigen::Vector3d& first, const Eigen::Vector3d& second);

ROUTH_ENGINE
Frame<3> add_ball(PartList& parts, const std::string& name, const Frame<3>& parent);

template <int Dimension>
Frame<Dimension> add_free(PartList& parts, const std::string& name, const Frame<Dimension>& parent);

template <int Dimension>
Frame<Dimension> add_rolling_disc(PartList& parts, const std::string& name,
                                  const Frame<Dimension>& plane, const Expr& radius);

ROUTH_ENGINE
Frame<3> add_rolling_sphere(PartList& parts, const std::string& name, const Frame<3>& plane,
                            const Expr& radius);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/geometry/tree_joints.ipp>
#endif
