#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/balance_search.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/mass_failure.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

// The linear model about a balance of forces, from its exact derivatives.

namespace routh::detail {

/// The unknowns at the given positions, with the accelerations that the forces there cause.
template <Real Scalar>
Column<Scalar> with_accelerations(const BalanceEquations<Scalar>& equations) {
    Column<Scalar> z = equations.start();
    const Forces<Scalar> forces = equations.forces(z, equations.time());
    std::vector<Index> free;
    for (Index k = 0; k < forces.basis.cols(); ++k) {
        if (equations.is_accelerating(forces.free[static_cast<std::size_t>(k)])) {
            free.push_back(k);
        }
    }
    if (!free.empty()) {
        const Dense<Scalar> choice = selected_columns(identity<Scalar>(forces.basis.cols()), free);
        const Dense<Scalar> mass = scaled(
            Scalar(-1), selected_rows(selected_columns(equations.jacobian(forces), free), free));
        const Column<Scalar> load =
            selected_entries(equations.reduced(forces, equations.residual(forces)), free);
        z = moved(z, 1,
                  equations.expanded(
                      forces, times_vector(choice, times_vector(inverse_of_mass(mass), load))));
    }
    return z;
}

/// Refines the given positions to an exact balance. Throws unless they are one to about seven
/// digits, and the Jacobian at the refined point is nearly the same.
template <Real Scalar>
Column<Scalar> exact_balance(BalanceEquations<Scalar>& equations) {
    equations.require_consistent();
    Column<Scalar> given = with_accelerations(equations);
    for (Index changes = 4 * equations.dynamics().constraints().size();
         changes > 0 && equations.mend(given); --changes) {
        given = with_accelerations(equations);
    }
    equations.require_consistent();
    const Forces<Scalar> forces = equations.forces(given, equations.time());
    std::vector<Index> culprits = equations.unbalanced(forces, 1e-7, 1e-12);
    if (culprits.empty()) {
        culprits = equations.unbalanced(forces, rounding<Scalar>(), 0);
        if (culprits.empty()) {
            return given;
        }
        const auto [is_found, z] = search_for_balance(equations, {Tactic::careful, Tactic::bold});
        const Dense<Scalar> there = equations.jacobian(equations.forces(z, equations.time()));
        if (is_found && there.rows() == forces.basis.cols() &&
            one_norm(moved(there, -1, equations.jacobian(forces))) <= 1e-5 * one_norm(there)) {
            return z;
        }
    }
    equations.refuse(equations.is_moving() ? "the motion is not steady" : "q is not an equilibrium",
                     given, equations.time(), culprits,
                     equations.is_moving() ? "give a state at which nothing accelerates"
                                           : "give it to seven digits, or find one by equilibrium");
}

/// Replaces each derivative by its limit from both sides, where these agree with each other but not
/// with it, as may happen on the kink of a norm, an `abs` or a `max`. Throws if they disagree.
template <Real Scalar>
void take_limits(const BalanceEquations<Scalar>& equations, const Column<Scalar>& z,
                 Forces<Scalar>& forces) {
    Column<Scalar> nudge = z;
    for (Index k = 0; k < z.size(); ++k) {
        nudge[k] = (1e-9 * abs(z[k]) + 1e-120) * sqrt(static_cast<Scalar>(k + 2));
    }
    const auto beside = [&](Scalar times) {
        return equations.forces(moved(z, times, nudge), equations.time(), true).values;
    };
    const std::array<Dense<Scalar>, 4> sides{beside(1), beside(2), beside(-1), beside(-2)};
    // A smooth entry that is nearly constant on each side cannot differ between the sides.
    const auto differ = [](Scalar a, Scalar b, Scalar share = 1e-4) {
        return !(abs(a - b) <= share * (abs(a) + abs(b)) + 1e-50);
    };
    for (Index k = 0; k < forces.values.size() - forces.size(); ++k) {
        if (differ(sides[0](k), sides[1](k), 1e-6) || differ(sides[2](k), sides[3](k), 1e-6) ||
            is_rounding<Scalar>(abs(sides[0](k)) + abs(sides[2](k)), forces.magnitudes(k))) {
            continue;
        }
        if (differ(sides[0](k), sides[2](k))) {
            fail("the equation of ", name_of(equations.dynamics().names, k % forces.size()),
                 " has a kink or a jump at q, and so no linear form; linearise a system with one "
                 "of its sides only");
        }
        if (differ(sides[0](k), forces.values(k))) {
            forces.values(k) = (sides[0](k) + sides[2](k)) / 2;
            forces.magnitudes(k) = abs(forces.values(k));
        }
    }
}

/// Throws unless the forces and their derivatives are the same at all times.
template <Real Scalar>
void require_steady(const BalanceEquations<Scalar>& equations, const Column<Scalar>& z,
                    const Forces<Scalar>& forces) {
    for (const Scalar time : equations.other_times()) {
        const Forces<Scalar> later = equations.forces(z, time, true);
        // The last column is ∂R/∂t, which the linear system does not use.
        for (Index k = 0; k < forces.values.size() - forces.size(); ++k) {
            if (!(abs(later.values(k) - forces.values(k)) <=
                  1e-7 * (later.magnitudes(k) + forces.magnitudes(k)))) {
                fail("the equation of ", name_of(equations.dynamics().names, k % forces.size()),
                     " changes with time, so it has no constant linear form; ",
                     equations.is_moving()
                         ? "use coordinates that move with the system, as a body's angles do if "
                           "its steady rotation comes first, or judge the motion by floquet"
                         : "set Balance::time to freeze it at one instant, or use coordinates that "
                           "move with the system");
            }
        }
        if (later.free != forces.free ||
            one_norm(moved(later.basis, -1, forces.basis)) > 1e-7 * one_norm(forces.basis)) {
            fail("the constraints turn with time, so there is no constant linear form; use "
                 "coordinates that move with them");
        }
    }
}

/// factor · Zᵀ(A + sign Aᵀ) Z/2 of the block of `forces` that begins at the column `first`.
template <Real Scalar>
Dense<Scalar> part_of(const Forces<Scalar>& forces, Index first, int sign, int factor) {
    Dense<Scalar> part = zeros<Scalar>(forces.basis.cols(), forces.basis.cols());
    for (Index l = 0; l < part.cols(); ++l) {
        for (Index k = 0; k < part.rows(); ++k) {
            const auto own = forces.reduced(k, l, first);
            const auto mirror = forces.reduced(l, k, first);
            part(k, l) +=
                factor * unless_rounding<Scalar>(own[0] + sign * mirror[0], own[1] + mirror[1]) / 2;
        }
    }
    return part;
}

/// The forces and their derivatives at the exact balance next to a given state.
template <Real Scalar>
Forces<Scalar> steady_forces(const Dynamics& dynamics, const Balance& balance,
                             const Column<Scalar>& q, const Column<Scalar>& v = {}) {
    BalanceEquations<Scalar> equations(dynamics, balance, q, v);
    const Column<Scalar> z = exact_balance(equations);
    Forces<Scalar> forces = equations.forces(z, equations.time(), true);
    require_steady(equations, z, forces);
    take_limits(equations, z, forces);
    return forces;
}

template <Real Scalar>
LinearLagrangian<Scalar> linear_model(const Forces<Scalar>& forces,
                                      const std::vector<std::string>& all_names) {
    std::vector<std::string> names;
    names.reserve(forces.free.size());
    for (const Index coordinate : forces.free) {
        names.push_back(name_of(all_names, coordinate));
    }
    const Dense<Scalar> mass = part_of(forces, forces.mass_column(0), 1, 1);
    const Column<Scalar> ones = filled<Column<Scalar>>(mass.rows(), 1, 1);
    if (const Elimination<Scalar> found(mass, ones, ones); !found.free_columns().empty()) {
        fail("the mass is singular in ", name_of(names, found.free_columns()[0]), "; ",
             singular_mass_remedy);
    }
    return LinearLagrangian<Scalar>(mass, part_of(forces, forces.position_column(0), 1, -1))
        .with_circulatory(part_of(forces, forces.position_column(0), -1, -1))
        .with_damping(part_of(forces, forces.velocity_column(0), 1, -1))
        .with_gyroscopic(part_of(forces, forces.velocity_column(0), -1, -1))
        .with_names(names);
}

} // namespace routh::detail
