#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/scalar.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

namespace routh {

/// x' = A x + B f for x = (q, v) and the generalized force f.
template <Real Scalar, int N = Eigen::Dynamic>
struct StateSpace {
    /// A = [0, I; −M⁻¹(K + N), −M⁻¹(C + G)].
    Eigen::Matrix<Scalar, detail::twice(N), detail::twice(N)> a;
    /// B = [0; M⁻¹]. In a model from `linearize` it includes the reactions of rolling and friction
    /// that f causes.
    Eigen::Matrix<Scalar, detail::twice(N), N> b;
};

/// The first-order form of a system. Its input is the sum of the forces given to `with_force` and
/// `with_forcing`. Throws `Error` for a system that was reduced from one with such reactions.
template <Real Scalar, int N>
StateSpace<Scalar, N> state_space(const LinearLagrangian<Scalar, N>& system) {
    const detail::Coefficients<Scalar, N>& terms = detail::terms_of(system);
    const Eigen::Index size = system.size();
    StateSpace<Scalar, N> result;
    result.a.setZero(2 * size, 2 * size);
    result.a.topRightCorner(size, size).setIdentity();
    result.a.bottomLeftCorner(size, size) = terms.by_position;
    result.a.bottomRightCorner(size, size) = terms.by_velocity;
    result.b.setZero(2 * size, size);
    result.b.bottomRows(size) = detail::product(detail::dense(terms.inverse_mass),
                                                terms.inputs(detail::identity<Scalar>(size)));
    return result;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
