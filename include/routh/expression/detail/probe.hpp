#pragma once

#include <routh/expression/expr.hpp>

namespace routh::detail {

/// An expression's value at a fixed generic point, for checking an identity. It may be NaN.
ROUTH_ENGINE
double probe(const Expr& expr);

/// Whether an expression is a number once it is recorded, as a marker of one is.
ROUTH_ENGINE
bool folds_to_number(const Expr& expr);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/expression/detail/probe.ipp>
#endif
