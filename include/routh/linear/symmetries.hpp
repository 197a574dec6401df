#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/reduction/symmetry_conditions.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh {

/// The indices, ascending, of the coordinates on which no spring, damper, circulatory force or
/// applied force acts, however weakly. Each has a conserved momentum. Gyroscopic terms are allowed.
template <Real Scalar, int N>
std::vector<Eigen::Index> cyclic_coordinates(const LinearLagrangian<Scalar, N>& system) {
    const detail::SymmetryConditions<Scalar> conditions(detail::terms_of(system));
    std::vector<Eigen::Index> cyclic;
    for (Eigen::Index i = 0; i < system.size(); ++i) {
        if (conditions.ignore(i)) {
            cyclic.push_back(i);
        }
    }
    return cyclic;
}

/// The directions z along which a motion can be shifted into another with a momentum conserved:
/// K z = N z = C z = 0 and f(t)·z = 0. They are the columns of Z: a unit vector for each cyclic
/// coordinate, and combinations such as a free chain's (1, 1, …). Each is 1 at a coordinate at
/// which the others are 0, and they are in the order of those coordinates.
template <Real Scalar, int N>
Eigen::Matrix<Scalar, N, Eigen::Dynamic> symmetries(const LinearLagrangian<Scalar, N>& system) {
    return detail::SymmetryConditions<Scalar>(detail::terms_of(system)).solve().null_space();
}

/// p = Zᵀ(M v + G q), one for each column of Z = `symmetries(system)`, in kg m/s or kg m²/s. Throws
/// `Error` if the state has the wrong size or is not finite.
template <Real Scalar, int N, int M = N>
Eigen::VectorX<Scalar> conserved_momenta(const LinearLagrangian<Scalar, N>& system,
                                         const State<Scalar, M>& state) {
    return detail::momenta_along<Scalar>(symmetries(system), system,
                                         detail::checked_state(system, state));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
