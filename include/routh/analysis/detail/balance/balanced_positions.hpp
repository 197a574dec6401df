#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/balance_search.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>

#include <Eigen/Core>

#include <optional>

namespace routh::detail {

/// A time at which the balance z fails, if there is one.
template <Real Scalar>
std::optional<Scalar> time_of_imbalance(const BalanceEquations<Scalar>& equations,
                                        const Eigen::VectorX<Scalar>& z) {
    for (const Scalar time : equations.other_times()) {
        if (!equations.unbalanced(equations.forces(z, time), 1e-9, 0).empty()) {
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
            equations.unbalanced(equations.forces(z, equations.time()), rounding<Scalar>(), 0),
            moves ? "try another guess, or other rates"
                  : "try another guess, or list a coordinate that nothing holds in "
                    "Balance::accelerating");
    }
    if (const auto time = time_of_imbalance(equations, z)) {
        equations.refuse("the balance at t = 0 does not last", z, *time,
                         equations.unbalanced(equations.forces(z, *time), 1e-9, 0),
                         moves
                             ? "give rates along a symmetry, or those at which the system is driven"
                             : "set Balance::time to freeze the system at one instant");
    }
    return equations.positions(z);
}

} // namespace routh::detail
