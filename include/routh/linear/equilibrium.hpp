#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/combination_text.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <Eigen/Core>

#include <string>

namespace routh {

/// The displacements that meet no restoring force, (K + N) z = 0, as columns. Adding any
/// combination of them to an equilibrium gives another; with no column, it is unique.
template <Real Scalar, int N>
Eigen::Matrix<Scalar, N, Eigen::Dynamic>
free_directions(const LinearLagrangian<Scalar, N>& system) {
    return detail::eliminate_stiffness(detail::terms_of(system)).null_space();
}

/// The static equilibrium (K + N) q = f under the constant force, in m or rad. Where there is a
/// family (see `free_directions`), one coordinate for each free direction keeps its value in
/// `guess`. Throws `Error`, naming the direction, if f pushes where nothing pushes back, and if
/// the guess has the wrong size or is not finite.
template <Real Scalar, int N, class Derived>
Eigen::Vector<Scalar, N> equilibrium(const LinearLagrangian<Scalar, N>& system,
                                     const Eigen::EigenBase<Derived>& guess) {
    const auto given = detail::checked_vector<Scalar, N>("guess", guess, system.size());
    const detail::Elimination<Scalar> springs =
        detail::eliminate_stiffness(detail::terms_of(system));
    const auto force = detail::copy_as<detail::Column<Scalar>>(system.force());
    if (const auto direction = springs.obstacle(force)) {
        detail::fail("there is no equilibrium: a force of ", direction->dot(force),
                     " is unbalanced along ", detail::combination_text(*direction, system.names()),
                     ", where there is no stiffness; add a spring there, or balance the force");
    }
    detail::Column<Scalar> q = springs.solve(force);
    const detail::Dense<Scalar> free = springs.null_space();
    Eigen::Index direction = 0;
    for (const Eigen::Index coordinate : springs.free_columns()) {
        q += free.col(direction++) * given[coordinate];
    }
    if (!detail::all_finite(q)) {
        detail::fail("the equilibrium overflows the scalar type; choose other units");
    }
    return q;
}

/// The same from a guess of zero.
template <Real Scalar, int N>
Eigen::Vector<Scalar, N> equilibrium(const LinearLagrangian<Scalar, N>& system) {
    return equilibrium(system, Eigen::Vector<Scalar, N>::Zero(system.size()));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
