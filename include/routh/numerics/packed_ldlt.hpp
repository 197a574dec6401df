#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>
#include <Eigen/LU>

#include <vector>

// Solving M x = b for a mass matrix that changes at every step. M is symmetric, and stored as its
// lower triangle, column after column.

namespace routh::detail {

constexpr Index triangle_size(Index size) {
    return size * (size + 1) / 2;
}

/// Overwrites b with x, and M with its LDLᵀ factors, and shows `look` each pivot with its diagonal
/// entry. Eigen's LLT takes twice as long at the sizes of most mechanisms, and has no lanes.
template <int N, class Scalar, class Look>
EIGEN_ALWAYS_INLINE void solve_by_factors(Scalar* mass, Scalar* b, Index given_size,
                                          const Look& look) {
    const Index size = N == Eigen::Dynamic ? given_size : N;
    // The address from which column j is indexed by row.
    const auto column = [=](Index j) { return mass + j * size - triangle_size(j); };
#pragma GCC unroll 10
    for (Index j = 0; j < size; ++j) {
        Scalar* const own = column(j);
        const Scalar diagonal = own[j];
        Scalar load = b[j];
#pragma GCC unroll 10
        for (Index k = 0; k < j; ++k) {
            const Scalar* const earlier = column(k);
            const Scalar factor = earlier[j] * earlier[k];
            for (Index i = j; i < size; ++i) {
                own[i] -= factor * earlier[i];
            }
            load -= factor * b[k];
        }
        look(own[j], diagonal);
        own[j] = 1 / own[j];
        b[j] = load;
    }
#pragma GCC unroll 10
    for (Index j = size - 1; j >= 0; --j) {
        Scalar load = b[j];
        for (Index i = size - 1; i > j; --i) {
            load -= column(j)[i] * b[i];
        }
        b[j] = load * column(j)[j];
    }
}

/// The same. Returns false, with both spoiled, unless M is clearly positive definite.
template <int N, Real Scalar>
EIGEN_ALWAYS_INLINE bool solve_definite(Scalar* mass, Scalar* b, Index size) {
    bool definite = true;
    solve_by_factors<N>(mass, b, size, [&definite](const Scalar& pivot, const Scalar& diagonal) {
        definite = definite && pivot > rounding<Scalar>() * abs(diagonal);
    });
    return definite;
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

/// Overwrites b with x for any regular M, also an indefinite one. If M is singular it returns the
/// coordinates that take part in a motion without mass instead.
template <Real Scalar>
std::vector<Index> solve_regular(const Scalar* lower, Scalar* b, Index size) {
    Eigen::MatrixX<Scalar> mass = from_triangle(lower, size);
    // Scaled to a unit diagonal, so that the rank does not depend on the units.
    Eigen::MatrixX<Scalar> scales = Eigen::MatrixX<Scalar>::Ones(size, 1);
    Eigen::MatrixX<Scalar> load(size, 1);
    for (Index j = 0; j < size; ++j) {
        Scalar reference = abs(mass(j, j));
        for (Index i = 0; i < size && reference == 0; ++i) {
            reference = abs(mass(i, j));
        }
        scales(j) = reference > 0 ? Scalar(1 / sqrt(reference)) : Scalar(1);
        load(j) = b[j] * scales(j);
    }
    for (Index k = 0; k < mass.size(); ++k) {
        mass(k) *= scales(k % size) * scales(k / size);
    }
    Eigen::FullPivLU<Eigen::MatrixX<Scalar>> factors(mass);
    factors.setThreshold(rounding<Scalar>());
    const Eigen::MatrixX<Scalar> solution = factors.solve(load);
    const Eigen::MatrixX<Scalar> massless = factors.kernel();
    std::vector<Index> culprits;
    for (Index i = 0; i < size; ++i) {
        b[i] = solution(i) * scales(i);
        if (massless.row(i).cwiseAbs().maxCoeff() > sqrt(epsilon<Scalar>())) {
            culprits.push_back(i);
        }
    }
    return culprits;
}

} // namespace routh::detail
