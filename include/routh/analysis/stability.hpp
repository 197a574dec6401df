#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/judge_balance.hpp>
#include <routh/analysis/linearize.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/stability.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>
#include <initializer_list>

namespace routh {

/// The stability of an equilibrium q of the whole nonlinear system. Directions and modes are in all
/// its coordinates. Throws as `linearize` does, except at an infinite slope or a kink in the
/// damping, which it judges by the energy.
template <int N, class Derived>
Stability<double> stability(const Lagrangian<N>& system, const Eigen::MatrixBase<Derived>& q,
                            const Balance& balance = {}) {
    return detail::judge_balance(
        detail::dynamics_of(system), balance,
        detail::checked_vector<double, Eigen::Dynamic>("q", q, system.size()),
        Eigen::VectorXd::Zero(system.size()));
}

/// The same from a list of numbers.
template <int N>
Stability<double> stability(const Lagrangian<N>& system, std::initializer_list<double> q,
                            const Balance& balance = {}) {
    return stability(system, detail::as_vector(q), balance);
}

/// The same for the steady motion q + v t. Its phase always drifts, so here the `drifting`
/// coordinates do not make the verdict `neutral`.
template <int N, std::same_as<double> Scalar, int M>
Stability<double> stability(const Lagrangian<N>& system, const State<Scalar, M>& steady,
                            const Balance& balance = {}) {
    const State<double> at = detail::dynamic_state(system, steady);
    return detail::judge_balance(detail::dynamics_of(system), balance, at.q, at.v);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
