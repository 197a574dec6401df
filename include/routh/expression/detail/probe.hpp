#pragma once

#include <routh/expression/expr.hpp>

namespace routh::detail {

/// An expression's value at a fixed generic point, for checking an identity. It may be NaN.
ROUTH_ENGINE
double probe(const Expr& expr);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/expression/detail/probe.ipp>
#endif
