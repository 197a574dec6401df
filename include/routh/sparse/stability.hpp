#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/stability.hpp>
#include <routh/sparse/normal_modes.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh {

/// The indices, ascending, of the coordinates on which no spring, damper, circulatory force or
/// applied force acts.
ROUTH_DECL std::vector<Eigen::Index> cyclic_coordinates(const SparseLagrangian& system);

/// The verdict and its reason, from the lowest mode and the sign of C; the other evidence would be
/// too large. Damping that leaves some motion out gives `stable`, even if every mode decays. Throws
/// as `normal_modes` does, and `Error` if only the poles could tell, because C drives some motion,
/// N is not zero, or G acts beside a negative stiffness.
ROUTH_DECL Stability<double> stability(const SparseLagrangian& system);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/stability.ipp>
#endif

#include <routh/detail/epilogue.hpp>
