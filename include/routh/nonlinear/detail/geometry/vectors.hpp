#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/components.hpp>

#include <cstddef>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
Expr dot(const Components& a, const Components& b);

ROUTH_ENGINE
bool has_component(const Components& vector, std::size_t axis);

/// Throws if a vector and a position disagree on whether they are on a line, where each is a single
/// number.
ROUTH_ENGINE
void require_direction(const char* name, const Components& vector, const Components& position);

ROUTH_ENGINE
std::vector<Expr> given_entries(const Components& vector);

ROUTH_ENGINE
Components velocity_of(const Components& position);

ROUTH_ENGINE
Expr distance(const Components& a, const Components& b);

/// A length whose rate is that of the distance, up to a sign. On a line it stays smooth where the
/// two points pass each other.
ROUTH_ENGINE
Expr separation(const Components& a, const Components& b);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/geometry/vectors.ipp>
#endif
