#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>

#include <Eigen/Core>

#include <concepts>
#include <type_traits>

// Makes `Expr` a scalar of Eigen's that mixes with `double`.

namespace routh::detail {

template <class Matrix>
concept OfExpr = std::same_as<typename std::remove_cvref_t<Matrix>::Scalar, Expr>;

template <class Left, class Right>
concept ExprProduct = OfExpr<Left> || OfExpr<Right>;

} // namespace routh::detail

namespace Eigen {

template <>
struct NumTraits<routh::Expr> : NumTraits<double> {
    using Real = routh::Expr;
    using NonInteger = routh::Expr;
    using Nested = routh::Expr;
    using Literal = double;
    // The high costs keep Eigen from unrolling loops, which would only slow the compiler.
    enum { RequireInitialization = 1, ReadCost = HugeCost, AddCost = HugeCost, MulCost = HugeCost };
};

template <class Operation>
struct ScalarBinaryOpTraits<routh::Expr, double, Operation> {
    using ReturnType = routh::Expr;
};

template <class Operation>
struct ScalarBinaryOpTraits<double, routh::Expr, Operation> {
    using ReturnType = routh::Expr;
};

/// Eigen's kernels for large products take no mixed scalars, so every size goes entry by entry.
template <class Left, class Right>
requires routh::detail::ExprProduct<Left, Right>
struct internal::product_type<Left, Right> {
    static constexpr int value = std::remove_cvref_t<Left>::RowsAtCompileTime == 1 &&
                                         std::remove_cvref_t<Right>::ColsAtCompileTime == 1
                                     ? int{InnerProduct}
                                     : int{CoeffBasedProductMode};
    static constexpr int ret = value;
};

} // namespace Eigen

namespace routh {

/// The total time derivative of each entry: a position's velocity.
template <class Derived>
requires detail::OfExpr<Derived>
typename Derived::PlainObject rate(const Eigen::MatrixBase<Derived>& x) {
    typename Derived::PlainObject rates = x;
    for (Eigen::Index i = 0; i < rates.size(); ++i) {
        rates(i) = rate(rates(i));
    }
    return rates;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
