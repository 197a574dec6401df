#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>

#include <Eigen/Core>

#include <concepts>
#include <initializer_list>
#include <type_traits>
#include <vector>

namespace routh::detail {

/// Numbers in braces. As a template's default argument it lets a caller write {1, 2, 3}.
using Braced = std::initializer_list<double>;

/// An Eigen row or column, a `std::vector<double>`, or numbers in braces.
template <class List>
concept NumberList =
    AnyEigen<List> || std::same_as<List, std::vector<double>> || std::same_as<List, Braced>;

/// A callable that is no list of numbers, as an Eigen vector is.
template <class Function, class Result, class... Arguments>
concept Formula =
    !AnyEigen<Function> && std::is_invocable_r_v<Result, const Function&, Arguments...>;

/// A copy of the argument `name`. Its values are not checked.
template <NumberList List>
std::vector<double> numbers_of(const char* name, const List& list) {
    if constexpr (AnyEigen<List>) {
        if (list.rows() > 1 && list.cols() > 1) {
            fail(name, " is ", list.rows(), " x ", list.cols(), "; give one row or one column");
        }
        const auto& values = evaluated<double>(list);
        return std::vector<double>(values.data(), values.data() + values.size());
    } else {
        return list;
    }
}

/// Throws unless each entry of the argument `name` is finite, and zero or more.
template <class List>
void require_non_negative_entries(const char* name, const List& list) {
    for (int i = 0; const double value : list) {
        if (!is_finite(value) || value < 0) {
            fail(name, "[", i, "] is ", value, "; give zero or a finite positive number");
        }
        ++i;
    }
}

} // namespace routh::detail
