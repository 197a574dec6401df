#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/description.hpp>
#include <routh/nonlinear/frame.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

// The geometry behind the joints of a `Mechanism`.

namespace routh {

/// How two surfaces meet, as in `Contact{.restitution = 0.8, .friction = Friction{0.3}}`.
struct Contact {
    /// The share of the speed of approach that an impact gives back.
    Expr restitution = 0;
    std::optional<Friction> friction = std::nullopt;
};

namespace detail {

template <int Dimension>
Eigen::Vector<Expr, Dimension> as_point(const Components& point) {
    if (std::ssize(point) > Dimension) {
        fail("a point in space meets a frame in the plane; give it two components");
    }
    return Eigen::Map<const Eigen::Vector<Expr, Dimension>>(point.entries().data());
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

inline std::vector<Expr> difference(const Components& a, const Components& b) {
    std::vector<Expr> entries(std::max(a.size(), b.size()));
    for (std::size_t i = 0; i < entries.size(); ++i) {
        entries[i] = a.entries()[i] - b.entries()[i];
    }
    return entries;
}

/// The small angles by which a body is turned about another frame's axes. In space they vanish
/// half a turn away too.
template <int Dimension>
std::vector<Expr> misalignment(const Frame<Dimension>& body, const Frame<Dimension>& other) {
    if constexpr (Dimension == 2) {
        return {body.angle() - other.angle()};
    } else {
        const Eigen::Matrix3<Expr> turn = other.rotation().transpose() * body.rotation();
        return {-turn(1, 2), turn(0, 2), turn(1, 0)};
    }
}

inline Expr length_through(const std::vector<Components>& points) {
    if (points.size() < 2) {
        fail("the tether has ", points.size(), " points; give at least its two ends");
    }
    Expr length;
    for (std::size_t i = 1; i < points.size(); ++i) {
        length += distance(points[i - 1], points[i]);
    }
    return length;
}

/// Adds the gap between a ball and the plane of a frame's first axes, and then their friction.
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

} // namespace detail
} // namespace routh
