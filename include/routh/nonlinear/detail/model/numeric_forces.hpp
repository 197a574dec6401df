#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

// A user's function of plain numbers, as a `Callback` calls it.

namespace routh::detail {

/// A number or an Eigen expression as a plain matrix.
template <class Value>
auto as_matrix(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return Eigen::Matrix<double, 1, 1>(static_cast<double>(value));
    } else {
        return typename Value::PlainObject(value);
    }
}

template <class Plain>
void require_shape(const char* name, const Plain& matrix, Index rows, Index columns) {
    if (matrix.rows() != rows || matrix.cols() != columns) {
        fail(name, " came back as ", matrix.rows(), " x ", matrix.cols(), "; return ", rows, " x ",
             columns);
    }
}

/// Wraps a user's function of (q, v, t) as one that adds its result to a column-major array.
template <int N, class Function>
std::function<void(const Point&, double*)> adding(const char* name, Function function, Index size,
                                                  Index columns) {
    if constexpr (std::same_as<Function, std::nullptr_t>) {
        return nullptr;
    } else {
        return [=, function = std::move(function)](const Point& point, double* sum) {
            using Vector = Eigen::Vector<double, N>;
            const Vector q = Eigen::Map<const Vector>(point.q, size);
            const Vector v = Eigen::Map<const Vector>(point.v, size);
            const auto matrix = as_matrix(function(q, v, point.time));
            require_shape(name, matrix, size, columns);
            for (Index k = 0; k < matrix.size(); ++k) {
                sum[k] += matrix(k % size, k / size);
            }
        };
    }
}

} // namespace routh::detail
