#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Eigenvalues>

#include <concepts>

namespace routh::detail {

/// Overwrites a symmetric A with the tridiagonal T = QᵀA Q, by Householder's reflections, and
/// returns Q. Only the diagonal of T and the one below it are meaningful.
template <std::floating_point Scalar>
Dense<Scalar> tridiagonalise(Dense<Scalar>& matrix) {
    const Index size = matrix.rows();
    Dense<Scalar> basis = identity<Scalar>(size);
    for (Index k = 0; k + 2 < size; ++k) {
        // The reflection I − u uᵀ, with |u|² = 2, clears column k below its first entry off the
        // diagonal.
        Column<Scalar> u = zeros<Scalar>(size);
        Scalar length = 0;
        for (Index i = k + 1; i < size; ++i) {
            length = hypot(length, matrix(i, k));
        }
        if (length == 0) {
            continue;
        }
        const Scalar target = matrix(k + 1, k) > 0 ? -length : length;
        const Scalar scale = 1 / geometric_mean(length, length + abs(matrix(k + 1, k)));
        for (Index i = k + 1; i < size; ++i) {
            u[i] = (matrix(i, k) - (i == k + 1 ? target : 0)) * scale;
        }
        matrix(k + 1, k) = target;

        // A −= u wᵀ + w uᵀ with w = A u − (uᵀA u/2) u, and Q −= (Q u) uᵀ.
        const Index rest = size - k - 1;
        Column<Scalar> w = zeros<Scalar>(size);
        Column<Scalar> turned = w;
        add_product(basis, u.data(), turned.data());
        for (Index j = k + 1; j < size; ++j) {
            add_scaled(u[j], &matrix(k + 1, j), rest, &w[k + 1]);
        }
        add_scaled<Scalar>(-dot(u, w) / 2, u.data(), size, w.data());
        for (Index j = k + 1; j < size; ++j) {
            add_scaled<Scalar>(-w[j], &u[k + 1], rest, &matrix(k + 1, j));
            add_scaled<Scalar>(-u[j], &w[k + 1], rest, &matrix(k + 1, j));
            add_scaled<Scalar>(-u[j], turned.data(), size, column_of(basis, j));
        }
    }
    return basis;
}

/// The eigenvectors of a symmetric matrix, by Eigen's QR iteration on its tridiagonal form. Eigen's
/// own reduction to that form brings in all its blocked products, and takes seconds to compile.
template <std::floating_point Scalar>
Dense<Scalar> qr_vectors(Dense<Scalar> matrix) {
    const Index size = matrix.rows();
    // Eigen's test for a negligible entry expects numbers of about 1.
    if (const Scalar norm = one_norm(matrix); is_finite<Scalar>(1 / norm)) {
        matrix = scaled<Scalar>(1 / norm, matrix);
    }
    const Dense<Scalar> basis = tridiagonalise(matrix);
    Column<Scalar> diagonal = zeros<Scalar>(size);
    Column<Scalar> below = zeros<Scalar>(size - 1);
    for (Index i = 0; i < size; ++i) {
        diagonal[i] = matrix(i, i);
    }
    for (Index i = 0; i + 1 < size; ++i) {
        below[i] = matrix(i + 1, i);
    }
    Eigen::SelfAdjointEigenSolver<Dense<Scalar>> solver;
    if (solver.computeFromTridiagonal(diagonal, below).info() != Eigen::Success) {
        fail("the normal modes did not converge, as stiffness over mass is out of the scalar "
             "type's range; choose other units or a wider type");
    }
    return product(basis, solver.eigenvectors());
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Dense<double> qr_vectors(Dense<double>);
} // namespace routh::detail
#endif
