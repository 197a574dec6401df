#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>
#include <routh/nonlinear/variables.hpp>

#include <Eigen/Core>

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <utility>
#include <vector>

namespace routh::detail {

/// An `Expr`, or an Eigen vector of them.
template <class Value>
concept Expressions = std::convertible_to<Value, Expr> || requires(const Value& value) {
    { *value.eval().data() } -> std::convertible_to<Expr>;
};

/// The forms in which outputs are given: as expressions, or as a function that is recorded once the
/// system is known.
struct OutputList : std::vector<Expr> {
    /// One item of a list in braces.
    struct Item {
        template <Expressions Value>
        Item(const Value& value) : entries(as_expressions(value)) {}

        std::vector<Expr> entries;
    };

    OutputList() = default;
    OutputList(std::vector<Expr> entries) : vector(std::move(entries)) {}

    template <std::size_t Count>
    OutputList(const std::array<Expr, Count>& entries) : vector(entries.begin(), entries.end()) {}

    OutputList(std::initializer_list<Item> items) {
        for (const Item& item : items) {
            insert(end(), item.entries.begin(), item.entries.end());
        }
    }

    template <Expressions Value>
    OutputList(const Value& value) : vector(as_expressions(value)) {}

    template <class Function>
    requires(!Expressions<Function> && (Recordable<Function, Eigen::Dynamic> ||
                                        RecordableWithMultipliers<Function, Eigen::Dynamic>))
        OutputList(Function function)
        : record([function = std::move(function)](Index size, [[maybe_unused]] Index multipliers) {
              const Variables<Eigen::Dynamic> at(size);
              if constexpr (Recordable<Function, Eigen::Dynamic>) {
                  return as_expressions(function(at.q, at.v, at.t));
              } else {
                  return as_expressions(
                      function(at.q, at.v, at.t, multiplier_variables(multipliers)));
              }
          }) {}

    /// If it is set, it gives the outputs for a number of coordinates and one of multipliers.
    std::function<std::vector<Expr>(Index, Index)> record;
};

} // namespace routh::detail
