#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/expression/detail/operation.hpp>
#include <routh/expression/expr.hpp>

#include <numbers>

// The functions of <cmath> for `Expr`. Call them unqualified: sin(q[0]), not std::sin(q[0]).

namespace routh {

// clang-format off
inline Expr sqrt(const Expr& x) { return detail::operation(detail::Op::sqrt, x); }
inline Expr cbrt(const Expr& x) { return detail::operation(detail::Op::cbrt, x); }
inline Expr abs(const Expr& x) { return detail::operation(detail::Op::abs, x); }
inline Expr exp(const Expr& x) { return detail::operation(detail::Op::exp, x); }
inline Expr expm1(const Expr& x) { return detail::operation(detail::Op::expm1, x); }
inline Expr log(const Expr& x) { return detail::operation(detail::Op::log, x); }
inline Expr log1p(const Expr& x) { return detail::operation(detail::Op::log1p, x); }
inline Expr erf(const Expr& x) { return detail::operation(detail::Op::erf, x); }
inline Expr sin(const Expr& x) { return detail::operation(detail::Op::sin, x); }
inline Expr cos(const Expr& x) { return detail::operation(detail::Op::cos, x); }
inline Expr tan(const Expr& x) { return detail::operation(detail::Op::tan, x); }
inline Expr asin(const Expr& x) { return detail::operation(detail::Op::asin, x); }
inline Expr acos(const Expr& x) { return detail::operation(detail::Op::acos, x); }
inline Expr atan(const Expr& x) { return detail::operation(detail::Op::atan, x); }
inline Expr sinh(const Expr& x) { return detail::operation(detail::Op::sinh, x); }
inline Expr cosh(const Expr& x) { return detail::operation(detail::Op::cosh, x); }
inline Expr tanh(const Expr& x) { return detail::operation(detail::Op::tanh, x); }
inline Expr asinh(const Expr& x) { return detail::operation(detail::Op::asinh, x); }
inline Expr acosh(const Expr& x) { return detail::operation(detail::Op::acosh, x); }
inline Expr atanh(const Expr& x) { return detail::operation(detail::Op::atanh, x); }
inline Expr pow(const Expr& x, const Expr& y) { return detail::operation(detail::Op::pow, x, y); }
inline Expr atan2(const Expr& y, const Expr& x) { return detail::operation(detail::Op::atan2, y, x); }
inline Expr fabs(const Expr& x) { return abs(x); }
inline Expr exp2(const Expr& x) { return pow(2, x); }
inline Expr log2(const Expr& x) { return log(x) * std::numbers::log2e; }
inline Expr log10(const Expr& x) { return log(x) * std::numbers::log10e; }
inline Expr hypot(const Expr& x, const Expr& y) { return sqrt(x * x + y * y); }
inline Expr hypot(const Expr& x, const Expr& y, const Expr& z) { return sqrt(x * x + y * y + z * z); }
inline Expr min(const Expr& x, const Expr& y) { return select(y < x, y, x); }
inline Expr max(const Expr& x, const Expr& y) { return select(x < y, y, x); }
/// −1, 0 or 1.
inline Expr sign(const Expr& x) { return detail::operation(detail::Op::sign, x); }
// clang-format on

} // namespace routh

#include <routh/detail/epilogue.hpp>
