#include "support/mechanisms.hpp"

namespace test {
namespace {

routh::Frame<3> frame_of_six(const routh::Mechanism<>& parts) {
    const auto q = parts.coordinates();
    return routh::Frame<3>()
        .translated({q[0], q[1], q[2]})
        .rotated_z(q[3])
        .rotated_x(q[4])
        .rotated_y(q[5]);
}

/// Of unit mass, with its feet on a unit circle and its centre at a height.
routh::Mechanism<> table(int feet, double height, const routh::Friction& friction) {
    routh::Mechanism<> parts(6);
    const routh::Frame<3> body = frame_of_six(parts);
    parts.set_gravity({0, 0, -10}).add_body(1, {0.1, 0.1, 0.2}, body);
    for (int i = 0; i < feet; ++i) {
        const double angle = 2 * pi * i / feet;
        parts.add_contact(body.point({std::cos(angle), std::sin(angle), -height}),
                          routh::Frame<3>{}.translated({0, 0, -height}), {.friction = friction});
    }
    return parts;
}

TEST_CASE("a table's feet share a push until all are at their limit") {
    for (const int feet : {3, 4}) {
        const double kinetic = feet == 3 ? 0.3 : 0.5;
        routh::Mechanism<> parts = table(feet, 0.4, {kinetic, 0.5});
        const Expr along = 0.8 * parts.coordinate(0) + 0.6 * parts.coordinate(1);
        const Nonlinear held = routh::Mechanism<>(parts).add_potential(-4.99 * along).build();
        CHECK(routh::accelerations(held, at_rest(6)).norm() < 1e-12);
        CHECK(routh::equilibrium(held, Vector::Zero(6)).norm() < 1e-12);
        if (!is_slow_build) {
            const Path path = routh::simulate(parts.add_potential(-parts.time() * along).build(),
                                              at_rest(6), Grid{0.0, 6.0, 1.0});
            CHECK(gap(path.events().at(0).time, 5) < 1e-8);
            CHECK(gap(path.back().v.head(2), column({0.8, 0.6}) * (5.5 - 10 * kinetic)) < 1e-7);
        }
    }
}

TEST_CASE("a cube that is dropped on a corner comes to rest on a face") {
    routh::Mechanism<> parts(6);
    const routh::Frame<3> body = frame_of_six(parts);
    parts.set_gravity({0, 0, -9.81}).add_body(1, 1.0 / 6, body);
    for (int corner = 0; corner < 8; ++corner) {
        const auto side = [corner](int bit) { return (corner & bit) != 0 ? 0.5 : -0.5; };
        parts.add_contact(body.point({side(4), side(2), side(1)}), routh::Frame<3>{},
                          {0.3, routh::Friction{0.3}});
    }
    const Nonlinear cube = parts.build();
    CHECK(
        gap(routh::constraint_forces(cube, State{column({0, 0, 0.5, 0, 0, 0}), Vector::Zero(6)})[2],
            9.81) < 1e-12);
    if (!is_slow_build) {
        const State thrown{column({0, 0, 1, 0, 0.1, 0.05}), column({1, 0, 0, 0, 0, 0})};
        const State end = routh::simulate(cube, thrown, Grid{0.0, 6.0, 0.1}).back();
        CHECK(gap(end.q[2], 0.5) < 1e-12);
        CHECK(end.v.norm() < 1e-12);
    }
}

} // namespace
} // namespace test
