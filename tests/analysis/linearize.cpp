#include "support/mechanisms.hpp"
#include "support/random_systems.hpp"

namespace test {

TEST_CASE("the pulley built from geometry linearises to exactly the corrected matrices") {
    for (int number = 1; number <= 6; ++number) {
        const routh::PulleyParameters<> values = routh::pulley_case(number);
        const auto [cylinder, m, a, k1, k2, g] = values;
        const Nonlinear pulley = pulley_from_geometry(values);
        const System small = routh::linearize(pulley, routh::equilibrium(pulley, Vector::Zero(3)));
        CHECK(gap(small.mass(), Matrix{{cylinder + 3 * m, m, 0},
                                       {m, m, 2 * a * m},
                                       {0, 2 * a * m, (2 * cylinder + 6 * m) * a * a}}) == 0);
        CHECK(gap(small.stiffness(), diagonal({k1, k2, 0})) == 0);
        CHECK_FALSE(small.depends_on_velocity());
        CHECK(routh::cyclic_coordinates(small) == std::vector<Eigen::Index>{2});
        CHECK(small.names() == pulley.names());
    }
}

TEST_CASE("Ziegler's pendulum under its follower load") {
    const double load = 1.8;
    routh::Mechanism<> parts(2);
    const Expr inner = parts.coordinate(0);
    const Expr outer = parts.coordinate(1);
    const auto knee = routh::Frame<2>{}.rotated(inner).translated({0, 1});
    const auto tip = knee.rotated(outer - inner).translated({0, 1});
    parts.add_particle(2, knee.origin())
        .add_particle(1, tip.origin())
        .add_force(tip.direction({0, -load}), tip.origin());
    parts.add_spring(1, inner)
        .add_spring(1, outer - inner)
        .add_damper(0.3, inner)
        .add_damper(0.1, outer - inner);
    const System small = routh::linearize(parts.build(), {0, 0});
    CHECK(gap(small.mass(), Matrix{{3, 1}, {1, 1}}) < 1e-15);
    CHECK(gap(small.damping(), Matrix{{0.4, -0.1}, {-0.1, 0.1}}) < 1e-15);
    CHECK(gap(small.stiffness() + small.circulatory(), Matrix{{2 - load, load - 1}, {-1, 1}}) <
          1e-15);
    CHECK(small.gyroscopic().isZero(0));
    CHECK(routh::tangent_basis(parts.build(), {0, 0}).isIdentity(0));
}

TEST_CASE("the Lagrange point L4 has its gyroscopic term") {
    const double mu = 0.012150585609624;
    const Nonlinear system =
        routh::lagrangian(2, [mu](const Exprs& q, const Exprs& v, const Expr&) {
            return (pow(v[0] - q[1], 2) + pow(v[1] + q[0], 2)) / 2 +
                   (1 - mu) / hypot(q[0] + mu, q[1]) + mu / hypot(q[0] - 1 + mu, q[1]);
        });
    const Vector point = routh::equilibrium(system, column({0.5, 0.85}));
    CHECK(gap(point, column({0.5 - mu, std::sqrt(0.75)})) < 1e-13);
    const System small = routh::linearize(system, point);
    const double c = 0.75 * std::sqrt(3.0) * (1 - 2 * mu);
    CHECK(gap(small.stiffness(), -Matrix{{0.75, c}, {c, 2.25}}) < 1e-12);
    CHECK(gap(small.gyroscopic(), Matrix{{0, -2}, {2, 0}}) == 0);
    CHECK(small.damping().isZero(0));
    CHECK(small.circulatory().isZero(0));
}

TEST_CASE("a free structure keeps its rigid modes at exactly zero") {
    routh::Mechanism<> parts(4);
    const std::vector<Expr> q = parts.coordinates();
    parts.add_particle(2, {q[0], q[1]})
        .add_particle(3, {q[2], q[3]})
        .add_spring(6, {q[0], q[1]}, {q[2], q[3]}, 1.3);
    const Nonlinear dumbbell = parts.build();
    const Vector rest = routh::equilibrium(dumbbell, column({0.1, 0.2, 1.1, 0.9}));
    const Vector frequencies =
        routh::normal_modes(routh::linearize(dumbbell, rest)).angular_frequencies();
    CHECK(frequencies.head(3).isZero(0));
    CHECK(gap(frequencies[3], std::sqrt(5.0)) < 1e-14);
}

TEST_CASE("property: a linear system, written as a Lagrangian, linearises to itself") {
    for (int seed = 0; seed < 20; ++seed) {
        Random random(seed);
        const System given = random.system(4, seed % 3)
                                 .with_damping(random.definite(4))
                                 .with_gyroscopic(random.skew(4));
        const Nonlinear written =
            routh::lagrangian(4, [&](const Exprs& q, const Exprs& v, const Expr&) {
                return (v.dot(given.mass() * v + given.gyroscopic() * q) -
                        q.dot(given.stiffness() * q)) /
                           2 +
                       given.force().dot(q);
            }).with_force([&](const Exprs&, const Exprs& v, const Expr&) {
                return -given.damping() * v;
            });
        const System found =
            routh::linearize(written, routh::equilibrium(written, random.matrix(4, 1)));
        CHECK(gap(routh::state_space(found).a, routh::state_space(given).a) < 1e-12);
        CHECK(routh::free_directions(found).cols() == seed % 3);
    }
}

TEST_CASE("a smooth force written with a kink has its true stiffness, and a real kink is refused") {
    const auto stiffness = [](const std::function<Expr(const Expr&)>& potential, double x) {
        return routh::linearize(in_potential(potential), column({x})).stiffness()(0, 0);
    };
    CHECK(gap(stiffness([](const Expr& x) { return -cos(sqrt(x * x)); }, 0), 1) < 1e-14);
    CHECK(gap(stiffness([](const Expr& x) { return cosh(abs(x - 1)); }, 1), 1) < 1e-14);
    CHECK(stiffness([](const Expr& x) { return pow(max(x, 0), 2) + pow(min(x, 0), 2); }, 0) == 2);
    CHECK(stiffness([](const Expr& x) { return pow(x - 1, 3) + pow(x - 1, 4); }, 1) == 0);
    CHECK_REFUSED("has a kink", stiffness([](const Expr& x) { return pow(max(x, 0), 2); }, 0));
    CHECK_REFUSED("not an equilibrium",
                  stiffness([](const Expr& x) { return -cos(x / 1e-12); }, 0.7e-12));
    CHECK_REFUSED("not an equilibrium",
                  stiffness([](const Expr& x) { return -cos(x - 6.4e6); }, 6.4e6 + 0.5));
}

TEST_CASE("linearising where it would be nonsense is refused") {
    const Nonlinear pendulum = pendulum_chain(1);
    CHECK_REFUSED("the residual force is -9.81 on q0",
                  routh::linearize(pendulum, column({pi / 2})));
    CHECK(routh::linearize(pendulum, column({pi})).stiffness()(0, 0) == -9.81);
    const Nonlinear pumped = particle([](const Expr& x, const Expr& v, const Expr& t) {
        return v * v / 2 + (2 + cos(t)) * cos(x);
    });
    CHECK_REFUSED("changes with time", routh::linearize(pumped, column({0})));
    CHECK(routh::linearize(pumped, column({0}), {.time = 0}).stiffness()(0, 0) == 3);
}

} // namespace test
