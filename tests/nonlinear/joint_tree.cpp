#include "support/bodies.hpp"

#include <string>
#include <vector>

namespace test {
namespace {

TEST_CASE("revolute and prismatic joints give a cart-pole's equations, in the plane and in space") {
    routh::Mechanism<> flat;
    const auto slide = flat.prismatic_joint("x", routh::Frame<2>{}, {2, 0});
    const auto pole = flat.revolute_joint("theta", slide);
    flat.add_particle(2, slide.origin())
        .add_particle(0.3, pole.point({0, -0.5}))
        .set_gravity({0, -9.81});
    routh::Mechanism parts;
    const auto cart = parts.prismatic_joint("x", Space{}, {3, 4, 0});
    const auto arm = parts.revolute_joint("theta", cart, {4, -3, 0});
    parts.add_particle(2, cart.origin())
        .add_particle(0.3, arm.point({0, 0, -0.5}))
        .set_gravity({0, 0, -9.81});

    const State state{column({0.2, 0.7}), column({-1, 2})};
    const Matrix mass{{2.3, 0.15 * std::cos(0.7)}, {0.15 * std::cos(0.7), 0.075}};
    const Vector force = 0.15 * std::sin(0.7) * column({4, -9.81});
    for (const Nonlinear& system : {flat.build(), parts.build()}) {
        CHECK(system.coordinate_index("theta") == 1);
        CHECK(gap(mass * routh::accelerations(system, state), force) < 1e-14);
    }
}

TEST_CASE("a loop that a joint closes moves as the tree's own joint does") {
    const Vector3d axis(1, 2, 2);
    const auto swing = [](routh::Mechanism<>& parts, const Space& frame) {
        parts.add_body(2, {0.1, 0.3, 0.25}, frame.translated({0.3, 0.1, -0.4}));
        const Nonlinear system = parts.set_gravity({0, 0, -9.81}).build();
        return routh::simulate(system, routh::neutral_state(system), Grid{0, 0.5, 0.5}).back();
    };
    const auto closed_by = [&](const auto& close) {
        routh::Mechanism<> parts;
        const Space frame = parts.free_joint("body", Space{});
        close(parts, frame);
        return rotation_at(swing(parts, frame), 3);
    };
    routh::Mechanism<> hinged;
    const State turn = swing(hinged, hinged.revolute_joint("a", {}, axis));
    CHECK(gap(closed_by([&](auto& parts, const Space& body) { parts.add_hinge(body, {}, axis); }),
              turn_about(axis, turn.q[0]).toRotationMatrix()) < 1e-8);
    routh::Mechanism<> crossed;
    const State two = swing(crossed, crossed.universal_joint("u", {}));
    CHECK(gap(closed_by([](auto& parts, const Space& body) { parts.add_universal(body, {}); }),
              (turn_about({1, 0, 0}, two.q[0]) * turn_about({0, 1, 0}, two.q[1]))
                  .toRotationMatrix()) < 1e-8);
    routh::Mechanism<> hung;
    CHECK(gap(closed_by([](auto& parts, const Space& body) {
                  parts.add_pin(body.origin(), {0, 0, 0});
              }),
              rotation_at(swing(hung, hung.ball_joint("b", {})))) < 1e-8);
    CHECK(gap(closed_by([](auto& parts, const Space& body) { parts.add_weld(body, Space{}); }),
              unit_matrix(3)) < 1e-12);
}

TEST_CASE("a driven coordinate takes the torque that its motion needs") {
    routh::Mechanism<> parts;
    parts.add_particle(2, parts.revolute_joint("a", routh::Frame<2>{}).point({0.5, 0}));
    const Nonlinear system =
        parts.add_drive(parts.coordinate("a"), sin(parts.time())).set_gravity({0, -9.81}).build();
    const State end = routh::simulate(system, single(0, 1), Grid{0, 1, 1}).back();
    CHECK(gap(routh::multipliers(system, end, 1)[0],
              -0.5 * std::sin(1.0) + 9.81 * std::cos(std::sin(1.0))) < 1e-10);

    // A joint with a given angle is geared to another, and has no coordinate.
    routh::Mechanism<> gears;
    gears.add_body(1, 1, gears.revolute_joint("a", {}, {0, 0, 1}));
    gears.add_body(1, 2, gears.revolute_joint("b", {}, {0, 0, 1}, 0.1 - 2 * gears.coordinate("a")));
    CHECK(gap(gears.build().mass(single(0.2, 0)), diagonal({9})) < 1e-14);
}

TEST_CASE("discs and spheres roll down a slope as their inertias say") {
    const Space slope = Space{}.rotated_y(0.3);
    const auto downhill = [](routh::Mechanism<>& parts, const Matrix& inertia, const Space& body) {
        const Nonlinear system =
            parts.add_body(2, inertia, body).set_gravity({0, 0, -9.81}).build();
        const State start = routh::neutral_state(system);
        return routh::simulate(system, start, Grid{0, 1, 1}).back().v[0] / (9.81 * std::sin(0.3));
    };
    const Matrix disc = diagonal({0.005, 0.01, 0.005});
    const Matrix sphere = routh::sphere_inertia(2, 0.1);
    routh::Mechanism<> a;
    CHECK(gap(downhill(a, disc, a.rolling_disc("disc", slope, 0.1)), 2.0 / 3) < 1e-9);
    routh::Mechanism<> b;
    CHECK(gap(downhill(b, sphere, b.rolling_sphere("ball", slope, 0.1)), 5.0 / 7) < 1e-9);
    routh::Mechanism<> c;
    const Space wheel = c.free_joint("disc", slope.translated({0, 0, 0.1}));
    CHECK(gap(downhill(c.add_rolling_disc(wheel, 0.1, {0, 1, 0}, slope), disc, wheel), 2.0 / 3) <
          1e-9);
    routh::Mechanism<> d;
    const Space ball = d.free_joint("ball", slope.translated({0, 0, 0.1}));
    CHECK(gap(downhill(d.add_rolling_sphere(ball, 0.1, slope), sphere, ball), 5.0 / 7) < 1e-9);

    routh::Mechanism<> flat;
    flat.add_body(2, 0.01, flat.rolling_disc("disc", routh::Frame<2>({0, 0}, -0.3), 0.1));
    CHECK(gap(routh::accelerations(flat.set_gravity({0, -9.81}).build(), single(0, 0))[0],
              -65.4 * std::sin(0.3)) < 1e-12);
}

TEST_CASE("a pulley on a sliding joint is still an ideal one") {
    routh::Mechanism<> parts;
    CHECK(!routh::Waypoint::clockwise(parts.prismatic_joint("y", routh::Frame<2>{}, {0, 1}), 0.1)
               .grips());
}

TEST_CASE("the solids have the inertias of the tables") {
    CHECK(gap(routh::box_inertia(12, 1, 2, 3), diagonal({13, 10, 5})) < 1e-14);
    CHECK(gap(routh::ellipsoid_inertia(5, 1, 2, 3), diagonal({13, 10, 5})) < 1e-14);
    CHECK(gap(routh::sphere_inertia(5, 2), 8 * unit_matrix(3)) < 1e-14);
    CHECK(gap(routh::shell_inertia(3, 2), 8 * unit_matrix(3)) < 1e-14);
    CHECK(gap(routh::cylinder_inertia(12, 1, 2), diagonal({7, 7, 6})) < 1e-14);
    CHECK(gap(routh::tube_inertia(12, 1, 2, 3), diagonal({24, 24, 30})) < 1e-14);
    CHECK(gap(routh::cone_inertia(80, 1, 2), diagonal({24, 24, 24})) < 1e-14);
    CHECK(gap(routh::shifted_inertia(diagonal({1, 2, 3}), 2, {1, 2, 0}),
              Matrix{{9, -4, 0}, {-4, 4, 0}, {0, 0, 13}}) == 0);
    CHECK_REFUSED("radius is -1", routh::sphere_inertia(1, -1));

    routh::Mechanism<> parts;
    parts.add_body(1, routh::cylinder_inertia(2, parameter("r", 1), 0),
                   parts.revolute_joint("a", {}, {0, 0, 1}));
    CHECK(gap(parts.build().with_parameter("r", 3).mass(single(0, 0)), diagonal({9})) < 1e-14);
}

TEST_CASE("a bad joint is refused by its name") {
    routh::Mechanism<> parts;
    CHECK_REFUSED("no coordinates", parts.build());
    CHECK_REFUSED("axis of the revolute joint \"a\" is (0, 0, 0)",
                  parts.revolute_joint("a", {}, {0, 0, 0}));
    CHECK_REFUSED("are parallel", parts.universal_joint("a", {}, {0, 0, 1}, {0, 0, -2}));
    CHECK_REFUSED("name is empty", parts.ball_joint("", {}));
    const Space arm = parts.revolute_joint("a", {}, {0, 1, 0});
    CHECK_REFUSED("two joints \"a\"", parts.ball_joint("a", arm));
    CHECK_REFUSED("use one of: a", parts.coordinate("b"));
    CHECK_REFUSED("no mass moves with a of the revolute joint \"a\"", parts.build());
    CHECK(parts.names() == std::vector<std::string>{"a"});

    routh::Mechanism<> twin;
    const Space other = twin.revolute_joint("a", {}, {1, 0, 0});
    CHECK_REFUSED("joint \"a\" of another mechanism", parts.ball_joint("b", other));
    CHECK_REFUSED("joint \"a\" of another mechanism", twin.add_body(1, 1, arm).build());

    CHECK_REFUSED("inertia of the body \"bad\" on (a) is impossible",
                  routh::Mechanism<>(parts).add_body(1, {1, 1, 5}, arm).named("bad").build());
    CHECK_REFUSED("is impossible", routh::Mechanism<>(parts)
                                       .add_body(1, Matrix{{3, 2, 0}, {2, 3, 0}, {0, 0, 2}}, arm)
                                       .build());
    CHECK(routh::Mechanism<>(parts).add_body(1, {0.33, 0.33, 0.67}, arm).build().size() == 1);

    parts.add_body(1, 1, arm);
    const Space hand = parts.ball_joint("wrist", arm);
    CHECK_REFUSED("no mass turns with the joint \"wrist\"", parts.build());
    CHECK_REFUSED("\"wrist\" carries has no inertia about some axis",
                  parts.add_particle(1, hand.point({0.3, 0.4, 0.5})).build());
}

} // namespace
} // namespace test
