#include "support/mechanisms.hpp"

#include <complex>

namespace test {
namespace {

/// The response of a system's accelerations to each of its parameters "f0", "f1", ….
Matrix response_to_forces(const Nonlinear& system, const State& state) {
    const Nonlinear forced = system.with_force([](const Exprs& q, const Exprs&, const Expr&) {
        Exprs force(q.size());
        for (Eigen::Index i = 0; i < q.size(); ++i) {
            force[i] = parameter("f" + std::to_string(i), 0);
        }
        return force;
    });
    Matrix response(system.size(), system.size());
    for (Eigen::Index i = 0; i < system.size(); ++i) {
        response.col(i) =
            routh::accelerations(forced.with_parameter("f" + std::to_string(i), 1), state) -
            routh::accelerations(forced, state);
    }
    return response;
}

TEST_CASE("a force on a rolling wheel moves the whole of it") {
    // With m = 1, I = 3, r = 2 and k = 7, 7/4 x'' + 7 x = F + torque/2.
    routh::Mechanism<> parts{"x", "angle"};
    const auto q = parts.coordinates();
    parts.add_particle(1, q[0]).add_inertia(3, q[1]).add_spring(7, q[0] - 2 * parts.time());
    const System small = routh::linearize(
        parts.add_nonholonomic(rate(q[0]) - 2 * rate(q[1])).build(), planar(0, 0, 2, 1));
    CHECK(gap(routh::state_space(small).b.bottomRows(2), Matrix{{4, 2}, {2, 1}} / 7) < 1e-15);
    CHECK(std::abs(routh::frequency_response(small, 1, 0, column({1}))[0] - 2.0 / 21) < 1e-15);
    const Vector push = column({7, 0});
    for (const System& pushed :
         {small.with_force(push), small.with_forcing(push, [](double) { return 1.0; }),
          small.with_forcing([&](double) { return Vector(push); })}) {
        CHECK(gap(routh::simulate(pushed, at_rest(2), Grid{0.0, pi / 2, pi / 2}).back().q,
                  column({2, 1})) < 1e-13);
    }
    const System reduced = routh::project(small, column({2, 1})).system();
    CHECK_REFUSED("result of linearize", reduced.with_force(column({1})));
}

TEST_CASE("a rolling disc's linear model answers each force as the disc does") {
    const State rolling{column({1, 2, 0.8, 0, 0.4}),
                        2 * column({std::cos(0.8), std::sin(0.8), 0, 0, 1})};
    CHECK(gap(routh::state_space(routh::linearize(rolling_disc(), rolling)).b.bottomRows(5),
              response_to_forces(rolling_disc(), rolling)) < 1e-13);
}

TEST_CASE("a force changes the friction on a belt through the normal force") {
    // The guide y = x passes a share of a force on x to the normal force, and so to the friction.
    routh::Mechanism<> parts = falling_particle(10);
    const Expr x = parts.coordinate(0);
    parts.add_spring(50, x).add_holonomic(parts.coordinate(1) - x);
    const Nonlinear brake = parts.add_friction(rate(x) - 1, parts.multiplier(0), {0.3}).build();
    const State rest{routh::equilibrium(brake, {0, 0}), Vector::Zero(2)};
    const System small = routh::linearize(brake, rest);
    const Eigen::Index kept = small.names()[0] == "x" ? 0 : 1;
    CHECK(gap(routh::state_space(small).b(1, 0), response_to_forces(brake, rest)(kept, kept)) <
          1e-13);
}

TEST_CASE(
    "a coin that rolls in a circle has one linear model, in whatever axes its slip is given") {
    // It is steady if 3/2 yaw' spin' + 5/4 yaw'² sin(lean) + tan(lean) = 0 and yaw' y = −spin'.
    const double lean = -0.2;
    const double yaw_rate = 0.5;
    const double spin =
        -(std::tan(lean) + 1.25 * yaw_rate * yaw_rate * std::sin(lean)) / (1.5 * yaw_rate);
    const State turn{column({0.3, 0, -spin / yaw_rate, lean, 0}),
                     column({yaw_rate, 0, 0, 0, spin})};
    routh::Mechanism<> coin{"yaw", "x", "y", "lean", "spin"};
    const auto q = coin.coordinates();
    const auto foot = routh::Frame<3>().rotated_z(q[0]).translated({q[1], q[2], 0});
    const auto disc = foot.rotated_x(q[3]).translated({0, 0, 1}).rotated_y(q[4]);
    coin.set_gravity({0, 0, -1}).add_body(1, {0.25, 0.5, 0.25}, disc);
    const Nonlinear in_turning_axes =
        routh::Mechanism<>(coin)
            .add_nonholonomic(rate(q[1]) - q[2] * rate(q[0]) - rate(q[4]))
            .add_nonholonomic(rate(q[2]) + q[1] * rate(q[0]))
            .build();
    const auto found =
        routh::state_space(routh::linearize(coin.add_rolling(disc, foot.origin()).build(), turn));
    const auto slopes = routh::acceleration_derivatives(in_turning_axes, turn);
    CHECK(gap(found.a.bottomLeftCorner(5, 5), slopes.by_position) < 1e-11);
    CHECK(gap(found.a.bottomRightCorner(5, 5), slopes.by_velocity) < 1e-11);
    CHECK(gap(found.b.bottomRows(5), response_to_forces(in_turning_axes, turn)) < 1e-11);
}

TEST_CASE("an arm whose weight a numeric force carries is at rest anywhere") {
    routh::Mechanism<> parts(3);
    routh::Frame<3> link;
    for (const Expr& angle : parts.coordinates()) {
        link = link.rotated_z(angle).translated({0, 0, 0.4}).rotated_x(pi / 2);
        parts.add_body(2, {0.03, 0.02, 0.02}, link.translated({0.01, 0.05, 0.03}));
    }
    const Nonlinear arm = parts.set_gravity({0, 0, -9.81}).build();
    const Nonlinear carried =
        arm.with_numeric_force([&arm](const Vector& q, const Vector&, double) {
            const State rest{q, Vector::Zero(3)};
            return Vector(-arm.mass(rest) * routh::accelerations(arm, rest));
        });
    const Vector pose = column({0.3, 0.7, -0.5});
    CHECK(gap(routh::equilibrium(carried, pose), pose) == 0);
    CHECK_REFUSED("derivatives", routh::linearize(carried, pose));
}

} // namespace
} // namespace test
