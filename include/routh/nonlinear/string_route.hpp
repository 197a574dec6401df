#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/expression/detail/probe.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/frame.hpp>

#include <Eigen/Core>

#include <utility>

namespace routh {

/// A place on the route of a string in the plane. A point `{x, y}` is an end or a frictionless
/// eyelet. A pulley whose frame turns grips the string; at an end of the route it is a drum. One
/// whose frame has a constant angle is ideal: the tension is the same on both sides.
class Waypoint {
public:
    Waypoint(const Expr& x, const Expr& y) : frame_({x, y}, 0) {}
    Waypoint(const Eigen::Vector2<Expr>& point) : frame_(point, 0) {}

    /// A pulley of a radius (m) that turns with the frame, and that the route passes clockwise:
    /// over its top, say, from left to right. Throws `Error` if the radius is negative.
    static Waypoint clockwise(const Frame<2>& pulley, const Expr& radius) {
        return Waypoint(-checked(radius), pulley);
    }

    /// The same the other way round.
    static Waypoint anticlockwise(const Frame<2>& pulley, const Expr& radius) {
        return Waypoint(checked(radius), pulley);
    }

    const Frame<2>& frame() const { return frame_; }
    /// Negative for a clockwise pulley, and zero for a point.
    const Expr& signed_radius() const { return radius_; }
    /// Whether it turns with the string, so that the tension may differ on its two sides.
    bool grips() const { return !detail::folds_to_number(frame_.angle()); }

private:
    static Expr checked(const Expr& radius) {
        if (const double value = detail::probe(radius); value < 0) {
            detail::fail("the pulley's radius is ", value,
                         "; give a positive one, and the sense by clockwise or anticlockwise");
        }
        return radius;
    }

    explicit Waypoint(Expr radius, Frame<2> frame)
        : frame_(std::move(frame)), radius_(std::move(radius)) {}

    Frame<2> frame_;
    Expr radius_;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
