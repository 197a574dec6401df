#pragma once

#include <routh/nonlinear/detail/geometry/joint_equations.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
std::vector<Expr> difference(const Components& a, const Components& b) {
    std::vector<Expr> entries(std::max(a.size(), b.size()));
    for (std::size_t i = 0; i < entries.size(); ++i) {
        entries[i] = a.entries()[i] - b.entries()[i];
    }
    return entries;
}

ROUTH_ENGINE
Expr length_through(const std::vector<Components>& points) {
    if (points.size() < 2) {
        fail("the tether has ", points.size(), " points; give at least its two ends");
    }
    Expr length;
    for (std::size_t i = 1; i < points.size(); ++i) {
        length += distance(points[i - 1], points[i]);
    }
    return length;
}

/// The components of a vector along a frame's axes.
template <int Dimension>
std::vector<Expr> along_axes(const Frame<Dimension>& frame,
                             const Eigen::Vector<Expr, Dimension>& vector) {
    return as_expressions(frame.rotation().transpose() * vector);
}

template <int Dimension>
std::vector<Expr> local_point(const Frame<Dimension>& frame, const Components& point) {
    return along_axes<Dimension>(frame, as_point<Dimension>(point) - frame.origin());
}

template <int Dimension>
std::vector<Expr> misalignment(const Frame<Dimension>& body, const Frame<Dimension>& other) {
    if constexpr (Dimension == 2) {
        return {body.angle() - other.angle()};
    } else {
        const Eigen::Matrix3<Expr> turn = other.rotation().transpose() * body.rotation();
        const Expr tilt = 2 / (1 + turn(2, 2));
        return {-turn(1, 2) * tilt, turn(0, 2) * tilt, 2 * turn(1, 0) / (1 + turn(0, 0))};
    }
}

template <int Dimension>
void add_contact(Description& description, const Frame<Dimension>& ball, const Expr& radius,
                 const Frame<Dimension>& surface, const Contact& contact) {
    const Expr normal_force = variable(Op::multiplier, std::ssize(description.constraints));
    description.constrain(ConstraintKind::one_sided,
                          {local_point(surface, ball.origin()).back() - radius},
                          contact.restitution);
    if (contact.friction) {
        const Eigen::Vector<Expr, Dimension> point =
            ball.origin() - radius * surface.rotation().col(Dimension - 1);
        std::vector<Expr> slip =
            along_axes<Dimension>(surface, ball.velocity_at(point) - surface.velocity_at(point));
        slip.pop_back();
        description.add_friction(slip, normal_force, *contact.friction);
    }
}

} // namespace routh::detail
