#pragma once

#include <routh/expression/expr.hpp>
#include <routh/nonlinear/string_route.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh::detail {

/// For each stretch of string between its ends and the waypoints on which it cannot slip (`grips`),
/// how much shorter it is than at q.
ROUTH_ENGINE
std::vector<Expr> string_constraints(const std::vector<Waypoint>& route, const Eigen::VectorXd& q);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/geometry/strings.ipp>
#endif
