#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>
#include <routh/nonlinear/expr_list.hpp>
#include <routh/nonlinear/variables.hpp>

#include <Eigen/Core>

#include <concepts>
#include <functional>
#include <initializer_list>
#include <utility>
#include <vector>

namespace routh::detail {

/// The forms in which outputs are given: as expressions, or as a function that is recorded once the
/// system is known.
struct OutputList : std::vector<Expr> {
    OutputList() = default;
    OutputList(std::initializer_list<ExprList> parts) : vector(ExprList(parts).entries()) {}

    template <std::convertible_to<ExprList> List>
    OutputList(const List& list) : vector(ExprList(list).entries()) {}

    template <class Function>
    requires(!std::convertible_to<Function, ExprList> &&
             (Recordable<Function, Eigen::Dynamic> ||
              RecordableWithMultipliers<Function, Eigen::Dynamic>)) OutputList(Function function)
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
