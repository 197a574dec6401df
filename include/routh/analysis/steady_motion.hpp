#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/find_balance.hpp>
#include <routh/analysis/detail/balance/fixed_momenta.hpp>
#include <routh/analysis/equilibrium.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/reduction.hpp>

#include <Eigen/Core>

#include <concepts>

namespace routh {

/// A state from which the motion is q + v t, such as a steady rotation, with the rates v of the
/// guess and positions near its own. Throws as `equilibrium` does.
template <int N, std::same_as<double> Scalar, int M>
State<double, N> steady_motion(const Lagrangian<N>& system, const State<Scalar, M>& guess,
                               const Balance& balance = {}) {
    const State<double> at = detail::dynamic_state(system, guess, "guess.q", "guess.v");
    const State<double> found =
        detail::find_balance(detail::dynamics_of(system), balance, at.q, at.v);
    return {found.q, found.v};
}

/// The steady motion near the positions `guess` that has the given `conserved_momenta`, in kg m/s
/// or kg m²/s: an equilibrium of the Routhian. Throws as `reduce`, `Reduction::with_momenta` and
/// `equilibrium` do, and `Error` if the symmetries include turns that do not commute.
template <int N, class Guess, class Momenta>
State<double, N> steady_motion_with_momenta(const Lagrangian<N>& system,
                                            const Eigen::MatrixBase<Guess>& guess,
                                            const Eigen::MatrixBase<Momenta>& momenta) {
    const State<double> found = detail::find_steady_at_momenta(
        detail::dynamics_of(system),
        detail::checked_vector<double, Eigen::Dynamic>("guess", guess, system.size()),
        detail::checked_vector<double, Eigen::Dynamic>("momenta", momenta, momenta.size()));
    return {found.q, found.v};
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
