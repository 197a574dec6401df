#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/probe.hpp>
#include <routh/expression/detail/substitution.hpp>
#include <routh/expression/expr.hpp>
#include <routh/expression/functions.hpp>
#include <routh/nonlinear/detail/geometry/strings.hpp>
#include <routh/nonlinear/frame.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <limits>
#include <vector>

namespace routh::detail {

/// The length of string between two material points on the rims of neighbouring waypoints, up to a
/// constant: their common tangent, and the arcs up to it.
ROUTH_ENGINE
Expr strand_length(const Waypoint& from, const Waypoint& to, const Eigen::VectorXd& q) {
    const Eigen::Vector2<Expr> d = to.frame().origin() - from.frame().origin();
    const Expr step = to.signed_radius() - from.signed_radius();
    const Expr square = d[0] * d[0] + d[1] * d[1];
    const Expr tangent = sqrt(square - step * step);
    if (!(probe(at_positions(tangent, q)) > 0)) {
        fail("two neighbours on the string's route overlap where it is said to be taut; give "
             "positions at which every strand has a length");
    }
    const Expr x = (tangent * d[0] + step * d[1]) / square;
    const Expr y = (tangent * d[1] - step * d[0]) / square;
    const Expr x0 = at_positions(x, q);
    const Expr y0 = at_positions(y, q);
    // atan2 would jump unnoticed at half a turn, so a swing close to that gives NaN.
    const Expr swing = select(x0 * x + y0 * y > -0.9, atan2(x0 * y - y0 * x, x0 * x + y0 * y),
                              std::numeric_limits<double>::quiet_NaN());
    return tangent - step * swing + to.signed_radius() * to.frame().angle() -
           from.signed_radius() * from.frame().angle();
}

ROUTH_ENGINE
std::vector<Expr> string_constraints(const std::vector<Waypoint>& route, const Eigen::VectorXd& q) {
    if (route.size() < 2) {
        fail("the string's route has ", route.size(), " waypoints; give at least its two ends");
    }
    std::vector<Expr> constraints;
    Expr length;
    for (std::size_t i = 1; i < route.size(); ++i) {
        length += strand_length(route[i - 1], route[i], q);
        if (route[i].grips() || i + 1 == route.size()) {
            constraints.push_back(at_positions(length, q) - length);
            length = 0;
        }
    }
    return constraints;
}

} // namespace routh::detail
