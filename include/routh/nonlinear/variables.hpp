#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/expression/eigen_support.hpp>
#include <routh/expression/expr.hpp>

#include <Eigen/Core>

#include <concepts>

namespace routh {

/// A function of (q, v, t) that takes Eigen vectors of `Expr` and an `Expr`.
template <class Function, int N>
concept Recordable = std::invocable < const Function&,
        const Eigen::Vector<Expr, N>
&, const Eigen::Vector<Expr, N>&, const Expr& > ;

/// The same for a function of (q, t).
template <class Function, int N>
concept RecordableOfPositions = std::invocable < const Function&,
        const Eigen::Vector<Expr, N>
&, const Expr& > ;

/// The same for a function of (q, v, t, λ), where λ is an Eigen vector of the multipliers so far.
template <class Function, int N>
concept RecordableWithMultipliers = std::invocable < const Function&,
        const Eigen::Vector<Expr, N>
&, const Eigen::Vector<Expr, N>&, const Expr&, const Eigen::VectorX<Expr>& > ;

} // namespace routh

#include <routh/detail/epilogue.hpp>
