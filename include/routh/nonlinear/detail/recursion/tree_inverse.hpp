#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

namespace routh::detail {

/// Replaces a symmetric matrix by its factors in Lᵀ D L, and writes its inverse over zeros. The
/// last coordinate is eliminated first, so a tree's zeros stay. Returns false unless each pivot is
/// clearly positive beside the square of its entry of `sizes`.
template <class...>
bool invert_from_leaves(double* matrix, const double* sizes, Dense<double>& inverse) {
    const Index n = inverse.rows();
    for (Index k = n; k-- > 0;) {
        double* const own = matrix + n * k;
        if (!(own[k] > tolerance::rank * sizes[k] * sizes[k])) {
            return false;
        }
        own[k] = 1 / own[k];
        for (Index i = k; i-- > 0;) {
            const double factor = own[i] * own[k];
            for (Index j = factor == 0 ? i + 1 : 0; j <= i; ++j) {
                matrix[j + n * i] -= factor * own[j];
            }
            own[i] = factor;
        }
    }
    for (Index k = 0; k < n; ++k) {
        const double* const factors = matrix + n * k;
        double* const own = column_of(inverse, k);
        for (Index i = 0; i < k; ++i) {
            const double factor = factors[i];
            const double* const earlier = column_of(inverse, i);
            for (Index j = factor == 0 ? k : 0; j < k; ++j) {
                own[j] -= factor * earlier[j];
            }
        }
        double diagonal = factors[k];
        for (Index i = 0; i < k; ++i) {
            diagonal -= factors[i] * own[i];
            inverse(k, i) = own[i];
        }
        own[k] = diagonal;
    }
    return true;
}

} // namespace routh::detail
