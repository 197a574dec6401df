#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>

#include <Eigen/Core>

#include <concepts>

namespace routh {
namespace detail {

struct FrameAccess;

} // namespace detail

/// An origin and axes that move with q and t, in the plane or in space. `Frame<2>{}` is the fixed
/// frame. Frames are values: each step returns a new one, taken in the present one's own axes.
/// Lengths are in m, and angles in rad, anticlockwise.
template <int Dimension>
requires(Dimension == 2 || Dimension == 3) class Frame {
public:
    using Vector = Eigen::Vector<Expr, Dimension>;
    using Rotation = Eigen::Matrix<Expr, Dimension, Dimension>;
    /// About z in the plane, and about each of the frame's own axes in space.
    using Spin = Eigen::Vector<Expr, Dimension == 2 ? 1 : 3>;

    Frame() {
        for (int i = 0; i < Dimension; ++i) {
            rotation_(i, i) = 1;
        }
    }

    /// In the plane, at `origin` and turned by `angle`.
    Frame(const Vector& origin, const Expr& angle) requires(Dimension == 2);

    /// In space, at `origin`, with the columns of `rotation` as axes. Throws `Error` if they are
    /// not orthonormal and right-handed.
    Frame(const Vector& origin, const Rotation& rotation) requires(Dimension == 3);

    /// The origin, in the fixed frame.
    Vector origin() const { return origin_; }
    /// The axes as columns, in the fixed frame.
    Rotation rotation() const { return rotation_; }
    /// The angle from the fixed frame.
    Expr angle() const requires(Dimension == 2) { return angle_; }
    /// The angular velocity, in rad/s, in the frame's own axes.
    Spin angular_velocity() const { return spin_; }

    /// A direction that is given in this frame, in the fixed one.
    Vector direction(const Vector& local) const;
    /// A point that is given in this frame, in the fixed one.
    Vector point(const Vector& local) const;

    /// The velocity of the frame's material at a point, both in the fixed frame.
    Vector velocity_at(const Vector& point) const;

    /// This frame, moved along its own axes.
    [[nodiscard]] Frame translated(const Vector& offset) const;

    /// This frame, turned about its origin.
    [[nodiscard]] Frame rotated(const Expr& angle) const requires(Dimension == 2) {
        return {origin_, angle_ + angle};
    }

    /// This frame, turned about a constant axis that is given in it. Throws `Error` if the axis is
    /// zero or not finite.
    [[nodiscard]] Frame rotated(const Eigen::Vector<double, Dimension>& axis,
                                const Expr& angle) const requires(Dimension == 3);

    /// This frame, turned about its own x, y or z axis.
    [[nodiscard]] Frame rotated_x(const Expr& angle) const requires(Dimension == 3) {
        return rotated({1, 0, 0}, angle);
    }
    [[nodiscard]] Frame rotated_y(const Expr& angle) const requires(Dimension == 3) {
        return rotated({0, 1, 0}, angle);
    }
    [[nodiscard]] Frame rotated_z(const Expr& angle) const requires(Dimension == 3) {
        return rotated({0, 0, 1}, angle);
    }

    /// A frame that is given relative to this one, in the fixed frame.
    Frame operator*(const Frame& relative) const;

private:
    friend struct detail::FrameAccess;

    Vector origin_;
    Rotation rotation_;
    Spin spin_;
    Expr angle_;
};

/// θ n, in rad, for the turn by θ < π about n that takes the axes of `reference` to those of a
/// frame, in the axes of either. It is smooth at θ = 0, and not defined at half a turn.
template <std::same_as<Frame<3>> Spatial>
Eigen::Vector3<Expr> rotation_vector(const Spatial& frame, const Spatial& reference = {});

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/geometry/frame.ipp>
#endif

#include <routh/detail/epilogue.hpp>
