#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <algorithm>

namespace routh::detail {

/// Whether an entry keeps or changes its sign across the diagonal.
enum class Mirror { symmetric, skew };

/// (A + Aᵀ)/2 or (A − Aᵀ)/2.
template <class Matrix>
Matrix mirrored_part(Matrix matrix, Mirror mirror) {
    using Scalar = typename Matrix::Scalar;
    const Scalar sign = mirror == Mirror::skew ? -1 : 1;
    for (Index j = 0; j < matrix.cols(); ++j) {
        for (Index i = 0; i <= j; ++i) {
            const Scalar mean = matrix(i, j) / 2 + sign * matrix(j, i) / 2;
            matrix(j, i) = sign * mean;
            matrix(i, j) = mean;
        }
    }
    return matrix;
}

/// √|A_ii A_jj|, which has the unit of A_ij.
template <class Matrix>
typename Matrix::Scalar diagonal_scale(const Matrix& matrix, Index i, Index j) {
    return geometric_mean(matrix(i, i), matrix(j, j));
}

/// `mirrored_part`, with exact zeros where it is only the rounding of the other part.
template <class Matrix>
Matrix significant_part(const Matrix& matrix, Mirror mirror) {
    using Scalar = typename Matrix::Scalar;
    Matrix part = mirrored_part(matrix, mirror);
    for (Index j = 0; j < matrix.cols(); ++j) {
        for (Index i = 0; i < matrix.rows(); ++i) {
            Scalar magnitude = std::max<Scalar>(abs(matrix(i, j)), abs(matrix(j, i)));
            if (mirror == Mirror::skew) {
                magnitude = std::max(magnitude, diagonal_scale(matrix, i, j));
            }
            part(i, j) = unless_rounding(part(i, j), magnitude);
        }
    }
    return part;
}

/// The largest |A_ij| / √(M_ii M_jj).
template <class Matrix>
typename Matrix::Scalar largest_per_mass(const Matrix& matrix, const Matrix& mass) {
    using Scalar = typename Matrix::Scalar;
    Scalar largest = 0;
    for (Index j = 0; j < matrix.cols(); ++j) {
        for (Index i = 0; i < matrix.rows(); ++i) {
            const Scalar scale = diagonal_scale(mass, i, j);
            if (scale > 0) {
                largest = std::max<Scalar>(largest, abs(matrix(i, j)) / scale);
            }
        }
    }
    return largest;
}

/// The argument `name` made exactly symmetric or skew, if it is so to three quarters of its digits.
/// A pair of entries is judged against its own diagonal, so that neither the units nor a stiff
/// part elsewhere can hide a wrong sign; only a pair with no diagonal looks to the whole matrix.
template <class Matrix>
Matrix checked_mirror(const char* name, Matrix matrix, Mirror mirror, const Matrix& mass,
                      const char* remedy) {
    using Scalar = typename Matrix::Scalar;
    const Scalar sign = mirror == Mirror::skew ? -1 : 1;
    const char* const fault =
        mirror == Mirror::skew ? " is not skew-symmetric" : " is not symmetric";
    Scalar largest = -1;
    for (Index j = 0; j < matrix.cols(); ++j) {
        for (Index i = 0; i <= j; ++i) {
            const Scalar above = matrix(i, j);
            const Scalar below = sign * matrix(j, i);
            if (above == below) {
                continue;
            }
            if (largest < 0) {
                largest = largest_per_mass(matrix, mass);
            }
            Scalar scale = mirror == Mirror::skew ? Scalar(0) : diagonal_scale(matrix, i, j);
            if (scale == 0) {
                scale = largest * diagonal_scale(mass, i, j);
            }
            const Scalar mismatch = abs(above - below);
            const Scalar root = sqrt(epsilon<Scalar>());
            if (mismatch > root * sqrt(root) * std::max<Scalar>(scale, abs(above))) {
                fail(name, fault, ": entry (", i, ", ", j, ") is ", above, " and entry (", j, ", ",
                     i, ") is ", matrix(j, i), "; ", remedy);
            }
            const Scalar mean = above / 2 + below / 2;
            matrix(i, j) = abs(mean) <= mismatch ? Scalar(0) : mean;
            matrix(j, i) = sign * matrix(i, j);
        }
    }
    return matrix;
}

} // namespace routh::detail
