#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/models/body_on_string.hpp>
#include <routh/nonlinear/frame.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/mechanism.hpp>

namespace routh {
namespace detail {

/// The string and the body hang along the −z axes of two frames. The size is fixed here, or every
/// program would compile the sparse solve that a dynamic one may need.
ROUTH_ENGINE
Lagrangian<> hang_body(const BodyOnStringParameters& given, Mechanism<5> parts,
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
    return of_dynamic_size(parts.set_gravity({0, 0, -parameter("g", given.gravity)}).build());
}

} // namespace detail

ROUTH_DECL Lagrangian<> body_on_string(const BodyOnStringParameters& parameters) {
    const Mechanism<5> parts{"alpha", "beta", "phi", "psi", "theta"};
    const auto q = parts.coordinates();
    return detail::hang_body(parameters, parts, Frame<3>().rotated_z(q[1]).rotated_x(q[0]),
                             Frame<3>().rotated_z(q[3]).rotated_x(q[2]));
}

ROUTH_DECL Lagrangian<> body_on_string_near_vertical(const BodyOnStringParameters& parameters,
                                                     double frame_rate) {
    const Mechanism<5> parts{"alpha_x", "alpha_y", "phi_x", "phi_y", "theta"};
    const auto q = parts.coordinates();
    const Frame<3> turning = Frame<3>().rotated_z(parameter("omega", frame_rate) * parts.time());
    return detail::hang_body(parameters, parts, turning.rotated_x(q[0]).rotated_y(q[1]),
                             turning.rotated_x(q[2]).rotated_y(q[3]));
}

} // namespace routh
