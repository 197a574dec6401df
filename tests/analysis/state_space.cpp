#include "support/bodies.hpp"
#include "support/disguises.hpp"

#include <routh/analysis/state_space.hpp>
#include <routh/nonlinear/controller.hpp>

#include <Eigen/LU>

#include <complex>
#include <string>
#include <vector>

namespace plants {

using namespace test;
using Names = std::vector<std::string>;
using routh::Plant;
using routh::state_space;

/// A cart of 1 kg pushed by u, under a mass of 0.1 kg on a pole of 0.5 m.
routh::Mechanism<> cart_pole() {
    routh::Mechanism<> parts{"x", "theta"};
    const Expr x = parts.coordinate(0);
    const Expr theta = parts.coordinate(1);
    parts.add_particle(1, {x, 0}).add_particle(0.1, {x + 0.5 * sin(theta), 0.5 * cos(theta)});
    return parts.add_force(parameter("u", 0), x).set_gravity({0, -9.81});
}

/// A and B for states that are the outputs, which must determine the plant's own.
Plant in_outputs(const Plant& plant) {
    return {plant.c * plant.a * plant.c.inverse(), plant.c * plant.b, {}, {}};
}

TEST_CASE("the cart-pole has its published plant, and its regulator's poles and motion") {
    // By SymPy's linearisation and SciPy's Riccati solver for Q = I and R = 1; the state by DOP853.
    const routh::Mechanism<> parts = cart_pole();
    const Nonlinear system = parts.build();
    const Plant plant =
        state_space(system, at_rest(2), {.inputs = {"u"}, .outputs = parts.coordinates()});
    CHECK(gap(plant.a, Matrix{{0, 0, 1, 0}, {0, 0, 0, 1}, {0, -0.981, 0, 0}, {0, 21.582, 0, 0}}) <
          1e-13);
    CHECK(gap(plant.b, column({0, 0, 1, -2})) < 1e-14);
    CHECK(gap(plant.c, Matrix::Identity(2, 4)) == 0);
    CHECK(gap(plant.d, Matrix::Zero(2, 1)) == 0);
    CHECK(plant.state_names == Names{"x", "theta", "x'", "theta'"});
    CHECK(plant.output_names == Names{"x", "theta"});

    const Vector gain = column({-1, -30.3090603, -2.23141596, -6.68877359});
    // The coefficients of Π (s − pole), against those of det(s I − A + B K) by Faddeev's recursion.
    const Matrix closed = plant.a - plant.b * gain.transpose();
    const double sum = 5.75824641 + 3.76659358;
    const double product = 5.75824641 * 3.76659358;
    const double damping = 2 * 0.810645612;
    const double square = std::norm(std::complex(0.810645612, 0.497454318));
    Matrix term = unit_matrix(4);
    double order = 0;
    for (const double expected : {sum + damping, product + sum * damping + square,
                                  product * damping + sum * square, product * square}) {
        term = closed * term;
        const double coefficient = -term.trace() / ++order;
        CHECK(gap(coefficient / expected, 1) < 1e-8);
        term += coefficient * unit_matrix(4);
    }
    const routh::Controller regulator{.inputs = {"u"}, .law = [&](const State& state, double t) {
                                          return -gain.dot(plant.deviation(state, t));
                                      }};
    const Path path = routh::simulate(system, planar(0, 0.3), Grid{0.0, 2.0, 0.5}, regulator);
    CHECK(gap(path.back(), planar(0.686916554, -0.0223911217, -0.266478361, 0.0562332071)) < 1e-8);
}

TEST_CASE("an input may stand anywhere, and an output may feel it at once") {
    // m x'' = −k (x − rest) − c x' + m g, which hangs at x = rest + m g/k = 2.
    routh::Mechanism<> parts{"x"};
    const Expr x = parts.coordinate(0);
    const Expr rest = parameter("rest", 1);
    const Expr k = parameter("k", 6);
    parts.add_particle(parameter("m", 2), {x, 0}).add_spring(k, x - rest).add_damper(0.5, x);
    const Nonlinear system = parts.set_gravity({parameter("g", 3), 0}).build();
    const Plant plant = state_space(
        system, {2},
        {.inputs = {"rest", "k", "m", "g"}, .outputs = {k * (x - rest), rate(x), x * x}});
    CHECK(gap(plant.a, Matrix{{0, 1}, {-3, -0.25}}) < 1e-14);
    CHECK(gap(plant.b, Matrix{{0, 0, 0, 0}, {3, -0.5, 1.5, 1}}) < 1e-14);
    CHECK(gap(plant.c, Matrix{{6, 0}, {0, 1}, {4, 0}}) < 1e-14);
    CHECK(gap(plant.d, Matrix{{-6, 1, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}}) < 1e-14);
    CHECK(plant.output_names == Names{"y0", "x'", "y2"});
    CHECK(gap(plant.deviation(single(2.5, 3), 7), column({0.5, 3})) < 1e-15);

    const auto spring_force = [&](const auto& q, const auto& /*v*/, const auto& /*t*/) {
        return k * (q[0] - rest);
    };
    CHECK(gap(state_space(system, {2}, {.outputs = spring_force}).c, Matrix{{6, 0}}) == 0);

    const Plant sensor = state_space(system, {2}, {.inputs = {"rest"}, .outputs = rate(rate(x))});
    CHECK(gap(sensor.c, Matrix{{-3, -0.25}}) + gap(sensor.d, column({3})) < 1e-14);

    const Plant bare = state_space(system, column({2}));
    CHECK(gap(bare.c, unit_matrix(2)) == 0);
    CHECK(gap(bare.d, Matrix(2, 0)) == 0);
    CHECK(bare.output_names == bare.state_names);
}

TEST_CASE("a plant has the fewest states under rods, contacts and friction, and their forces") {
    routh::Mechanism<> parts = falling_particle();
    const Eigen::Vector2<Expr> bob(parts.coordinate(0), parts.coordinate(1));
    const routh::Ports forces{.inputs = {"fx", "fy"}};
    parts.add_force({parameter("fx", 0), parameter("fy", 0)}, bob);

    SUBCASE("a pendulum of length 2, whose rod may be given twice") {
        parts.add_rod({0, 0}, bob, 2);
        const Plant plant =
            state_space(parts.build(), {0, -2}, {forces.inputs, {parts.multiplier(0)}});
        CHECK(gap(plant.a, Matrix{{0, 1}, {-4.905, 0}}) < 1e-14);
        CHECK(gap(plant.b, Matrix{{0, 0}, {1, 0}}) < 1e-14);
        CHECK(gap(plant.d, Matrix{{0, -1}}) < 1e-14);
        const Nonlinear twice = parts.add_rod({0, 0}, bob, 2).build();
        const Plant same = state_space(
            twice, {0, -2}, {forces.inputs, {parts.multiplier(0) + parts.multiplier(1)}});
        CHECK(gap(same.a, plant.a) + gap(same.b, plant.b) + gap(same.d, plant.d) < 1e-13);
        CHECK_REFUSED("not unique",
                      state_space(twice, {0, -2}, {.outputs = {parts.multiplier(0)}}));
    }
    SUBCASE(
        "held aside by a force, its tension 9.81 cos θ + fx sin θ changes with the input only") {
        const Nonlinear system = parts.add_rod({0, 0}, bob, 1).build().with_parameter("fx", 7.3575);
        const Plant plant =
            state_space(system, {0.6, -0.8}, {forces.inputs, {parts.multiplier(0), bob}});
        CHECK(gap(plant.c * plant.a * plant.b, Matrix{{0, 0}, {0.64, 0.48}, {0.48, 0.36}}) < 1e-13);
        CHECK(gap(plant.d, Matrix{{0.6, -0.8}, {0, 0}, {0, 0}}) < 1e-14);
        CHECK(gap(plant.a(1, 0), -9.81 / 0.8) < 1e-13);
    }
    SUBCASE("a block on a floor sticks, and has no state left") {
        parts.add_one_sided(bob[1]).add_friction(rate(bob[0]), parts.multiplier(0), {0.5});
        const Plant plant = state_space(
            parts.build(), {0, 0}, {forces.inputs, {parts.multiplier(0), parts.multiplier(1)}});
        CHECK(gap(plant.b, Matrix(0, 2)) == 0);
        CHECK(gap(plant.d, Matrix{{0, -1}, {-1, 0}}) < 1e-14);
        // While it slides, a lift lessens the friction.
        const Plant sliding =
            state_space(parts.build().with_parameter("fx", 4.905), planar(0, 0, 3, 0), forces);
        CHECK(gap(sliding.b, Matrix{{0, 0}, {1, 0.5}}) < 1e-14);
    }
    SUBCASE("a beam that tilts under a block is an input in a constraint") {
        const Expr tilt = parameter("tilt", 0);
        const Nonlinear system = parts.add_holonomic(bob[1] - tilt * bob[0]).build();
        CHECK(gap(state_space(system, {0, 0}, {.inputs = {"tilt"}}).b, column({0, -9.81})) < 1e-14);
        CHECK_REFUSED("rate of the input \"tilt\"",
                      state_space(system, {1, 0}, {.inputs = {"tilt"}}));
    }
}

TEST_CASE("a wheeled inverted pendulum has its closed form, at rest and rolling") {
    // A wheel of mass 2, inertia 0.25 and radius 0.5, under a body of mass 3 and inertia 0.4 at a
    // height of 0.8: [6, 2.4; 2.4, 2.32] (x, θ)'' = (2 u, 23.544 θ − u).
    routh::Mechanism<> parts{"x", "theta", "phi"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_particle(2, {q[0], 0}).add_inertia(0.25, q[2]).add_inertia(0.4, q[1]);
    parts.add_particle(3, {q[0] + 0.8 * sin(q[1]), 0.8 * cos(q[1])}).set_gravity({0, -9.81});
    parts.add_torque(parameter("u", 0), q[2] - q[1]).add_nonholonomic(rate(q[0] - 0.5 * q[2]));
    const Matrix inverse = Matrix{{6, 2.4}, {2.4, 2.32}}.inverse();
    Matrix a = Matrix::Zero(5, 5);
    a(0, 2) = a(1, 3) = 1;
    a(4, 2) = 2;
    a.block(2, 1, 2, 1) = inverse * column({0, 23.544});
    Vector b = Vector::Zero(5);
    b.segment(2, 2) = inverse * column({2, -1});

    routh::Ports ports{{"u"}, {q[0], q[1], rate(q[0]), rate(q[1])}};
    const Plant resting = in_outputs(state_space(parts.build(), at_rest(3), ports));
    CHECK(gap(resting.a, a.topLeftCorner(4, 4)) + gap(resting.b, b.head(4)) < 1e-13);
    ports.outputs.push_back(q[2]);
    const State steady{column({0, 0, 0}), column({1, 0, 2})};
    const Plant rolling = state_space(parts.build(), steady, ports);
    CHECK(gap(in_outputs(rolling).a, a) + gap(in_outputs(rolling).b, b) < 1e-13);
    CHECK(gap(rolling.deviation({3 * steady.v, steady.v}, 3), Vector::Zero(5)) == 0);
}

TEST_CASE("a rolling disc under torques has eight states, and the ground's reactions") {
    // At the rate w: 3/2 φ'' = spin, 5/4 θ'' = θ + 3/2 w ψ' + lean, 1/4 ψ'' = −w θ'/2 + yaw, and
    // x' = φ', y' = w ψ. The ground's force is (φ'', w ψ' − θ'').
    routh::Mechanism<> parts{"x", "y", "psi", "theta", "phi"};
    routh::Ports ports{{"yaw", "lean", "spin"}, parts.coordinates()};
    const std::vector<Expr> q = parts.coordinates();
    ports.outputs.insert(ports.outputs.end(), {rate(q[2]), rate(q[3]), rate(q[4])});
    const auto foot = routh::Frame<3>().translated({q[0], q[1], 0});
    const auto disc = foot.rotated_z(q[2]).rotated_x(q[3]).translated({0, 0, 1}).rotated_y(q[4]);
    parts.add_body(1, {0.25, 0.5, 0.25}, disc).set_gravity({0, 0, -1});
    parts.add_torque(parameter("yaw", 0), q[2]).add_torque(parameter("lean", 0), q[3]);
    const Nonlinear system =
        parts.add_torque(parameter("spin", 0), q[4]).add_rolling(disc, foot.origin()).build();
    const double w = 2;
    Matrix a = Matrix::Zero(8, 8);
    a(0, 7) = a(2, 5) = a(3, 6) = a(4, 7) = 1;
    a(1, 2) = w;
    a(5, 6) = -2 * w;
    a(6, 3) = 0.8;
    a(6, 5) = 1.2 * w;
    Matrix b = Matrix::Zero(8, 3);
    b.bottomRows(3) = diagonal({4, 0.8, 2.0 / 3});

    const State steady{Vector::Zero(5), column({w, 0, 0, 0, w})};
    const Plant plant = state_space(system, steady, ports);
    CHECK(gap(in_outputs(plant).a, a) + gap(in_outputs(plant).b, b) < 1e-13);
    const Plant forces =
        state_space(system, steady, {ports.inputs, {parts.multiplier(0), parts.multiplier(1)}});
    CHECK(gap(forces.c * plant.c.inverse(),
              Matrix{{0, 0, 0, 0, 0, 0, 0, 0}, {0, 0, 0, -0.8, 0, -0.2 * w, 0, 0}}) < 1e-13);
    CHECK(gap(forces.d, Matrix{{0, 0, 2.0 / 3}, {0, -0.8, 0}}) < 1e-13);

    for (const Disguise& disguise : disguises(Bystander::coasts, {2, 3, 4})) {
        CAPTURE(disguise.name);
        const Plant other = state_space(disguise(system), disguise(steady), {.inputs = {"lean"}});
        REQUIRE(other.a.rows() == (disguise.bystander_mass > 0 ? 10 : 8));
        const Eigen::Index theta = 3;
        CHECK(gap((other.a * other.b)(theta, 0) * disguise.time * disguise.time, 0.8) < 1e-9);
    }
}

TEST_CASE("a hovering body on a free joint has twelve states, in its own axes") {
    // Turned by 90° about z, a turn about its x axis tilts the thrust toward +x.
    routh::Mechanism<> parts;
    const Space body = parts.free_joint("craft", Space());
    parts.add_body(2, {1, 2, 2.5}, body).set_gravity({0, 0, -10});
    parts.add_force(body.direction({0, 0, parameter("thrust", 20)}), body.origin());
    parts.add_torque(body.direction({parameter("roll", 0), parameter("pitch", 0), 0}), body);
    const Quaterniond heading = turn_about({0, 0, 1}, pi / 2);
    const Plant plant = state_space(parts.build(), joined(at_rest(3), spinning({0, 0, 0}, heading)),
                                    {{"thrust", "roll", "pitch"}, body.point({1, 0, 0})[2]});
    Matrix a = Matrix::Zero(12, 12);
    a.topRightCorner(6, 6).setIdentity();
    a(6, 3) = a(7, 4) = 10;
    Matrix b = Matrix::Zero(12, 3);
    b.middleRows(8, 3) = diagonal({0.5, 1, 0.5});
    CHECK(gap(plant.a, a) + gap(plant.b, b) < 1e-13);
    CHECK(gap(plant.c, Matrix{{0, 0, 1, 0, -1, 0, 0, 0, 0, 0, 0, 0}}) < 1e-14);
    CHECK(plant.state_names[3] == "craft_rx");

    // The angles are 2 tan(θ/2) n, whichever sign the quaternion has.
    const State turned = spinning({0, 3, 0}, heading * turn_about({0, 1, 0}, 2));
    const State travel{column({1, 2, 3}), column({4, 5, 6})};
    const Vector x =
        column({1, 2, 3, 0, 2 * std::tan(1), 0, 4, 5, 6, 0, 3 / std::pow(std::cos(1), 2), 0});
    CHECK(gap(plant.deviation(joined(travel, turned), 0), x) < 1e-12);
    CHECK(gap(plant.deviation(joined(travel, {-turned.q, -turned.v}), 0), x) < 1e-12);
}

TEST_CASE("a spinning body has Euler's equations from its torques to its rates") {
    // For moments (2, 3, 4) and a spin of 5 about z: 2 ω₁' = −5 ω₂ + u and 3 ω₂' = 10 ω₁.
    routh::Mechanism<> parts;
    const Space body = parts.ball_joint("body", {});
    parts.add_body(1, {2, 3, 4}, body).add_torque(body.direction({parameter("u", 0), 0, 0}), body);
    const Plant plant =
        state_space(parts.build(), spinning({0, 0, 5}), {{"u"}, body.angular_velocity()});
    const Matrix euler{{0, -2.5, 0}, {10.0 / 3, 0, 0}, {0, 0, 0}};
    CHECK(gap(plant.c * plant.a, euler * plant.c) < 1e-12);
    CHECK(gap(plant.c * plant.b, column({0.5, 0, 0})) < 1e-14);
    const State later = spinning({0, 0, 5.5}, turn_about({0, 0, 1}, 5 * 7 + 0.25));
    CHECK(gap(plant.c * plant.deviation(later, 7), column({0, 0, 0.5})) < 1e-12);
}

TEST_CASE("a plant may be about held or accelerating coordinates, or a frozen time") {
    const Nonlinear system = cart_pole().build();
    const Plant held = state_space(system, {0, 0}, {.inputs = {"u"}}, {.held = {0}});
    CHECK(gap(held.a, Matrix{{0, 1}, {19.62, 0}}) + gap(held.b, column({0, 0})) < 1e-13);
    // Pushed by 1.1 g, the pole leans by 45°, and M = [1.1, 0.05 c; 0.05 c, 0.025].
    const Plant towed = state_space(system.with_parameter("u", 1.1 * 9.81), {0, pi / 4},
                                    {.inputs = {"u"}}, {.accelerating = {0}});
    CHECK(gap(towed.b, column({0, 0, 1, -std::sqrt(2.0)}) / 1.05) < 1e-13);

    routh::Mechanism<> parts{"x"};
    parts.add_inertia(1, parts.coordinate(0));
    const Nonlinear pulsed =
        parts.add_force(parameter("u", 0) * cos(parts.time()), parts.coordinate(0)).build();
    CHECK_REFUSED("input \"u\" on the equation of x changes with time",
                  state_space(pulsed, {0}, {.inputs = {"u"}}));
    CHECK(gap(state_space(pulsed, {0}, {.inputs = {"u"}}, {.time = 1}).b(1, 0), std::cos(1)) == 0);
    CHECK_REFUSED("output y0 changes with time",
                  state_space(pulsed, single(0, 1), {.outputs = {sin(parts.coordinate(0))}}));
}

TEST_CASE("what has no plant is refused by name") {
    routh::Mechanism<> parts = cart_pole();
    const Expr x = parts.coordinate(0);
    parts.add_force(abs(parameter("valve", 0)), x).add_damper(1, x - parameter("road", 0));
    const Nonlinear system = parts.build();
    const auto plant = [&](const routh::Ports& ports) {
        return state_space(system, {0, 0}, ports);
    };
    CHECK_REFUSED("residual force", state_space(system, {0, 0.1}));
    CHECK_REFUSED("no parameter \"w\"", plant({.inputs = {"w"}}));
    CHECK_REFUSED("listed twice", plant({.inputs = {"u", "u"}}));
    CHECK_REFUSED("rate of the input \"road\" would enter the equation of x",
                  plant({.inputs = {"road"}}));
    CHECK_REFUSED("would enter the output x'", plant({{"u"}, {rate(x + parameter("u", 0))}}));
    CHECK_REFUSED("no finite slope in the input \"valve\"", plant({.inputs = {"valve"}}));
    CHECK_REFUSED("the output gap has a kink", plant({{"u"}, {abs(x)}, {"gap"}}));
    CHECK_REFUSED("2 output names and 1", plant({{}, {x}, {"a", "b"}}));
    CHECK_REFUSED("mechanism", plant({{"u"}, {routh::Mechanism<>{"z"}.coordinate(0)}}));
    CHECK_REFUSED("length 2", plant({}).deviation(at_rest(3), 0));
}

} // namespace plants
