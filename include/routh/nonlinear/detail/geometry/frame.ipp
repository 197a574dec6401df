#pragma once
#include <Eigen/Core>
#include <routh/expression/detail/probe.hpp>
#include <routh/expression/functions.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/eigen_support.hpp>
#include <routh/core/error.hpp>
#include <routh/nonlinear/frame.hpp>

namespace routh {

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) Frame<Dimension>::Frame(const Vector& origin, const Expr& angle) requires(Dimension == 2) 
        : origin_(origin), rotation_{{cos(angle), -sin(angle)}, {sin(angle), cos(angle)}},
          angle_(angle) {
        spin_[0] = rate(angle);
    }

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) Frame<Dimension>::Frame(const Vector& origin, const Rotation& rotation) requires(Dimension == 3) 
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

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) auto Frame<Dimension>::direction(const Vector& local) const -> Vector { return rotation_ * local; }

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) auto Frame<Dimension>::point(const Vector& local) const -> Vector { return origin_ + direction(local); }

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) auto Frame<Dimension>::velocity_at(const Vector& point) const -> Vector {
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

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) auto Frame<Dimension>::translated(const Vector& offset) const -> Frame {
        Frame moved = *this;
        moved.origin_ = point(offset);
        return moved;
    }

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) auto Frame<Dimension>::rotated(const Eigen::Vector<double, Dimension>& axis,
                                const Expr& angle) const -> Frame requires(Dimension == 3) {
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

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) auto Frame<Dimension>::operator*(const Frame& relative) const -> Frame {
        if constexpr (Dimension == 2) {
            return {point(relative.origin_), angle_ + relative.angle_};
        } else {
            Frame combined = translated(relative.origin_);
            combined.rotation_ = rotation_ * relative.rotation_;
            combined.spin_ = relative.rotation_.transpose() * spin_ + relative.spin_;
            return combined;
        }
    }

} // namespace routh
