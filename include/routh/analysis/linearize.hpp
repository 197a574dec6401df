#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/linearize_balance.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>
#include <initializer_list>

namespace routh {

/// M δq'' + (C + G) δq' + (K + N) δq = 0 for small displacements δq from an equilibrium q, by exact
/// derivatives. Entries that cancel are exactly zero.
///
/// Held coordinates are left out, and an accelerating one is measured from its steady acceleration.
/// Each independent constraint removes a coordinate, as does a closed contact or a friction that
/// sticks; the result's `names()` say which are left, and K includes the constraints' curvature.
/// A ball or free joint has name_rx, name_ry and name_rz, small turns about the body's own axes.
///
/// Throws `Error` if q has the wrong size, is not an equilibrium to about seven digits (the message
/// gives the forces that are left), the matrices change with time, jump at q or are not finite
/// there, or M is not positive definite.
template <int N, class Derived>
LinearLagrangian<double> linearize(const Lagrangian<N>& system, const Eigen::MatrixBase<Derived>& q,
                                   const Balance& balance = {}) {
    return detail::linearize_balance(
        detail::dynamics_of(system), balance,
        detail::checked_vector<double, Eigen::Dynamic>("q", q, system.size()));
}

/// The same from a list of numbers.
template <int N>
LinearLagrangian<double> linearize(const Lagrangian<N>& system, std::initializer_list<double> q,
                                   const Balance& balance = {}) {
    return linearize(system, detail::as_vector(q), balance);
}

/// The same about the steady motion q + v t, such as a disc's rolling. There a nonholonomic
/// constraint removes no coordinate, and adds poles at zero instead. A force that is given to the
/// result enters it together with the reactions that it causes.
template <int N, std::same_as<double> Scalar, int M>
LinearLagrangian<double> linearize(const Lagrangian<N>& system, const State<Scalar, M>& steady,
                                   const Balance& balance = {}) {
    const State<double> at = detail::dynamic_state(system, steady);
    return detail::linearize_balance(detail::dynamics_of(system), balance, at.q, at.v);
}

/// Z in δq = Z δy, which takes the coordinates δy of `linearize(system, q, balance)` back to all of
/// the system's. Throws as that does.
template <int N, class Derived>
Eigen::MatrixXd tangent_basis(const Lagrangian<N>& system, const Eigen::MatrixBase<Derived>& q,
                              const Balance& balance = {}) {
    return detail::basis_of_balance(
        detail::dynamics_of(system), balance,
        detail::checked_vector<double, Eigen::Dynamic>("q", q, system.size()));
}

/// The same from a list of numbers.
template <int N>
Eigen::MatrixXd tangent_basis(const Lagrangian<N>& system, std::initializer_list<double> q,
                              const Balance& balance = {}) {
    return tangent_basis(system, detail::as_vector(q), balance);
}

/// The same for `linearize(system, steady, balance)`, at the instant of that state.
template <int N, std::same_as<double> Scalar, int M>
Eigen::MatrixXd tangent_basis(const Lagrangian<N>& system, const State<Scalar, M>& steady,
                              const Balance& balance = {}) {
    const State<double> at = detail::dynamic_state(system, steady);
    return detail::basis_of_balance(detail::dynamics_of(system), balance, at.q, at.v);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
