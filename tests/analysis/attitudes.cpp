#include "support/bodies.hpp"

#include <complex>
#include <string>
#include <vector>

namespace test {
namespace {
using routh::Verdict;

/// The distance from a value to the nearest of some poles or multipliers.
double distance_to(const std::vector<std::complex<double>>& values, std::complex<double> wanted) {
    double least = infinity;
    for (const std::complex<double>& value : values) {
        least = std::min(least, std::abs(value - wanted));
    }
    return least;
}

/// It hangs from a ball joint, with its centre 0.5 below it.
Nonlinear hanging_body() {
    routh::Mechanism<> parts;
    parts.add_body(2, {0.1, 0.3, 0.25}, parts.ball_joint("hook", {}).translated({0, 0, -0.5}));
    return parts.set_gravity({0, 0, -9.81}).build();
}

/// A body on a free joint, with its centre at an offset from it.
Nonlinear floating_body(const Vector3d& offset = Vector3d::Zero()) {
    routh::Mechanism<> parts;
    const Space frame = parts.free_joint("body", Space{}.rotated({1, 1, 0}, 0.3));
    return parts.add_body(3, {2, 3, 4}, frame.translated(offset.cast<Expr>())).build();
}

TEST_CASE("an attitude has three modes, at either of its quaternions" *
          doctest::skip(is_slow_build)) {
    routh::Mechanism<> parts;
    const Space body = parts.ball_joint("ball", {});
    const Nonlinear system =
        parts.add_body(1, {2, 3, 4}, body).add_spring(5, body, Space{}).build();
    for (const double sign : {1.0, -1.0}) {
        const System linear = routh::linearize(system, {sign, 0, 0, 0});
        CHECK(linear.names() == std::vector<std::string>{"ball_rx", "ball_ry", "ball_rz"});
        CHECK(gap(linear.mass(), diagonal({2, 3, 4})) < 1e-14);
        CHECK(gap(linear.stiffness(), 5 * unit_matrix(3)) < 1e-14);
        CHECK(gap(routh::tangent_basis(system, {sign, 0, 0, 0}).bottomRows(3),
                  sign / 2 * unit_matrix(3)) == 0);
        // The torque is −5 θ about x, on both sides of the series for small angles.
        for (const double angle : {1e-9, 0.2, 2.5}) {
            const State turned{sign * entries_of(turn_about({1, 0, 0}, angle)), Vector::Zero(4)};
            const Vector spin_rate = spin_at({turned.q, routh::accelerations(system, turned)});
            CHECK(gap(spin_rate, column({-2.5 * angle, 0, 0})) < 1e-14 * angle);
        }
        CHECK(routh::stability(system, {sign, 0, 0, 0}).verdict == Verdict::stable);
    }
    const Vector rest = routh::equilibrium(system, entries_of(turn_about({1, 2, 3}, 1)));
    CHECK(gap(rest, column({1, 0, 0, 0})) < 1e-12);
}

TEST_CASE("a hanging body swings in two modes, and is free to turn about the vertical") {
    const Nonlinear system = hanging_body();
    const Vector rest = routh::equilibrium(system, entries_of(turn_about({1, 2, 3}, 0.7)));
    CHECK(gap(rotation_at({rest, rest}).col(2), column({0, 0, 1})) < 1e-12);
    CHECK(gap(routh::normal_modes(routh::linearize(system, rest)).squared_angular_frequencies(),
              column({0, 9.81 / 0.8, 9.81 / 0.6})) < 1e-12);
    const auto below = routh::stability(system, rest);
    CHECK((below.verdict == Verdict::neutral && below.is_conclusive));
    CHECK(below.free_directions.rows() == 4);

    CHECK_REFUSED("not an equilibrium",
                  routh::linearize(system, entries_of(turn_about({1, 0, 0}, 0.1))));
    CHECK_REFUSED("joint \"hook\" has the length 0", routh::linearize(system, {0, 0, 0, 0}));
    CHECK_REFUSED("list all four", routh::linearize(system, rest, {.held = {1}}));
    CHECK(routh::linearize(system, rest, {.held = {0, 1, 2, 3}}).size() == 0);
}

TEST_CASE("a chain on ball joints, and a body on a rod, come to hang though they can twist") {
    routh::Mechanism<> parts;
    const Space upper = parts.ball_joint("a", {});
    const Space lower = parts.ball_joint("b", upper.translated({0, 0, -1}));
    parts.add_body(1, {0.1, 0.1, 0.01}, upper.translated({0, 0, -0.5})).set_gravity({0, 0, -9.81});
    const Nonlinear chain =
        parts.add_body(1, {0.1, 0.1, 0.01}, lower.translated({0, 0, -0.5})).build();
    const State guess = joined(spinning({0, 0, 0}, turn_about({1, 0, 0}, 0.1)),
                               spinning({0, 0, 0}, turn_about({0, 1, 0}, 0.2)));
    const Vector rest = routh::equilibrium(chain, guess.q);
    CHECK(gap(rotation_at({rest, rest}).col(2), column({0, 0, 1})) < 1e-12);
    CHECK(gap(rotation_at({rest, rest}, 4).col(2), column({0, 0, 1})) < 1e-12);

    routh::Mechanism<> hung;
    const Space body = hung.free_joint("f", Space{});
    hung.add_body(1, {0.1, 0.15, 0.2}, body).add_rod(body.point({0.1, 0.1, 0.3}), {0, 0, 1}, 0.7);
    CHECK(gap(routh::equilibrium(hung.set_gravity({0, 0, -9.81}).build(), {0, 0, 0, 1, 0, 0, 0})
                  .head(3),
              column({0, 0, 0.3 - std::sqrt(0.11)})) < 1e-12);
}

TEST_CASE("a level box comes to rest on its face") {
    routh::Mechanism<> parts;
    const Space box = parts.free_joint("box", Space{});
    parts.add_body(1, routh::box_inertia(1, 0.2, 0.4, 0.6), box).set_gravity({0, 0, -9.81});
    for (const double x : {-0.1, 0.1}) {
        parts.add_contact(box.point({x, 0.2, -0.3}), Space{})
            .add_contact(box.point({x, -0.2, -0.3}), Space{});
    }
    CHECK(gap(routh::equilibrium(parts.build(), {0, 0, 0.31, 1, 0, 0, 0}),
              column({0, 0, 0.3, 1, 0, 0, 0})) < 1e-12);
}

TEST_CASE("a box of quaternions holds one equilibrium of each circle of them" *
          doctest::skip(is_slow_build)) {
    const Nonlinear system = hanging_body();
    const auto all = routh::equilibria(system, {-1, -1, -1, -1}, {1, 1, 1, 1});
    REQUIRE(all.size() == 2);
    for (const Vector& q : all) {
        const bool is_above = rotation_at({q, q})(2, 2) < 0;
        CHECK((routh::stability(system, q).verdict == Verdict::unstable) == is_above);
    }
}

TEST_CASE("a top's verdicts and symmetries hold in any units, far away, and beside a heavy body") {
    for (const Vector& scales : {column({1e-9, 1e-20, 1e-6, 0}), column({1e3, 1e9, 1e3, 1e6})}) {
        const double metre = scales[0];
        const double kilogram = scales[1];
        const double second = scales[2];
        routh::Mechanism<> parts;
        const Space top = parts.ball_joint("top", Space{}.translated({scales[3], 0, scales[3]}));
        parts.add_body(0.2 * kilogram, kilogram * metre * metre * Vector3d(1e-4, 1e-4, 2e-4),
                       top.translated({0, 0, 0.05 * metre}));
        parts.add_particle(1e9 * kilogram, parts.prismatic_joint("x", Space{}, {1, 0, 0}).origin());
        const Nonlinear system = parts.set_gravity({0, 0, -9.81 * metre / second / second}).build();
        CHECK(routh::symmetry_names(system) ==
              std::vector<std::string>{"x", "top about z", "top about its own z"});
        const auto verdict = [&](double spin) {
            return routh::stability(system, joined(spinning({0, 0, spin / second}), single(0, 0)))
                .verdict;
        };
        CHECK(verdict(76.72) == Verdict::unstable);
        CHECK(verdict(76.73) == Verdict::stable);
    }
}

TEST_CASE("a top sleeps above its threshold" * doctest::skip(is_slow_build)) {
    const Nonlinear top = heavy_top();
    const auto judge = [&](double spin) { return routh::stability(top, spinning({0, 0, spin})); };
    const auto changes = routh::stability_changes(judge, {60, 90, 3});
    REQUIRE(changes.size() == 1);
    CHECK(changes[0].before == Verdict::unstable);
    CHECK(gap(changes[0].value, 76.72027112) < 1e-7);
    // I1 w² − I3 spin w + m g l = 0.
    const double root = std::sqrt(0.02 * 0.02 - 4 * 6e-4 * 0.0981);
    const auto poles =
        routh::poles(routh::linearize(top, spinning({0, 0, 100}, turn_about({0, 0, 1}, 2))));
    CHECK(poles.size() == 6);
    CHECK(distance_to(poles, {0, (0.02 + root) / 12e-4}) < 1e-10);
    CHECK(distance_to(poles, {0, (0.02 - root) / 12e-4}) < 1e-10);
}

TEST_CASE("a top's regular precession is found from its rates or its momenta, and is stable") {
    // m g l = W (I3 s + (I3 − I1) W cos θ), for the precession W and the spin s on top of it.
    const double precession = 6;
    const double spin = 90;
    const double cosine = (0.0981 / precession - 2e-4 * spin) / (-4e-4 * precession);
    const Quaterniond tilt = turn_about({1, 1, 0}, 0.7);
    const Vector3d guess = tilt.inverse() * Vector3d(0, 0, precession) + Vector3d(0, 0, spin);
    const Nonlinear top = heavy_top();
    const State steady = routh::steady_motion(top, spinning(guess, tilt));
    CHECK(gap(rotation_at(steady)(2, 2), cosine) < 1e-11);
    CHECK(gap(spin_at(steady)[2], spin + precession * cosine) < 1e-10);
    const auto verdict = routh::stability(top, steady);
    CHECK((verdict.verdict == Verdict::stable && verdict.is_conclusive));
    const State again = routh::steady_motion_with_momenta(top, entries_of(tilt),
                                                          routh::conserved_momenta(top, steady));
    CHECK(gap(rotation_at(again)(2, 2), cosine) < 1e-10);
    CHECK_REFUSED("not steady", routh::stability(top, spinning({5, 0, 100})));
}

TEST_CASE("a free body's spin is unstable about its middle axis, wherever its joint is") {
    const Quaterniond attitude = turn_about({1, 2, 3}, 1);
    for (const Vector3d& offset : {Vector3d(0, 0, 0), Vector3d(0.3, -0.2, 0.5)}) {
        const auto judge = [&](const Vector3d& spin) {
            const State travel{column({1, 2, 3}), attitude * offset.cross(spin)};
            return routh::stability(floating_body(offset),
                                    joined(travel, spinning(spin, attitude)));
        };
        // s² = w² (I3 − I2)(I2 − I1)/(I1 I3).
        const auto middle = judge({0, 2, 0});
        REQUIRE(middle.verdict == Verdict::unstable);
        CHECK(gap(middle.unstable_mode->pole.real(), std::sqrt(0.5)) < 1e-12);
        CHECK(middle.unstable_mode->shape.size() == 7);
        CHECK(judge({0, 0, 2}).verdict == Verdict::stable);
        CHECK(judge({2, 0, 0}).verdict == Verdict::linearly_stable);
    }
}

TEST_CASE("a satellite on a circular orbit librates as the gravity gradient says") {
    routh::Mechanism<> parts;
    const Space body = parts.free_joint("craft", Space{});
    const Expr r = body.origin().norm();
    const Eigen::Vector3<Expr> up = body.rotation().transpose() * body.origin() / r;
    const Vector3d moments = 1e-6 * Vector3d(2, 3, 4);
    parts.add_body(1, moments, body)
        .add_potential(-1 / r -
                       (moments.sum() - 3 * up.dot(moments.cast<Expr>().cwiseProduct(up))) /
                           (2 * r * r * r));
    const Nonlinear system = parts.build();
    const State orbit = routh::steady_motion(
        system, joined({column({1, 0, 0}), column({0, 1, 0})}, spinning({0, 0, 1})));
    const auto report = routh::stability(system, orbit);
    CHECK(report.verdict == Verdict::stable);
    // In pitch w² = 3 (I_along − I_up)/I_normal, up to the size of the craft squared.
    CHECK(distance_to(report.poles, {0, std::sqrt(0.75)}) < 1e-4);
}

TEST_CASE("a branch of equilibria carries an attitude through a quarter turn" *
          doctest::skip(is_slow_build)) {
    routh::Mechanism<> parts;
    const Space body = parts.ball_joint("ball", {});
    parts.add_body(1, {2, 3, 4}, body).add_spring(5, body, Space{});
    const Nonlinear system = parts.add_torque({0, parameter("torque", 0), 0}, body).build();
    const routh::Branch branch =
        routh::follow_equilibrium(system, {1, 0, 0, 0}, "torque", {0, 10, 4});
    CHECK(branch.stopped.empty());
    CHECK(gap(branch.points.back().state.q, entries_of(turn_about({0, 1, 0}, 2))) < 1e-11);
    CHECK(branch.points.back().modes[0].shape.size() == 4);
}

TEST_CASE("a numeric force on a quaternion linearises as the recorded one does") {
    const Matrix slopes{{1, 2, 0, 1, 3, 0, 0, 1, 0},
                        {0, -5, 1, 0, 1, -2, 0, 0, 0},
                        {0, 2, -7, 0, 0, 0, -3, 1, 0},
                        {0, 0, 1, -9, 2, 0, 0, -1, 0}};
    const auto force = [&](const auto& q, const auto& v, const auto& /*t*/) {
        return (slopes.leftCols(4) * q + slopes.middleCols(4, 4) * v).eval();
    };
    const Nonlinear body = free_body({2, 3, 4});
    const Nonlinear numeric = body.with_numeric_force(
        force, [&](const auto&, const auto&, double) { return Matrix(slopes); });
    const System expected = routh::linearize(body.with_force(force), {1, 0, 0, 0});
    const System linear = routh::linearize(numeric, {1, 0, 0, 0});
    CHECK(gap(routh::state_space(linear).a, routh::state_space(expected).a) < 1e-13);
    // A force along the quaternion does not stretch it.
    const State start = spinning({1, 2, 3}, turn_about({1, 1, 0}, 1));
    CHECK(gap(routh::accelerations(numeric, start).dot(start.q), -start.v.squaredNorm()) < 1e-13);
    CHECK(gap(routh::accelerations(numeric, start),
              routh::accelerations(body.with_force(force), start)) < 1e-13);
}

TEST_CASE("Floquet's multipliers of an attitude are six, also where it turns on" *
          doctest::skip(is_slow_build)) {
    // One turn changes the quaternion's sign. The disturbances grow at 1/sqrt(2) per second.
    const Nonlinear body = free_body({2, 3, 4});
    for (const double period : {pi, 2.0}) {
        const routh::Floquet spin =
            routh::floquet(body, spinning({0, 2, 0}, turn_about({1, 2, 3}, 1)), period);
        CHECK(spin.multipliers.size() == 6);
        CHECK(gap(spin.multipliers[0].real(), std::exp(period * std::sqrt(0.5))) < 1e-8);
    }
    // The nodding top has precessed and spun on when it is upright again, after a period that the
    // elliptic closed form gives.
    const routh::Floquet nod = routh::floquet(heavy_top(), spinning({5, 0, 100}), 0.2730135322);
    CHECK(nod.verdict == Verdict::linearly_stable);
    CHECK_REFUSED("not periodic", routh::floquet(heavy_top(), spinning({5, 0, 100}), 0.2));
}

TEST_CASE("a forced attitude has its periodic motion" * doctest::skip(is_slow_build)) {
    // About x: 2 θ'' + θ' + 5 θ = sin t.
    routh::Mechanism<> parts;
    const Space body = parts.ball_joint("ball", {});
    parts.add_body(1, {2, 3, 4}, body).add_spring(5, body, Space{}).add_damper(1, body, Space{});
    const Nonlinear system = parts.add_torque({sin(parts.time()), 0, 0}, body).build();
    const State found = routh::periodic_state(system, spinning({0.25, 0, 0}), 2 * pi);
    CHECK(gap(found, spinning({0.3, 0, 0}, turn_about({1, 0, 0}, -0.1))) < 1e-9);
    const routh::Floquet result = routh::floquet(system, found, 2 * pi);
    CHECK(result.verdict == Verdict::asymptotically_stable);
    CHECK(distance_to(result.multipliers,
                      std::exp(2 * pi * std::complex(-0.25, std::sqrt(39.0) / 4))) < 1e-9);
}

} // namespace
} // namespace test
