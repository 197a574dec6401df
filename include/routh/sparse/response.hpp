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
inline Eigen::VectorXd equilibrium(const SparseLagrangian& system) {
    const auto q = detail::solve_refined<double>(
        system, system.stiffness(), system.stiffness().diagonal().cwiseAbs(), system.force(), true);
    if (!q) {
        detail::fail("there is no equilibrium: the force pushes along a rigid mode; add a support, "
                     "or balance the force");
    }
    return *q;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
