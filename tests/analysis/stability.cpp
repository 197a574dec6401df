#include "support/mechanisms.hpp"

namespace test {
namespace {

using routh::Instability;
using routh::Verdict;
using Names = std::vector<std::string>;

Nonlinear in_central_field(const std::function<Expr(const Expr&)>& potential) {
    return routh::lagrangian(2, [&](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
        return (v[0] * v[0] + pow(q[0] * v[1], 2)) / 2 - potential(q[0]);
    });
}

Nonlinear oscillator_under(const std::function<Expr(const Expr&, const Expr&)>& force) {
    return in_potential([](auto x) { return x * x / 2; })
        .with_force(
            [&](const Exprs& q, const Exprs& v, const Expr& /*t*/) { return force(q[0], v[0]); });
}

void check_open(const routh::Stability<>& report, const char* why) {
    CAPTURE(report.reason);
    CHECK(report.verdict == Verdict::linearly_stable);
    CHECK(!report.is_conclusive);
    CHECK(report.reason.find(why) != std::string::npos);
}

TEST_CASE("equilibria are judged by their energy, constraints included") {
    CHECK(routh::stability(pendulum_chain(2), {0, 0}).verdict == Verdict::stable);
    CHECK(routh::stability(pendulum_chain(2), {0, pi}).instability == Instability::divergence);
    CHECK(routh::stability(cartesian_pendulum(), {0, -1}).verdict == Verdict::stable);
    const auto fall = routh::stability(cartesian_pendulum(), {0, 1}).unstable_mode.value();
    CHECK(gap(fall.pole.real(), std::sqrt(9.81)) < 1e-14);
    CHECK(gap(fall.shape.real(), column({1, 0})) < 1e-14);
    const Nonlinear pulley = pulley_from_geometry();
    const auto turning = routh::stability(pulley, routh::equilibrium(pulley, {0, 0, 0}));
    CHECK(turning.verdict == Verdict::neutral);
    CHECK(turning.is_conclusive);
    CHECK(turning.drifting == Names{"phi"});
    CHECK(turning.covers == Names{"x1", "x2", "x1'", "x2'", "phi'"});
    const Nonlinear on_floor =
        falling_particle().build().with_one_sided([](auto q, auto) { return q[1]; });
    CHECK(routh::stability(on_floor, {3, 0}).verdict == Verdict::neutral);
    const Nonlinear rough =
        on_floor.with_friction([](auto, auto v, auto) { return v[0]; }, 9.81, {0.5});
    CHECK(routh::stability(rough, {3, 0}).verdict == Verdict::stable);
    CHECK_REFUSED("not an equilibrium", routh::stability(pendulum_chain(1), {0.1}));
}

TEST_CASE("a linear model that cannot decide says so") {
    check_open(routh::stability(in_potential([](auto x) { return pow(min(x, 0), 4); }), {0}),
               "flat");
    check_open(routh::stability(oscillator_under([](auto, auto v) { return v * v * v; }), {0}),
               "may feed");
    const Nonlinear cubic = oscillator_under([](auto x, auto v) { return 1 - x - v * v * v; });
    CHECK(routh::stability(cubic, {0.5}).verdict == Verdict::stable);
    CHECK(routh::stability(oscillator_under([](auto, auto v) { return v * v * v - v; }), {0})
              .verdict == Verdict::asymptotically_stable);
    check_open(routh::stability(pendulum_chain(2).with_force([](auto q, auto, auto) {
                   return Eigen::Vector2<Expr>(pow(q[1], 3), 0);
               }),
                                {0, 0}),
               "may feed");
    const Nonlinear pumped =
        particle([](auto x, auto v, auto t) { return v * v - x * x + pow(x, 4) * sin(t); });
    check_open(routh::stability(pumped, {0}), "change with time");
    const Nonlinear shaken =
        particle([](auto x, auto v, auto t) { return v * v + x * x * cos(t); });
    CHECK(!routh::stability(shaken, {0}, {.time = 0}).is_conclusive);
    const Nonlinear fading = particle(
        [](auto x, auto v, auto t) { return v * v + routh::select(t > 100, 1, -1) * x * x; });
    CHECK(!routh::stability(fading.with_force([](auto, auto v, auto) { return -v[0]; }), {0})
               .is_conclusive);
    CHECK_REFUSED("jump",
                  routh::stability(in_potential([](auto x) { return x * x - abs(x); }), {0}));
    CHECK_REFUSED("changes with time", routh::stability(shaken, {0}));
}

TEST_CASE("what only samples support is not conclusive") {
    // asinh(sinh y) = y, which no cancellation of terms shows.
    const auto nothing = [](const Expr& u) { return asinh(sinh(u)) - u; };
    const Nonlinear trough = routh::lagrangian(2, [&](const Exprs& q, const Exprs& v, const Expr&) {
        return v.squaredNorm() - q[0] * q[0] + nothing(q[1]);
    });
    const auto along = routh::stability(trough, {0, 0});
    CAPTURE(along.reason);
    CHECK(along.verdict == Verdict::neutral);
    CHECK(!along.is_conclusive);
    CHECK(along.reason.find("test points only") != std::string::npos);
    check_open(routh::stability(particle([&](auto x, auto v, auto t) {
                                    return v * v - x * x * (1 + nothing(t));
                                }),
                                {0}),
               "only test points");
    check_open(
        routh::stability(oscillator_under([](auto x, auto v) { return (cos(x) - 1) * v; }), {0}),
        "only test curves");
}

TEST_CASE("circular orbits are held by their momentum, if the force falls slowly enough") {
    const Nonlinear kepler = in_central_field([](auto r) { return -8 / r; });
    const State circle = routh::steady_motion(kepler, planar(1.5, 0.3, 0, 1));
    CHECK(gap(circle, planar(2, 0.3, 0, 1)) < 1e-14);
    CHECK(gap(routh::steady_motion_with_momenta(kepler, column({1, 0.3}), column({4})), circle) <
          1e-14);
    const auto report = routh::stability(kepler, circle);
    CHECK(report.verdict == Verdict::stable);
    CHECK(gap(report.hessian, diagonal({-3})) < 1e-14);
    CHECK(gap(report.amended_hessian, diagonal({1})) < 1e-14);
    const State unit = planar(1, 0, 0, 1);
    CHECK(routh::stability(in_central_field([](auto r) { return r * r / 2; }), unit).verdict ==
          Verdict::stable);
    CHECK(routh::stability(in_central_field([](auto r) { return -pow(r, -3) / 3; }), unit)
              .instability == Instability::divergence);
    const auto cube =
        routh::stability(in_central_field([](auto r) { return -0.5 / (r * r); }), unit);
    CHECK(cube.instability == Instability::secular);
    CHECK(!cube.is_conclusive);
    // Its poles solve 4 s³ + 3.9 s² + 3.9 s + 0.3 = 0.
    const Nonlinear motor = kepler.with_force(
        [](auto, auto v, auto) { return Eigen::Vector2<Expr>(-v[0], (v[1] - 1) / 10); });
    CHECK(routh::stability(motor, circle).verdict == Verdict::asymptotically_stable);
    CHECK_REFUSED("no steady motion", routh::steady_motion(motor, planar(2, 0, 0, 3)));
    CHECK_REFUSED("along a symmetry", routh::steady_motion(pendulum_chain(1), single(0.1, 1)));
}

TEST_CASE("a top sleeps above its critical spin, and a disc rolls above its own") {
    // A = 2, C = 1 and m g l = 2, so that C² ω² = 4 A m g l at ω = 4.
    routh::Mechanism<> parts(3);
    const auto q = parts.coordinates();
    parts.add_body(
        1, {1, 1, 1},
        routh::Frame<3>().rotated_x(q[0]).rotated_y(q[1]).rotated_z(q[2]).translated({0, 0, 1}));
    const Nonlinear top = parts.set_gravity({0, 0, -2}).build();
    const auto spins = routh::stability_changes(
        [&](double spin) {
            return routh::stability(top, State{Vector::Zero(3), column({0, 0, spin})});
        },
        {1, 6, 2});
    REQUIRE(spins.size() == 1);
    CHECK(gap(spins[0].value, 4) < 1e-11);
    const auto rolling = [disc = rolling_disc()](double rate) {
        return routh::stability(disc, State{Vector::Zero(5), column({rate, 0, 0, 0, rate})});
    };
    CHECK(rolling(0.57).instability == Instability::divergence);
    check_open(rolling(0.58), "rolling");
}

TEST_CASE("a pendulum on a towed cart is stable about its slant") {
    routh::Mechanism<> parts{"x", "theta"};
    const auto q = parts.coordinates();
    parts.add_particle(1, {q[0], 0}).add_particle(1, {q[0] + sin(q[1]), -cos(q[1])});
    const Nonlinear cart = parts.add_potential(-10 * q[0]).set_gravity({0, -10}).build();
    const auto report = routh::stability(cart, {0, -std::atan(0.5)}, {.accelerating = {0}});
    CHECK(report.verdict == Verdict::stable);
    CHECK(report.drifting == Names{"x"});
}

} // namespace
} // namespace test
