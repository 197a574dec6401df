#include "slope_checks.hpp"

namespace test::slopes {
namespace {

TEST_CASE("the multipliers of a ball on a shaken table are those of its impact map") {
    // One bounce in each period T = 1, with g = 2: it leaves at gT/2, where the table rises at
    // (1 − e)/(1 + e) of that. The map has the determinant e² and the trace 1 + e² + (1 + e)² a/g,
    // for the table's acceleration a there, by the saltation matrix in closed form.
    const double phase = std::acos(1.0 / 3 / (0.055 * 2 * pi));
    const Nonlinear system = thrown().with_parameter("g", 2).with_one_sided(
        [=](const Exprs& q, const Expr& t) { return q[0] - 0.055 * sin(2 * pi * t + phase); }, 0.5);
    const double height = 0.055 * std::sin(phase);
    const auto check = [&](const routh::Floquet& found) {
        CHECK(gap(found.monodromy.trace(), 1.25 - 2.25 * 4 * pi * pi * height / 2) < 1e-8);
        CHECK(gap((found.multipliers[0] * found.multipliers[1]).real(), 0.25) < 1e-8);
        CHECK(found.verdict == routh::Verdict::asymptotically_stable);
    };
    check(routh::floquet(system, single(height + 0.25, 0), 1, 0.5));
    check(routh::floquet(system, single(height, 1), 1));
    check(routh::floquet(system, single(height, -1), 1));
    CHECK_REFUSED("not periodic", routh::floquet(system, single(height + 0.3, 0), 1, 0.5));
}

TEST_CASE("a cycle of sticking and slipping wipes out every disturbance but its phase") {
    // It sticks from x = 0 to 1 in 2 s, and swings about 0.5 through three quarters of a turn.
    for (const double x : {0.0, 0.4, 1.0}) {
        CAPTURE(x);
        const routh::Floquet found = routh::floquet(on_belt(), single(x, 0.5), 2 + 1.5 * pi);
        CHECK(gap(found.multipliers[0].real(), 1) < 1e-8);
        CHECK(std::abs(found.multipliers[1]) < 1e-8);
        CHECK(found.verdict == routh::Verdict::neutral);
    }
}

TEST_CASE("a force that jumps with the state keeps the area of the phase plane") {
    // The period is T = 4 √(2x), so a wider swing is late by 4 δx, and still rises at that speed.
    const routh::Floquet found =
        routh::floquet(in_potential([](const Expr& x) { return abs(x); }), single(0.5, 0), 4);
    CHECK(gap(found.monodromy, Matrix{{1, 0}, {4, 1}}) < 1e-10);
    CHECK(found.verdict == routh::Verdict::linearly_stable);
}

TEST_CASE("a rimless wheel has the multiplier cos² 2α") {
    routh::Event strike = next_spoke();
    strike.stop = true;
    const State start = single(-0.1, rolling_speed());
    const double period = routh::simulate(rimless_wheel(), start, Grid{0, 9, 9}, strike,
                                          routh::Adaptive{.tolerance = 1e-13})
                              .events()
                              .at(0)
                              .time;
    for (const double error : {0.0, 1e-7, -1e-7}) {
        const routh::Floquet found = routh::floquet(rimless_wheel(), start, period + error, strike);
        CHECK(gap(found.multipliers[0].real(), 1) < 1e-8);
        CHECK(gap(found.multipliers[1].real(), std::pow(std::cos(0.6), 2)) < 1e-8);
        CHECK(found.verdict == routh::Verdict::neutral);
    }
}

TEST_CASE("the compass gait's multipliers") {
    // Legs of 5 kg and 1 m, and a hip of 10 kg, on a slope of 0.0525. The values are from Newton's
    // method on the step map with DOP853, which complex-step derivatives confirm to 2e-11.
    const Nonlinear walker =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return (16.25 * v[0] * v[0] + 1.25 * v[1] * v[1]) / 2 -
                   2.5 * cos(q[0] - q[1]) * v[0] * v[1] -
                   9.81 * (17.5 * cos(q[0]) - 2.5 * cos(q[1]));
        });
    const routh::Event heel{.when =
                                [](const State& s, double /*t*/) {
                                    return std::min(s.q[0] + s.q[1] - 0.105, s.q[0] - s.q[1] - 0.3);
                                },
                            .crossing = routh::Crossing::rising,
                            .reset =
                                [](State& s, double /*t*/) {
                                    // The angular momenta of the whole about the new foot, and of
                                    // the old leg about the hip.
                                    const double c = std::cos(s.q[0] - s.q[1]);
                                    const double whole = (15 * c - 1.25) * s.v[0] - 1.25 * s.v[1];
                                    const double leg = -1.25 * s.v[0];
                                    const double stance =
                                        (whole - leg + 2 * c * leg) / (16.25 - 5 * c * c);
                                    s = planar(s.q[1], s.q[0], stance, leg / 1.25 + 2 * c * stance);
                                }};
    const routh::Floquet found =
        routh::floquet(walker, planar(-0.21877461798, 0.32377461798, 1.0928668106, 0.37613459353),
                       0.7344606213, heel);
    CHECK(gap(found.multipliers[0].real(), 1) < 1e-7);
    CHECK(gap(found.multipliers[1].real(), -0.2022161) < 1e-7);
    CHECK(gap(std::abs(found.multipliers[1].imag()), 0.543414971) < 1e-7);
    CHECK(gap(found.multipliers[3].real(), 0.131386707) < 1e-7);
    CHECK(found.verdict == routh::Verdict::neutral);
}

} // namespace
} // namespace test::slopes
