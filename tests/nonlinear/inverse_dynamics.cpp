#include "support/disguises.hpp"

#include <routh/nonlinear/inverse_dynamics.hpp>
#include <routh/nonlinear/state_where.hpp>

namespace test::of_inverse_dynamics {

using routh::inverse_dynamics;
using routh::rate;

Vector accelerations_under(const Nonlinear& system, const State& state, const Vector& force) {
    return routh::accelerations(system.with_force([&](auto&&...) { return force; }), state);
}

TEST_CASE("inverse dynamics of a chain has its closed form") {
    const Nonlinear chain = pendulum_chain(2);
    const State state = planar(0.3, -0.4, 1, 2);
    Matrix mass(2, 2);
    mass << 2, std::cos(0.7), std::cos(0.7), 1;
    const Vector expected = mass * (column({5, 6}) - chain_accelerations(state));
    CHECK(gap(inverse_dynamics(chain, state, column({5, 6})), expected) < 1e-14);
    const Nonlinear pushed = chain.with_numeric_force(
        [](const Vector& /*q*/, const Vector& v, double t) { return Vector(t * v); });
    CHECK(gap(inverse_dynamics(pushed, state, column({5, 6}), 3), expected - 3 * state.v) < 1e-14);
    CHECK_REFUSED("accelerations has 1 entries", inverse_dynamics(chain, state, column({5})));
    CHECK_REFUSED("lacking on q1",
                  inverse_dynamics(chain, state, column({5, 6}), {chain.names()[0]}));
    CHECK_REFUSED("no coordinate \"knee\"",
                  inverse_dynamics(chain, state, column({5, 6}), {"knee"}));
}

TEST_CASE("inverse dynamics of a ball joint is Euler's torque") {
    routh::Mechanism<> parts;
    const auto body = parts.ball_joint("body", routh::Frame<3>());
    const auto system = parts.add_body(1, {2, 3, 4}, body).build();
    const State state{column({1, 0, 0, 0}), column({0, 0.5, 1, 1.5})};
    // At the identity Q = (0, 2 τ), and τ = ω × I ω for a steady spin.
    CHECK(gap(inverse_dynamics(system, state, Vector::Zero(4)), column({0, 12, -12, 4})) < 1e-13);
    const Vector a = column({-3.5, 1, 2, 3});
    CHECK(gap(accelerations_under(system, state, inverse_dynamics(system, state, a, {"body"})), a) <
          1e-13);
}

TEST_CASE("inverse dynamics of a closed loop is the same in any units") {
    // A crank of unit length and inertia drives a mass of 2 at x = cos θ.
    routh::Mechanism parts{"theta", "x"};
    const auto [theta, x] = parts.coordinates();
    parts.add_inertia(1, theta).add_particle(2, x).add_holonomic(x - cos(theta)).named("yoke");
    const Nonlinear plain = routh::detail::of_dynamic_size(parts.build());
    const State state = planar(std::asin(0.6), 0.8, 1, -0.6);
    const Vector a = column({3, -2.6});
    const double torque = 3 + 2 * 2.6 * 0.6;
    for (const Disguise& disguise : disguises(Bystander::coasts, {0})) {
        CAPTURE(disguise.name);
        const Nonlinear system = disguise(plain);
        Vector given = disguise(State{a, a}).v / disguise.time;
        given.tail(given.size() - 2).setZero();
        const double joule = disguise.mass * std::pow(disguise.length / disguise.time, 2);
        const auto in_si = [&](const Vector& force) {
            return column({force[0] / joule, force[1] * disguise.length / joule});
        };
        CHECK(gap(in_si(inverse_dynamics(system, disguise(state), given, {"theta"})),
                  column({torque, 0})) < 1e-13);
        CHECK(gap(in_si(inverse_dynamics(system, disguise(state), given, {"x"})),
                  column({0, -torque / 0.6})) < 1e-13);
        // The least force is along M Z = (1, −1.2).
        CHECK(gap(in_si(inverse_dynamics(system, disguise(state), given)),
                  column({1, -1.2}) * torque / 1.72) < 1e-13);
        given[1] *= 1.001;
        CHECK_REFUSED("break the constraint \"yoke\"",
                      inverse_dynamics(system, disguise(state), given));
    }
    CHECK(gap(inverse_dynamics(plain, state, a, {"x", "theta"}),
              inverse_dynamics(plain, state, a)) < 1e-14);
    CHECK_REFUSED("cannot give", inverse_dynamics(plain, planar(0, 1), column({1, 0}), {"x"}));
}

TEST_CASE("inverse dynamics obeys contact and friction") {
    auto parts = falling_particle(10);
    const Expr x = parts.coordinate(0);
    parts.add_one_sided(parts.coordinate(1)).named("floor");
    const Nonlinear block = parts.add_friction(rate(x), parts.multiplier(0), {0.3, 0.5}).build();
    const std::string across = block.names()[0];
    const std::string up = block.names()[1];
    const auto force = [&](double speed, double ax, double ay) {
        return inverse_dynamics(block, planar(0, 0, speed), column({ax, ay}));
    };
    CHECK(gap(force(0, 0, 0), column({0, 0})) < 1e-14);
    CHECK(gap(force(-1, 1, 0), column({-2, 0})) < 1e-14);
    CHECK(gap(force(0, 4, 0), column({7, 0})) < 1e-14);
    CHECK(gap(force(1, 1, 2), column({1, 12})) < 1e-14);
    CHECK_REFUSED("go into the contact \"floor\"", force(0, 0, -1));
    CHECK_REFUSED("static friction", force(0, 1, 0));
    // Pressing on a sliding block brakes it, and nothing on y can speed it up.
    CHECK(gap(inverse_dynamics(block, planar(0, 0, 1), column({-6, 0}), {up}), column({0, -10})) <
          1e-13);
    CHECK_REFUSED("\"floor\"", inverse_dynamics(block, planar(0, 0, 1), column({1, 0}), {up}));
    CHECK(gap(inverse_dynamics(block, planar(0, 0, 1), column({1, 0}), {across}), column({4, 0})) <
          1e-14);
}

TEST_CASE("inverse dynamics steers a rolling disc") {
    const Nonlinear disc = rolling_disc();
    const auto coordinate = [](int i) {
        return routh::detail::variable(routh::detail::Op::position, i);
    };
    const State state = routh::state_where(
        disc, {{coordinate(3), 0.2}, {rate(coordinate(2)), 0.5}, {rate(coordinate(4)), 3}});
    const Vector a = routh::accelerations_where(
        disc, state, {{{coordinate(2), coordinate(3), coordinate(4)}, {1, 2, 3}}});
    CHECK(gap(accelerations_under(disc, state, inverse_dynamics(disc, state, a)), a) < 1e-13);
    const Vector torques =
        inverse_dynamics(disc, state, a, {disc.names().begin() + 2, disc.names().end()});
    CHECK(torques.head(2).isZero(0));
    CHECK(gap(accelerations_under(disc, state, torques), a) < 1e-13);
}

} // namespace test::of_inverse_dynamics
