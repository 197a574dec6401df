#include "support/mechanisms.hpp"

#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include <random>

namespace test {
namespace {

using routh::Contact;
using routh::Friction;
using routh::Happening;
using Plane = routh::Frame<2>;

std::vector<double> times_of(const Path& path, Happening kind) {
    std::vector<double> times;
    for (const auto& event : path.events()) {
        if (event.kind == kind) {
            times.push_back(event.time);
        }
    }
    return times;
}

/// The error of the only such event's time.
double gap_of(const Path& path, Happening kind, double expected) {
    const std::vector<double> times = times_of(path, kind);
    return times.size() == 1 ? gap(times[0], expected) : infinity;
}

/// A unit mass on a line, under a force and a unit normal force.
Nonlinear dragged(const std::function<Expr(const Expr&, const Expr&)>& force,
                  const Friction& friction, double belt = 0) {
    routh::Mechanism<> parts{"x"};
    const Expr x = parts.coordinate(0);
    parts.add_particle(1, x).add_force(force(x, parts.time()), x);
    return parts.add_friction(rate(x) - belt, 1, friction).build();
}

Nonlinear over_a_floor(const Contact& contact, const Plane& floor = {}) {
    routh::Mechanism<> parts = falling_particle(10);
    return parts.add_contact({parts.coordinate(0), parts.coordinate(1)}, floor, contact).build();
}

/// A block at (x, y) along and across the face of a wedge that is at s. Example 8.6 in Villate,
/// Dynamics and Dynamical Systems.
Nonlinear block_on_wedge(double friction, bool can_lift) {
    routh::Mechanism<> parts{"s", "x", "y"};
    const std::vector<Expr> q = parts.coordinates();
    parts.add_particle(2.5, {q[0], 0}).set_gravity({0, -9.8});
    parts.add_particle(0.6, Plane({q[0], 0}, pi / 9).point({q[1], q[2]}));
    (can_lift ? parts.add_one_sided(q[2]) : parts.add_holonomic(q[2]));
    return parts.add_friction(rate(q[1]), parts.multiplier(0), {friction}).build();
}

TEST_CASE("friction stops a block, and it stays" * doctest::skip(is_slow_build)) {
    const Nonlinear block = dragged([](const Expr&, const Expr&) { return 0.5; }, {1});
    const auto check = [&](const auto& method) {
        const Path path = routh::simulate(block, single(0, 1), Grid{0.0, 100.0, 0.3}, method);
        CHECK(gap_of(path, Happening::sticks, 2) < 1e-12);
        CHECK(path.events().size() == 1);
        CHECK(gap_from(path, [](double t) { return t < 2 ? t - t * t / 4 : 1; }) < 1e-12);
        CHECK(path.back().v[0] == 0);
        CHECK(gap(routh::multipliers(block, path).col(0)({1, 100}), column({-1, -0.5})) < 1e-15);
        const routh::EnergyBalance balance = routh::energy_balance(block, path);
        CHECK(gap(balance.work[20], -0.5) < 1e-11);
        CHECK(balance.error.cwiseAbs().maxCoeff() < 1e-11);
    };
    check(routh::Adaptive{});
    check(boost::numeric::odeint::runge_kutta4<Vector>());
    check(routh::GaussLegendre<6>());
    check(routh::Stiff{1e-10});
}

TEST_CASE("a block breaks away at its static limit, and then has its kinetic one") {
    for (const double kinetic : {0.6, 1.0}) {
        const Path path =
            routh::simulate(dragged([](const Expr&, const Expr& t) { return -t; }, {kinetic, 1}),
                            single(0, 0), Grid{0.0, 3.0, 0.25});
        CHECK(gap_of(path, Happening::slips, 1) < 1e-9);
        CHECK(gap_from(path, [&](double t) {
                  return t < 1 ? 0
                               : -std::pow(t - 1, 3) / 6 - (1 - kinetic) * (t - 1) * (t - 1) / 2;
              }) < 1e-9);
    }
}

TEST_CASE("a spring with dry friction loses a fixed amplitude in each swing") {
    const Path path = routh::simulate(dragged([](const Expr& x, const Expr&) { return -x; }, {0.1}),
                                      single(1.05, 0), Grid{0.0, 30.0, 30.0});
    CHECK(gap_of(path, Happening::sticks, 5 * pi) < 1e-8);
    CHECK(gap(path.back(), single(-0.05, 0)) < 1e-9);
}

TEST_CASE("a block on a belt sticks and slips with the exact period") {
    // It sticks from x = 0.2 to 1, and swings about 0.6 from there back to 0.2.
    const double speed = 0.3;
    const Path path =
        routh::simulate(dragged([](const Expr& x, const Expr&) { return -x; }, {0.6, 1}, speed),
                        single(0.2, speed), Grid{0.0, 100.0, 1.0});
    const double period = 0.8 / speed + pi + 2 * std::atan(speed / 0.4);
    const std::vector<double> times = times_of(path, Happening::sticks);
    REQUIRE(times.size() == 14);
    CHECK(gap(times.back(), 14 * period) < 1e-7);
}

TEST_CASE("friction that depends on a multiplier gives the block on the wedge, or its paradox") {
    for (const bool can_lift : {false, true}) {
        const State start{Vector::Zero(3), column({0, -1, 0})};
        const Nonlinear system = block_on_wedge(0.5, can_lift);
        const Path path = routh::simulate(system, start, Grid{0.0, 2.0, 0.5});
        // The closed form, with D = M + m (sin α − μ cos α) sin α.
        CHECK(gap_of(path, Happening::sticks, 0.6370177348929) < 1e-12);
        CHECK(gap(path.back().v, column({-0.1818759911199, 0, 0})) < 1e-12);
        CHECK(gap(routh::multipliers(system, path).col(0)({0, 4}),
                  column({5.583983053604, 5.525392610221})) < 1e-12);
        CHECK(routh::accelerations(block_on_wedge(0.3640, can_lift), at_rest(3)).norm() < 1e-14);
        CHECK(routh::accelerations(block_on_wedge(0.3639, can_lift), at_rest(3))[1] < -1e-4);
        CHECK(routh::multipliers(block_on_wedge(13.328, can_lift), start)[0] > 1e5);
        CHECK_REFUSED("Painleve", routh::simulate(block_on_wedge(13.329, can_lift), start,
                                                  Grid{0.0, 1.0, 0.1}));
        CHECK(routh::accelerations(block_on_wedge(20, can_lift), at_rest(3)).norm() < 1e-14);
    }
}

TEST_CASE("a ball's bounces pile up at the exact time, and it then lies still") {
    for (const double restitution : {0.0, 0.5, 0.95}) {
        for (const double height : {0.0, 1000.0}) {
            const Nonlinear ball = over_a_floor({restitution}, Plane({0, height}, 0));
            const Path path = routh::simulate(ball, planar(0, height + 5, 1), Grid{0.0, 50.0, 0.7});
            const std::vector<double> impacts = times_of(path, Happening::impact);
            CHECK(gap(impacts.at(0), 1) < 1e-12);
            CHECK(gap(impacts.at(restitution > 0 ? 2 : 0),
                      1 + 2 * restitution * (1 + restitution)) < 1e-11);
            CHECK(gap_of(path, Happening::closes, (1 + restitution) / (1 - restitution)) < 1e-3);
            CHECK(gap(path.back(), planar(50, height, 1)) < 1e-11);
            CHECK(path.positions().col(1).minCoeff() > height - 1e-11);
            const routh::EnergyBalance balance = routh::energy_balance(ball, path);
            CHECK(gap(balance.jumps[71], -50) < 1e-7);
            CHECK(balance.error.cwiseAbs().maxCoeff() < 1e-7);
        }
    }
    const Path elastic = routh::simulate(over_a_floor({1}), planar(0, 5), Grid{0.0, 200.0, 200.0});
    CHECK(elastic.events().size() == 100);
    CHECK(gap(elastic.back(), planar(0, 5)) < 1e-8);
}

TEST_CASE("a particle leaves a sphere where cos θ = 2/3, and a string goes slack") {
    const Nonlinear on_sphere = falling_particle(10).build().with_one_sided(
        [](const Exprs& q, const Expr& /*t*/) { return q.norm() - 1; });
    const Path path = routh::simulate(on_sphere, planar(0, 1, 0.3), Grid{0.0, 3.0, 0.1});
    REQUIRE(path.events().size() == 1);
    CHECK(gap(path.events()[0].after.q[1], (2 + 0.09 / 10) / 3) < 1e-9);

    // With v² = 3.5 g l the string slackens at 120°, and is taut again at the very bottom.
    routh::Mechanism<> parts = falling_particle(10);
    parts.add_tether({{0, 0}, {parts.coordinate(0), parts.coordinate(1)}}, 1);
    const Path swing =
        routh::simulate(parts.build(), planar(0, -1, std::sqrt(35)), Grid{0.0, 5.0, 0.1});
    REQUIRE(swing.events().size() == 3);
    CHECK(swing.events()[0].kind == Happening::opens);
    CHECK(gap(swing.events()[0].after.q[1], 0.5) < 1e-9);
    CHECK(gap(swing.events()[1].after, planar(0, -1, -std::sqrt(1.25))) < 1e-8);
    CHECK(swing.events()[2].kind == Happening::closes);
}

TEST_CASE("a shaken table throws a load off when it falls faster than g") {
    routh::Mechanism<> parts = falling_particle(10);
    parts.add_one_sided(parts.coordinate(1) - 0.2 * sin(10 * parts.time()));
    const Path path = routh::simulate(parts.build(), planar(0, 0, 0, 2), Grid{0.0, 10.0, 0.01});
    const std::vector<double> times = times_of(path, Happening::opens);
    REQUIRE(times.size() == 16);
    CHECK(gap(times.back(), (pi / 6 + 30 * pi) / 10) < 1e-9);
}

TEST_CASE("impacts exchange momentum, and their friction spins a ball") {
    routh::Mechanism<> pair(2);
    pair.add_particle(1, pair.coordinate(0)).add_particle(3, pair.coordinate(1));
    pair.add_one_sided(pair.coordinate(1) - pair.coordinate(0), 0.5);
    CHECK(gap(finely(pair.build(), planar(0, 1, 4), 1).v, column({-0.5, 1.5})) < 1e-13);

    for (const double friction : {0.01, 1.0}) {
        routh::Mechanism<> parts{"x", "y", "angle"};
        const Plane ball({parts.coordinate(0), parts.coordinate(1)}, parts.coordinate(2));
        parts.add_body(1, 0.4, ball).add_contact(ball, 1, Plane(), {0.8, Friction{friction}});
        // The impulse along the floor is μ times the normal one, or what ends the slip.
        const double impulse = std::min(friction * 1.8 * 5, 2.0);
        CHECK(gap(finely(parts.build(), {column({0, 2, 0}), column({7, -5, 0})}, 1).v,
                  column({7 - impulse, 4, -impulse / 0.4})) < 1e-12);
    }
}

TEST_CASE("friction in a plane opposes the slip, whichever way that turns") {
    routh::Mechanism<> parts(3);
    const std::vector<Expr> q = parts.coordinates();
    // On a slope with tan α = μ, v (1 + cos of its angle from the fall line) is constant.
    parts.add_particle(2, {q[0], q[1], q[2]});
    parts.add_contact({q[0], q[1], q[2]}, routh::Frame<3>(), {.friction = Friction{0.5}});
    const State across{Vector::Zero(3), column({0, 2, 0})};
    CHECK(gap(finely(parts.set_gravity({5, 0, -10}).build(), across, 10).v, column({1, 0, 0})) <
          1e-9);
    // Under k = 1/2 of the limit f it stops after u/(f (1 − k²)), having gone k u²/(4 f (1 − k²))
    // down and 2 u²/(f (4 − k²)) across.
    const Path path =
        routh::simulate(parts.set_gravity({2.5, 0, -10}).build(), across, Grid{0.0, 2.0, 0.1});
    CHECK(gap_of(path, Happening::sticks, 2 / 3.75) < 1e-6);
    CHECK(gap(path.back().q, column({2.0 / 15, 1.6 / 3.75, 0})) < 1e-9);
    const Nonlinear steep = parts.set_gravity({6, 8, -10}).build();
    CHECK(gap(finely(steep, at_rest(3), 2).q, column({6, 8, 0})) < 1e-10);
}

TEST_CASE("a sliding ball begins to roll at 5/7 of its speed") {
    routh::Mechanism<> parts(6);
    const std::vector<Expr> q = parts.coordinates();
    const auto ball = routh::Frame<3>()
                          .translated({q[0], q[1], q[2]})
                          .rotated_z(q[3])
                          .rotated_x(q[4])
                          .rotated_y(q[5]);
    parts.add_body(1, 0.4, ball).set_gravity({0, 0, -10});
    parts.add_contact(ball, 1, routh::Frame<3>(), {.friction = Friction{0.2}});
    const State start{column({0, 0, 1, 0.5, 0, 0}),
                      column({0.7 * std::cos(0.6), 0.7 * std::sin(0.6), 0, 0, 0, 0})};
    const Path path = routh::simulate(parts.build(), start, Grid{0.0, 1.0, 0.5});
    CHECK(gap_of(path, Happening::sticks, 0.1) < 1e-7);
    CHECK(gap(path.back().v.head(3), start.v.head(3) * 5 / 7) < 1e-9);
}

/// A box of 2 by 1 with a contact at each corner.
Nonlinear box_on_slope(double slope, const Contact& contact, double size = 1, double mass = 1) {
    routh::Mechanism<> parts{"x", "y", "angle"};
    const Plane box({parts.coordinate(0), parts.coordinate(1)}, parts.coordinate(2));
    parts.add_body(mass, mass * size * size * 5 / 12, box);
    for (const double y : {-0.5, 0.5}) {
        for (const double x : {-1.0, 1.0}) {
            parts.add_contact(box.point({x * size, y * size}), Plane(), contact);
        }
    }
    return parts.set_gravity({10 * size * slope, -10 * size}).build();
}

TEST_CASE("a box on two corners holds, slides or tips as statics says") {
    const State flat{column({0, 0.5, 0}), Vector::Zero(3)};
    const Contact rough{.friction = Friction{0.3, 0.5}};
    CHECK(gap(finely(box_on_slope(0.49, rough), flat, 1), flat) < 1e-14);
    const Vector forces = routh::multipliers(box_on_slope(0.49, rough), flat);
    CHECK(gap(forces[1] + forces[3], -4.9) < 1e-13);
    CHECK(std::abs(forces[1]) <= 0.5 * forces[0] + 1e-13);
    CHECK(gap(finely(box_on_slope(0.51, rough), flat, 1).v, column({2.1, 0, 0})) < 1e-12);
    // About the corner, I = 5/12 + 5/4.
    CHECK(gap(routh::accelerations(box_on_slope(2.2, {.friction = Friction{5}}), flat)[2], -0.6) <
          1e-13);
}

TEST_CASE("a ladder with friction at both ends stands down to its critical angle") {
    routh::Mechanism<> parts{"x", "y", "angle"};
    const Plane bar({parts.coordinate(0), parts.coordinate(1)}, -parts.coordinate(2));
    parts.add_body(1, 1.0 / 3, bar).set_gravity({0, -10});
    parts.add_contact(bar.point({1, 0}), Plane(), {.friction = Friction{0.4}});
    parts.add_contact(bar.point({-1, 0}), Plane({0, 0}, -pi / 2), {.friction = Friction{0.3}});
    const double critical = std::atan((1 - 0.4 * 0.3) / (2 * 0.4));
    const auto fall = [&](double angle) {
        const State start{column({std::cos(angle), std::sin(angle), angle}), Vector::Zero(3)};
        return angle - finely(parts.build(), start, 1).q[2];
    };
    CHECK(std::abs(fall(critical + 1e-6)) < 1e-14);
    CHECK(fall(critical - 1e-6) > 1e-7);
}

TEST_CASE("a thrown box comes to rest on a side, in any units") {
    std::mt19937 random(11);
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (int trial = 0; trial < (is_slow_build ? 1 : 24); ++trial) {
        CAPTURE(trial);
        const double size = std::pow(1e3, uniform(random));
        const Contact contact{0.2 * (trial % 4), Friction{0.4 + 0.2 * uniform(random), 0.6}};
        const Nonlinear box =
            box_on_slope(0.1 * (trial % 2), contact, size, std::pow(1e6, uniform(random)));
        const State start{column({0, 2 * size, 3 * uniform(random)}),
                          column({3 * size * uniform(random), 0, 5 * uniform(random)})};
        const Path path = routh::simulate(box, start, Grid{0.0, 30.0, 0.1});
        CHECK(path.back().v.norm() == 0);
        CHECK(std::abs(std::sin(2 * path.back().q[2])) < 1e-10);
        CHECK(routh::constraint_residuals(box, path)(Eigen::seq(0, 300), {0, 2, 4, 6}).minCoeff() >
              -1e-10 * size);
        CHECK(gap(routh::constraint_forces(box, path.back())[1] / box.mass(start)(0, 0),
                  10 * size) < 1e-10 * size);
    }
}

TEST_CASE("bad contacts are refused") {
    CHECK_REFUSED("restitution is 1.5", over_a_floor({1.5}));
    CHECK_REFUSED("restitution is -1", over_a_floor({parameter("e", 0.5)}).with_parameter("e", -1));
    CHECK_REFUSED("kinetic coefficient is -0.1", over_a_floor({0, Friction{-0.1}}));
    CHECK_REFUSED("give the kinetic coefficient first", over_a_floor({0, Friction{0.5, 0.3}}));
    CHECK_REFUSED("residual -0.1",
                  routh::simulate(over_a_floor({}), planar(0, -0.1), Grid{0.0, 1.0, 0.1}));
    CHECK(gap(routh::consistent_state(over_a_floor({}), planar(3, -0.1)), planar(3, 0)) < 1e-15);
    CHECK_REFUSED("backward", routh::simulate(over_a_floor({}), planar(0, 1), Grid{1.0, 0.0, 0.1}));
    CHECK_REFUSED("hand the stepper to simulate", routh::ode(over_a_floor({})));
    CHECK_REFUSED("the rate of the slip",
                  falling_particle().build().with_friction(
                      [](const Exprs& q, const Exprs&, const Expr&) { return q[0]; }, 1, {0.1}));
}

} // namespace
} // namespace test
