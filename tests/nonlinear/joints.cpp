#include "support/mechanisms.hpp"

namespace test {
namespace {

using routh::Waypoint;

TEST_CASE("a string over three pulleys has the textbook's four tensions") {
    routh::Mechanism<> parts{"y1", "y2", "y3", "a1", "a2", "a3"};
    const std::vector<Expr> q = parts.coordinates();
    const Expr r = parameter("r", 0.1);
    const routh::Frame<2> left({-2 * r, 0}, q[3]);
    const routh::Frame<2> moving({0, -q[1]}, q[4]);
    const routh::Frame<2> right({2 * r, 0}, q[5]);
    parts.add_particle(8, {-3 * r, -q[0]}).add_particle(5, {3 * r, -q[2]}).set_gravity({0, -9.8});
    parts.add_body(1, r * r / 2, left).add_body(9, r * r, moving).add_body(1, r * r / 2, right);
    parts.add_string({{-3 * r, -q[0]},
                      Waypoint::clockwise(left, r),
                      Waypoint::anticlockwise(moving, r),
                      Waypoint::clockwise(right, r),
                      {3 * r, -q[2]}},
                     {1, 2, 3, 0, 0, 0});
    const Nonlinear system = parts.build().with_parameter("r", 0.25);
    const State end = finely(system, {column({1, 2, 3, 0, 0, 0}), Vector::Zero(6)}, 1);
    // Villate, Dynamics and Dynamical Systems, example 8.2; the tensions by Newton's laws.
    CHECK(gap(end.v.head(4), column({3.15, -1.4875, -0.175, 3.15 / 0.25})) < 1e-11);
    CHECK(gap(routh::multipliers(system, end), column({608, 590, 571, 570}) * 9.8 / 112) < 1e-11);
}

TEST_CASE("a string that unwinds from a post follows its involute") {
    routh::Mechanism<> parts = falling_particle(0);
    const Waypoint bob(parts.coordinate(0), parts.coordinate(1));
    parts.add_string({Waypoint::clockwise(routh::Frame<2>(), 0.5), bob}, {2, 0.5});
    // The speed stays 1, and the free length obeys l l' = r v.
    const State end = finely(parts.build(), planar(2, 0.5, 0, 1), 3);
    CHECK(gap(end.q.squaredNorm(), 0.25 + 4 + 3) < 1e-11);
    CHECK(gap(routh::multipliers(parts.build(), end), column({1 / std::sqrt(7)})) < 1e-11);
    CHECK_REFUSED("constraint 0", finely(parts.build(), planar(2, 0.5, 0, 1), 30));
    CHECK_REFUSED("overlap",
                  parts.add_string({Waypoint::clockwise(routh::Frame<2>(), 0.5), bob}, {0, 0}));
    CHECK_REFUSED("two ends", parts.add_string({bob}, {0, 0}));
    CHECK_REFUSED("taut_at", parts.add_string({bob, {0, 0}}, {1}));
}

TEST_CASE("a hanging strand needs no root, and ends the motion when it is used up") {
    // A drum winds a block up from 1 m below its centre, at a steady 1 m/s.
    routh::Mechanism<> parts{"y"};
    const Expr y = parts.coordinate(0);
    const Expr radius = routh::parameter("r", 0.1);
    const routh::Frame<2> drum({0, 0}, parts.time() / radius);
    parts.set_gravity({0, -1}).add_particle(2, {radius, y});
    parts.add_string({Waypoint::clockwise(drum, radius), {radius, y}}, {-1});
    const Nonlinear hoist = parts.build().with_parameter("r", 0.3);
    CHECK(routh::equations_text(hoist).find("sqrt") == std::string::npos);
    CHECK(gap(finely(hoist, single(-1, 1), 0.75), single(-0.25, 1)) < 1e-11);
    CHECK_REFUSED("run into it", finely(hoist, single(-1, 1), 1.25));
}

TEST_CASE("the length of a hanging strand is not printed, and breaks no symmetry") {
    // Equal blocks of 2 kg balance over a wheel of 3 kg m² and 0.5 m, so p = (3 + 2·2·0.25) angle'.
    routh::Mechanism<> parts{"angle", "left", "right"};
    const std::vector<Expr> q = parts.coordinates();
    parts.set_gravity({0, -9.81}).add_inertia(3, q[0]);
    parts.add_particle(2, {-0.5, q[1]}).add_particle(2, {0.5, q[2]});
    const State start{column({20, -1, -2}), column({1, -0.5, 0.5})};
    const auto wheel = Waypoint::clockwise(routh::Frame<2>({0, 0}, q[0]), 0.5);
    const Nonlinear balanced =
        parts.add_string({{-0.5, q[1]}, wheel, {0.5, q[2]}}, start.q).build();
    CHECK(routh::equations_text(balanced).find("select") == std::string::npos);
    const double turn = routh::symmetries(balanced)(0, 0);
    CHECK(gap(routh::conserved_momenta(balanced, start), column({4 * turn})) < 1e-12);
    // At the angle 0, where the reduced system stands, the left strand would be used up.
    const auto reduced = routh::reduce(balanced, start);
    const auto path =
        reduced.lift(routh::simulate(reduced.system(), reduced.start(), Grid{0.0, 2.0, 1.0}));
    CHECK(gap(path.back().q, column({22, -2, -1})) < 1e-8);
}

TEST_CASE("a wall at a right angle leaves the momentum along it conserved") {
    routh::Mechanism<> parts{"x", "y"};
    const std::vector<Expr> q = parts.coordinates();
    const routh::Frame<2> wall({0, 0}, std::numbers::pi / 2);
    parts.add_particle(1, {q[0], q[1]}).add_contact({q[0], q[1]}, wall);
    CHECK(routh::cyclic_coordinates(parts.build()) == std::vector<Eigen::Index>{1});
}

TEST_CASE("ideal pulleys pass the tension on") {
    // A 6 kg block hangs in the loop of a tackle, and 4 kg on its free end. By hand, with g = 1:
    // 2 T - 6 = 6 a and T - 4 = -8 a, so a = 1/11 and T = 36/11.
    routh::Mechanism<> parts{"block", "end"};
    const Expr block = parts.coordinate(0);
    const Expr end = parts.coordinate(1);
    parts.set_gravity({0, -1}).add_particle(6, {0.1, block}).add_particle(4, {0.4, end});
    const State rest{column({-1, -2}), column({0, 0})};
    parts.add_string({{0, 0},
                      routh::Waypoint::anticlockwise(routh::Frame<2>({0.1, block}, 0), 0.1),
                      routh::Waypoint::clockwise(routh::Frame<2>{}.translated({0.3, 0}), 0.1),
                      {0.4, end}},
                     rest.q);
    CHECK(gap(routh::accelerations(parts.build(), rest), column({1.0 / 11, -2.0 / 11})) < 1e-14);
    CHECK(gap(routh::multipliers(parts.build(), rest), column({36.0 / 11})) < 1e-14);
}

TEST_CASE("an eyelet passes the tension on") {
    routh::Mechanism<> parts(2);
    const std::vector<Expr> y = parts.coordinates();
    parts.add_particle(3, {0, y[0]}).add_particle(1, {1, y[1]}).set_gravity({0, -10});
    parts.add_string({{0, y[0]}, {0, 0}, {1, 0}, {1, y[1]}}, {-1, -1});
    CHECK(gap(routh::multipliers(parts.build(), planar(-1, -1)), column({15})) < 1e-14);
}

TEST_CASE("a wheel, a rolling body and a slider go down a slope as they should") {
    routh::Mechanism<> free{"x", "y", "angle"};
    const routh::Frame<2> body({free.coordinate(0), free.coordinate(1)}, free.coordinate(2));
    const routh::Frame<2> slope({0, 0}, -pi / 6);
    free.add_body(2, 0.25, body).set_gravity({0, -10});
    const Vector down = column({std::cos(pi / 6), -0.5});
    const State start{column({0.25, std::cos(pi / 6) / 2, -pi / 6}), Vector::Zero(3)};

    const Nonlinear wheel = routh::Mechanism<>(free).add_wheel(body, 0.5, slope).build();
    CHECK(gap(finely(wheel, start, 3).v, column({10 * down[0], -5, -20})) < 1e-11);
    CHECK(gap(routh::multipliers(wheel, start), column({20 * down[0], -10.0 / 3})) < 1e-13);
    const Nonlinear rolling =
        routh::Mechanism<>(free)
            .add_rolling(body, body.origin() + slope.direction({0, -0.5}), slope)
            .build();
    CHECK(gap(finely(rolling, start, 3), finely(wheel, start, 3)) < 1e-11);
    const Nonlinear slider =
        routh::Mechanism<>(free).add_slider(body.translated({0, -0.5}), slope).build();
    CHECK(gap(routh::accelerations(slider, start).head(2), 5 * down) < 1e-14);
    CHECK(gap(routh::multipliers(slider, start), column({20 * down[0], 0})) < 1e-13);
}

TEST_CASE("a hinge and a slider in space leave one motion") {
    routh::Mechanism<> free(6);
    const std::vector<Expr> q = free.coordinates();
    const auto tilted = routh::Frame<3>().rotated({1, 2, 3}, 0.7);
    const auto body =
        tilted.translated({q[0], q[1], q[2]}).rotated_z(q[3]).rotated_y(q[4]).rotated_x(q[5]);
    free.add_body(2, {1, 1, 3}, body.translated({1, 0, 0}))
        .set_gravity(tilted.direction({4, 5, 6}));
    const Nonlinear door = routh::Mechanism<>(free).add_hinge(body, tilted).build();
    CHECK(gap(routh::accelerations(door, at_rest(6)), column({0, 0, 0, 2, 0, 0})) < 1e-13);
    CHECK(gap(routh::multipliers(door, at_rest(6)).tail(2), column({0, 12})) < 1e-13);
    const Nonlinear drawer = routh::Mechanism<>(free).add_slider(body, tilted).build();
    CHECK(gap(finely(drawer, at_rest(6), 1).v, column({4, 0, 0, 0, 0, 0})) < 1e-12);
    CHECK(gap(routh::multipliers(drawer, at_rest(6)), column({-10, -12, 0, 12, -10})) < 1e-13);
}

TEST_CASE("a constraint that is only rounding constrains nothing") {
    routh::Mechanism<> parts(2);
    const auto tilted = routh::Frame<3>().rotated({1, 2, 3}, 0.7);
    const auto point = tilted.point({parts.coordinate(0), parts.coordinate(1), 0});
    parts.add_particle(1, point).set_gravity(tilted.direction({4, 5, 6})).add_slider(point, tilted);
    CHECK(gap(finely(parts.build(), at_rest(2), 1).v, column({4, 0})) < 1e-12);
}

TEST_CASE("a hinge and a slider are never assembled half a turn away") {
    routh::Mechanism<> free(6);
    const std::vector<Expr> q = free.coordinates();
    const auto body = routh::Frame<3>()
                          .translated({q[0], q[1], q[2]})
                          .rotated_x(q[3])
                          .rotated_y(q[4])
                          .rotated_z(q[5]);
    free.add_body(1, {2, 3, 4}, body).add_torque({3, 5, 7}, body);
    const Nonlinear door = routh::Mechanism<>(free).add_hinge(body, {}).build();
    const Nonlinear drawer = routh::Mechanism<>(free).add_slider(body, routh::Frame<3>()).build();
    const auto turned = [](int axis, double angle) {
        return State{angle * Vector::Unit(6, axis), Vector::Zero(6)};
    };
    for (const double angle : {1.5, 2.0, -3.0}) {
        const State shut = routh::consistent_state(door, turned(3, angle));
        CHECK(shut.q.norm() < 1e-14);
        CHECK(gap(routh::multipliers(door, shut).tail(2), column({-3, -5})) < 1e-13);
        CHECK(routh::consistent_state(drawer, turned(5, angle)).q.norm() < 1e-14);
    }
    CHECK_REFUSED("half a turn", finely(door, turned(3, pi), 1));
    CHECK_REFUSED("the slider", finely(drawer, turned(5, pi), 1));
}

TEST_CASE("a guess is moved to the root that is near it") {
    const Nonlinear level = pendulum_chain(1).with_holonomic(
        [](const Exprs& q, const Expr& /*t*/) { return sin(q[0]); });
    CHECK(gap(routh::consistent_state(level, single(1.5, 0)).q[0], 0) < 1e-15);
    CHECK(gap(routh::consistent_state(level, single(1.6, 0)).q[0], pi) < 1e-15);
}

TEST_CASE("a linkage near a loss of rank keeps its energy") {
    for (const double mismatch : {1e-12, -1e-11, 3e-9, -1.7e-8, 1e-5}) {
        CAPTURE(mismatch);
        routh::Mechanism<> parts(4);
        const std::vector<Expr> q = parts.coordinates();
        parts.set_gravity({0, -9.81}).add_particle(1, {q[0], q[1]}).add_particle(1, {q[2], q[3]});
        parts.add_rod({0, 0}, {q[0], q[1]}, 0.7).add_rod({q[0], q[1]}, {q[2], q[3]}, 1.4);
        const Nonlinear linkage =
            parts.add_rod({1.4, 0}, {q[2], q[3]}, 0.7 * (1 + mismatch)).build();
        const State start = routh::consistent_state(
            linkage, State{column({0, -0.7, 1.4, -0.7}), column({6, 0, 6, 0})});
        const State end = routh::simulate(linkage, start, Grid{0.0, 0.7, 0.7}).back();
        CHECK(gap(routh::energy(linkage, end), routh::energy(linkage, start)) < 1e-7);
    }
}

/// Galileo's pendulum: a string of 1 m that hangs straight past pegs of radius 0.05 on its right.
Nonlinear past_pegs(const std::vector<routh::Frame<2>>& pegs, const Vector& taut_at) {
    routh::Mechanism<> parts = falling_particle();
    std::vector<Waypoint> route{{0, 0}};
    for (const routh::Frame<2>& peg : pegs) {
        route.push_back(Waypoint::anticlockwise(peg, 0.05));
    }
    route.emplace_back(parts.coordinate(0), parts.coordinate(1));
    return parts.add_string(route, taut_at).build();
}

TEST_CASE("a string leaves a peg that it no longer presses on, and meets it again" *
          doctest::skip(is_slow_build)) {
    // The bob rises to the same height on both sides, on a circle or on the peg's involute.
    const double wrap = 0.7;
    const double strand = 0.5 - 0.05 * wrap;
    const Vector wrapped = column({0.05 * (1 - std::cos(wrap)) + strand * std::sin(wrap),
                                   -0.5 - 0.05 * std::sin(wrap) - strand * std::cos(wrap)});
    const Vector free = column({-std::sqrt(1 - wrapped[1] * wrapped[1]), wrapped[1]});
    const routh::Frame<2> peg({0.05, -0.5}, 0);
    const auto check = [&](const Nonlinear& system, const Vector& start) {
        const Matrix path =
            routh::simulate(system, State{start, Vector::Zero(2)}, Grid{0.0, 1.2, 0.002})
                .positions();
        CHECK(gap(path.col(0).minCoeff(), free[0]) < 1e-5);
        CHECK(gap(path.col(0).maxCoeff(), wrapped[0]) < 1e-5);
    };
    check(past_pegs({peg}, wrapped), wrapped);
    check(past_pegs({peg}, free), free);
    check(past_pegs({peg}, column({0, -1})), free);
    // The string only grazes a further peg above that one, and never reaches a third.
    check(past_pegs({routh::Frame<2>({0.05, -0.2}, 0), peg}, wrapped), wrapped);
    check(past_pegs({routh::Frame<2>({0.1, -0.2}, 0), peg}, free), free);
}

TEST_CASE("a string that leaves a pulley which grips it stops the motion") {
    routh::Mechanism<> parts{"x", "y", "angle"};
    const std::vector<Expr> q = parts.coordinates();
    parts.set_gravity({0, -9.81}).add_particle(1, {q[0], q[1]}).add_inertia(0.001, q[2]);
    const State start{column({0.3, -0.9, 0}), Vector::Zero(3)};
    const auto pulley = Waypoint::anticlockwise(routh::Frame<2>({0.05, -0.5}, q[2]), 0.05);
    parts.add_string({{0, 0}, pulley, {q[0], q[1]}}, start.q);
    CHECK_REFUSED("left one that grips it",
                  routh::simulate(parts.build(), start, Grid{0.0, 1.0, 0.1}));
    CHECK_REFUSED("radius is -1", Waypoint::clockwise(routh::Frame<2>(), -1));
}

} // namespace
} // namespace test
