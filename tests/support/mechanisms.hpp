#pragma once

#include "checks.hpp"

#include <functional>

namespace test {

using routh::Expr;
using routh::parameter;
using Exprs = Eigen::VectorX<Expr>;
using Nonlinear = routh::Lagrangian<>;

/// The system of L(x, x', t).
Nonlinear particle(const std::function<Expr(const Expr&, const Expr&, const Expr&)>& function);

/// A unit mass in the potential U(x).
Nonlinear in_potential(const std::function<Expr(const Expr&)>& potential);

/// Unit masses on rods of unit length, by their angles from the downward vertical; g = 9.81.
Nonlinear pendulum_chain(int links);

/// Its accelerations from the closed form M_ij = (n − max(i, j)) cos(q_i − q_j).
Vector chain_accelerations(const State& state);

/// The corrected stepped pulley from its geometry, with y up.
Nonlinear pulley_from_geometry(const routh::PulleyParameters<>& values = {});

/// A unit mass at (x, y), with y up.
routh::Mechanism<> falling_particle(double gravity = 9.81);

/// The same on the circle x² + y² = 1.
Nonlinear cartesian_pendulum();

/// A thin disc with m = r = g = 1, by its contact point, yaw, lean and spin.
Nonlinear rolling_disc();

inline State planar(double x, double y, double x_rate = 0, double y_rate = 0) {
    return {column({x, y}), column({x_rate, y_rate})};
}

inline State finely(const Nonlinear& system, const State& start, double time) {
    return routh::simulate(system, start, Grid{0.0, time, time},
                           routh::Adaptive{.tolerance = 1e-13})
        .back();
}

} // namespace test
