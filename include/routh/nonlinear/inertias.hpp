#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>

#include <Eigen/Core>

#include <concepts>
#include <type_traits>

// Inertia tensors of uniform solids about their centres of mass, in kg m², for `add_body`. Masses
// are in kg and lengths in m, and an axis of symmetry is z. The result is of `double`, or of `Expr`
// if an argument is. Each function throws `Error` if a number is negative or not finite.

namespace routh {

/// A plain number or an `Expr`.
template <class Value>
concept Quantity = std::is_arithmetic_v<Value> || std::same_as<Value, Expr>;

/// The tensor for arguments of these types.
template <class... Values>
using InertiaOf =
    Eigen::Matrix3<std::conditional_t<(std::same_as<Values, Expr> || ...), Expr, double>>;

namespace detail {

template <Quantity Value>
auto checked_quantity(const char* name, const Value& value) {
    require_non_negative(name, Expr(value).constant().value_or(0));
    return typename InertiaOf<Value>::Scalar(value);
}

template <Quantity Value>
auto checked_square(const char* name, const Value& length) {
    return checked_quantity(name, length) * length;
}

/// The tensor of a mass whose mean squares of x, y and z these are.
template <Quantity Mass, Quantity X, Quantity Y, Quantity Z>
InertiaOf<Mass, X, Y, Z> inertia_from_spread(const Mass& mass, const X& x, const Y& y, const Z& z) {
    const auto m = checked_quantity("mass", mass);
    InertiaOf<Mass, X, Y, Z> tensor;
    tensor.setZero();
    tensor(0, 0) = m * (y + z);
    tensor(1, 1) = m * (x + z);
    tensor(2, 2) = m * (x + y);
    return tensor;
}

} // namespace detail

/// A box with edges of these lengths along x, y and z: I_xx = m (y² + z²)/12. One may be zero.
template <Quantity Mass, Quantity X, Quantity Y, Quantity Z>
InertiaOf<Mass, X, Y, Z> box_inertia(const Mass& mass, const X& x, const Y& y, const Z& z) {
    return detail::inertia_from_spread(mass, detail::checked_square("x", x) / 12,
                                       detail::checked_square("y", y) / 12,
                                       detail::checked_square("z", z) / 12);
}

/// An ellipsoid with these semi-axes: I_xx = m (y² + z²)/5.
template <Quantity Mass, Quantity X, Quantity Y, Quantity Z>
InertiaOf<Mass, X, Y, Z> ellipsoid_inertia(const Mass& mass, const X& x, const Y& y, const Z& z) {
    return detail::inertia_from_spread(mass, detail::checked_square("x", x) / 5,
                                       detail::checked_square("y", y) / 5,
                                       detail::checked_square("z", z) / 5);
}

/// A solid sphere: 2 m r²/5.
template <Quantity Mass, Quantity Radius>
InertiaOf<Mass, Radius> sphere_inertia(const Mass& mass, const Radius& radius) {
    const auto spread = detail::checked_square("radius", radius) / 5;
    return detail::inertia_from_spread(mass, spread, spread, spread);
}

/// A thin spherical shell: 2 m r²/3.
template <Quantity Mass, Quantity Radius>
InertiaOf<Mass, Radius> shell_inertia(const Mass& mass, const Radius& radius) {
    const auto spread = detail::checked_square("radius", radius) / 3;
    return detail::inertia_from_spread(mass, spread, spread, spread);
}

/// A tube between two radii: I_zz = m (inner² + outer²)/2, and I_xx = I_zz/2 + m length²/12. With
/// equal radii and no length it is a hoop.
template <Quantity Mass, Quantity Inner, Quantity Outer, Quantity Length>
InertiaOf<Mass, Inner, Outer, Length> tube_inertia(const Mass& mass, const Inner& inner,
                                                   const Outer& outer, const Length& length) {
    const auto spread =
        (detail::checked_square("inner radius", inner) + detail::checked_square("radius", outer)) /
        4;
    return detail::inertia_from_spread(mass, spread, spread,
                                       detail::checked_square("length", length) / 12);
}

/// A solid cylinder: I_zz = m r²/2. With no length it is a disc, and with no radius a thin rod.
template <Quantity Mass, Quantity Radius, Quantity Length>
InertiaOf<Mass, Radius, Length> cylinder_inertia(const Mass& mass, const Radius& radius,
                                                 const Length& length) {
    return tube_inertia(mass, 0.0, radius, length);
}

/// A solid cone, whose centre of mass is a quarter of its height above its base: I_zz = 3 m r²/10,
/// and I_xx = I_zz/2 + 3 m height²/80.
template <Quantity Mass, Quantity Radius, Quantity Height>
InertiaOf<Mass, Radius, Height> cone_inertia(const Mass& mass, const Radius& radius,
                                             const Height& height) {
    const auto spread = 3 * detail::checked_square("radius", radius) / 20;
    return detail::inertia_from_spread(mass, spread, spread,
                                       3 * detail::checked_square("height", height) / 80);
}

/// The parallel-axis theorem, I + m (|d|² 1 − d dᵀ): from the tensor about the centre of mass, that
/// about a point at the offset d = (x, y, z) from it. `add_body` takes the tensor about the centre.
/// Throws `Error` also if the tensor is not 3 × 3.
template <class Derived, Quantity Mass, Quantity Offset = double>
InertiaOf<typename Derived::Scalar, Mass, Offset>
shifted_inertia(const Eigen::MatrixBase<Derived>& central, const Mass& mass,
                const Eigen::Vector3<Offset>& offset) {
    using Tensor = InertiaOf<typename Derived::Scalar, Mass, Offset>;
    if (central.rows() != 3 || central.cols() != 3) {
        detail::fail("the inertia tensor is ", central.rows(), " x ", central.cols(),
                     "; give a 3 x 3 matrix");
    }
    const auto m = detail::checked_quantity("mass", mass);
    Tensor tensor = central.template cast<typename Tensor::Scalar>();
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        detail::require_finite("the offset", Expr(offset[i]).constant().value_or(0));
        tensor(i, i) += m * (offset[j] * offset[j] + offset[k] * offset[k]);
        tensor(i, j) -= m * (offset[i] * offset[j]);
        tensor(j, i) -= m * (offset[i] * offset[j]);
    }
    return tensor;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
