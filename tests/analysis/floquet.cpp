#include "support/mechanisms.hpp"

#include <array>

namespace test {
namespace {

using routh::Verdict;

Nonlinear mathieu() {
    return particle([](auto y, auto v, auto t) {
        return (v * v - (parameter("a", 0) - 2 * parameter("q", 1) * cos(2 * t)) * y * y) / 2;
    });
}

TEST_CASE("the boundaries of Mathieu's equation") {
    // Abramowitz and Stegun, table 20.1: q, a and the trace.
    const std::array<std::array<double, 3>, 8> boundaries{{{1, -0.45513860410741355, 2},
                                                           {1, -0.110248816992, -2},
                                                           {1, 1.8591080725143635, -2},
                                                           {1, 3.917024772998, 2},
                                                           {1, 4.3713009827350857, 2},
                                                           {5, -5.8000460208515084, 2},
                                                           {5, 1.8581875415477509, -2},
                                                           {5, 7.4491097395291778, 2}}};
    for (const auto& [q, a, trace] : boundaries) {
        const double boundary = a;
        CAPTURE(boundary);
        const auto judge = [system = mathieu().with_parameter("q", q)](double value) {
            return routh::floquet(system.with_parameter("a", value), single(0, 0), pi);
        };
        CHECK(gap(judge(a).monodromy.trace(), trace) < 1e-9);
        if (!is_slow_build) {
            const auto found = routh::stability_changes(judge, {a - 0.002, a + 0.003, 1});
            REQUIRE(found.size() == 1);
            CHECK(gap(found[0].value, a) < 1e-10);
        }
    }
}

TEST_CASE("Meissner's equation, whose stiffness jumps, has a closed form") {
    const Nonlinear system = particle([](auto x, auto v, auto t) {
        return (v * v - routh::select(sin(pi * t) > 0, 1, 4) * x * x) / 2;
    });
    const auto swing = [](double w) {
        return Matrix{{std::cos(w), std::sin(w) / w}, {-w * std::sin(w), std::cos(w)}};
    };
    const routh::Floquet found =
        routh::floquet(system.with_breakpoints({0, 1, 2}), single(0, 0), 2);
    CHECK(gap(found.monodromy, swing(2) * swing(1)) < 1e-11);
    CHECK(found.variables == std::vector<std::string>{"x", "x'"});
}

TEST_CASE("a forced cycle is found, and Liouville's formula gives its determinant") {
    const auto forced = [](double cubic) {
        return particle([=](auto x, auto v, auto t) {
                   return (v * v - 4 * x * x) / 2 - cubic * pow(x, 4) + 3 * x * cos(t);
               })
            .with_dissipation([](auto, auto v, auto) { return 0.2 * v[0] * v[0]; });
    };
    CHECK(gap(routh::periodic_state(forced(0), single(0, 0), 2 * pi),
              single(9 / 9.16, 1.2 / 9.16)) < 1e-11);
    const State cycle = routh::periodic_state(forced(0.1), single(0, 0), 2 * pi);
    CHECK(gap(cycle, finely(forced(0.1), single(0, 0), 50 * pi)) < 1e-9);
    const routh::Floquet found = routh::floquet(forced(0.1), cycle, 2 * pi);
    CHECK(gap((found.multipliers[0] * found.multipliers[1]).real(), std::exp(-0.8 * pi)) < 1e-11);
    CHECK(found.verdict == Verdict::asymptotically_stable);
    CHECK_REFUSED("not periodic", routh::floquet(forced(0.1), single(1, 0), 2 * pi));
    CHECK_REFUSED("not periodic", routh::floquet(mathieu(), single(0, 0), 3));
    CHECK_REFUSED("period", routh::floquet(mathieu(), single(0, 0), -pi));
    CHECK_REFUSED("no motion of period", routh::periodic_state(particle([](auto x, auto v, auto t) {
                                                                   return v * v + x * (2 + sin(t));
                                                               }),
                                                               single(0, 0), 2 * pi));
    CHECK_REFUSED("not forced", routh::periodic_state(pendulum_chain(1), single(1, 0), 2));
    // A ball that rests where a force jumps.
    CHECK_REFUSED("jumps",
                  routh::floquet(in_potential([](auto x) { return abs(x); }), single(0, 0), 4));
}

TEST_CASE("a periodic state of rest at the origin is found exactly") {
    const Nonlinear shaken =
        particle([](auto x, auto v, auto t) { return v * v / 2 + (1 + cos(10 * t)) * cos(x); });
    CHECK(gap(routh::periodic_state(shaken, single(0.1, 0), pi / 5), single(0, 0)) == 0);
}

TEST_CASE("free cycles have multipliers of 1, which rounding does not make unstable") {
    const Nonlinear kepler =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return (v[0] * v[0] + pow(q[0] * v[1], 2)) / 2 + 1 / q[0];
        });
    for (const double speed : {1.0, 0.8, 1.2}) {
        const double period = 2 * pi * std::pow(2 - speed * speed, -1.5);
        CHECK(routh::floquet(kepler, planar(1, 0, 0, speed), period).verdict ==
              Verdict::linearly_stable);
    }
    const Nonlinear comet =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return v.squaredNorm() / 2 + 1 / q.norm();
        });
    CHECK(routh::floquet(comet, planar(0.1, 0, 0, std::sqrt(19.0)), 2 * pi).verdict ==
          Verdict::linearly_stable);
    // x = cos t solves x'' + x = (1 − x² − x'²) x', and the other multiplier is e^(−2π).
    const Nonlinear clock =
        in_potential([](auto x) { return x * x / 2; }).with_force([](auto q, auto v, auto) {
            return (1 - q[0] * q[0] - v[0] * v[0]) * v[0];
        });
    const routh::Floquet ticking = routh::floquet(clock, single(1, 0), 2 * pi);
    CHECK(gap(ticking.multipliers[1].real(), std::exp(-2 * pi)) < 1e-11);
    CHECK(ticking.verdict == Verdict::neutral);
    CHECK(routh::floquet(clock, single(1 + 3e-7, 0), 6.283185).verdict == Verdict::neutral);
}

TEST_CASE("a driven pendulum has the same multipliers under a constraint") {
    const Nonlinear driven = falling_particle(9.8).build().with_holonomic(
        [](auto q, auto t) { return q[0] * q[0] + pow(q[1] - 0.05 * cos(6.25 * t), 2) - 1; });
    const routh::Floquet found = routh::floquet(driven, planar(0, -0.95), 2 * pi / 6.25);
    CHECK(found.variables == std::vector<std::string>{"x", "x'"});
    // From the equation in the angle, integrated apart from routh.
    CHECK(gap(found.multipliers[0].real(), -1.1695188362839064) < 1e-10);
}

} // namespace
} // namespace test
