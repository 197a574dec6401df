#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <vector>

// Linear systems are analysed in matrices of dynamic size, through the few operations below, so
// that all sizes share one compiled copy. Each new kind of Eigen expression on the way to
// `simulate` costs every user compile time, and the general product most of all.

namespace routh::detail {

template <Real Scalar>
using Dense = Eigen::MatrixX<Scalar>;

template <Real Scalar>
using Column = Eigen::VectorX<Scalar>;

/// The address of column j of a plain matrix.
template <class Plain>
auto* column_of(Plain& matrix, Index j) {
    return matrix.data() + j * matrix.rows();
}

template <class Plain>
Plain filled(Index rows, Index columns, int value) {
    Plain matrix;
    matrix.resize(rows, columns);
    std::fill_n(matrix.data(), matrix.size(), typename Plain::Scalar(value));
    return matrix;
}

template <Real Scalar>
Dense<Scalar> zeros(Index rows, Index columns) {
    return filled<Dense<Scalar>>(rows, columns, 0);
}

template <Real Scalar>
Column<Scalar> zeros(Index size) {
    return filled<Column<Scalar>>(size, 1, 0);
}

template <Real Scalar>
Dense<Scalar> identity(Index size) {
    Dense<Scalar> matrix = zeros<Scalar>(size, size);
    for (Index i = 0; i < size; ++i) {
        matrix(i, i) = 1;
    }
    return matrix;
}

/// `count` columns of a plain matrix, from `first` on, as another plain type.
template <class Target, class Plain>
Target columns_as(const Plain& matrix, Index first, Index count) {
    Target copy;
    copy.resize(matrix.rows(), count);
    std::copy_n(column_of(matrix, first), copy.size(), copy.data());
    return copy;
}

template <class Target, class Plain>
Target copy_as(const Plain& matrix) {
    return columns_as<Target>(matrix, 0, matrix.cols());
}

template <class Plain>
Dense<typename Plain::Scalar> dense(const Plain& matrix) {
    return copy_as<Dense<typename Plain::Scalar>>(matrix);
}

/// Overwrites the columns of `matrix` from `first` on.
template <Real Scalar>
void set_columns(Dense<Scalar>& matrix, Index first, const Dense<Scalar>& columns) {
    std::copy_n(columns.data(), columns.size(), column_of(matrix, first));
}

template <Real Scalar>
Dense<Scalar> selected_columns(const Dense<Scalar>& matrix, const std::vector<Index>& columns) {
    Dense<Scalar> selection = zeros<Scalar>(matrix.rows(), std::ssize(columns));
    Scalar* next = selection.data();
    for (const Index column : columns) {
        next = std::copy_n(column_of(matrix, column), matrix.rows(), next);
    }
    return selection;
}

template <Real Scalar>
Column<Scalar> selected_entries(const Column<Scalar>& vector, const std::vector<Index>& places) {
    Column<Scalar> selection = zeros<Scalar>(std::ssize(places));
    std::transform(places.begin(), places.end(), selection.data(),
                   [&vector](Index i) { return vector[i]; });
    return selection;
}

/// 0, 1, …, count − 1.
inline std::vector<Index> indices(Index count) {
    std::vector<Index> all(static_cast<std::size_t>(count));
    std::iota(all.begin(), all.end(), Index{0});
    return all;
}

/// Orders indices by ascending key, and keeps the order of equal ones.
template <Real Scalar>
void sort_by(std::vector<Index>& order, const Column<Scalar>& keys) {
    const auto lower = [&keys](Index a, Index b) { return keys[a] < keys[b]; };
    for (auto next = order.begin(); next != order.end(); ++next) {
        const Index index = *next;
        const auto place = std::upper_bound(order.begin(), next, index, lower);
        std::copy_backward(place, next, next + 1);
        *place = index;
    }
}

/// The indices from `first` to `end` − 1.
struct IndexSpan {
    Index first;
    Index end;
};

/// The shortest span that holds all of x but zeros. It is {size, size} if x is zero.
template <Real Scalar>
IndexSpan nonzero_span(const Scalar* x, Index size) {
    IndexSpan span{0, size};
    while (span.first < size && x[span.first] == 0) {
        ++span.first;
    }
    while (span.end > span.first && x[span.end - 1] == 0) {
        --span.end;
    }
    return span;
}

/// sum += factor · x, on arrays of `size` numbers.
template <Real Scalar>
void add_scaled(const Scalar& factor, const Scalar* x, Index size, Scalar* sum) {
    Eigen::Map<Column<Scalar>>(sum, size) += Eigen::Map<const Column<Scalar>>(x, size) * factor;
}

/// sum += factor · matrix.
template <Real Scalar>
void add_scaled(const Scalar& factor, const Dense<Scalar>& matrix, Dense<Scalar>& sum) {
    add_scaled(factor, matrix.data(), matrix.size(), sum.data());
}

template <Real Scalar>
Dense<Scalar> plus(Dense<Scalar> sum, const Dense<Scalar>& matrix) {
    add_scaled(Scalar(1), matrix, sum);
    return sum;
}

/// x + factor · step, for plain vectors or matrices.
template <class Plain>
Plain moved(Plain x, const typename Plain::Scalar& factor, const Plain& step) {
    add_scaled(factor, step.data(), x.size(), x.data());
    return x;
}

template <Real Scalar>
Scalar dot(const Column<Scalar>& a, const Column<Scalar>& b) {
    return std::inner_product(a.data(), a.data() + a.size(), b.data(), Scalar(0));
}

template <Real Scalar>
Dense<Scalar> scaled(const Scalar& factor, const Dense<Scalar>& matrix) {
    Dense<Scalar> result = zeros<Scalar>(matrix.rows(), matrix.cols());
    add_scaled(factor, matrix, result);
    return result;
}

/// sum += matrix · x, on arrays and without allocating.
template <Real Scalar>
void add_product(const Dense<Scalar>& matrix, const Scalar* x, Scalar* sum) {
    // Short columns would not repay the setting up of a vector loop.
    if (matrix.rows() <= 12) {
        for (Index i = 0; i < matrix.rows(); ++i) {
            Scalar entry = sum[i];
            for (Index j = 0; j < matrix.cols(); ++j) {
                entry += matrix(i, j) * x[j];
            }
            sum[i] = entry;
        }
        return;
    }
    for (Index j = 0; j < matrix.cols(); ++j) {
        if (x[j] != 0) {
            add_scaled(x[j], column_of(matrix, j), matrix.rows(), sum);
        }
    }
}

template <Real Scalar>
Dense<Scalar> product(const Dense<Scalar>& left, const Dense<Scalar>& right) {
    Dense<Scalar> result = zeros<Scalar>(left.rows(), right.cols());
    for (Index j = 0; j < right.cols(); ++j) {
        add_product(left, column_of(right, j), column_of(result, j));
    }
    return result;
}

/// matrix · x.
template <Real Scalar>
Column<Scalar> times_vector(const Dense<Scalar>& matrix, const Column<Scalar>& x) {
    Column<Scalar> result = zeros<Scalar>(matrix.rows());
    add_product(matrix, x.data(), result.data());
    return result;
}

template <Real Scalar>
Dense<Scalar> transposed(const Dense<Scalar>& matrix) {
    Dense<Scalar> result = zeros<Scalar>(matrix.cols(), matrix.rows());
    for (Index j = 0; j < matrix.cols(); ++j) {
        for (Index i = 0; i < matrix.rows(); ++i) {
            result(j, i) = matrix(i, j);
        }
    }
    return result;
}

template <Real Scalar>
Dense<Scalar> selected_rows(const Dense<Scalar>& matrix, const std::vector<Index>& rows) {
    return transposed(selected_columns(transposed(matrix), rows));
}

template <Real Scalar>
Dense<Scalar> absolute(Dense<Scalar> matrix) {
    for (Index i = 0; i < matrix.size(); ++i) {
        matrix.data()[i] = abs(matrix.data()[i]);
    }
    return matrix;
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

/// The largest sum of absolute values down a column of a plain matrix.
template <class Plain>
typename Plain::Scalar one_norm(const Plain& matrix) {
    using Scalar = typename Plain::Scalar;
    Scalar largest = 0;
    for (Index j = 0; j < matrix.cols(); ++j) {
        Scalar sum = 0;
        for (Index i = 0; i < matrix.rows(); ++i) {
            sum += abs(column_of(matrix, j)[i]);
        }
        largest = std::max(sum, largest);
    }
    return largest;
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Dense<double> product(const Dense<double>&, const Dense<double>&);
extern template Dense<double> clean_product(const Dense<double>&, const Dense<double>&);
extern template Dense<double> clean_sandwich(const Dense<double>&, const Dense<double>&,
                                             const Dense<double>&);
} // namespace routh::detail
#endif
