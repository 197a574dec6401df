#pragma once

#include <routh/integrate/detail/step_hints.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/numerics/coupling.hpp>

// What the steppers learn from a model's graph; see `HintsOf`.

namespace routh::detail {

ROUTH_ENGINE
Coupling<double> coupling_at(const Dynamics& dynamics, const Point& point);

/// Adds the rounding error of each acceleration. `point.a` must hold q''.
ROUTH_ENGINE
void add_rounding_at(const Dynamics& dynamics, const Point& point, double* sum);

ROUTH_ENGINE
FeatureCheck feature_check_of(const Dynamics& dynamics);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/model/model_hints.ipp>
#endif
