#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/find_balance.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <initializer_list>
#include <vector>

namespace routh {

/// A q, in m or rad, at which the system can stay at rest: the one in whose basin the guess lies,
/// stable or not. Along a free direction one coordinate keeps its value in the guess. The guess
/// need not be on the constraints, and a friction that can hold stays where it is. Throws `Error`
/// if the guess has the wrong size or is not finite, and `SimulationError`, with the forces that
/// are left, if the search fails or the balance does not last.
template <int N, class Derived>
Eigen::Vector<double, N> equilibrium(const Lagrangian<N>& system,
                                     const Eigen::MatrixBase<Derived>& guess,
                                     const Balance& balance = {}) {
    return detail::find_balance(
               detail::dynamics_of(system), balance,
               detail::checked_vector<double, Eigen::Dynamic>("guess", guess, system.size()))
        .q;
}

/// The same from a list of numbers.
template <int N>
Eigen::Vector<double, N> equilibrium(const Lagrangian<N>& system,
                                     std::initializer_list<double> guess,
                                     const Balance& balance = {}) {
    return equilibrium(system, detail::as_vector(guess), balance);
}

/// The equilibria with low ≤ q ≤ high, in lexicographic order; of a straight line of them, one.
///
/// Searches start from points spread over the box, until three quarters of them have found
/// nothing new. That is thorough, but no proof: an equilibrium with a very small basin can be
/// missed. Throws `Error` if the box is not finite or is inside out, or holds more than 500
/// equilibria, as it does if they form a curve.
template <int N, class Low, class High>
std::vector<Eigen::Vector<double, N>>
equilibria(const Lagrangian<N>& system, const Eigen::MatrixBase<Low>& low,
           const Eigen::MatrixBase<High>& high, const Balance& balance = {}) {
    const std::vector<Eigen::VectorXd> found = detail::find_equilibria(
        detail::dynamics_of(system), balance,
        detail::checked_vector<double, Eigen::Dynamic>("low", low, system.size()),
        detail::checked_vector<double, Eigen::Dynamic>("high", high, system.size()));
    return {found.begin(), found.end()};
}

/// The same from two lists of numbers.
template <int N>
std::vector<Eigen::Vector<double, N>>
equilibria(const Lagrangian<N>& system, std::initializer_list<double> low,
           std::initializer_list<double> high, const Balance& balance = {}) {
    return equilibria(system, detail::as_vector(low), detail::as_vector(high), balance);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
