// Stiff under constraints: its order, and steps that do not shorten with the stiffness.

#include "support/disguises.hpp"
#include "support/mechanisms.hpp"

#include <functional>

namespace test {
namespace {

/// The order that fixed steps measure, from the errors of the first coordinate at t = 1.
double stiff_order(const Nonlinear& system, const State& start, double expected, int steps) {
    const auto error = [&](int count) {
        routh::Stiff<> stepper;
        Vector x = routh::to_phase_vector(start);
        for (int i = 0; i < count; ++i) {
            stepper.do_step(system, x, 1.0 * i / count, 1.0 / count);
        }
        CHECK(routh::constraint_residuals(system, routh::to_state(x), 1.0).norm() < 1e-9);
        return gap(x[0], expected);
    };
    return std::log2(error(steps) / error(2 * steps));
}

/// Throws if Stiff needs more than so many steps for one second.
State within_steps(const Nonlinear& system, const State& start, std::size_t steps,
                   double second = 1) {
    return routh::simulate(system, start, Grid{0.0, second, second},
                           routh::Stepping{routh::Stiff{1e-5}, second, steps})
        .back();
}

/// A unit mass on a rod of unit length, pulled toward x = 2 by a spring through a damper's drag.
/// Both are so strong that θ' = (2 − sin θ) cos θ.
routh::Mechanism<> creeping_bob(double strength) {
    routh::Mechanism<> parts = falling_particle(0);
    const Expr x = parts.coordinate(0);
    const Expr y = parts.coordinate(1);
    parts.add_spring(strength, x - 2).add_damper(strength, x).add_damper(strength, y);
    return parts.add_rod({0, 0}, {x, y}, 1);
}

/// The time at which it reaches x = sin θ: the integral of 1/((2 − x) (1 − x²)).
double creeping_time(double x) {
    return std::log(1 + x) / 6 - std::log(1 - x) / 2 + std::log(1 - x / 2) / 3;
}

} // namespace

TEST_CASE("Stiff has order 4 under holonomic, driven, redundant and nonholonomic constraints") {
    const double angle = finely(pendulum_chain(1), single(0.5, 0), 1).q[0];
    const State aside = planar(std::sin(0.5), -std::cos(0.5));
    CHECK(gap(stiff_order(cartesian_pendulum(), aside, std::sin(angle), 60), 4) < 0.3);

    // A bead on a line that turns at a unit rate has the radius cosh t.
    const Nonlinear bead = falling_particle(0).build().with_holonomic(
        [](const Exprs& q, const Expr& t) { return q[0] * sin(t) - q[1] * cos(t); });
    CHECK(gap(stiff_order(bead, planar(1, 0, 0, 1), std::cosh(1) * std::cos(1), 20), 4) < 0.3);

    // Three parallel cranks swing as one pendulum. The last rod is redundant only where all hold.
    routh::Mechanism<> cranks(3);
    const routh::Frame<2> bar({cranks.coordinate(0), cranks.coordinate(1)}, cranks.coordinate(2));
    cranks.set_gravity({0, -9.81}).add_body(1, 1, bar);
    for (const double x : {-1.0, 0.0, 2.0}) {
        cranks.add_rod({x, 0}, bar.point({x, 0}), 1);
    }
    const State hanging{column({aside.q[0], aside.q[1], 0}), Vector::Zero(3)};
    CHECK(gap(stiff_order(cranks.build(), hanging, std::sin(angle), 60), 4) < 0.3);

    // A skate that spins at a unit rate on a slope has x = sin² t / 2.
    routh::Mechanism<> skate(3);
    const Expr x = skate.coordinate(0);
    const Expr y = skate.coordinate(1);
    const Expr heading = skate.coordinate(2);
    skate.set_gravity({1, 0}).add_particle(1, {x, y}).add_inertia(1, heading);
    skate.add_nonholonomic(rate(x) * sin(heading) - rate(y) * cos(heading));
    CHECK(gap(stiff_order(skate.build(), {Vector::Zero(3), column({0, 0, 1})},
                          std::pow(std::sin(1), 2) / 2, 20),
              4) < 0.3);
}

TEST_CASE("Stiff's steps on a curved constraint do not shorten with the stiffness") {
    const State start = planar(0, -1, 2, 0);
    for (const double strength : {1e7, 1e12}) {
        const State end = within_steps(creeping_bob(strength).build(), start, 40);
        CHECK(gap(creeping_time(end.q[0]), 1) < 1e-4);
    }
    const Nonlinear system = creeping_bob(1e9).build();
    for (const Disguise& disguise : disguises(Bystander::coasts)) {
        CAPTURE(disguise.name);
        const State end = within_steps(disguise(system), disguise(start), 40, disguise.time);
        CHECK(gap(creeping_time(disguise.plain(end).q[0]), 1) < 1e-4);
    }
}

TEST_CASE("Stiff keeps its long steps through an impact and while a friction slides") {
    // The friction takes half of the pull, so that x' = 1 − x at first, until the wall at 1/2.
    const double strength = 1e9;
    routh::Mechanism<> parts = falling_particle(strength);
    const Expr x = parts.coordinate(0);
    parts.add_spring(strength, x - 2).add_damper(strength, x).add_one_sided(parts.coordinate(1));
    parts.add_friction(rate(x), parts.multiplier(0), {1});
    CHECK(gap(within_steps(parts.build(), planar(0, 0, 1, 0), 40).q[0], 1 - std::exp(-1)) < 1e-5);
    CHECK(gap(within_steps(parts.add_one_sided(0.5 - x).build(), planar(0, 0, 1, 0), 80),
              planar(0.5, 0)) < 1e-8);
}

} // namespace test
