#pragma once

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

namespace detail {

/// The string and the body hang along the −z axes of two frames.
inline Lagrangian<> hang_body(const BodyOnStringParameters& given, Mechanism<> parts,
                              const Frame<3>& string, const Frame<3>& attitude) {
    require_positive("mass", given.mass);
    require_positive("string_length", given.string_length);
    require_non_negative("knot_distance", given.knot_distance);
    require_positive("transverse_inertia", given.transverse_inertia);
    require_positive("axial_inertia", given.axial_inertia);
    require_non_negative("gravity", given.gravity);
    const Frame<3> knot =
        Frame<3>().translated(string.point({0, 0, -parameter("l", given.string_length)}));
    const Frame<3> body =
        (knot * attitude).translated({0, 0, -parameter("a", given.knot_distance)});
    const Expr across = parameter("A", given.transverse_inertia);
    const Expr spin = attitude.angular_velocity()[2] + rate(parts.coordinate(4));
    // The spin is kept out of the frame, where it would only cancel again.
    parts.add_body(parameter("M", given.mass), {across, across, 0}, body);
    parts.add_lagrangian(parameter("C", given.axial_inertia) * (spin * spin) / 2);
    return parts.set_gravity({0, 0, -parameter("g", given.gravity)}).build();
}

} // namespace detail

/// The body in the paper's angles (alpha, beta, phi, psi, theta): the string's tilt from the
/// downward vertical and its azimuth, the same of the axis, and the spin. With r the centre,
///
///     L = M |r'|²/2 + A (φ'² + ψ'² sin²φ)/2 + C (θ' + ψ' cos φ)²/2 − M g r_z
///
/// The angles are singular at α = 0 and at φ = 0. Throws `Error` if a parameter is out of range.
inline Lagrangian<> body_on_string(const BodyOnStringParameters& parameters = {}) {
    const Mechanism<> parts{"alpha", "beta", "phi", "psi", "theta"};
    const auto q = parts.coordinates();
    return detail::hang_body(parameters, parts, Frame<3>().rotated_z(q[1]).rotated_x(q[0]),
                             Frame<3>().rotated_z(q[3]).rotated_x(q[2]));
}

/// The same in angles that are regular at the vertical: (alpha_x, alpha_y, phi_x, phi_y, theta).
/// The string and the axis are each turned about x, and then about their own y, by less than π/2.
/// x and y belong to a frame that turns about the vertical at the parameter "omega", in rad/s, so
/// that a steady rotation at that rate is an equilibrium.
inline Lagrangian<> body_on_string_near_vertical(const BodyOnStringParameters& parameters = {},
                                                 double frame_rate = 0) {
    const Mechanism<> parts{"alpha_x", "alpha_y", "phi_x", "phi_y", "theta"};
    const auto q = parts.coordinates();
    const Frame<3> turning = Frame<3>().rotated_z(parameter("omega", frame_rate) * parts.time());
    return detail::hang_body(parameters, parts, turning.rotated_x(q[0]).rotated_y(q[1]),
                             turning.rotated_x(q[2]).rotated_y(q[3]));
}

} // namespace routh
