#pragma once

#include <routh/detail/config.hpp>
#include <routh/expression/detail/replacement.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <vector>

// Passes over the expressions of a description.

namespace routh::detail {

/// The description with a replacement made in all of its expressions, those of its parts included.
ROUTH_ENGINE
Description replaced(Description description, Replacement<>& replacement);

/// Puts q/|q| in place of each attitude's quaternion q, so that an expression does not depend on
/// |q| and exerts no force on it. Markers are of that form already. The description must outlive
/// it.
ROUTH_ENGINE
Replacement<> unit_quaternions(const Description& description);

/// One expression through `unit_quaternions`.
ROUTH_ENGINE
Expr on_attitudes(const Description& description, const Expr& expr);

/// Throws if an expression is built on the frame of a joint that is not among the description's.
ROUTH_ENGINE
void require_own(const Description& description, const std::vector<Expr>& expressions);

/// The same for all of the description's expressions.
ROUTH_ENGINE
void require_own(const Description& description);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/model/rewriting.ipp>
#endif
