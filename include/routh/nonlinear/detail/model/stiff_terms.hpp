#pragma once

#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <vector>

// What `Stiff` asks of a recorded system that is large and sparse, or has constraints.

namespace routh::detail {

struct SparseSlopes;

/// Fills `slopes` at a point, where `point.a` must hold q''. Returns false where `differentiate` is
/// to serve instead: at a crossing of the constraints' branches, and without constraints for a
/// small or dense system, a numeric force or a NaN.
ROUTH_ENGINE
bool sparse_slopes(const Dynamics& dynamics, const Point& point, SparseSlopes& slopes);

/// After that: subtracts `level` from the constraints' (s, c) at a point, unless it is empty. If
/// `is_measured`, a difference that is only rounding becomes zero.
ROUTH_ENGINE
void departure_at(const Dynamics& dynamics, const Point& point, const SparseSlopes& slopes,
                  const std::vector<double>& level, bool is_measured, std::vector<double>& result);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/model/stiff_terms.ipp>
#endif
