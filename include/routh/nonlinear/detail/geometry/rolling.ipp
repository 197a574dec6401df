#pragma once

#include <routh/expression/functions.hpp>
#include <routh/nonlinear/detail/geometry/joint_equations.hpp>
#include <routh/nonlinear/detail/geometry/poses.hpp>
#include <routh/nonlinear/detail/geometry/rolling.hpp>
#include <routh/nonlinear/detail/geometry/vectors.hpp>

#include <cmath>
#include <vector>

namespace routh::detail {

/// Starts a rolling part, and returns the body as its own.
ROUTH_ENGINE
Frame<3> begin_rolling(PartList& parts, const char* kind, const Frame<3>& body,
                       const Frame<3>& plane, const char* remark = nullptr) {
    parts.begin(kind, body.origin(), remark);
    Frame<3> own = marked(parts.description, body);
    parts.description.parts.back().poses.push_back(pose_of(plane));
    return own;
}

/// The constraints for a body whose origin is at a `height` over its lowest point, and at that
/// point plus `rise`, in the fixed axes.
ROUTH_ENGINE
void roll(PartList& parts, const Frame<3>& body, const Frame<3>& plane, const Expr& height,
          const Eigen::Vector3<Expr>& rise) {
    const Eigen::Vector3<Expr> foot = body.origin() - rise;
    const Eigen::Vector3<Expr> slip = body.velocity_at(foot) - plane.velocity_at(foot);
    parts.note_point(foot);
    parts.description.constrain(ConstraintKind::holonomic,
                                {local_point(plane, body.origin()).back() - height});
    parts.description.constrain(
        ConstraintKind::nonholonomic,
        {dot(slip, plane.direction({1, 0, 0})), dot(slip, plane.direction({0, 1, 0}))});
}

ROUTH_ENGINE
void add_rolling_disc(PartList& parts, const Frame<3>& body, const Expr& radius,
                      const Eigen::Vector3d& axle, const Frame<3>& plane) {
    const Eigen::Vector3d unit = unit_axis("rolling disc", {}, axle);
    const Frame<3> own = begin_rolling(parts, "rolling disc", body, plane, "it may lie flat");
    parts.note({parts.limited("radius", radius), unit[0], unit[1], unit[2]});
    const Eigen::Vector3<Expr> up = plane.direction({0, 0, 1});
    const Eigen::Vector3<Expr> axis = own.direction({unit[0], unit[1], unit[2]});
    const Expr sine = dot(up, axis);
    const Expr cosine = sqrt(1 - sine * sine);
    Eigen::Vector3<Expr> rise;
    for (Index i = 0; i < 3; ++i) {
        rise[i] = radius / cosine * (up[i] - sine * axis[i]);
    }
    roll(parts, own, plane, radius * cosine, rise);
}

ROUTH_ENGINE
void add_rolling_sphere(PartList& parts, const Frame<3>& body, const Expr& radius,
                        const Frame<3>& plane) {
    const Frame<3> own = begin_rolling(parts, "rolling sphere", body, plane);
    parts.note({parts.limited("radius", radius)});
    roll(parts, own, plane, radius, plane.direction({0, 0, radius}));
}

ROUTH_ENGINE
void add_rolling_ellipsoid(PartList& parts, const Frame<3>& body,
                           const Eigen::Vector3<Expr>& semi_axes, const Frame<3>& plane) {
    const Frame<3> own = begin_rolling(parts, "rolling ellipsoid", body, plane);
    // With the normal n in the body's axes, the support function is h = |A n|, and the rise A²n/h.
    const Eigen::Vector3<Expr> up = plane.direction({0, 0, 1});
    Eigen::Vector3<Expr> stretched;
    Eigen::Vector3<Expr> rise;
    for (Index i = 0; i < 3; ++i) {
        Eigen::Vector3<Expr> axis;
        axis[i] = parts.limited("a semi-axis", semi_axes[i]);
        parts.note({axis[i]});
        stretched[i] = dot(up, own.direction(axis));
    }
    const Expr height = sqrt(dot(stretched, stretched));
    for (Index i = 0; i < 3; ++i) {
        rise[i] = semi_axes[i] * stretched[i] / height;
    }
    roll(parts, own, plane, height, own.direction(rise));
}

} // namespace routh::detail
