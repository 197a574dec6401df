#pragma once

#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/balance_search.hpp>
#include <routh/analysis/detail/balance/lasting_contacts.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

// Checks that a state given by the user is a balance and stays one, and refines it.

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

/// A scale for each entry of ZᵀA Z, where A is the block that begins at the column `first`: the
/// largest entry among the coordinates that are coupled to its own, in the metric of the masses.
template <Real Scalar>
Dense<Scalar> entry_scales(const BalanceEquations<Scalar>& equations, const Forces<Scalar>& forces,
                           Index first) {
    const Index count = forces.basis.cols();
    const Column<Scalar> weights = forces.reduced_weights();
    Column<Scalar> largest = zeros<Scalar>(forces.size());
    for (Index k = 0; k < count; ++k) {
        Scalar& own = largest[equations.group_of(forces.free_coordinate(k))];
        for (Index l = 0; l < count; ++l) {
            own = std::max(own, abs(forces.reduced(k, l, first)[0]) * weights[k] * weights[l]);
        }
    }
    Dense<Scalar> scales = zeros<Scalar>(count, count);
    for (Index k = 0; k < count; ++k) {
        for (Index l = 0; l < count; ++l) {
            scales(k, l) =
                largest[equations.group_of(forces.free_coordinate(k))] / weights[k] / weights[l];
        }
    }
    return scales;
}

/// The first coordinate in whose equation a block of two `Forces` with the same free coordinates
/// differs, or −1. An entry may differ by its rounding, and by a `share` of its terms if that is
/// not `distinct` on the scale of its group. Far from the origin the terms alone would be too
/// large a scale.
template <Real Scalar>
Index first_difference(const BalanceEquations<Scalar>& equations, const Forces<Scalar>& forces,
                       const Forces<Scalar>& other, Index first, Scalar share) {
    const Dense<Scalar> scales = entry_scales(equations, forces, first);
    for (Index k = 0; k < scales.rows(); ++k) {
        for (Index l = 0; l < scales.rows(); ++l) {
            const auto [a, a_terms] = forces.reduced(k, l, first);
            const auto [b, b_terms] = other.reduced(k, l, first);
            const Scalar terms = a_terms + b_terms;
            const Scalar leeway = tolerance::distinct * scales(k, l);
            if (abs(a - b) > tolerance::solved * terms + std::min(share * terms, leeway)) {
                return forces.free_coordinate(k);
            }
        }
    }
    return -1;
}

/// How far from a balance each position may be given, besides its own rounding. A position that
/// should be zero has no digits, and may hold the rounding of those that are coupled to it, or of a
/// number near 1, as sin π does. That is safe in any units, since the linear model is checked too.
template <Real Scalar>
Column<Scalar> slack_of_zeros(const BalanceEquations<Scalar>& equations,
                              const Forces<Scalar>& forces) {
    Column<Scalar> slack = zeros<Scalar>(forces.size());
    for (Index i = 0; i < forces.size(); ++i) {
        Scalar largest = 1;
        for (Index j = 0; j < forces.size(); ++j) {
            if (equations.group_of(i) == equations.group_of(j)) {
                largest = std::max(largest, abs(forces.q[j]) * forces.weight(i) / forces.weight(j));
            }
        }
        slack[i] = tolerance::solved * largest;
    }
    return slack;
}

/// Refines the given positions to an exact balance. Throws unless they are one to about seven
/// digits, and the stiffness at the refined point is nearly the same.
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
    const bool moves = equations.is_moving();
    const char* const fault = moves ? "the motion is not steady" : "q is not an equilibrium";
    if (const std::vector<Index> culprits =
            equations.unbalanced(forces, tolerance::negligible, slack_of_zeros(equations, forces));
        !culprits.empty()) {
        const bool is_defined = !forces.breach.empty() || all_finite(equations.residual(forces));
        equations.refuse(is_defined ? fault : "the equations are not defined at q", given,
                         equations.time(), culprits,
                         moves ? "give a state at which nothing accelerates"
                               : "give it to seven digits, or find one by equilibrium");
    }
    const std::vector<Index> culprits = equations.unbalanced(forces, rounding<Scalar>());
    if (culprits.empty()) {
        return given;
    }
    const Forces<Scalar> here = equations.forces(given, equations.time(), true);
    const auto [is_found, z] = search_for_balance(equations, {Tactic::careful, Tactic::bold});
    const Forces<Scalar> there = equations.forces(z, equations.time(), true);
    if (!is_found || there.free.size() != here.free.size() ||
        (there.free == here.free &&
         first_difference<Scalar>(equations, there, here, here.position_column(0), 1) >= 0)) {
        equations.refuse(fault, given, equations.time(), culprits,
                         "that is small, but no balance with the same stiffness is next to it, as "
                         "beside a fold; find one by equilibrium or steady_motion");
    }
    return z;
}

/// Whether the displacements that the constraints allow are the same in both.
template <Real Scalar>
bool have_same_basis(const Forces<Scalar>& forces, const Forces<Scalar>& other) {
    if (other.free != forces.free) {
        return false;
    }
    const Column<Scalar> weights = forces.reduced_weights();
    for (Index k = 0; k < weights.size(); ++k) {
        const Scalar allowed = tolerance::negligible / weights[k];
        for (Index i = 0; i < forces.size(); ++i) {
            if (abs(other.basis(i, k) - forces.basis(i, k)) > allowed * forces.weight(i)) {
                return false;
            }
        }
    }
    return true;
}

/// Throws unless the forces and their derivatives are the same at all times.
template <Real Scalar>
void require_steady(const BalanceEquations<Scalar>& equations, const Column<Scalar>& z,
                    const Forces<Scalar>& forces, LaterSwitches switches) {
    require_lasting_contacts(equations, z, switches);
    for (const Scalar time : equations.other_times(forces, switches)) {
        const Forces<Scalar> later = equations.forces(z, time, true);
        if (later.breach.empty() && !have_same_basis(forces, later)) {
            fail("the constraints turn with time, so there is no constant linear form; use "
                 "coordinates that move with them");
        }
        const std::vector<Index> unbalanced = equations.unbalanced(later, tolerance::negligible);
        Index culprit = unbalanced.empty() ? -1 : unbalanced[0];
        for (const Index first :
             {forces.mass_column(0), forces.position_column(0), forces.velocity_column(0)}) {
            if (culprit < 0) {
                culprit = first_difference(equations, forces, later, first, tolerance::negligible);
            }
        }
        if (culprit >= 0) {
            fail("the equation of ", name_of(equations.dynamics().names, culprit),
                 " changes with time, so it has no constant linear form; ",
                 equations.is_moving()
                     ? "use coordinates that move with the system, as a body's angles do if its "
                       "steady rotation comes first, or judge the motion by floquet"
                     : "set Balance::time to freeze it at one instant, or use coordinates that "
                       "move with the system");
        }
    }
}

} // namespace routh::detail
