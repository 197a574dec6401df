#pragma once

#include <routh/core/state.hpp>
#include <routh/integrate/detail/stepper_terms.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// Fills `columns`, which has the right size, with the derivatives of q'' by the state or by the
/// parameters: M⁻¹ ∂(F − M a)/∂… if there are no constraints. `point.a` must hold q''.
ROUTH_ENGINE
void differentiate(const Dynamics& dynamics, Outputs by, const Point& point,
                   MassSolver<double>& solver, Eigen::MatrixXd& columns);

/// The derivatives that `differentiate` gives, at a state, as a matrix of `count` columns.
ROUTH_ENGINE
Eigen::MatrixXd derivatives_at(const Dynamics& dynamics, const State<double>& state, double time,
                               Outputs by, Index count);

/// The momenta p, their rates and ∂p/∂v, for a symplectic method. Under constraints it gives v and
/// q'' instead: the constraints' rates are integrals of the motion in (q, v), which p would hide.
ROUTH_ENGINE
void canonical_terms(const Dynamics& dynamics, const Point& point, CanonicalTerms<double>& terms);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/model/model_derivatives.ipp>
#endif
