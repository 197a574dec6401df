#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/balance_search.hpp>
#include <routh/analysis/detail/balance/lasting_contacts.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <optional>
#include <vector>

namespace routh::detail {

/// The coordinates that are out of balance at a later time. Steady rates are the user's numbers,
/// which need not agree to rounding.
template <Real Scalar>
std::vector<Index> unbalanced_later(const BalanceEquations<Scalar>& equations,
                                    const Eigen::VectorX<Scalar>& z, Scalar time) {
    return equations.unbalanced(equations.forces(z, time),
                                equations.is_moving() ? tolerance::rank : tolerance::solved);
}

/// A time at which the balance z fails, if there is one.
template <Real Scalar>
std::optional<Scalar> time_of_imbalance(const BalanceEquations<Scalar>& equations,
                                        const Eigen::VectorX<Scalar>& z) {
    for (const Scalar time : equations.other_times(equations.forces(z, equations.time()))) {
        if (!unbalanced_later(equations, z, time).empty()) {
            return time;
        }
    }
    return std::nullopt;
}

/// The positions of an equilibrium near a guess, or of a steady motion at the rates v.
template <Real Scalar>
Column<Scalar> balanced_positions(const Dynamics& dynamics, const Balance& balance,
                                  const Column<Scalar>& guess, const Column<Scalar>& v = {}) {
    BalanceEquations<Scalar> equations(dynamics, balance, guess, v);
    const auto [is_found, z] =
        search_with_contacts(equations, {Tactic::careful, Tactic::bold, Tactic::downhill});
    const bool moves = equations.is_moving();
    if (!is_found) {
        equations.refuse(
            moves ? "no steady motion was found" : "no equilibrium was found", z, equations.time(),
            equations.unbalanced(equations.forces(z, equations.time()), rounding<Scalar>()),
            moves ? "try another guess, or other rates"
                  : "try another guess, or list a coordinate that nothing holds in "
                    "Balance::accelerating");
    }
    if (const auto time = time_of_imbalance(equations, z)) {
        equations.refuse(text("the balance at t = ", equations.time(), " does not last").c_str(), z,
                         *time, unbalanced_later(equations, z, *time),
                         moves
                             ? "give rates along a symmetry, or those at which the system is driven"
                             : "set Balance::time to freeze the system at one instant");
    }
    require_lasting_contacts(equations, z);
    return equations.positions(z);
}

} // namespace routh::detail
