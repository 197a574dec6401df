#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/expression/detail/probe.hpp>

#include <Eigen/Core>

#include <cmath>

namespace routh {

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

    Frame() = default;

    /// In the plane, at `origin` and turned by `angle`.
    Frame(const Vector& origin, const Expr& angle) requires(Dimension == 2)
        : origin_(origin), rotation_{{cos(angle), -sin(angle)}, {sin(angle), cos(angle)}},
          angle_(angle) {
        spin_[0] = rate(angle);
    }

    /// In space, at `origin`, with the columns of `rotation` as axes. Throws `Error` if they are
    /// not orthonormal.
    Frame(const Vector& origin, const Rotation& rotation) requires(Dimension == 3)
        : origin_(origin), rotation_(rotation) {
        const Rotation overlaps = rotation.transpose() * rotation - Rotation::Identity();
        if (detail::probe(overlaps.squaredNorm()) > 1e-12) {
            detail::fail("the rotation's columns are not orthonormal; check its signs, or compose "
                         "it by rotated");
        }
        // The entries of the skew matrix Rᵀ R'.
        for (int axis = 0; axis < 3; ++axis) {
            for (int row = 0; row < 3; ++row) {
                spin_[axis] += rotation(row, (axis + 2) % 3) * rate(rotation(row, (axis + 1) % 3));
            }
        }
    }

    /// The origin, in the fixed frame.
    Vector origin() const { return origin_; }
    /// The axes as columns, in the fixed frame.
    Rotation rotation() const { return rotation_; }
    /// The angle from the fixed frame.
    Expr angle() const requires(Dimension == 2) { return angle_; }
    /// The angular velocity, in rad/s, in the frame's own axes.
    Spin angular_velocity() const { return spin_; }

    /// A direction that is given in this frame, in the fixed one.
    Vector direction(const Vector& local) const { return rotation_ * local; }
    /// A point that is given in this frame, in the fixed one.
    Vector point(const Vector& local) const { return origin_ + direction(local); }

    /// The velocity of the frame's material at a point, both in the fixed frame.
    Vector velocity_at(const Vector& point) const {
        const Vector arm = point - origin_;
        if constexpr (Dimension == 2) {
            return {rate(origin_[0]) - spin_[0] * arm[1], rate(origin_[1]) + spin_[0] * arm[0]};
        } else {
            const Vector spin = direction(spin_);
            Vector velocity;
            for (int i = 0; i < 3; ++i) {
                velocity[i] = rate(origin_[i]) + spin[(i + 1) % 3] * arm[(i + 2) % 3] -
                              spin[(i + 2) % 3] * arm[(i + 1) % 3];
            }
            return velocity;
        }
    }

    /// This frame, moved along its own axes.
    [[nodiscard]] Frame translated(const Vector& offset) const {
        Frame moved = *this;
        moved.origin_ = point(offset);
        return moved;
    }

    /// This frame, turned about its origin.
    [[nodiscard]] Frame rotated(const Expr& angle) const requires(Dimension == 2) {
        return {origin_, angle_ + angle};
    }

    /// This frame, turned about a constant axis that is given in it. Throws `Error` if the axis is
    /// zero or not finite.
    [[nodiscard]] Frame rotated(const Eigen::Vector<double, Dimension>& axis,
                                const Expr& angle) const requires(Dimension == 3) {
        const double length = std::hypot(axis[0], axis[1], axis[2]);
        if (!(length > 0) || !std::isfinite(length)) {
            detail::fail("the axis has the length ", length, "; give a direction");
        }
        // Rodrigues' formula.
        Frame turn;
        for (int i = 0; i < 3; ++i) {
            for (int j = 0; j < 3; ++j) {
                const double along = axis[i] / length * (axis[j] / length);
                const double across =
                    i == j ? 0 : axis[3 - i - j] / length * ((i + 1) % 3 == j ? -1 : 1);
                turn.rotation_(i, j) =
                    along + ((i == j ? 1 : 0) - along) * cos(angle) + across * sin(angle);
            }
            turn.spin_[i] = axis[i] / length * rate(angle);
        }
        return *this * turn;
    }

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
    Frame operator*(const Frame& relative) const {
        if constexpr (Dimension == 2) {
            return {point(relative.origin_), angle_ + relative.angle_};
        } else {
            Frame combined = translated(relative.origin_);
            combined.rotation_ = rotation_ * relative.rotation_;
            combined.spin_ = relative.rotation_.transpose() * spin_ + relative.spin_;
            return combined;
        }
    }

private:
    Vector origin_;
    Rotation rotation_ = Rotation::Identity();
    Spin spin_;
    Expr angle_;
};

} // namespace routh
