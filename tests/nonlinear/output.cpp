#include "support/mechanisms.hpp"

#include <routh/nonlinear/output.hpp>

#include <sstream>

namespace test::of_outputs {

using routh::output;
using routh::rate;

/// A unit mass on a rod of length 2, whose angle is from the downward vertical.
struct Swing {
    routh::Mechanism<1> parts{"theta"};
    Expr theta = parts.coordinate(0);
    Expr length = parameter("length", 2);
    Eigen::Vector2<Expr> bob{length * sin(theta), -length* cos(theta)};
    routh::Lagrangian<1> system = parts.set_gravity({0, -9.81}).add_particle(1, bob).build();
    State state = single(0.4, 1.5);
    double s = std::sin(0.4);
    double c = std::cos(0.4);
    double alpha = -9.81 / 2 * s;
};

TEST_CASE_FIXTURE(Swing, "an output has the derivatives of a position") {
    const routh::Output tip = output(system, bob);
    const Vector expected = 2 * (alpha * column({c, s}) + 2.25 * column({-s, c}));
    CHECK(gap(tip(state), column({2 * s, -2 * c})) < 1e-15);
    CHECK(gap(tip.rate(state), column({3 * c, 3 * s})) < 1e-15);
    CHECK(gap(tip.acceleration(state), expected) < 1e-14);
    CHECK(gap(tip.jacobian(state), column({2 * c, 2 * s})) < 1e-15);
    CHECK(gap(tip.velocity_jacobian(state), column({0, 0})) == 0);
    CHECK(gap(output(system, rate(rate(bob)))(state), expected) < 1e-14);
    CHECK(gap(output(parts, bob).acceleration(state, column({alpha})), expected) < 1e-14);
    CHECK(gap(output(system.with_parameter("length", 3), bob)(state), 1.5 * tip(state)) < 1e-15);
    CHECK(output(system, parameter("gain", 5) * theta)(state)[0] == 2);
}

TEST_CASE_FIXTURE(Swing, "an output of time and velocity has the jerk in its acceleration") {
    const routh::Output y = output(
        system, [](const auto& /*q*/, const auto& v, const auto& t) { return t * t * v[0]; });
    const double jerk = -9.81 / 2 * c * 1.5;
    CHECK(gap(y(state, 3)[0], 13.5) < 1e-14);
    CHECK(gap(y.rate(state, 3)[0], 9 + 9 * alpha) < 1e-13);
    CHECK(gap(y.acceleration(state, 3)[0], 3 + 12 * alpha + 9 * jerk) < 1e-13);
    CHECK(y.velocity_jacobian(state, 3)(0, 0) == 9);
    CHECK_REFUSED("needs the rates of the accelerations", y.acceleration(state, column({1})));

    // The same swing as a constraint: θ' = (x y' − y x')/2².
    routh::Mechanism free{"x", "y"};
    const auto [x, z] = free.coordinates();
    free.set_gravity({0, -9.81}).add_particle(1, {x, z}).add_rod({0, 0}, {x, z}, 2);
    const State same = planar(2 * s, -2 * c, 3 * c, 3 * s);
    const routh::Output spin = output(free.build(), (x * rate(z) - z * rate(x)) / 4);
    CHECK(gap(spin.acceleration(same)[0], jerk) < 1e-13);
    const routh::Output tension = output(free.build(), {x, free.multiplier(0)}, {"x", "tension"});
    CHECK(gap(tension(same)[1], 9.81 * c + 4.5) < 1e-13);
    CHECK_REFUSED("the rate of \"tension\" is not available", tension.rate(same));
}

TEST_CASE("an output follows a contact") {
    auto parts = falling_particle();
    const Expr y = parts.coordinate(1);
    const routh::Output height = output(parts.add_one_sided(y).build(), y);
    CHECK(gap(height.acceleration(planar(0, 0))[0], 0) < 1e-14);
    CHECK(gap(height.acceleration(planar(0, 1))[0], -9.81) < 1e-14);
}

TEST_CASE("a tumbling body's outputs obey Euler's equations") {
    routh::Mechanism<> parts;
    const auto body = parts.ball_joint("body", routh::Frame<3>());
    const auto system = parts.add_body(1, {2, 3, 4}, body).build();
    // Turned a quarter about z, with the spin (1, 2, 3) in its own axes.
    const double h = std::sqrt(0.5);
    const State state{column({h, 0, 0, h}), column({-3, -1, 3, 3}) * h / 2};
    const routh::Output spin = output(system, body.angular_velocity());
    CHECK(gap(spin(state), column({1, 2, 3})) < 1e-14);
    CHECK(gap(spin.rate(state), column({-3, 2, -0.5})) < 1e-13);
    CHECK(gap(spin.acceleration(state), column({-2.5, -19.0 / 3, 1})) < 1e-12);
    const routh::Output axes = output(system, body.rotation(), "R");
    CHECK(gap(axes(state), column({0, 1, 0, -1, 0, 0, 0, 0, 1})) < 1e-15);
    CHECK(axes.names()[1] == "R_1_0");
    CHECK(gap(axes.jacobian(state) * state.v, axes.rate(state)) < 1e-14);
}

TEST_CASE_FIXTURE(Swing, "outputs go along a path, into CSV and into plots") {
    const auto path = routh::simulate(system, state, Grid{0.0, 0.2, 0.1});
    const routh::Output tip = output(system, bob, "tip");
    CHECK(gap(tip(path).col(0), 2 * path.positions().array().sin().matrix()) < 1e-15);
    CHECK(gap(tip.rate(path).row(2).transpose(), tip.rate(path.back())) == 0);
    CHECK(gap(tip.acceleration(path).row(2).transpose(), tip.acceleration(path.back())) == 0);

    std::stringstream stream;
    routh::write_csv(stream, system, path, tip,
                     output(system, {parts.time(), 7, theta}, {"theta", "=A1", "tip_x"}));
    std::string line;
    std::getline(stream, line);
    CHECK(line == "t,theta,theta_rate,kinetic_energy,potential_energy,energy,"
                  "tip_x,tip_y,theta_2,\"'=A1\",tip_x_2");
    std::getline(stream, line);
    CHECK(line.ends_with(",0,7,0.4"));

    const routh::Plot plot = routh::time_history(tip, path, {1}, "m");
    CHECK(plot.y.name == "tip_y");
    CHECK(gap(plot.curves[0].y, tip(path).col(1)) == 0);
    CHECK(routh::time_history(system, path, tip).curves.size() == 2);
    CHECK_REFUSED("no entry 2", routh::time_history(tip, path, {2}));
}

TEST_CASE_FIXTURE(Swing, "an output refuses what it cannot give") {
    CHECK_REFUSED("no entries", output(system, std::vector<Expr>{}));
    CHECK_REFUSED("2 entries and 3 names", output(system, bob, {"a", "b", "c"}));
    CHECK_REFUSED("another mechanism", output(system, routh::Mechanism{"x"}.coordinate(0)));
    CHECK_REFUSED("state.q has 2 entries", output(system, bob)(at_rest(2)));
    CHECK_REFUSED("\"root\" is", output(system, sqrt(-theta), "root")(state));
    CHECK_REFUSED("build()", output(parts, bob).acceleration(state));
    CHECK_REFUSED("holds an acceleration", output(system, rate(rate(theta))).jacobian(state));
}

} // namespace test::of_outputs
