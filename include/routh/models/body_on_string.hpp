#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/mechanism.hpp>

namespace routh {

/// An axisymmetric body that hangs by a point of its axis from a taut string, as in M. E.
/// Temchenko's paper of 1957. The defaults are a prolate body of our own. Each is a parameter of
/// the models, under its letter.
struct BodyOnStringParameters {
    /// M > 0, in kg.
    double mass = 1;
    /// l > 0, in m.
    double string_length = 0.5;
    /// a ≥ 0, in m: from the knot to the centre of mass.
    double knot_distance = 0.2;
    /// A > 0, in kg m², about the centre of mass and across the axis.
    double transverse_inertia = 0.02;
    /// C > 0, in kg m², about the axis.
    double axial_inertia = 0.005;
    /// g ≥ 0, in m/s².
    double gravity = 9.81;
};

/// The body in the paper's angles (alpha, beta, phi, psi, theta): the string's tilt from the
/// downward vertical and its azimuth, the same of the axis, and the spin. With r the centre,
///
///     L = M |r'|²/2 + A (φ'² + ψ'² sin²φ)/2 + C (θ' + ψ' cos φ)²/2 − M g r_z
///
/// The angles are singular at α = 0 and at φ = 0. Throws `Error` if a parameter is out of range.
ROUTH_DECL Lagrangian<> body_on_string(const BodyOnStringParameters& parameters = {});

/// The same in angles that are regular at the vertical: (alpha_x, alpha_y, phi_x, phi_y, theta).
/// The string and the axis are each turned about x, and then about their own y, by less than π/2.
/// x and y belong to a frame that turns about the vertical at the parameter "omega", in rad/s, so
/// that a steady rotation at that rate is an equilibrium.
ROUTH_DECL Lagrangian<> body_on_string_near_vertical(const BodyOnStringParameters& parameters = {},
                                                     double frame_rate = 0);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/models/detail/body_on_string.ipp>
#endif

#include <routh/detail/epilogue.hpp>
