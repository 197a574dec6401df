#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <vector>

// The analysis of linear systems works on matrices of dynamic size, through the few products
// below. Every size of system then shares one compiled copy of it.

namespace routh::detail {

template <Real Scalar>
using Dense = Eigen::MatrixX<Scalar>;

template <Real Scalar>
using Column = Eigen::VectorX<Scalar>;

template <Real Scalar>
Dense<Scalar> product(const Dense<Scalar>& left, const Dense<Scalar>& right) {
    Dense<Scalar> result(left.rows(), right.cols());
    result.noalias() = left * right;
    return result;
}

template <Real Scalar>
Dense<Scalar> transposed(const Dense<Scalar>& matrix) {
    return matrix.transpose();
}

template <Real Scalar>
Dense<Scalar> absolute(const Dense<Scalar>& matrix) {
    return matrix.cwiseAbs();
}

template <Real Scalar>
Dense<Scalar> selected_columns(const Dense<Scalar>& matrix, const std::vector<Index>& columns) {
    Dense<Scalar> selection(matrix.rows(), std::ssize(columns));
    Scalar* next = selection.data();
    for (const Index column : columns) {
        next = std::copy_n(matrix.col(column).data(), matrix.rows(), next);
    }
    return selection;
}

/// Leftᵀ · middle · right.
template <Real Scalar>
Dense<Scalar> sandwich(const Dense<Scalar>& left, const Dense<Scalar>& middle,
                       const Dense<Scalar>& right) {
    return product(transposed(left), product(middle, right));
}

/// `sums` with exact zeros wherever terms of total size `magnitudes` have cancelled to rounding.
template <class Plain>
Plain without_rounding(Plain sums, const Plain& magnitudes) {
    for (Index i = 0; i < sums.size(); ++i) {
        sums.data()[i] = unless_rounding(sums.data()[i], magnitudes.data()[i]);
    }
    return sums;
}

/// `product`, with exact zeros where its terms cancel.
template <Real Scalar>
Dense<Scalar> clean_product(const Dense<Scalar>& left, const Dense<Scalar>& right) {
    return without_rounding(product(left, right), product(absolute(left), absolute(right)));
}

/// `sandwich`, with exact zeros where its terms cancel.
template <Real Scalar>
Dense<Scalar> clean_sandwich(const Dense<Scalar>& left, const Dense<Scalar>& middle,
                             const Dense<Scalar>& right) {
    return without_rounding(sandwich(left, middle, right),
                            sandwich(absolute(left), absolute(middle), absolute(right)));
}

/// sum += matrix · x, on arrays and without allocating.
template <Real Scalar>
void add_product(const Dense<Scalar>& matrix, const Scalar* x, Scalar* sum) {
    for (Index j = 0; j < matrix.cols(); ++j) {
        const Scalar& factor = x[j];
        Eigen::Map<Column<Scalar>>(sum, matrix.rows()) += matrix.col(j) * factor;
    }
}

/// The largest sum of absolute values down a column.
template <Real Scalar>
Scalar one_norm(const Dense<Scalar>& matrix) {
    Scalar largest = 0;
    for (Index j = 0; j < matrix.cols(); ++j) {
        Scalar sum = 0;
        for (Index i = 0; i < matrix.rows(); ++i) {
            sum += abs(matrix(i, j));
        }
        largest = sum > largest ? sum : largest;
    }
    return largest;
}

} // namespace routh::detail
