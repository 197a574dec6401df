#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

// Solving M x = b for a mass matrix that changes at every step. M is symmetric, and stored as its
// lower triangle, column after column.

namespace routh::detail {

constexpr Index triangle_size(Index size) {
    return size * (size + 1) / 2;
}

/// Calls `body(k)` for 0 ≤ k < count, unrolled if the size N is fixed. Clang would obey the pragma
/// at a dynamic size too, and take many seconds over it.
template <int N, class Body>
[[gnu::flatten]] EIGEN_ALWAYS_INLINE void repeat(Index count, const Body& body) {
    if constexpr (N != Eigen::Dynamic) {
#pragma GCC unroll 10
        for (Index k = 0; k < count; ++k) {
            body(k);
        }
    } else {
        for (Index k = 0; k < count; ++k) {
            body(k);
        }
    }
}

/// Overwrites b with x, and M with its LDLᵀ factors. Calls `look(pivot, M_jj)` for each pivot.
/// Eigen's LLT takes twice as long at the sizes of most mechanisms, and cannot work on SIMD lanes.
template <int N, class Scalar, class Look>
EIGEN_ALWAYS_INLINE void solve_by_factors(Scalar* mass, Scalar* b, Index given_size,
                                          const Look& look) {
    const Index size = N == Eigen::Dynamic ? given_size : N;
    // The address from which column j is indexed by row.
    const auto column = [=](Index j) { return mass + j * size - triangle_size(j); };
    repeat<N>(size, [&](Index j) {
        Scalar* const own = column(j);
        const Scalar diagonal = own[j];
        Scalar load = b[j];
        repeat<N>(j, [&](Index k) {
            const Scalar* const earlier = column(k);
            const Scalar factor = earlier[j] * earlier[k];
            for (Index i = j; i < size; ++i) {
                own[i] -= factor * earlier[i];
            }
            load -= factor * b[k];
        });
        look(own[j], diagonal);
        own[j] = 1 / own[j];
        b[j] = load;
    });
    repeat<N>(size, [&](Index done) {
        const Index j = size - 1 - done;
        Scalar load = b[j];
        for (Index i = size - 1; i > j; --i) {
            load -= column(j)[i] * b[i];
        }
        b[j] = load * column(j)[j];
    });
}

/// Overwrites b with x, and M with its factors. Returns false, and both are then useless, unless
/// each pivot is positive by more than its rounding.
template <int N, Real Scalar>
EIGEN_ALWAYS_INLINE bool solve_definite(Scalar* mass, Scalar* b, Index size) {
    bool definite = true;
    solve_by_factors<N>(mass, b, size, [&definite](const Scalar& pivot, const Scalar& diagonal) {
        definite = definite && pivot > rounding<Scalar>() * abs(diagonal);
    });
    return definite;
}

/// Overwrites a further b with x, given the factors that `solve_definite` has left.
template <Real Scalar>
void solve_again(const Scalar* factors, Scalar* b, Index size) {
    const auto column = [=](Index j) { return factors + j * size - triangle_size(j); };
    for (Index j = 0; j < size; ++j) {
        const Scalar* const own = column(j);
        for (Index i = j + 1; i < size; ++i) {
            b[i] -= own[i] * own[j] * b[j];
        }
    }
    for (Index j = size; j-- > 0;) {
        const Scalar* const own = column(j);
        for (Index i = size - 1; i > j; --i) {
            b[j] -= own[i] * b[i];
        }
        b[j] *= own[j];
    }
}

template <Real Scalar>
Eigen::MatrixX<Scalar> from_triangle(const Scalar* lower, Index size) {
    Eigen::MatrixX<Scalar> matrix(size, size);
    for (Index j = 0; j < size; ++j) {
        for (Index i = j; i < size; ++i) {
            matrix(i, j) = matrix(j, i) = *lower++;
        }
    }
    return matrix;
}

} // namespace routh::detail
