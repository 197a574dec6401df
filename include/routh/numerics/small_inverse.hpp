#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// M⁻¹ = U D⁻¹ Uᵀ for a symmetric matrix of a small fixed size, without allocating. U is the unit
/// upper triangle with Uᵀ M U = D. Returns false unless every pivot is well clear of the rounding
/// of its terms, by the measure of `inverse_factor`, which must then decide.
template <Real Scalar, int N>
bool invert_definite(const Eigen::Matrix<Scalar, N, N>& matrix,
                     Eigen::Matrix<Scalar, N, N>& inverse) {
    Eigen::Matrix<Scalar, N, N> rest = matrix;
    Eigen::Matrix<Scalar, N, N> upper;
    for (Index k = 0; k < upper.size(); ++k) {
        upper.data()[k] = k % (N + 1) == 0 ? 1 : 0;
        inverse.data()[k] = 0;
    }
#pragma GCC unroll 4
    for (Index j = 0; j < N; ++j) {
        Scalar magnitude = 0;
        for (Index i = 0; i <= j; ++i) {
            magnitude += upper(i, j) * upper(i, j) * abs(matrix(i, i));
        }
        if (!(rest(j, j) > 16 * rounding<Scalar>() * magnitude)) {
            return false;
        }
        const Scalar reciprocal = 1 / rest(j, j);
        for (Index k = j + 1; k < N; ++k) {
            const Scalar factor = rest(k, j) * reciprocal;
            for (Index i = k; i < N; ++i) {
                rest(i, k) -= factor * rest(i, j);
            }
            for (Index i = 0; i <= j; ++i) {
                upper(i, k) -= factor * upper(i, j);
            }
        }
        for (Index k = 0; k <= j; ++k) {
            for (Index i = 0; i <= k; ++i) {
                inverse(k, i) = inverse(i, k) += upper(i, j) * reciprocal * upper(k, j);
            }
        }
    }
    return true;
}

} // namespace routh::detail
