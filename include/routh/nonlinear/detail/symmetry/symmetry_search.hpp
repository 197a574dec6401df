#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/symmetry/directions.hpp>

#include <vector>

namespace routh::detail {

/// The cyclic directions: shifts of q that change neither L nor any force or constraint, and along
/// which no force or constraint does work. The `still` coordinates take no part. A numeric force
/// leaves none, since nothing is known of it.
ROUTH_ENGINE
Directions symmetries_of(const BoundModel& dynamics, const std::vector<Index>& still);

/// The same with none still, searched for once.
ROUTH_ENGINE
const Directions& cyclic_directions_of(const Dynamics& dynamics);

/// The shifts of q that leave the equations of motion invariant, whether or not a momentum is
/// conserved.
ROUTH_ENGINE
Directions shifts_of(const BoundModel& dynamics, const std::vector<Index>& still = {});

/// The virtual work of the applied forces, and of each constraint per unit multiplier, on the
/// displacement `fixed` = ξ − τ v of a generator with the time shift τ = `delay`.
ROUTH_ENGINE
std::vector<Id> works_along(const Model& model, Graph& g, const std::vector<Id>& fixed,
                            double delay);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/symmetry/symmetry_search.ipp>
#endif
