#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/complex_columns.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <complex>
#include <concepts>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// Overwrites A with H = Z A Zᵀ, which is zero below its first subdiagonal, and returns the
/// orthogonal Z. The reflections are applied one by one, since `matrixQ` would compile all of
/// Eigen's blocked products.
template <std::floating_point Scalar>
Dense<Scalar> reduce_to_hessenberg(Dense<Scalar>& matrix) {
    const Index size = matrix.rows();
    const Eigen::HessenbergDecomposition<Dense<Scalar>> form(matrix);
    Dense<Scalar> normals = form.packedMatrix();
    Dense<Scalar> rows = identity<Scalar>(size);
    Column<Scalar> workspace = zeros<Scalar>(size);
    for (Index k = 0; k + 1 < size; ++k) {
        const Index rest = size - k - 1;
        rows.bottomRightCorner(rest, size)
            .applyHouseholderOnTheLeft(normals.col(k).tail(rest - 1),
                                       form.householderCoefficients()[k], workspace.data());
    }
    matrix = form.matrixH();
    return rows;
}

/// (H − shift I)⁻¹ b for a Hessenberg H and complex columns b, in n² steps for each. Columns of H
/// are eliminated from the last one on, with pivoting. No pivot is less than `least_pivot`, so that
/// the shift may be an eigenvalue.
template <std::floating_point Scalar>
Dense<Scalar> solve_hessenberg(const Dense<Scalar>& matrix, std::complex<Scalar> shift,
                               Scalar least_pivot, Dense<Scalar> b) {
    using Complex = std::complex<Scalar>;
    const Index size = matrix.rows();
    const auto entry = [size](const Scalar* x, Index i) { return Complex(x[i], x[size + i]); };
    const auto set = [size](Scalar* x, Index i, Complex value) {
        x[i] = value.real();
        x[size + i] = value.imag();
    };
    const auto load = [&](Index j, Column<Scalar>& x) {
        const Index count = std::min(j + 2, size);
        std::copy_n(column_of(matrix, j), count, x.data());
        std::fill_n(x.data() + size, count, Scalar(0));
        set(x.data(), j, matrix(j, j) - shift);
    };
    struct Step {
        Complex factor;
        bool is_swapped = false;
    };
    std::vector<Step> steps(static_cast<std::size_t>(size));

    Column<Scalar> pivots = zeros<Scalar>(2 * size);
    Column<Scalar> other = pivots;
    load(size - 1, pivots);
    for (Index j = size - 1; j >= 0; --j) {
        Step& step = steps[static_cast<std::size_t>(j)];
        if (j > 0) {
            load(j - 1, other);
            step.is_swapped = abs(other[j]) > abs(entry(pivots.data(), j));
        }
        if (step.is_swapped) {
            pivots.swap(other);
        }
        const Complex pivot = entry(pivots.data(), j);
        const Complex inverse = Scalar(1) / (abs(pivot) < least_pivot ? least_pivot : pivot);
        for (Index k = 0; k < b.cols(); ++k) {
            const Complex unknown = entry(column_of(b, k), j) * inverse;
            set(column_of(b, k), j, unknown);
            add_multiple(-unknown, pivots.data(), size, j, column_of(b, k));
        }
        step.factor = entry(other.data(), j) * inverse;
        add_multiple(-step.factor, pivots.data(), size, j, other.data());
        pivots.swap(other);
    }

    // Takes the unknowns of the combined columns back to those of H's.
    for (Index k = 0; k < b.cols(); ++k) {
        Scalar* const x = column_of(b, k);
        for (Index j = 1; j < size; ++j) {
            const auto [factor, is_swapped] = steps[static_cast<std::size_t>(j)];
            const Complex of_other = entry(x, j - 1);
            const Complex of_pivot = entry(x, j) - factor * of_other;
            set(x, j - 1, is_swapped ? of_pivot : of_other);
            set(x, j, is_swapped ? of_other : of_pivot);
        }
    }
    return b;
}

} // namespace routh::detail
