#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/probe.hpp>
#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

namespace routh {
namespace detail {

/// left · right, or leftᵀ · right, by entries. Eigen's products of `Expr` are slow to compile.
template <int Size, int Columns>
Eigen::Matrix<Expr, Size, Columns> turned(const Eigen::Matrix<Expr, Size, Size>& left,
                                          const Eigen::Matrix<Expr, Size, Columns>& right,
                                          bool is_transposed = false) {
    Eigen::Matrix<Expr, Size, Columns> result;
    for (int j = 0; j < Columns; ++j) {
        for (int i = 0; i < Size; ++i) {
            const auto part = [&](int k) {
                return (is_transposed ? left(k, i) : left(i, k)) * right(k, j);
            };
            result(i, j) = part(0) + (Size == 2 ? part(1) : part(1) + part(Size - 1));
        }
    }
    return result;
}

/// The sine or cosine of an angle, exactly zero where a constant angle makes it only rounding. The
/// 6e-17 of a quarter turn would tilt an axis, and so break the symmetry about it.
inline Expr without_residue(const Expr& circular, const Expr& angle = 1) {
    const double size = std::min(std::abs(angle.constant().value_or(0)), 4 * pi<double>());
    return circular.constant() ? Expr(unless_rounding(*circular.constant(), size)) : circular;
}

} // namespace detail

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) Frame<Dimension>::Frame(const Vector& origin,
                                                                   const Expr& angle)
requires(Dimension == 2) : origin_(origin), angle_(angle) {
    rotation_(0, 0) = rotation_(1, 1) = detail::without_residue(cos(angle), angle);
    rotation_(1, 0) = detail::without_residue(sin(angle), angle);
    rotation_(0, 1) = -rotation_(1, 0);
    spin_[0] = rate(angle);
}

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) Frame<Dimension>::Frame(const Vector& origin,
                                                                   const Rotation& rotation)
requires(Dimension == 3) : origin_(origin), rotation_(rotation) {
    const Rotation overlaps = detail::turned(rotation, rotation, true);
    Expr misfit;
    for (int k = 0; k < 9; ++k) {
        misfit += pow(overlaps(k) - (k % 4 == 0 ? 1 : 0), 2);
    }
    if (detail::probe(misfit) > detail::tolerance::solved) {
        detail::fail("the rotation's columns are not orthonormal; check its signs, or compose "
                     "it by rotated");
    }
    Expr determinant;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        determinant +=
            rotation(i, 0) * (rotation(j, 1) * rotation(k, 2) - rotation(k, 1) * rotation(j, 2));
    }
    if (detail::probe(determinant) < 0) {
        detail::fail("the rotation's columns are left-handed, so it is a reflection; reverse one");
    }
    // The entries of the skew matrix Rᵀ R'.
    for (int axis = 0; axis < 3; ++axis) {
        for (int row = 0; row < 3; ++row) {
            spin_[axis] += rotation(row, (axis + 2) % 3) * rate(rotation(row, (axis + 1) % 3));
        }
    }
    for (int k = 0; k < 9; ++k) {
        rotation_(k) = detail::without_residue(rotation(k));
    }
}

template <int Dimension>
requires(Dimension == 2 ||
         Dimension == 3) auto Frame<Dimension>::direction(const Vector& local) const -> Vector {
    return detail::turned(rotation_, local);
}

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) auto Frame<Dimension>::point(const Vector& local) const
    -> Vector {
    Vector sum = direction(local);
    for (int i = 0; i < Dimension; ++i) {
        sum[i] = origin_[i] + sum[i];
    }
    return sum;
}

template <int Dimension>
requires(Dimension == 2 ||
         Dimension == 3) auto Frame<Dimension>::velocity_at(const Vector& point) const -> Vector {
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
requires(Dimension == 2 ||
         Dimension == 3) auto Frame<Dimension>::translated(const Vector& offset) const -> Frame {
    Frame moved = *this;
    moved.origin_ = point(offset);
    return moved;
}

template <int Dimension>
requires(Dimension == 2 || Dimension == 3) auto Frame<Dimension>::rotated(
    const Eigen::Vector<double, Dimension>& axis, const Expr& angle) const -> Frame
    requires(Dimension == 3) {
    const double length = std::hypot(axis[0], axis[1], axis[2]);
    if (!(length > 0) || !std::isfinite(length)) {
        detail::fail("the axis has the length ", length, "; give a direction");
    }
    // Rodrigues' formula.
    const Expr cosine = detail::without_residue(cos(angle), angle);
    const Expr sine = detail::without_residue(sin(angle), angle);
    Frame turn;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            const double along = axis[i] / length * (axis[j] / length);
            const double across =
                i == j ? 0 : axis[3 - i - j] / length * ((i + 1) % 3 == j ? -1 : 1);
            turn.rotation_(i, j) = along + ((i == j ? 1 : 0) - along) * cosine + across * sine;
        }
        turn.spin_[i] = axis[i] / length * rate(angle);
    }
    return *this * turn;
}

template <int Dimension>
requires(Dimension == 2 ||
         Dimension == 3) auto Frame<Dimension>::operator*(const Frame& relative) const -> Frame {
    if constexpr (Dimension == 2) {
        return {point(relative.origin_), angle_ + relative.angle_};
    } else {
        Frame combined = translated(relative.origin_);
        combined.rotation_ = detail::turned(rotation_, relative.rotation_);
        combined.spin_ = detail::turned(relative.rotation_, spin_, true);
        for (int i = 0; i < 3; ++i) {
            combined.spin_[i] += relative.spin_[i];
        }
        return combined;
    }
}

template <std::same_as<Frame<3>> Spatial>
Eigen::Vector3<Expr> rotation_vector(const Spatial& frame, const Spatial& reference) {
    const auto turn = detail::turned(reference.rotation(), frame.rotation(), true);
    // The skew part is n sin θ, and the trace is 3 − 2 (1 − cos θ).
    Eigen::Vector3<Expr> skew;
    Expr squared_sine;
    for (int i = 0; i < 3; ++i) {
        skew[i] = (turn((i + 2) % 3, (i + 1) % 3) - turn((i + 1) % 3, (i + 2) % 3)) / 2;
        squared_sine += skew[i] * skew[i];
    }
    const Expr versine = (3 - turn(0, 0) - turn(1, 1) - turn(2, 2)) / 2;
    // θ/sin θ = Σ c_k versine^k with c_k = c_(k−1) k/(2k + 1), exact to rounding below this bound.
    constexpr double series_bound = 0.05;
    Expr series = 1;
    for (int k = 12; k > 0; --k) {
        series = 1 + k / (2.0 * k + 1) * versine * series;
    }
    const Expr sine = sqrt(squared_sine);
    const Expr factor = select(versine < series_bound, series, atan2(sine, 1 - versine) / sine);
    return {factor * skew[0], factor * skew[1], factor * skew[2]};
}

} // namespace routh
