#include "support/bodies.hpp"

namespace test {
namespace {

TEST_CASE("a free body flips as the elliptic functions say") {
    // Jacobi's elliptic functions and a quadrature for the precession.
    const Nonlinear body = free_body({2, 3, 4});
    const Path path = routh::simulate(body, spinning({0.01, 2, 0.01}), Grid{0, 50, 5},
                                      routh::Adaptive{.tolerance = 1e-13});
    CHECK(gap(spin_at(path.state(2)), column({-1.630631685, 0.6744284564, 1.153052404})) < 1e-8);
    CHECK(gap(spin_at(path.back()), column({-0.5729201428, -1.887454197, 0.4051774241})) < 1e-7);
    CHECK(gap(rotation_at(path.back()), Matrix{{-0.4867480155, -0.151284903, -0.8603425176},
                                               {-0.1836574359, -0.9451526892, 0.2701043138},
                                               {-0.854017749, 0.2894810395, 0.4322665985}}) < 1e-7);
}

TEST_CASE("a heavy top passes through the upright by every method, and stays normalised") {
    // The elliptic closed form of cos(theta), with quadratures for the other angles.
    const Matrix rotation{{0.9670465518, -0.192232722, -0.166935758},
                          {0.1693958536, 0.9752950473, -0.1417907457},
                          {0.190068439, 0.1088400265, 0.9757191384}};
    const auto check = [&](const auto& method) {
        const Path path =
            routh::simulate(heavy_top(), spinning({5, 0, 100}), Grid{0, 0.5, 0.1}, method);
        CHECK(gap(spin_at(path.back()), column({1.024509242, 5.647142865, 100})) < 1e-6);
        CHECK(gap(rotation_at(path.back()), rotation) < 1e-7);
        CHECK(gap(path.positions().rowwise().norm(), Vector::Ones(6)) < 1e-15);
    };
    check(routh::Adaptive{});
    check(routh::RungeKutta4{.max_step = 1e-4});
    check(routh::Stepping{routh::GaussLegendre<6>{}, 2e-3});
    check(routh::Stiff{1e-10});
}

TEST_CASE("a free body's angular momentum is found, and holds over 10,000 turns") {
    const Nonlinear body = free_body({2, 3, 4});
    const State start = spinning({0.3, 2, -0.4}, turn_about({1, 2, 3}, 1));
    const Vector momentum = rotation_at(start) * diagonal({2, 3, 4}) * spin_at(start);
    CHECK(routh::symmetry_names(body) ==
          std::vector<std::string>{"body about x", "body about y", "body about z"});
    CHECK(routh::are_symmetries_proved(body));
    CHECK(gap(routh::conserved_momenta(body, start), momentum) < 1e-14);

    const double duration = (is_slow_build ? 20 : 10'000) * pi;
    const Grid grid{0, duration, duration / 10};
    const State end =
        routh::simulate(body, start, grid, routh::Stepping{routh::GaussLegendre<6>{}, 0.25}).back();
    CHECK(gap(rotation_at(end) * diagonal({2, 3, 4}) * spin_at(end), momentum) < 1e-9);
    CHECK(gap(end.q.norm(), 1) < 1e-15);
    const State adaptive = routh::simulate(body, start, grid).back();
    MESSAGE("the default method loses "
            << gap(routh::conserved_momenta(body, adaptive), momentum) / momentum.norm());
    CHECK(gap(routh::conserved_momenta(body, adaptive), momentum) < 1e-6 * momentum.norm());
}

TEST_CASE("only those turns are symmetries that gravity and the body allow") {
    const Nonlinear top = heavy_top();
    CHECK(routh::symmetry_names(top) ==
          std::vector<std::string>{"top about z", "top about its own z"});
    const State state = spinning({5, 1, 100}, turn_about({1, 0, 0}, 0.3));
    const Vector momentum = rotation_at(state) * diagonal({6e-4, 6e-4, 2e-4}) * spin_at(state);
    CHECK(gap(routh::conserved_momenta(top, state), column({momentum[2], 0.02})) < 1e-16);

    // A thrown body keeps its angular momentum about its centre, which is away from the joint.
    routh::Mechanism<> parts;
    parts.add_body(3, {2, 3, 4}, parts.free_joint("b", Space{}).translated({0.1, 0.2, 0.3}));
    CHECK(routh::symmetry_names(parts.build()).size() == 6);
    const Nonlinear thrown = parts.set_gravity({0, 0, -9.81}).build();
    const State start = joined({column({1, 2, 3}), column({1, 0, 5})}, state);
    const Vector kept = routh::conserved_momenta(thrown, start);
    REQUIRE(kept.size() == 6);
    CHECK(gap(kept.tail(3), rotation_at(state) * diagonal({2, 3, 4}) * spin_at(state)) < 1e-11);
    const Path path = routh::simulate(thrown, start, Grid{0, 0.2, 0.1});
    CHECK(gap(routh::conserved_momenta(thrown, path.back()), kept) < 1e-6);

    // Reduction removes the shifts, and leaves an attitude.
    const auto reduced = routh::reduce(thrown, start);
    CHECK(reduced.system().size() == 5);
    const Nonlinear idle = reduced.system().with_force(
        [](const auto& q, const auto&, const auto&) { return (0 * q).eval(); });
    CHECK(gap(reduced.lift(routh::simulate(idle, reduced.start(), path.grid())), path) < 1e-6);
}

TEST_CASE("the turns of two ball joints are proved symmetries, alone and together") {
    routh::Mechanism<> parts;
    const Space upper = parts.ball_joint("a", {});
    const Space lower = parts.ball_joint("b", upper.translated({0, 0, -1}));
    parts.add_body(1, {0.1, 0.1, 0.02}, upper.translated({0, 0, -0.5})).set_gravity({0, 0, -9.81});
    const Nonlinear system =
        parts.add_body(1, {0.1, 0.12, 0.03}, lower.translated({0, 0, -0.5})).build();
    CHECK(routh::symmetry_names(system) ==
          std::vector<std::string>{"a about z", "-a about its own z + b about z"});
    CHECK(routh::are_symmetries_proved(system));
}

TEST_CASE("a free joint's travel is along the parent's axes, and its quaternion begins with w") {
    routh::Mechanism<> parts;
    const Nonlinear sphere = parts.add_body(1, 0.4, parts.free_joint("s", Space{})).build();
    const Quaterniond yawed = turn_about({0, 0, 1}, pi / 2);
    const State start = joined({Vector::Zero(3), column({1, 0, 0})},
                               spinning(yawed.inverse() * Vector3d::UnitX(), yawed));
    CHECK(gap(routh::simulate(sphere, start, Grid{0, 1, 1}).back().q,
              column({1, 0, 0, 0.6205446, 0.3390050, -0.3390050, 0.6205446})) < 1e-7);
    CHECK(gap(routh::neutral_state(sphere).q, column({0, 0, 0, 1, 0, 0, 0})) == 0);
    CHECK_REFUSED("joint \"s\" has the length 0",
                  routh::simulate(sphere, at_rest(7), Grid{0, 1, 1}));
    CHECK_REFUSED("change the length",
                  routh::simulate(sphere, State{start.q, start.q}, Grid{0, 1, 1}));
    CHECK(gap(routh::consistent_state(sphere, State{2 * start.q, 2 * start.v}).q.tail(4),
              start.q.tail(4)) < 1e-15);
}

TEST_CASE("a start keeps its spin when it is turned, and may have rates that are all but zero") {
    routh::Mechanism<> parts;
    const Space top = parts.ball_joint("top", {});
    const Nonlinear system = parts.add_body(1, {2, 3, 4}, top).build();
    const State turned =
        routh::state_where(system, {{top, turn_about({1, 0, 1}, 2)}}, spinning({1, 2, 100}));
    CHECK(gap(spin_at(turned), column({1, 2, 100})) < 1e-12);
    const State faint{turned.q, Vector::Constant(4, std::numeric_limits<double>::denorm_min())};
    CHECK(gap(routh::simulate(system, faint, Grid{0, 1, 1}).back().q, turned.q) < 1e-15);
}

TEST_CASE("a free body in the plane keeps its angular momentum, wherever its centre is") {
    routh::Mechanism<> parts;
    parts.add_body(2, 0.5, parts.free_joint("f", routh::Frame<2>{}).translated({1, 0}));
    // The centre is at (1, 2), and moves at (3, 4).
    CHECK(gap(routh::conserved_momenta(parts.build(), State{column({0, 2, 0}), column({3, 0, 4})}),
              column({6, 8, 0.5 * 4 + 2 * (1 * 4 - 2 * 3)})) < 1e-14);
}

TEST_CASE("a rattleback reverses its spin" * doctest::skip(is_slow_build)) {
    // Kane and Levinson's parameters. The states are from reduced equations in the angular velocity
    // and the vertical, which agree with Newton and Euler's to 2e-9.
    routh::Mechanism<> parts;
    const Space stone = parts.free_joint("stone", Space{});
    parts.add_body(1, 1e-4 * Matrix{{2, -0.2, 0}, {-0.2, 16, 0}, {0, 0, 17}},
                   stone.translated({0, 0, -0.01}));
    parts.add_rolling_ellipsoid(stone, {0.2, 0.03, 0.02}).set_gravity({0, 0, -9.81});
    const Nonlinear system = parts.build();
    const Quaterniond tilt = turn_about({1, 0, 0}, pi / 360) * turn_about({0, 1, 0}, pi / 360);
    const State start = routh::consistent_state(
        system, joined(at_rest(3), spinning({0, 0, -5}, tilt)), 0, {3, 4, 5, 6});
    const Path path =
        routh::simulate(system, start, Grid{0, 5, 1}, routh::Adaptive{.tolerance = 1e-12});
    CHECK(gap(spin_at(path.state(1), 3), column({5.04104231, 1.76142317, -3.11754354})) < 1e-7);
    CHECK(gap(rotation_at(path.state(1), 3).row(2),
              Matrix{{-0.0231649166, -0.00600434243, 0.999713626}}) < 1e-8);
    CHECK(gap(spin_at(path.back(), 3), column({-2.1978411, -1.745176, 4.16424605})) < 1e-7);
}

TEST_CASE("a ball with backspin slides, and then rolls at the speed that its momentum gives") {
    routh::Mechanism<> parts;
    const Space ball = parts.free_joint("ball", Space{});
    parts.add_body(2, routh::sphere_inertia(2, 0.1), ball).set_gravity({0, 0, -9.81});
    parts.add_contact(ball, 0.1, Space{}, {.restitution = 0.3, .friction = routh::Friction{0.3}});
    const State start = joined({column({0, 0, 0.3}), column({3, 1, 0})}, spinning({0, -20, 5}));
    const State end = routh::simulate(parts.build(), start, Grid{0, 2, 0.5}).back();
    // v = (5 v0 + 2 r ω × z)/7.
    CHECK(gap(end.v.head(3), column({11.0 / 7, 5.0 / 7, 0})) < 1e-7);
    CHECK(gap(rotation_at(end, 3) * spin_at(end, 3), column({-50.0 / 7, 110.0 / 7, 5})) < 1e-6);
    CHECK(gap(end.q.tail(4).norm(), 1) < 1e-15);
}

} // namespace
} // namespace test
