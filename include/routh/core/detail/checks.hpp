#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <concepts>
#include <initializer_list>

namespace routh::detail {

template <Real Scalar>
void require_finite(const char* name, const Scalar& value) {
    if (!is_finite(value)) {
        fail(name, " is ", value, "; give a finite number");
    }
}

template <Real Scalar>
void require_positive(const char* name, const Scalar& value) {
    require_finite(name, value);
    if (value <= 0) {
        fail(name, " is ", value, "; give a positive number");
    }
}

template <Real Scalar>
void require_non_negative(const char* name, const Scalar& value) {
    require_finite(name, value);
    if (value < 0) {
        fail(name, " is ", value, "; give zero or a positive number");
    }
}

/// Whether every entry of a plain Eigen matrix or a contiguous container is finite.
template <class Plain>
bool all_finite(const Plain& values) {
    for (Index i = 0; i < static_cast<Index>(values.size()); ++i) {
        if (!is_finite(values.data()[i])) {
            return false;
        }
    }
    return true;
}

/// Whether every entry of a plain Eigen matrix is exactly zero.
template <class Plain>
bool all_zero(const Plain& matrix) {
    for (Index i = 0; i < matrix.size(); ++i) {
        if (matrix.data()[i] != 0) {
            return false;
        }
    }
    return true;
}

template <Real Scalar>
Eigen::Map<const Eigen::VectorX<Scalar>> as_vector(const std::initializer_list<Scalar>& values) {
    return {values.begin(), static_cast<Index>(values.size())};
}

/// Returns a result for the user, or throws if it is not finite.
template <Real Scalar>
Scalar checked_result(const char* name, const Scalar& value) {
    if (!is_finite(value)) {
        fail(name, " is ", value,
             " at this state; give a state at which it is defined and does not overflow");
    }
    return value;
}

template <class Type>
concept AnyEigen = requires(const Type& matrix) {
    matrix.derived().rows();
};

/// Any Eigen expression as a dense matrix or array with its entries in memory.
template <class Scalar, class Derived>
decltype(auto) evaluated(const Eigen::EigenBase<Derived>& given) {
    using Matrix = Eigen::MatrixX<Scalar>;
    const Derived& expression = given.derived();
    if constexpr (std::derived_from<Derived, Eigen::DenseBase<Derived>>) {
        return expression.eval();
    } else if constexpr (
        requires { expression.toDense(); } || requires { expression.toDenseMatrix(); }) {
        return Matrix(expression);
    } else {
        // A sparse matrix's selfadjointView can only be multiplied.
        return Matrix(expression * Matrix(Matrix::Identity(given.cols(), given.cols())));
    }
}

/// A copy of the argument `name`, which must be a finite matrix of `size` × `size`.
template <Real Scalar, int N, class Derived>
Eigen::Matrix<Scalar, N, N> checked_matrix(const char* name, const Eigen::EigenBase<Derived>& given,
                                           Index size) {
    if (given.rows() != size || given.cols() != size) {
        fail(name, " is ", given.rows(), " x ", given.cols(), "; give a ", size, " x ", size,
             " matrix, a row and a column for each coordinate");
    }
    Eigen::Matrix<Scalar, N, N> matrix = evaluated<Scalar>(given);
    for (Index column = 0; column < size; ++column) {
        for (Index row = 0; row < size; ++row) {
            if (!is_finite(matrix(row, column))) {
                fail(name, "(", row, ", ", column, ") is ", matrix(row, column),
                     "; give a finite number");
            }
        }
    }
    return matrix;
}

/// A copy of the argument `name`, which must be a finite row or column of `size` entries.
template <Real Scalar, int N, class Derived>
Eigen::Vector<Scalar, N> checked_vector(const char* name, const Eigen::EigenBase<Derived>& given,
                                        Index size) {
    if (given.size() != size || (given.rows() > 1 && given.cols() > 1)) {
        fail(name, " is ", given.rows(), " x ", given.cols(), "; give a vector of length ", size);
    }
    const auto& values = evaluated<Scalar>(given);
    Eigen::Vector<Scalar, N> vector;
    vector.resize(size);
    for (Index i = 0; i < size; ++i) {
        vector[i] = values.data()[i];
        if (!is_finite(vector[i])) {
            fail(name, "[", i, "] is ", vector[i], "; give a finite number");
        }
    }
    return vector;
}

} // namespace routh::detail
