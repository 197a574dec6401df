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

} // namespace
} // namespace test
