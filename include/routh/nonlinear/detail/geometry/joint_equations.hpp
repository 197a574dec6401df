#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/description.hpp>
#include <routh/nonlinear/detail/geometry/vectors.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/nonlinear/joints.hpp>

#include <Eigen/Core>

#include <iterator>
#include <vector>

// The geometry behind the joints of a `Mechanism`.

namespace routh::detail {

template <int Dimension>
Eigen::Vector<Expr, Dimension> as_point(const Components& point) {
    if (std::ssize(point) > Dimension) {
        fail("a point in space meets a frame in the plane; give it two components");
    }
    return Eigen::Map<const Eigen::Vector<Expr, Dimension>>(point.entries().data());
}

template <int Dimension>
std::vector<Expr> local_point(const Frame<Dimension>& frame, const Components& point);

ROUTH_ENGINE
std::vector<Expr> difference(const Components& a, const Components& b);

inline constexpr const char* half_turn_remark = "its axes may be half a turn from the joint's";

/// The small angles by which a body is turned about another frame's axes. In space each is
/// 2 tan(angle/2), since the sine would vanish half a turn away too.
template <int Dimension>
std::vector<Expr> misalignment(const Frame<Dimension>& body, const Frame<Dimension>& other);

ROUTH_ENGINE
Expr length_through(const std::vector<Components>& points);

/// Adds the gap between a ball and the plane of a frame's first axes, and then their friction.
template <int Dimension>
void add_contact(Description& description, const Frame<Dimension>& ball, const Expr& radius,
                 const Frame<Dimension>& surface, const Contact& contact);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/geometry/joint_equations.ipp>
#endif
