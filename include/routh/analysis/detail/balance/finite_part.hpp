#pragma once

#include <routh/analysis/detail/balance/linear_model.hpp>
#include <routh/analysis/detail/balance/linearisation.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <algorithm>

// What is left to judge of a `Linearisation` that has a flaw.

namespace routh::detail {

/// The forces, with zero for each slope that is not finite. A rough damping is the mean of its
/// sides, or zero if it jumps.
template <Real Scalar>
Forces<Scalar> finite_part(const Linearisation<Scalar>& balance) {
    Forces<Scalar> forces = balance.forces;
    const auto count = static_cast<Scalar>(balance.sides.size());
    const Index first_of_damping = forces.velocity_column(0) * forces.size();
    for (Index k = 0; k < forces.values.size() && balance.flaw != Flaw::none; ++k) {
        const bool is_rough = balance.flaw == Flaw::rough_damping && k >= first_of_damping;
        if (is_rough || !is_finite(forces.values(k))) {
            forces.values(k) = forces.magnitudes(k) = 0;
        }
        for (const Forces<Scalar>& side : balance.sides) {
            forces.values(k) += is_rough ? side.values(k) / count : 0;
            forces.magnitudes(k) += is_rough ? side.magnitudes(k) / count : 0;
        }
    }
    return forces;
}

/// A basis of the null space of the damping C, in the free coordinates.
template <Real Scalar>
Dense<Scalar> undamped_velocities(const Forces<Scalar>& forces) {
    const Column<Scalar> weights = forces.reduced_weights();
    return Elimination<Scalar>(part_of(forces, forces.velocity_column(0), 1, -1), weights, weights)
        .null_space();
}

/// Whether each side of a rough damping damps as many velocities as their `mean` does.
template <Real Scalar>
bool damps_alike_on_all_sides(const Linearisation<Scalar>& balance, const Forces<Scalar>& mean) {
    const Index undamped = undamped_velocities(mean).cols();
    return !balance.sides.empty() &&
           std::all_of(balance.sides.begin(), balance.sides.end(), [&](const Forces<Scalar>& side) {
               return undamped_velocities(side).cols() == undamped;
           });
}

/// Whether the only slope that is not finite is that of one coordinate's force by itself.
template <Real Scalar>
bool is_steep_only_in(const Forces<Scalar>& forces, Index coordinate) {
    for (Index k = 0; k < forces.basis.cols(); ++k) {
        for (Index l = 0; l < forces.basis.cols(); ++l) {
            const bool is_own = k == l && forces.free_coordinate(k) == coordinate;
            if (is_finite(forces.reduced(k, l, forces.position_column(0))[0]) == is_own) {
                return false;
            }
        }
    }
    return true;
}

} // namespace routh::detail
