#include "mechanisms.hpp"

namespace test {

Nonlinear particle(const std::function<Expr(const Expr&, const Expr&, const Expr&)>& function) {
    return routh::lagrangian(1, [&](const Exprs& q, const Exprs& v,
                                    const Expr& t) { return function(q[0], v[0], t); })
        .with_names({"x"});
}

Nonlinear in_potential(const std::function<Expr(const Expr&)>& potential) {
    return particle(
        [&](const Expr& x, const Expr& v, const Expr& /*t*/) { return v * v / 2 - potential(x); });
}

Nonlinear pendulum_chain(int links) {
    routh::Mechanism<> parts(links);
    Eigen::Vector2<Expr> tip(0, 0);
    for (const Expr& angle : parts.coordinates()) {
        tip += Eigen::Vector2<Expr>(sin(angle), -cos(angle));
        parts.add_particle(1, tip);
    }
    return parts.set_gravity({0, -9.81}).build();
}

Vector chain_accelerations(const State& state) {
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

Nonlinear pulley_from_geometry(const routh::PulleyParameters<>& values) {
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

routh::Mechanism<> falling_particle(double gravity) {
    routh::Mechanism<> parts{"x", "y"};
    parts.add_particle(1, {parts.coordinate(0), parts.coordinate(1)}).set_gravity({0, -gravity});
    return parts;
}

Nonlinear cartesian_pendulum() {
    return falling_particle().build().with_holonomic(
        [](const Exprs& q, const Expr& /*t*/) { return q.squaredNorm() - 1; });
}

Nonlinear rolling_disc() {
    routh::Mechanism<> parts{"x", "y", "psi", "theta", "phi"};
    const std::vector<Expr> q = parts.coordinates();
    const auto foot = routh::Frame<3>().translated({q[0], q[1], 0});
    const auto disc = foot.rotated_z(q[2]).rotated_x(q[3]).translated({0, 0, 1}).rotated_y(q[4]);
    parts.add_body(1, {0.25, 0.5, 0.25}, disc).set_gravity({0, 0, -1});
    return parts.add_rolling(disc, foot.origin()).build();
}

} // namespace test
