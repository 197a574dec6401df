#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/symmetry/directions.hpp>

#include <vector>

namespace routh::detail {

/// The shifts of q that change neither L nor any force or constraint, and along which no force or
/// constraint pushes. A numeric force leaves none, since nothing is known of it.
ROUTH_ENGINE
Directions symmetries_of(const BoundModel& dynamics, const std::vector<Index>& still = {});

/// The shifts of q that turn one motion into another, whether or not a momentum is conserved.
ROUTH_ENGINE
Directions shifts_of(const BoundModel& dynamics, const std::vector<Index>& still = {});

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/symmetry/symmetry_search.ipp>
#endif
