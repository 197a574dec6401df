#include "orbit_models.hpp"

#include <doctest/doctest.h>

namespace test::orbits {
namespace {

using routh::periodic_orbit;

TEST_CASE("Duffing's oscillator has three orbits at one frequency") {
    // By harmonic balance to the 41st harmonic.
    const auto check = [](const State& guess, const State& start, double amplitude, double first,
                          Complex multiplier, Verdict verdict) {
        const Orbit orbit = periodic_orbit(duffing(), guess, 2 * pi / 1.25);
        CHECK(gap(orbit.start, start) < 1e-9);
        CHECK(orbit.period == 2 * pi / 1.25);
        CHECK(gap(orbit.amplitudes[0], amplitude) < 1e-8);
        CHECK(gap(std::abs(orbit.harmonics(0, 1)), first) < 1e-8);
        CHECK(std::abs(orbit.harmonics(0, 2)) < 1e-10);
        CHECK(gap(orbit.harmonics.sum().real(), start.q[0]) < 1e-6);
        CHECK(multiplier_gap(orbit, multiplier) < 1e-8);
        CHECK(orbit.floquet.verdict == verdict);
        CHECK(orbit.repeats == 1);
        CHECK(!orbit.is_equilibrium);
    };
    check(single(0.7, 3.2), single(0.7355169164, 3.206308246), 2.80460066, 2.759786712,
          {0.851018304, 0.231377451}, Verdict::asymptotically_stable);
    check(single(-1, 3), single(-0.9829229423, 3.005523075), 2.694101415, 2.654558707, 1.20469427,
          Verdict::unstable);
    check(single(0, 0), single(-0.3204921105, 0.04521311017), 0.3225236014, 0.3224593538,
          {0.303885328, 0.827901798}, Verdict::asymptotically_stable);
}

TEST_CASE("a forced orbit says if it is run twice, or is at rest") {
    CHECK(periodic_orbit(duffing(), single(0, 0), 4 * pi / 1.25).repeats == 2);
    const Nonlinear shaken = particle([](const Expr& x, const Expr& v, const Expr& t) {
        return v * v / 2 + (1 + cos(10 * t)) * cos(x);
    });
    CHECK(periodic_orbit(shaken, single(0.1, 0), pi / 5).is_equilibrium);
    CHECK(periodic_orbit(shaken, single(3.1, 0), pi / 5).is_equilibrium);
}

TEST_CASE("a conservative orbit keeps the guess's energy, and has its least period") {
    for (const double amplitude : {1.0, 2.0, 3.0}) {
        const double period = 4 * elliptic_k(std::pow(std::sin(amplitude / 2), 2));
        for (const double factor : {0.9, 2.0}) {
            const Orbit orbit = periodic_orbit(pendulum(), single(amplitude, 0), factor * period);
            CHECK(gap(orbit.period, period) < 1e-9);
            CHECK(gap(orbit.start, single(amplitude, 0)) < 1e-9);
            CHECK(multiplier_gap(orbit, 1) < 1e-8);
            CHECK(orbit.floquet.verdict == Verdict::linearly_stable);
        }
    }
    const Orbit timed =
        periodic_orbit(pendulum(), single(1.8, 0), 8.3497529269, {.holds_period = true});
    CHECK(gap(timed.amplitudes[0], 2) < 1e-9);
}

TEST_CASE("an orbit may gain whole turns, or drift along a symmetry") {
    const Orbit whirl = periodic_orbit(pendulum(), single(0, 3), 2.2);
    CHECK(gap(whirl.period, 4 * elliptic_k(4.0 / 9) / 3) < 1e-10);
    CHECK(gap(whirl.advance[0], 2 * pi) < 1e-12);
    CHECK(gap(periodic_orbit(pendulum(), single(0, 3), 5).period, whirl.period) < 1e-10);

    // Under a torque, the work of a turn is what the damper takes.
    const Nonlinear driven =
        damped(in_potential([](const Expr& x) { return -cos(x) - 1.5 * x; }), 0.5);
    const Orbit running = periodic_orbit(driven, single(0, 3), 2);
    State end = finely(driven, running.start, running.period);
    end.q[0] -= 2 * pi;
    CHECK(gap(end, running.start) < 1e-9);
    CHECK(multiplier_gap(running, std::exp(-0.5 * running.period)) < 1e-10);
    CHECK(running.floquet.verdict == Verdict::neutral);

    // Kepler's third law, in polar coordinates.
    const Nonlinear kepler =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return (v[0] * v[0] + pow(q[0] * v[1], 2)) / 2 + 1 / q[0];
        });
    const Orbit ellipse = periodic_orbit(kepler, planar(1, 0, 0, 1.2), 14);
    CHECK(gap(ellipse.period, 2 * pi * std::pow(0.56, -1.5)) < 1e-9);
    CHECK(gap(ellipse.advance[1], 2 * pi) < 1e-9);
    CHECK(ellipse.floquet.verdict == Verdict::linearly_stable);
}

TEST_CASE("an orbit keeps to constraints") {
    // A unit mass on a rod of unit length, let go level with its pivot.
    const Orbit orbit = periodic_orbit(cartesian_pendulum(), planar(1.01, 0), 2.2);
    CHECK(gap(orbit.period, 4 * elliptic_k(0.5) / std::sqrt(9.81)) < 1e-9);
    CHECK(gap(orbit.amplitudes, column({1, 0.5})) < 1e-8);
    CHECK(orbit.floquet.multipliers.size() == 2);
}

TEST_CASE("van der Pol's cycle is found from rough guesses") {
    // Hairer, Nørsett and Wanner, Solving ODEs I.
    for (const auto& [x, period] : {std::pair(2.0, 6.0), {0.1, 6.0}, {5.0, 3.0}, {2.0, 13.0}}) {
        const Orbit cycle = periodic_orbit(van_der_pol(), single(x, 0), period);
        CHECK(gap(cycle.period, 6.66328685932313) < 1e-10);
        CHECK(gap(cycle.amplitudes[0], 2.00861986087484) < 1e-9);
        CHECK(multiplier_gap(cycle, 0.0008596950636) < 1e-11);
        CHECK(cycle.floquet.verdict == Verdict::neutral);
    }
    // Backward in time it repels.
    const Orbit repelling =
        periodic_orbit(van_der_pol().with_parameter("mu", -1), single(2, 0), 6.5);
    CHECK(gap(repelling.period, 6.66328685932313) < 1e-10);
    CHECK(repelling.floquet.verdict == Verdict::unstable);
}

TEST_CASE("a guess may be far off in its size or its period" * doctest::skip(is_slow_build)) {
    CHECK(gap(periodic_orbit(van_der_pol(), single(1e-6, 0), 1).period, 6.66328685932313) < 1e-10);
    CHECK(gap(periodic_orbit(van_der_pol(), single(30, 0), 6).period, 6.66328685932313) < 1e-10);
    CHECK(gap(periodic_orbit(duffing(), single(100, 0), 2 * pi / 1.25).amplitudes[0],
              0.3225236014) < 1e-8);
    CHECK(gap(periodic_orbit(pendulum(), single(1, 0), 1).period, 6.6999756644) < 1e-9);
    CHECK(gap(periodic_orbit(pendulum(), single(3.14, 0), 6).period,
              4 * elliptic_k(std::pow(std::sin(1.57), 2))) < 1e-7);
}

TEST_CASE("a cycle's guess may lie on a jump of the forces") {
    // A clock: each half swing about ±0.2 shrinks by r.
    const Nonlinear clock = pushed(
        unit_spring(), [](const Expr&, const Expr& v, const Expr&) { return 0.2 * (sign(v) - v); });
    const double r = std::exp(-0.1 * pi / std::sqrt(0.99));
    const Orbit cycle = periodic_orbit(clock, single(1, 0), 6);
    CHECK(gap(cycle.amplitudes[0], 0.2 * (1 + r) / (1 - r)) < 1e-8);
    CHECK(multiplier_gap(cycle, r * r) < 1e-8);
    CHECK(gap(cycle.floquet.monodromy.trace(), 1 + r * r) < 1e-7);
}

TEST_CASE("a body that coasts beside an orbit takes none of its energy") {
    for (const Disguise& disguise : disguises(Bystander::coasts)) {
        if (disguise.bystander_mass > 0) {
            CAPTURE(disguise.name);
            const Orbit swing = periodic_orbit(disguise(pendulum()), disguise(single(1, 0)), 6);
            CHECK(gap(swing.period, 6.6999756644) < 1e-9);
            const OrbitBranch cycles = routh::follow_orbit(
                disguise(van_der_pol()), disguise(single(2, 0)), 6, "mu", {1, 2, 1});
            CHECK(gap(cycles.points.back().period, 7.62987447967) < 1e-8);
        }
    }
}

TEST_CASE("a spring that is given as a force has its orbit through the guess, but no branch") {
    const Nonlinear hard = pushed(unit_spring(), [](const Expr& x, const Expr&, const Expr&) {
        return -parameter("k", 1) * pow(x, 3);
    });
    CHECK(gap(2 * pi / periodic_orbit(hard, single(1, 0), 5).period, 1.317776065) < 1e-8);
    CHECK_REFUSED("as a potential", routh::follow_orbit(hard, single(1, 0), 5, "k", {1, 2}));
    CHECK_REFUSED("as a potential", routh::backbone(hard, {0}, 0, {0, 1}));
}

TEST_CASE("a block sticks and slips on a belt") {
    // It sticks from x = 0 to 1, and slips for the rest of a circle about x = 0.5.
    routh::Mechanism<> parts{"x"};
    const Expr x = parts.coordinates()[0];
    parts.add_particle(1, {x}).add_spring(1, x).add_friction(rate(x) - 0.2, 1, {0.5, Expr(1)});
    const Orbit cycle = periodic_orbit(parts.build(), single(0, 0), 6);
    CHECK(gap(cycle.period, 5 + 2 * pi - 2 * std::atan(2.5)) < 1e-9);
    CHECK(gap(cycle.amplitudes[0], std::hypot(0.5, 0.2)) < 1e-9);
    CHECK(multiplier_gap(cycle, 0) < 1e-9);
}

TEST_CASE("orbits of three bodies converge although they are very unstable" *
          doctest::skip(is_slow_build)) {
    const Nonlinear moon = three_bodies(3, 0.01215058560962404);
    const Orbit planar_orbit = periodic_orbit(
        moon, State{column({0.83, 0, 0}), column({0, 0.06, 0})}, 2.6, {.held = {"q0"}});
    CHECK(gap(planar_orbit.start, State{column({0.83, 0, 0}), column({0, 0.0611058773758, 0})}) <
          1e-10);
    CHECK(gap(planar_orbit.period, 2.7029657942) < 1e-9);
    CHECK(gap(-2 * planar_orbit.energy, 3.1851337757) < 1e-9);
    CHECK(gap(planar_orbit.floquet.multipliers[0].real(), 2600.9085) < 1e-4);
    CHECK(multiplier_gap(planar_orbit, {0.987952817, 0.15475539}) < 1e-8);
    CHECK(multiplier_gap(planar_orbit, 0.000384481038) < 1e-9);

    const Orbit halo = periodic_orbit(moon, State{column({0.824, 0, 0.05}), column({0, 0.16, 0})},
                                      2.75, {.held = {"q2"}});
    CHECK(gap(halo.start,
              State{column({0.823844660757, 0, 0.05}), column({0, 0.159703975129, 0})}) < 1e-10);
    CHECK(gap(halo.period, 2.7585313528) < 1e-9);
    CHECK(gap(halo.floquet.multipliers[0].real(), 1646.52044) < 1e-5);
    CHECK(multiplier_gap(halo, {0.916711485, 0.399549813}) < 1e-8);
    CHECK(multiplier_gap(halo, 0.000607341381) < 1e-9);
    CHECK(gap(-2 * halo.energy, 3.1540218386) < 1e-9);

    // Arenstorf's orbit, from Hairer, Nørsett and Wanner.
    const Orbit arenstorf = periodic_orbit(three_bodies(2, 0.012277471),
                                           planar(0.994, 0, 0, -2.0016), 17.06, {.held = {"q0"}});
    CHECK(gap(arenstorf.start, planar(0.994, 0, 0, -2.00158510637908252)) < 1e-8);
    CHECK(gap(arenstorf.period, 17.0652165601579626) < 1e-8);
    CHECK(gap(arenstorf.lowest[0], -1.244822052) < 1e-8);
    CHECK(gap(finely(three_bodies(2, 0.012277471), arenstorf.start, arenstorf.period / 2),
              planar(-1.244822052, 0, 0, 0.5539903081)) < 1e-7);
    CHECK(gap(arenstorf.floquet.multipliers[0].real(), 285.4037) < 1e-4);
}

TEST_CASE("Kepler's ellipse is the one through the guess, although all near it close too") {
    const Nonlinear planet =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return v.squaredNorm() / 2 + 1 / sqrt(q.squaredNorm());
        });
    // The semi-major axis is 1, and the eccentricity 0.5.
    const State far{Eigen::Vector2d(1.5, 0), Eigen::Vector2d(0, std::sqrt(1.0 / 3))};
    for (const double period : {6.0, 6.3}) {
        const Orbit orbit = routh::periodic_orbit(planet, far, period);
        CHECK(gap(orbit.period, 2 * pi) < 1e-9);
        CHECK(gap(orbit.start, far) < 1e-8);
    }
}

TEST_CASE("an orbit with a close encounter is found from a rough period" *
          doctest::skip(is_slow_build)) {
    // A near-rectilinear halo orbit.
    const Nonlinear craft = three_bodies(3, 0.01215058560962404);
    const State guess{Eigen::Vector3d(1.022, 0, -0.182), Eigen::Vector3d(0, -0.103, 0)};
    const Orbit orbit = routh::periodic_orbit(craft, guess, 1.5);
    CHECK(gap(orbit.start, guess) < 1e-3);
    const auto path =
        routh::simulate(craft, orbit.start, routh::TimeGrid{0.0, orbit.period, orbit.period});
    CHECK(gap(orbit.period, 1.5) < 0.02);
    CHECK(gap(path.back(), orbit.start) < 1e-7);
}

TEST_CASE("the compass gait walks") {
    // By Newton's method on the step map with DOP853, checked by RK4 with complex steps.
    const Orbit gait = periodic_orbit(compass(), planar(-0.22, 0.325, 1.1, 0.4), 0.7,
                                      {.events = heel_strike(0.0525)});
    CHECK(gap(gait.start, planar(-0.21877461798, 0.32377461798, 1.0928668106, 0.37613459353)) <
          1e-9);
    CHECK(gap(gait.period, 0.7344606213) < 1e-9);
    CHECK(multiplier_gap(gait, {-0.2022161, 0.543414971}) < 1e-7);
    CHECK(multiplier_gap(gait, 0.131386707) < 1e-8);
    CHECK(gait.floquet.verdict == Verdict::neutral);
    CHECK(gap(gait.highest[0], 0.32377461798) < 1e-9);
}

TEST_CASE("a ball bounces in step with a shaken table") {
    // It leaves at g T/2, so the table's speed at the impact is (1 − e)/(1 + e) of that.
    const Nonlinear ball =
        in_potential([](const Expr& y) { return 10 * y; })
            .with_one_sided(
                [](const Exprs& q, const Expr& t) { return q[0] - 0.3 * sin(2 * pi * t); }, 0.5);
    const double phase = std::acos(5.0 / 3 / (0.6 * pi));
    const double flight = 1 - phase / (2 * pi);
    const Orbit orbit = periodic_orbit(ball, single(0.5, -4.2), 1);
    CHECK(gap(orbit.start,
              single(0.3 * std::sin(phase) + 5 * flight * (1 - flight), 5 - 10 * flight)) < 1e-9);
    CHECK(gap(orbit.amplitudes[0], 0.625) < 1e-9);
    CHECK(gap(orbit.harmonics(0, 0).real(), 0.3 * std::sin(phase) + 5.0 / 6) < 1e-9);
    CHECK(gap(std::abs(orbit.harmonics(0, 2)), 5 / (4 * pi * pi)) < 1e-9);
    CHECK(gap((orbit.floquet.multipliers[0] * orbit.floquet.multipliers[1]).real(), 0.25) < 1e-8);
}

TEST_CASE("a search without an orbit ends with the cause") {
    CHECK_REFUSED("equilibrium", periodic_orbit(pendulum(), single(0, 0), 6));
    CHECK_REFUSED("equilibrium", periodic_orbit(damped(pendulum(), 0.2), single(1, 0), 6));
    CHECK_REFUSED("no periodic motion",
                  periodic_orbit(in_potential([](const Expr& x) { return x; }), single(0, 1), 1));
    CHECK_REFUSED(
        "no periodic motion",
        periodic_orbit(in_potential([](const Expr& x) { return -pow(x, 4); }), single(5, 0), 6));
    // This walker falls, and would swing below its foot.
    CHECK_REFUSED("no periodic motion", periodic_orbit(compass(), planar(-0.2, 0.3, 0.2, 0), 0.8,
                                                       {.events = heel_strike(0.0525)}));
    const Nonlinear resonant =
        duffing().with_parameter("c", 0).with_parameter("k", 0).with_parameter("omega", 1);
    CHECK_REFUSED("no motion of period", periodic_orbit(resonant, single(0, 0), 2 * pi));
    CHECK_REFUSED("true period", periodic_orbit(duffing(), single(0, 0), 4));
    CHECK_REFUSED("period", periodic_orbit(duffing(), single(0, 0), -1));
    CHECK_REFUSED("guess.q", periodic_orbit(duffing(), single(not_a_number, 0), 1));
    CHECK_REFUSED("angle", periodic_orbit(pendulum(), single(1, 0), 6, {.held = {"angle"}}));
    CHECK_REFUSED("not conservative",
                  periodic_orbit(van_der_pol(), single(2, 0), 6, {.holds_period = true}));
}

TEST_CASE("an orbit does not depend on units, the origin or a bystander" *
          doctest::skip(is_slow_build)) {
    for (const Disguise& disguise : slow_disguises()) {
        CAPTURE(disguise.name);
        const double unit = disguise.time;
        const Orbit cycle =
            periodic_orbit(disguise(van_der_pol()), disguise(single(2, 0)), 6 * unit);
        CHECK(gap(cycle.period / unit, 6.66328685932313) < 1e-7);
        const Orbit whirl =
            periodic_orbit(disguise(pendulum()), disguise(single(0, 3)), 2.2 * unit);
        CHECK(gap(whirl.period / unit, 4 * elliptic_k(4.0 / 9) / 3) < 1e-7);
    }
}

} // namespace
} // namespace test::orbits
