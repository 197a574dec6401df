#pragma once

#include "checks.hpp"

#include <functional>

namespace test {

using routh::Expr;
using routh::parameter;
using Exprs = Eigen::VectorX<Expr>;
using Nonlinear = routh::Lagrangian<>;

/// The system of L(x, x', t).
inline Nonlinear
particle(const std::function<Expr(const Expr&, const Expr&, const Expr&)>& function) {
    return routh::lagrangian(1, [&](const Exprs& q, const Exprs& v,
                                    const Expr& t) { return function(q[0], v[0], t); })
        .with_names({"x"});
}

/// A unit mass in the potential U(x).
inline Nonlinear in_potential(const std::function<Expr(const Expr&)>& potential) {
    return particle(
        [&](const Expr& x, const Expr& v, const Expr& /*t*/) { return v * v / 2 - potential(x); });
}

/// Unit masses on rods of unit length, by their angles from the downward vertical; g = 9.81.
inline Nonlinear pendulum_chain(int links) {
    routh::Mechanism<> parts(links);
    Eigen::Vector2<Expr> tip(0, 0);
    for (const Expr& angle : parts.coordinates()) {
        tip += Eigen::Vector2<Expr>(sin(angle), -cos(angle));
        parts.add_particle(1, tip);
    }
    return parts.set_gravity({0, -9.81}).build();
}

/// Its accelerations from the closed form M_ij = (n − max(i, j)) cos(q_i − q_j).
inline Vector chain_accelerations(const State& state) {
    const Eigen::Index n = state.q.size();
    Matrix mass(n, n);
    Vector force(n);
    for (Eigen::Index i = 0; i < n; ++i) {
        force[i] = -9.81 * static_cast<double>(n - i) * std::sin(state.q[i]);
        for (Eigen::Index j = 0; j < n; ++j) {
            const auto carried = static_cast<double>(n - std::max(i, j));
            mass(i, j) = carried * std::cos(state.q[i] - state.q[j]);
            force[i] -= carried * std::sin(state.q[i] - state.q[j]) * state.v[j] * state.v[j];
        }
    }
    return mass.partialPivLu().solve(force);
}

/// The corrected stepped pulley from its geometry, with y up.
inline Nonlinear pulley_from_geometry(const routh::PulleyParameters<>& values = {}) {
    const Expr cylinder = parameter("M", values.cylinder_mass);
    const Expr m = parameter("m", values.hanging_mass);
    const Expr a = parameter("a", values.drum_radius);
    routh::Mechanism<> parts{"x1", "x2", "phi"};
    const Expr x1 = parts.coordinate(0);
    const Expr x2 = parts.coordinate(1);
    const Expr phi = parts.coordinate(2);
    parts.add_body(cylinder, 2 * cylinder * a * a, routh::Frame<2>({0, -x1}, phi));
    parts.add_particle(m, {-2 * a, -x1 - 2 * a * phi - x2}).add_particle(2 * m, {a, -x1 + a * phi});
    parts.add_spring(parameter("k1", values.suspension_stiffness), x1);
    parts.add_spring(parameter("k2", values.rope_stiffness), x2);
    return parts.set_gravity({0, -parameter("g", values.gravity)}).build();
}

/// A unit mass at (x, y), with y up.
inline routh::Mechanism<> falling_particle(double gravity = 9.81) {
    routh::Mechanism<> parts{"x", "y"};
    parts.add_particle(1, {parts.coordinate(0), parts.coordinate(1)}).set_gravity({0, -gravity});
    return parts;
}

/// The same on the circle x² + y² = 1.
inline Nonlinear cartesian_pendulum() {
    return falling_particle().build().with_holonomic(
        [](const Exprs& q, const Expr& /*t*/) { return q.squaredNorm() - 1; });
}

/// A thin disc with m = r = g = 1, by its contact point, yaw, lean and spin.
inline Nonlinear rolling_disc() {
    routh::Mechanism<> parts{"x", "y", "psi", "theta", "phi"};
    const std::vector<Expr> q = parts.coordinates();
    const auto foot = routh::Frame<3>().translated({q[0], q[1], 0});
    const auto disc = foot.rotated_z(q[2]).rotated_x(q[3]).translated({0, 0, 1}).rotated_y(q[4]);
    parts.add_body(1, {0.25, 0.5, 0.25}, disc).set_gravity({0, 0, -1});
    return parts.add_rolling(disc, foot.origin()).build();
}

inline State planar(double x, double y, double x_rate = 0, double y_rate = 0) {
    return {column({x, y}), column({x_rate, y_rate})};
}

inline State finely(const Nonlinear& system, const State& start, double time) {
    return routh::simulate(system, start, Grid{0.0, time, time},
                           routh::Adaptive{.tolerance = 1e-13})
        .back();
}

} // namespace test
