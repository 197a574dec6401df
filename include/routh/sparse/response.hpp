#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/frequency_response.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/sparse/detail/sparse_solves.hpp>
#include <routh/sparse/normal_modes.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

// What makes a `SparseLagrangian` a `LinearSystem`, for `frequency_response`, `project` and the
// rest.

namespace routh {

/// The static equilibrium K q = f, in m or rad; of a free structure, any one. Throws `Error` if f
/// pushes where nothing pushes back.
ROUTH_DECL Eigen::VectorXd equilibrium(const SparseLagrangian& system);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/response.ipp>
#endif

#include <routh/detail/epilogue.hpp>
