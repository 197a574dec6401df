#include "orbit_models.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <string>

namespace test::orbits {
namespace {

TEST_CASE("backbones agree with elliptic integrals") {
    const OrbitBranch swings = routh::backbone(pendulum(), {0}, 0, {0, 1 - std::cos(3.0), 10});
    CHECK(swings.stopped == "");
    CHECK(swings.bifurcations.empty());
    CHECK(gap(2 * pi / swings.points.back().period, 0.3889183247) < 1e-8);
    for (const OrbitBranch::Point& point : swings.points) {
        CHECK(gap(point.period, 4 * elliptic_k(point.value / 2)) < 1e-7);
        CHECK(gap(1 - std::cos(point.amplitudes[0]), point.value) < 1e-8);
        CHECK(point.floquet.verdict == Verdict::linearly_stable);
    }
    for (const auto& [amplitude, frequency] :
         {std::pair(0.5, 0.98439485), {1.0, 0.9377922581}, {2.0, 0.7524995485}}) {
        const Orbit swing =
            routh::backbone(pendulum(), {0}, 0, {0, 1 - std::cos(amplitude), 1}).points.back();
        CHECK(gap(2 * pi / swing.period, frequency) < 1e-8);
        CHECK(gap(swing.start, single(amplitude, 0)) < 1e-8);
    }
    const Nonlinear hard =
        duffing().with_parameter("F", 0).with_parameter("c", 0).with_parameter("k", 1);
    const OrbitBranch curve = routh::backbone(hard, {0}, 0, {0.75, 2550, 4});
    CHECK(gap(2 * pi / curve.points.front().period, 1.317776065) < 1e-8);
    CHECK(gap(2 * pi / curve.points.back().period, 8.533586189) < 1e-8);
    const OrbitBranch down = routh::backbone(hard, curve.points.back(), {6, 0, 3});
    CHECK(gap(2 * pi / down.points.front().period, 1.976016364) < 1e-8);
    CHECK_MESSAGE(says(down.stopped, "equilibrium"), down.stopped);

    const routh::Plot plot = routh::frequency_energy_plot(curve);
    CHECK(plot.x.is_logarithmic);
    CHECK(plot.curves.at(0).x[0] == 0.75);
    CHECK(gap(plot.curves.at(0).y[0], 1.317776065) < 1e-8);
}

TEST_CASE("a nonlinear normal mode is followed round a tight turn" * doctest::skip(is_slow_build)) {
    const Nonlinear masses =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return v.squaredNorm() / 2 - q.squaredNorm() + q[0] * q[1] - pow(q[0], 4) / 8;
        });
    // The trace is 2 + s, with s = λ + 1/λ.
    const auto check = [](const Orbit& orbit, double frequency, const State& start, double s) {
        CHECK(gap(2 * pi / orbit.period, frequency) < 1e-8);
        CHECK(gap(orbit.start, start) < 1e-7 * start.q.norm());
        CHECK(gap(orbit.floquet.monodromy.trace() - 2, s) < 1e-7);
        CHECK((s == 2 || (orbit.floquet.verdict == Verdict::unstable) == (std::abs(s) > 2)));
    };
    const auto ends = [&](int mode, double from, double to) {
        return routh::backbone(masses, {0, 0}, mode, {from, to, 1}).points;
    };
    auto points = ends(0, 0.1, 1);
    check(points.front(), 1.008974049, planar(0.3117761362, 0.316871436), -0.287045454);
    check(points.back(), 1.06590677, planar(0.8907520415, 1.016539202), -0.544770035);
    points = ends(0, 10, 1000);
    check(points.front(), 1.206905474, planar(1.90339788, 3.327011668), 0.192518248);
    check(points.back(), 1.376153978, planar(5.546780349, 32.07527811), 4.89769782);
    points = ends(1, 0.1, 1);
    check(points.front(), 1.733868549, planar(0.1830333381, -0.1818581771), -1.75055208);
    check(points.back(), 1.751501176, planar(0.5920349664, -0.5535495797), -1.57584217);
    points = ends(1, 10, 1000);
    check(points.front(), 2.029585827, planar(2.113646733, -0.981448151), -1.05668393);
    check(points.back(), 5.724646385, planar(9.241697597, -0.2890039747), 0.0451308427);

    for (const routh::ParameterRange& range :
         {routh::ParameterRange{10, 1e4, 1}, {10, 6000, 100}, {0, 1e5, 7}}) {
        const OrbitBranch branch = routh::backbone(masses, {0, 0}, 0, range);
        CAPTURE(branch.stopped);
        REQUIRE(!branch.folds.empty());
        CHECK(gap(branch.folds[0].value, 4680.546293) < 1e-4);
        check(branch.folds[0], 1.404020915, planar(8.492027065, 67.30469521), 2);
        // It turns again where it meets the other mode, run three times.
        REQUIRE(branch.folds.size() > 1);
        CHECK(gap(branch.folds[1].value, 285) < 0.5);
        CHECK(gap(2 * pi / branch.folds[1].period, 1.4074) < 5e-5);
    }
}

TEST_CASE("stability changes at a fold whose multipliers barely leave 1" *
          doctest::skip(is_slow_build)) {
    // Weakly coupled masses, whose second fold is at the tip of the 3:1 resonance.
    const Nonlinear masses =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return (v.squaredNorm() - q.squaredNorm() - 0.3 * pow(q[0] - q[1], 2)) / 2 -
                   pow(q[0], 4) / 8;
        });
    const OrbitBranch branch = routh::backbone(masses, {0, 0}, 0, {0, 1e5, 5});
    REQUIRE(branch.changes.size() == branch.bifurcations.size());
    for (std::size_t k = 0; k < branch.changes.size(); ++k) {
        CHECK((branch.changes[k].after == Verdict::unstable) == (k % 2 == 0));
    }
    CHECK(branch.changes.at(3).value == branch.folds.at(1).value);
}

TEST_CASE("van der Pol's cycles are followed from a guess, and from and to a Hopf point") {
    const OrbitBranch cycles =
        routh::follow_orbit(van_der_pol(), single(2, 0), 6, "mu", {0.1, 2, 19});
    const routh::Branch rest = routh::follow_equilibrium(van_der_pol(true), {0}, "mu", {-1, 1, 5});
    REQUIRE(rest.changes.size() == 1);
    const OrbitBranch born =
        routh::follow_orbit(van_der_pol(true), rest.changes[0], "mu", {0, 2, 20});
    for (const auto& [mu, period, amplitude, multiplier] :
         {std::array{0.1, 6.28711127229, 2.00010397987, 0.5330692592},
          {1, 6.66328685932, 2.00861986087, 0.0008596950636},
          {2, 7.62987447967, 2.01989138467, 1.273849304e-08}}) {
        for (const OrbitBranch* branch : {&cycles, &born}) {
            const Orbit orbit = points_at(*branch, mu)[0];
            CHECK(gap(orbit.period, period) < 1e-8);
            CHECK(gap(orbit.amplitudes[0], amplitude * (branch == &born ? std::sqrt(mu) : 1)) <
                  1e-8);
            CHECK(multiplier_gap(orbit, multiplier) < std::min(1e-8, multiplier / 100));
            CHECK(orbit.floquet.verdict == Verdict::neutral);
        }
    }
    CHECK(born.bifurcations.empty());
    CHECK_REFUSED("values above",
                  routh::follow_orbit(van_der_pol(true), rest.changes[0], "mu", {-1, 0}));
    const OrbitBranch back =
        routh::follow_orbit(van_der_pol(true), single(1, 0), 6, "mu", {0.3, -1, 5});
    CHECK_MESSAGE(says(back.stopped, "Hopf"), back.stopped);
    CHECK(gap(back.points.back().value, 0) < 1e-5);
    CHECK(back.bifurcations.empty());
}

TEST_CASE("Ziegler's pendulum flutters in a cycle" * doctest::skip(is_slow_build)) {
    const Nonlinear ziegler =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return (3 * v[0] * v[0] + v[1] * v[1] - q[0] * q[0] - pow(q[1] - q[0], 2)) / 2 +
                   cos(q[0] - q[1]) * v[0] * v[1];
        }).with_force([](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            Exprs force(2);
            force << parameter("P", 1.7) * sin(q[0] - q[1]) - v[0] + v[1] / 2, (v[0] - v[1]) / 2;
            return force;
        });
    const routh::Branch rest = routh::follow_equilibrium(ziegler, {0, 0}, "P", {1, 1.7, 5});
    const OrbitBranch cycles =
        routh::follow_orbit(ziegler, rest.changes.at(0), "P", {1.5, 1.7, 10});
    // Routh and Hurwitz give the Hopf point.
    CHECK(gap(rest.changes[0].value, 41.0 / 28 + 0.125) < 1e-7);
    const auto flutter = routh::complex_modes(
        routh::linearize(ziegler.with_parameter("P", rest.changes[0].value), column({0, 0})));
    CHECK(std::any_of(flutter.begin(), flutter.end(), [](const auto& mode) {
        return std::abs(mode.pole - Complex(0, std::sqrt(2.0 / 7))) < 1e-7;
    }));
    CHECK(gap(cycles.points.front().value, 41.0 / 28 + 0.125) < 0.02);
    const Orbit& last = cycles.points.back();
    CHECK(gap(last.period, 11.51799002) < 1e-7);
    CHECK(gap(last.start, planar(0.4541972469, 0.7704503333, 0, 0.07299526907)) < 1e-8);
    CHECK(gap(last.highest[0], 0.4541972469) < 1e-8);
    CHECK(multiplier_gap(last, 0.807956451) < 1e-8);
    const Orbit held = routh::periodic_orbit(ziegler, planar(0.45, 0.8), 11.5, {.held = {"q0'"}});
    CHECK(gap(held.start, planar(0.4541972469, 0.7704503333, 0, 0.07299526907)) < 1e-9);
}

TEST_CASE("the driven pendulum forks, and doubles its period four times" *
          doctest::skip(is_slow_build)) {
    const Nonlinear system = driven_pendulum();
    OrbitBranch branch = routh::follow_orbit(system, single(-1.5, 17), 1, "gamma", {0.9, 1.1, 10});
    REQUIRE(branch.bifurcations.size() == 1);
    CHECK(branch.bifurcations[0].kind == Bifurcation::fork);
    CHECK(gap(branch.bifurcations[0].value, 1.0043194774) < 1e-8);
    CHECK(gap(branch.bifurcations[0].start, single(-1.071954315, 17.88098783)) < 1e-7);
    // The two halves are mirror images.
    const auto half = [&](int side) {
        return routh::switch_branch(system, branch, branch.bifurcations[0], {1, 1.083, 10}, side);
    };
    const OrbitBranch one = half(1);
    const OrbitBranch other = half(-1);
    CHECK(gap(one.points.back().lowest[0], -other.points.back().highest[0]) < 1e-8);
    branch = one;
    double period = 1;
    for (const auto& [gamma, angle, rate] : {std::array{1.0663728625, -0.2214748998, 18.46935975},
                                             {1.0793139059, -0.09881002999, 17.83261632},
                                             {1.0820843843, -0.08173152522, 17.66919247},
                                             {1.0826783527, -0.102894265, 17.88539538}}) {
        CAPTURE(period);
        if (period > 1) {
            branch = routh::switch_branch(system, branch, branch.bifurcations[0], {1, 1.083, 10});
        }
        CHECK(branch.stopped == "");
        REQUIRE(branch.bifurcations.size() == 1);
        const OrbitBranch::Point& doubling = branch.bifurcations[0];
        CHECK(doubling.kind == Bifurcation::period_doubling);
        CHECK(gap(doubling.value, gamma) < 1e-9);
        CHECK(doubling.period == period);
        CHECK(doubling.repeats == 1);
        CHECK(multiplier_gap(doubling, -1) < 1e-7);
        const Nonlinear there = system.with_parameter("gamma", doubling.value);
        double nearest = infinity;
        State state = doubling.start;
        for (int k = 0; k < period; ++k) {
            // The expected state may be on the mirror image, φ → −φ half a period later.
            nearest = std::min({nearest, gap(state, single(angle, rate)),
                                gap(finely(there, state, 0.5), single(-angle, -rate))});
            state = finely(there, state, 1);
        }
        CHECK(nearest < 1e-7);
        period *= 2;
    }
}

TEST_CASE("a torus point is where a second oscillator's mean damping vanishes") {
    // x'' + 0.2 x' + x = cos 2t has the mean square 1/(2 · 9.16), and y'' + (c − x²) y' + 2.3 y =
    // 0.
    const Nonlinear system =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& t) {
            return (v.squaredNorm() - q[0] * q[0] - 2.3 * q[1] * q[1]) / 2 + q[0] * cos(2 * t);
        }).with_force([](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            Exprs force(2);
            force << -0.2 * v[0], (q[0] * q[0] - parameter("c", 0.1)) * v[1];
            return force;
        });
    const OrbitBranch branch = routh::follow_orbit(system, planar(0, 0), pi, "c", {0.1, 0, 4});
    REQUIRE(branch.bifurcations.size() == 1);
    CHECK(branch.bifurcations[0].kind == Bifurcation::torus);
    CHECK(gap(branch.bifurcations[0].value, 1 / 18.32) < 1e-8);
    CHECK_REFUSED("torus", routh::switch_branch(system, branch, branch.bifurcations[0], {0, 1}));
}

TEST_CASE("two torus points are found within one step") {
    // The second oscillator's damping is negative between c = 0.36 and 0.38.
    const Nonlinear system =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& t) {
            return (v.squaredNorm() - q[0] * q[0] - 2.3 * q[1] * q[1]) / 2 + q[0] * cos(2 * t);
        }).with_dissipation([](const Exprs& /*q*/, const Exprs& v, const Expr& /*t*/) {
            return 0.1 * v[0] * v[0] + (pow(parameter("c", 0) - 0.37, 2) - 1e-4) * v[1] * v[1] / 2;
        });
    const OrbitBranch branch = routh::follow_orbit(system, planar(0, 0), pi, "c", {0, 1, 4});
    REQUIRE(branch.bifurcations.size() == 2);
    CHECK(branch.bifurcations[0].kind == Bifurcation::torus);
    CHECK(gap(branch.bifurcations[0].value, 0.36) < 1e-7);
    CHECK(gap(branch.bifurcations[1].value, 0.38) < 1e-7);
}

TEST_CASE("a nonlinear normal mode starts at rest all through a weak internal resonance" *
          doctest::skip(is_slow_build)) {
    const Nonlinear masses =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return v.squaredNorm() / 2 - q.squaredNorm() + q[0] * q[1] - pow(q[0], 4) / 8;
        });
    // The tongue of 5:1 reaches from the energy 1.07e5 back to 2346.
    const OrbitBranch branch = routh::backbone(masses, {0, 0}, 0, {0.1, 2e5, 10});
    CHECK(branch.stopped == "");
    CHECK(branch.points.back().value == 2e5);
    for (const Orbit& orbit : branch.points) {
        CHECK(orbit.start.v.norm() < 1e-7 * orbit.amplitudes.norm());
    }
}

TEST_CASE("a backbone that winds through ever higher resonances ends, and says so" *
          doctest::skip(is_slow_build)) {
    const Nonlinear soft =
        routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
            return v.squaredNorm() / 2 - q.squaredNorm() + q[0] * q[1] + pow(q[0], 4) / 8 +
                   pow(q[1], 4) / 40;
        });
    const OrbitBranch branch = routh::backbone(soft, {0, 0}, 0, {0.01, 10, 5});
    CHECK_MESSAGE(says(branch.stopped, "turned back"), branch.stopped);
}

/// Mathieu's equation with a cubic spring: x'' + (a − 2q cos 2t) x + x³ = 0.
Nonlinear mathieu(double q) {
    return particle([q](const Expr& x, const Expr& v, const Expr& t) {
        return v * v / 2 - (parameter("a", 0) - 2 * q * cos(2 * t)) * x * x / 2 - pow(x, 4) / 4;
    });
}

TEST_CASE("parametric resonance branches off rest, in any units" * doctest::skip(is_slow_build)) {
    for (const Disguise& disguise : slow_disguises()) {
        CAPTURE(disguise.name);
        const Nonlinear system = disguise(mathieu(1));
        const OrbitBranch rest = routh::follow_orbit(system, disguise(single(0, 0)),
                                                     pi * disguise.time, "a", {-0.3, 0.5, 4});
        REQUIRE(rest.bifurcations.size() == 1);
        CHECK(rest.bifurcations[0].kind == Bifurcation::period_doubling);
        // b₁, from SciPy's mathieu_b.
        CHECK(gap(rest.bifurcations[0].value, -0.11024881699) < 1e-8);
        const OrbitBranch swings =
            routh::switch_branch(system, rest, rest.bifurcations[0], {-0.3, 0.5, 2});
        CHECK(swings.stopped == "");
        CHECK(gap(swings.points.front().value, -0.11024881699) < 1e-3);
        const State last = disguise.plain(swings.points.back().start);
        CHECK(last.v.norm() > 0.1);
        CHECK(gap(finely(mathieu(1).with_parameter("a", -0.3), last, 2 * pi), last) < 1e-8);
    }
}

TEST_CASE("a tongue of instability is found although it is far narrower than a step") {
    // b₁ and a₁, from SciPy's mathieu_b and mathieu_a.
    const OrbitBranch rest =
        routh::follow_orbit(mathieu(1e-3), single(0, 0), pi, "a", {0.3, 2.65, 5});
    REQUIRE(rest.changes.size() == 2);
    CHECK(gap(rest.changes[0].value, 0.9989998750156) < 1e-8);
    CHECK(gap(rest.changes[1].value, 1.0009998749844) < 1e-8);
}

TEST_CASE("the cycles of a subcritical Hopf point turn back at a fold") {
    const Nonlinear system = pushed(unit_spring(), [](const Expr& x, const Expr& v, const Expr&) {
        return (parameter("mu", 0) + x * x - pow(x, 4)) * v;
    });
    const routh::Branch rest = routh::follow_equilibrium(system, {0}, "mu", {-0.5, 0.5, 7});
    const OrbitBranch cycles =
        routh::follow_orbit(system, rest.changes.at(0), "mu", {-0.5, 0.5, 2});
    // By shooting with SciPy's DOP853 for a multiplier of 1.
    REQUIRE(cycles.bifurcations.size() == 1);
    CHECK(gap(cycles.folds.at(0).value, -0.1249932169) < 1e-8);
    CHECK(gap(cycles.folds[0].start, single(1.0000461296, 0)) < 1e-7);
    CHECK(cycles.points.front().floquet.verdict == Verdict::unstable);
    CHECK(cycles.points.back().floquet.verdict == Verdict::neutral);
}

TEST_CASE("a backbone keeps to a constraint, and a level amplitude has no peak" *
          doctest::skip(is_slow_build)) {
    // Beyond a right angle, x swings between −1 and 1.
    const OrbitBranch swings =
        routh::backbone(cartesian_pendulum(), {0, -1}, 0, {0, 9.81 * (1 - std::cos(2.0)), 2});
    CHECK(gap(swings.points.back().period, 8.3497529269 / std::sqrt(9.81)) < 1e-8);
    CHECK(swings.bifurcations.empty());
    CHECK(swings.peaks.empty());
}

TEST_CASE("the multipliers of a symmetry are no bifurcations" * doctest::skip(is_slow_build)) {
    routh::Mechanism<> parts;
    parts.set_gravity({0, 0, -1});
    parts.add_body(1, {0.1, 0.2, 0.3}, parts.ball_joint("top", {}).translated({0, 0, -1}));
    const Nonlinear body = parts.build();
    const OrbitBranch swings =
        routh::backbone(body, routh::neutral_state(body).q, 0, {0, 1 - std::cos(2.0), 2});
    CHECK(gap(swings.points.back().period, 8.3497529269 * std::sqrt(1.2)) < 1e-8);
    // From the trace of the Euler-Poisson equations' monodromy matrix, by SciPy's DOP853.
    REQUIRE(swings.bifurcations.size() == 1);
    CHECK(gap(swings.bifurcations[0].value, 1.3003081995) < 1e-7);
}

TEST_CASE("the halo orbits fork off the planar ones" * doctest::skip(is_slow_build)) {
    const Nonlinear moon = three_bodies(3, 0.01215058560962404);
    const double datum =
        routh::energy(moon, State{column({0.836915125772, 0, 0}), column({0, 0, 0})});
    const routh::ParameterRange range{0, -3.1540218386 / 2 - datum, 4};
    const OrbitBranch planar_orbits = routh::backbone(moon, {0.84, 0, 0}, 1, range);
    const Orbit smallest = routh::backbone(moon, {0.84, 0, 0}, 1, {1e-9, 2e-9, 1}).points.front();
    CHECK(gap(smallest.period, 2.691579549) < 1e-7);
    CHECK(gap(smallest.harmonics(0, 0).real(), 0.836915125772) < 1e-7);
    const OrbitBranch halos =
        routh::switch_branch(moon, planar_orbits, planar_orbits.bifurcations.at(0), range);
    CHECK(halos.stopped == "");
    CHECK(gap(halos.points.back().period, 2.7585313528) < 1e-8);
}

TEST_CASE("a gait doubles its period on a steeper slope" * doctest::skip(is_slow_build)) {
    const routh::OrbitOptions options{.events_of = [](const Nonlinear& system) {
        return heel_strike(system.parameter("slope"));
    }};
    const Nonlinear system = compass();
    const routh::ParameterRange range{0.0525, 0.08, 5};
    const OrbitBranch gaits =
        routh::follow_orbit(system, planar(-0.22, 0.325, 1.1, 0.4), 0.7, "slope", range, options);
    CHECK(gaits.stopped == "");
    REQUIRE(gaits.bifurcations.size() == 1);
    CHECK(gaits.bifurcations[0].kind == Bifurcation::period_doubling);
    const OrbitBranch limps =
        routh::switch_branch(system, gaits, gaits.bifurcations[0], range, 1, options);
    const Orbit& limp = limps.points.back();
    CHECK(limps.stopped == "");
    CHECK(limp.repeats == 1);
    CHECK(limp.floquet.verdict == Verdict::neutral);
    const auto path = routh::simulate(system, limp.start, Grid{0, 1.1 * limp.period, 0.1},
                                      heel_strike(0.08), routh::Adaptive{.tolerance = 1e-12});
    REQUIRE(path.events().size() == 2);
    CHECK(gap(path.events()[1].after, limp.start) < 1e-8);
    CHECK(gap(path.events()[0].after, limp.start) > 1e-3);
}

TEST_CASE("a branch that stops says why" * doctest::skip(is_slow_build)) {
    const OrbitBranch swings = routh::backbone(pendulum(), {0}, 0, {1, 3, 3});
    CHECK_MESSAGE(says(swings.stopped, "homoclinic"), swings.stopped);
    const Nonlinear undamped = duffing().with_parameter("c", 0).with_parameter("k", 0);
    const OrbitBranch resonance =
        routh::response_curve(undamped, single(0, 0), "omega", {0.6, 2, 3});
    CHECK_MESSAGE(says(resonance.stopped, "without bound"), resonance.stopped);
    const OrbitBranch told =
        routh::response_curve(duffing(), single(0, 0), "omega", {0.5, 2},
                              {.progress = [](double value) { return value < 0.6; }});
    CHECK(says(told.stopped, "told to stop"));
}

TEST_CASE("bad requests for a branch are refused") {
    const State rest = single(0, 0);
    CHECK_REFUSED("Omega", routh::response_curve(duffing(), rest, "Omega", {0.5, 2}));
    CHECK_REFUSED("frequency", routh::response_curve(duffing(), rest, "omega", {0, 2}));
    CHECK_REFUSED("angular frequency", routh::response_curve(duffing(), rest, "k", {0.5, 2}));
    CHECK_REFUSED("not forced", routh::response_curve(van_der_pol(), single(2, 0), "mu", {1, 2}));
    CHECK_REFUSED("cycles", routh::response_curve(duffing(), rest, "omega", {1, 2}, {.cycles = 0}));
    CHECK_REFUSED("coordinate",
                  routh::response_curve(duffing(), rest, "omega", {1, 2}, {.coordinate = 1}));
    CHECK_REFUSED("use response_curve",
                  routh::follow_orbit(duffing(), rest, 2 * pi / 1.25, "omega", {1.25, 2}));
    CHECK_REFUSED("keeps its energy at mu = 0",
                  routh::follow_orbit(van_der_pol(), single(2, 0), 6, "mu", {0, 1}));
    CHECK_REFUSED("no mode 1", routh::backbone(pendulum(), {0}, 1, {0, 1}));
    CHECK_REFUSED("damping", routh::backbone(damped(pendulum(), 0.1), {0}, 0, {0, 1}));
    CHECK_REFUSED("forced", routh::backbone(duffing().with_parameter("c", 0), {0}, 0, {0, 1}));
}

TEST_CASE("an equilibrium's branch is left at a pitchfork, and at a transcritical point") {
    // A rod on a spring under a load: θ = P sin θ.
    const Nonlinear rod =
        in_potential([](const Expr& x) { return x * x / 2 + parameter("P", 0) * cos(x); });
    for (const Disguise& disguise : disguises(Bystander::rests)) {
        CAPTURE(disguise.name);
        const Nonlinear system = disguise(rod);
        const routh::Branch upright =
            routh::follow_equilibrium(system, disguise(single(0, 0)).q, "P", {0.5, 1.6, 4});
        for (const int side : {1, -1}) {
            const routh::Branch bent = routh::switch_branch(system, upright, upright.changes.at(0),
                                                            "P", {0.5, pi / 2, 4}, side);
            CHECK(bent.stopped == "");
            CHECK(gap(disguise.plain(bent.points.back().state).q[0], side * pi / 2) < 1e-8);
        }
    }
    // x (x − p) = 0.
    const Nonlinear crossing =
        in_potential([](const Expr& x) { return x * x * (x / 3 - parameter("p", 0) / 2); });
    const routh::Branch zero = routh::follow_equilibrium(crossing, {0}, "p", {-1, 1, 5});
    for (const int side : {1, -1}) {
        const routh::Branch other =
            routh::switch_branch(crossing, zero, zero.changes.at(0), "p", {-1, 1, 5}, side);
        CHECK(gap(other.points.back().state.q[0], side) < 1e-10);
    }
    const Nonlinear arch = in_potential(
        [](const Expr& x) { return pow(x, 4) / 4 - x * x / 2 - parameter("p", 0) * x; });
    const routh::Branch snap = routh::follow_equilibrium(arch, {-1}, "p", {-1, 1, 5});
    CHECK_REFUSED("no other branch",
                  routh::switch_branch(arch, snap, snap.changes.at(0), "p", {-1, 1, 5}));
}

} // namespace
} // namespace test::orbits
