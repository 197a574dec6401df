#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <complex>
#include <concepts>

// Complex vectors as the columns of a real matrix, each with its real part above its imaginary
// part.

namespace routh::detail {

/// sum += factor · x in the first `count` entries, for two such vectors of `size` entries.
template <std::floating_point Scalar>
void add_multiple(std::complex<Scalar> factor, const Scalar* x, Index size, Index count,
                  Scalar* sum) {
    add_scaled(factor.real(), x, count, sum);
    add_scaled(factor.real(), x + size, count, sum + size);
    if (factor.imag() != 0) {
        add_scaled(-factor.imag(), x + size, count, sum);
        add_scaled(factor.imag(), x, count, sum + size);
    }
}

/// factor · columns.
template <std::floating_point Scalar>
Dense<Scalar> multiples(std::complex<Scalar> factor, const Dense<Scalar>& columns) {
    const Index size = columns.rows() / 2;
    Dense<Scalar> result = zeros<Scalar>(2 * size, columns.cols());
    for (Index j = 0; j < columns.cols(); ++j) {
        add_multiple(factor, column_of(columns, j), size, size, column_of(result, j));
    }
    return result;
}

/// matrix · columns, for a real matrix.
template <std::floating_point Scalar>
Dense<Scalar> images(const Dense<Scalar>& matrix, const Dense<Scalar>& columns) {
    Dense<Scalar> result = zeros<Scalar>(2 * matrix.rows(), columns.cols());
    for (Index part = 0; part < 2 * columns.cols(); ++part) {
        add_product(matrix, columns.data() + part * matrix.cols(),
                    result.data() + part * matrix.rows());
    }
    return result;
}

/// Takes from x its part along a unit vector of `size` entries, and returns that part, unitᴴx.
template <std::floating_point Scalar>
std::complex<Scalar> remove_part(const Scalar* unit, Index size, Scalar* x) {
    const auto part = [size](const Scalar* a) { return Eigen::Map<const Column<Scalar>>(a, size); };
    const std::complex<Scalar> overlap(
        part(unit).dot(part(x)) + part(unit + size).dot(part(x + size)),
        part(unit).dot(part(x + size)) - part(unit + size).dot(part(x)));
    add_multiple(-overlap, unit, size, size, x);
    return overlap;
}

/// An orthonormal basis of the columns. Gram-Schmidt runs twice, as they may be nearly parallel.
template <std::floating_point Scalar>
Dense<Scalar> orthonormal_columns(Dense<Scalar> columns) {
    for (Index j = 0; j < columns.cols(); ++j) {
        for (int pass = 0; pass < 2; ++pass) {
            for (Index k = 0; k < j; ++k) {
                remove_part(column_of(columns, k), columns.rows() / 2, column_of(columns, j));
            }
            columns.col(j) /= columns.col(j).norm();
        }
    }
    return columns;
}

} // namespace routh::detail
