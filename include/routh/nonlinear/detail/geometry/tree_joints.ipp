#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/probe.hpp>
#include <routh/nonlinear/detail/attitudes/attitudes.hpp>
#include <routh/nonlinear/detail/geometry/poses.hpp>
#include <routh/nonlinear/detail/geometry/tree_joints.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/nonlinear/detail/model/rewriting.hpp>
#include <routh/nonlinear/detail/recursion/tree_route.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// Whether a tensor's principal moments obey the triangle inequality, to the two digits that a thin
/// disc's may be typed with. They do if the second moments of the mass, tr(I)/2 − I, are positive.
ROUTH_ENGINE
bool is_possible_inertia(const Expr* tensor) {
    constexpr double slack = 0.005;
    const double trace = probe(tensor[0] + tensor[4] + tensor[8]);
    const auto spread = [&](int i, int j) {
        return (i == j ? 0.5 + slack : 0) - probe(tensor[i + 3 * j]) / trace;
    };
    const double a = spread(0, 0);
    const double first_minor = a * spread(1, 1) - spread(0, 1) * spread(0, 1);
    const double coupling = a * spread(1, 2) - spread(0, 1) * spread(0, 2);
    const double other_minor = a * spread(2, 2) - spread(0, 2) * spread(0, 2);
    return !(a < 0 || first_minor < 0 || first_minor * other_minor < coupling * coupling);
}

/// `PartList::finish` for a mechanism with joints.
ROUTH_ENGINE
void finish_joints(Description& description, const PartList& parts) {
    require_own(description);
    for (const Part& part : description.parts) {
        // Only a body in space has a mass and the nine entries of a tensor.
        if (part.numbers.size() == 10 && part.kind == std::string_view("body") &&
            !part.is_from_file && !is_possible_inertia(&part.numbers[1])) {
            fail("the inertia of ", describe_part(part.kind, part.name, part.places, parts.names),
                 " is impossible: one principal moment exceeds the sum of the others, or is "
                 "negative; check it, or give a rotor's single moment by add_inertia");
        }
    }
    if (description.attitude_engine != nullptr) {
        description.attitude_engine->finish(description);
    }
    description.articulation = articulation_of(description, parts);
}

/// Starts a joint with a coordinate for each suffix to its name, and returns those.
ROUTH_ENGINE
std::vector<Expr> begin_joint(PartList& parts, const char* kind, const std::string& name,
                              const Pose& parent, const std::vector<const char*>& suffixes) {
    if (name.empty()) {
        fail("the ", kind, "'s name is empty; give it one");
    }
    for (const Part& other : parts.description.parts) {
        if (other.is_joint && other.name == name) {
            fail("there are two joints \"", name, "\"; give each a name of its own");
        }
    }
    for (const char* const suffix : suffixes) {
        if (std::count(parts.names.begin(), parts.names.end(), name + suffix) > 0) {
            fail("the ", kind, " \"", name, "\" would add a second coordinate ", name, suffix,
                 "; give it another name");
        }
    }
    require_own(parts.description,
                {parent.origin[0], parent.origin[1], parent.origin[2], parent.axes[0]});
    std::vector<Expr> coordinates;
    coordinates.reserve(suffixes.size());
    for (const char* const suffix : suffixes) {
        coordinates.push_back(parts.add_coordinate(name + suffix));
    }
    parts.begin(kind);
    Part& joint = parts.description.parts.back();
    joint.name = name;
    joint.is_joint = true;
    joint.places = coordinates;
    parts.finish = &finish_joints;
    return coordinates;
}

/// Ends a joint, whose poses are then the moving frame and the parent.
template <int Dimension>
Frame<Dimension> end_joint(PartList& parts, const Frame<Dimension>& parent,
                           const Frame<Dimension>& moving) {
    Frame<Dimension> result = marked(parts.description, moving);
    parts.description.parts.back().poses.push_back(pose_of(parent));
    return result;
}

/// Starts a joint of one freedom along or about a unit axis, and returns its travel or angle.
ROUTH_ENGINE
Expr begin_axial(PartList& parts, const char* kind, const std::string& name, const Pose& parent,
                 const Eigen::Vector3d& axis, const std::optional<Expr>& given) {
    require_own(parts.description, {given.value_or(0)});
    const std::vector<Expr> own =
        begin_joint(parts, kind, name, parent, std::vector<const char*>(given ? 0 : 1, ""));
    Expr value = given ? *given : own[0];
    parts.note({axis[0], axis[1], axis[2], value});
    return value;
}

template <int Dimension>
Frame<Dimension> add_revolute(PartList& parts, const std::string& name,
                              const Frame<Dimension>& parent, const Eigen::Vector3d& axis,
                              const std::optional<Expr>& given) {
    const char* const kind = "revolute joint";
    const Expr angle =
        begin_axial(parts, kind, name, pose_of(parent), unit_axis(kind, name, axis), given);
    if constexpr (Dimension == 2) {
        return end_joint(parts, parent, parent.rotated(angle));
    } else {
        return end_joint(parts, parent, parent.rotated(axis, angle));
    }
}

template <int Dimension>
Frame<Dimension> add_prismatic(PartList& parts, const std::string& name,
                               const Frame<Dimension>& parent, const Eigen::Vector3d& axis,
                               const std::optional<Expr>& given) {
    const char* const kind = "prismatic joint";
    const Eigen::Vector3d unit = unit_axis(kind, name, axis);
    const Expr travel = begin_axial(parts, kind, name, pose_of(parent), unit, given);
    Eigen::Vector<Expr, Dimension> offset;
    for (int i = 0; i < Dimension; ++i) {
        offset[i] = unit[i] * travel;
    }
    return end_joint(parts, parent, parent.translated(offset));
}

ROUTH_ENGINE
Frame<3> add_universal(PartList& parts, const std::string& name, const Frame<3>& parent,
                       const Eigen::Vector3d& first, const Eigen::Vector3d& second) {
    const char* const kind = "universal joint";
    const Eigen::Vector3d a = unit_axis(kind, name, first);
    const Eigen::Vector3d b = unit_axis(kind, name, second);
    if (1 - std::abs(a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) < tolerance::solved) {
        fail("the axes of the ", kind, " \"", name, "\" are parallel; give two that cross");
    }
    const std::vector<Expr> q = begin_joint(parts, kind, name, pose_of(parent), {"_1", "_2"});
    parts.note({a[0], a[1], a[2], b[0], b[1], b[2]});
    return end_joint(parts, parent, parent.rotated(first, q[0]).rotated(second, q[1]));
}

ROUTH_ENGINE
Frame<3> add_ball(PartList& parts, const std::string& name, const Frame<3>& parent) {
    begin_joint(parts, "ball joint", name, pose_of(parent), {"_qw", "_qx", "_qy", "_qz"});
    return end_joint(parts, parent, parent * frame_of<3>(add_attitude(parts.description, 0)));
}

template <int Dimension>
Frame<Dimension> add_free(PartList& parts, const std::string& name,
                          const Frame<Dimension>& parent) {
    const char* const kind = "free joint";
    if constexpr (Dimension == 2) {
        const std::vector<Expr> q =
            begin_joint(parts, kind, name, pose_of(parent), {"_x", "_y", "_angle"});
        return end_joint(parts, parent, parent.translated({q[0], q[1]}).rotated(q[2]));
    } else {
        const std::vector<Expr> q = begin_joint(parts, kind, name, pose_of(parent),
                                                {"_x", "_y", "_z", "_qw", "_qx", "_qy", "_qz"});
        return end_joint(parts, parent,
                         parent.translated({q[0], q[1], q[2]}) *
                             frame_of<3>(add_attitude(parts.description, 3)));
    }
}

template <int Dimension>
Frame<Dimension> add_rolling_disc(PartList& parts, const std::string& name,
                                  const Frame<Dimension>& plane, const Expr& radius) {
    const char* const kind = "rolling disc";
    if constexpr (Dimension == 2) {
        const Expr angle = begin_joint(parts, kind, name, pose_of(plane), {""})[0];
        parts.note({parts.limited("radius", radius)});
        return end_joint(parts, plane, plane.translated({-radius * angle, radius}).rotated(angle));
    } else {
        const std::vector<Expr> q = begin_joint(parts, kind, name, pose_of(plane),
                                                {"_x", "_y", "_heading", "_lean", "_spin"});
        parts.note({parts.limited("radius", radius), 0, 1, 0});
        const Frame<3> foot = plane.translated({q[0], q[1], 0});
        const Frame<3> disc =
            foot.rotated_z(q[2]).rotated_x(q[3]).translated({0, 0, radius}).rotated_y(q[4]);
        // In this form the constraints have no terms that cancel.
        parts.description.constrain(ConstraintKind::nonholonomic,
                                    {rate(q[0]) - radius * cos(q[2]) * rate(q[4]),
                                     rate(q[1]) - radius * sin(q[2]) * rate(q[4])});
        return end_joint(parts, plane, disc);
    }
}

ROUTH_ENGINE
Frame<3> add_rolling_sphere(PartList& parts, const std::string& name, const Frame<3>& plane,
                            const Expr& radius) {
    const std::vector<Expr> q = begin_joint(parts, "rolling sphere", name, pose_of(plane),
                                            {"_x", "_y", "_qw", "_qx", "_qy", "_qz"});
    parts.note({parts.limited("radius", radius)});
    const Frame<3> turn = frame_of<3>(add_attitude(parts.description, 2));
    const Eigen::Vector3<Expr> spin = turn.direction(turn.angular_velocity());
    parts.description.constrain(ConstraintKind::nonholonomic,
                                {rate(q[0]) - radius * spin[1], rate(q[1]) + radius * spin[0]});
    return end_joint(parts, plane, plane.translated({q[0], q[1], radius}) * turn);
}

} // namespace routh::detail
