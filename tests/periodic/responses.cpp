#include "orbit_models.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <complex>

// Response curves. Unless a comment says otherwise, a bifurcation is expected where shooting with
// SciPy's DOP853 and the variational equations puts a multiplier on the unit circle.

namespace test::orbits {
namespace {

Nonlinear duffing_with(double c, double k, double force) {
    return duffing().with_parameter("c", c).with_parameter("k", k).with_parameter("F", force);
}

OrbitBranch response_from_rest(const Nonlinear& system, const routh::ParameterRange& range) {
    return routh::response_curve(system, routh::neutral_state(system), "omega", range);
}

TEST_CASE("Duffing's response curve has two folds and a peak") {
    // By harmonic balance to the 41st harmonic.
    const OrbitBranch curve =
        routh::response_curve(duffing(), single(0, 0), "omega", {0.5, 2.5, 40});
    CHECK(curve.stopped == "");
    CHECK(curve.points.back().value == 2.5);
    REQUIRE(curve.folds.size() == 2);
    CHECK(curve.bifurcations.size() == 2);
    CHECK(gap(curve.folds[0].value, 1.269601956) < 1e-9);
    CHECK(gap(curve.folds[0].start, single(-0.1404342853, 3.413427246)) < 1e-7);
    CHECK(gap(curve.folds[0].amplitudes[0], 2.871574832) < 1e-7);
    CHECK(gap(std::abs(curve.folds[0].harmonics(0, 1)), 2.825016713) < 1e-7);
    CHECK(multiplier_gap(curve.folds[0], 0.780791558) < 1e-7);
    CHECK(multiplier_gap(curve.folds[0], 1) < 1e-7);
    CHECK(gap(curve.folds[1].value, 1.115700252) < 1e-9);
    CHECK(gap(curve.folds[1].start, single(-1.020826011, 0.4139164816)) < 1e-7);
    CHECK(gap(std::abs(curve.folds[1].harmonics(0, 1)), 1.081870323) < 1e-7);
    CHECK(gap(curve.folds[1].amplitudes[0], 1.085035825) < 1e-7);
    CHECK(multiplier_gap(curve.folds[1], 0.754590283) < 1e-7);
    REQUIRE(curve.peaks.size() == 1);
    CHECK(gap(std::abs(curve.peaks[0].harmonics(0, 1)), 2.830196953) < 1e-7);
    CHECK(gap(curve.peaks[0].value, 1.268690612) < 1e-8);
    CHECK(gap(curve.peaks[0].amplitudes[0], 2.877112278) < 1e-8);
    CHECK(gap(curve.peaks[0].start, single(0.05434104721, 3.419260654)) < 1e-7);
    CHECK(multiplier_gap(curve.peaks[0], {0.882366656, 0.0456275166}) < 1e-7);
    const auto three = points_at(curve, 1.25);
    REQUIRE(three.size() == 3);
    CHECK(gap(three[0].amplitudes[0], 2.80460066) < 1e-7);
    CHECK(gap(three[1].start, single(-0.9829229423, 3.005523075)) < 1e-7);
    CHECK(gap(three[2].amplitudes[0], 0.3225236014) < 1e-8);
    for (std::size_t i = 0; i < curve.points.size(); ++i) {
        const bool is_between = i >= curve.folds[0].next && i < curve.folds[1].next;
        CHECK(curve.points[i].floquet.verdict ==
              (is_between ? Verdict::unstable : Verdict::asymptotically_stable));
    }
    REQUIRE(curve.changes.size() == 2);
    CHECK(curve.changes[0].after == Verdict::unstable);

    const routh::Plot plot = routh::response_plot(curve, 0, "m");
    REQUIRE(plot.curves.size() == 3);
    const routh::Curve& unstable = plot.curves[1];
    CHECK(unstable.stroke == routh::Stroke::dashed);
    CHECK(unstable.x[0] == curve.folds[0].value);
    CHECK(unstable.x[unstable.x.size() - 1] == curve.folds[1].value);
    CHECK(plot.curves[0].x.hasNaN());
    CHECK(plot.curves[2].name == "fold");
    CHECK(plot.curves[2].y[1] == curve.folds[1].amplitudes[0]);
    CHECK_REFUSED("no coordinate 1", routh::response_plot(curve, 1));
}

TEST_CASE("folds do not depend on the range's steps or direction, units or a bystander" *
          doctest::skip(is_slow_build)) {
    const OrbitBranch coarse =
        routh::response_curve(duffing(), single(0, 0), "omega", {2.5, 0.5, 1});
    REQUIRE(coarse.folds.size() == 2);
    CHECK(gap(coarse.folds[0].value, 1.115700252) < 1e-9);
    for (const Disguise& disguise : slow_disguises()) {
        CAPTURE(disguise.name);
        // The forcing grows from nothing, at the frequency of the upward jump for F = 0.18.
        const OrbitBranch curve = routh::follow_orbit(
            disguise(duffing().with_parameter("omega", 1.115700252)), disguise(single(0, 0)),
            2 * pi / 1.115700252 * disguise.time, "F", {0, 0.25, 10});
        CHECK(curve.stopped == "");
        REQUIRE(curve.bifurcations.size() == 2);
        CHECK(gap(curve.folds[0].value, 0.18) < 1e-7);
    }
}

TEST_CASE("each point of a curve is as accurate as the time steps, however it was predicted") {
    // x'' + 0.4 x' + s x = cos ωt has the harmonic 1/(s − ω² + 0.4iω). The unstable one takes
    // several nodes.
    for (const double spring : {1.0, -9.0}) {
        CAPTURE(spring);
        const Nonlinear linear =
            pushed(unit_spring(), [=](const Expr& x, const Expr& v, const Expr& t) {
                return (1 - spring) * x - 0.4 * v + cos(parameter("omega", 1) * t);
            });
        const OrbitBranch curve =
            routh::response_curve(linear, single(0, 0), "omega", {1.5, 6, 40}, {.tolerance = 1e-9});
        CHECK(curve.points.back().value == 6);
        double worst = 0;
        for (const OrbitBranch::Point& point : curve.points) {
            const std::complex<double> stiffness(spring - point.value * point.value,
                                                 0.4 * point.value);
            worst = std::max({worst, std::abs(point.amplitudes[0] * std::abs(stiffness) - 1),
                              std::abs(point.harmonics(0, 1) * stiffness - 1.0)});
        }
        CHECK(worst < 5e-9);
    }
}

TEST_CASE("two folds are told apart next to their cusp") {
    const OrbitBranch curve = response_from_rest(duffing_with(0.05, 0.1, 0.054), {0.8, 1.3, 1});
    REQUIRE(curve.folds.size() == 2);
    CHECK(gap(curve.folds[0].value, 1.0442463138) < 1e-9);
    CHECK(gap(curve.folds[1].value, 1.0442438706) < 1e-9);
}

TEST_CASE("a softening spring's curve turns back, and leaves the range where it began") {
    const OrbitBranch curve = response_from_rest(duffing_with(0.05, -0.1, 0.18), {0.6, 2, 7});
    CHECK(curve.stopped == "");
    REQUIRE(curve.folds.size() == 1);
    CHECK(gap(curve.folds[0].value, 0.8671909383) < 1e-9);
    CHECK(curve.points.back().value == 0.6);
}

TEST_CASE("a strong forcing makes a superharmonic loop") {
    const OrbitBranch curve = response_from_rest(duffing_with(0.05, 1, 2), {0.48, 0.7, 1});
    REQUIRE(curve.folds.size() == 2);
    CHECK(gap(curve.folds[0].value, 0.5681910347) < 1e-9);
    CHECK(gap(curve.folds[1].value, 0.5405239112) < 1e-9);
}

TEST_CASE("a nonlinear absorber loses its stability at a torus point") {
    routh::Mechanism<> parts{"x", "y"};
    const Expr x = parts.coordinates()[0];
    const Expr y = parts.coordinates()[1];
    parts.add_particle(1, {x}).add_spring(1, x).add_damper(0.002, x);
    parts.add_particle(0.05, {y}).add_spring(0.0454, x - y).add_damper(0.0128, x - y);
    parts.add_potential((pow(x, 4) + 0.0042 * pow(x - y, 4)) / 4);
    parts.add_force(0.11 * cos(parameter("omega", 1) * parts.time()), x);
    const OrbitBranch curve = response_from_rest(parts.build(), {0.8, 1.15, 2});
    REQUIRE(curve.bifurcations.size() == 1);
    CHECK(curve.bifurcations[0].kind == Bifurcation::torus);
    CHECK(gap(curve.bifurcations[0].value, 1.1096015201) < 1e-8);
}

TEST_CASE("a forcing may jump at the start of the period" * doctest::skip(is_slow_build)) {
    const Nonlinear system = pushed(duffing_with(0.1, 0.1, 0), [](auto&, auto&, const Expr& t) {
        return 0.2 * sign(sin(parameter("omega", 1.25) * t));
    });
    const OrbitBranch curve = response_from_rest(system, {0.8, 1.5, 2});
    CHECK(curve.stopped == "");
    REQUIRE(curve.folds.size() == 2);
    CHECK(gap(curve.folds[0].value, 1.1723035021) < 1e-8);
    CHECK(gap(curve.folds[0].start, single(-2.1633595427, -0.4757694761)) < 1e-7);
}

/// Duffing's oscillator under a force of x, the parameter "omega" and t.
Nonlinear duffing_under(const std::function<Expr(const Expr&, const Expr&, const Expr&)>& force) {
    return pushed(unit_spring(), [&](const Expr& x, const Expr& v, const Expr& t) {
        return force(x, parameter("omega", 1), t) - 0.05 * v - 0.1 * pow(x, 3);
    });
}

TEST_CASE("a response curve's states may be at any time" * doctest::skip(is_slow_build)) {
    for (const double pivot : {0.0, 1000.0}) {
        const Nonlinear system =
            duffing_under([=](const Expr& /*x*/, const Expr& omega, const Expr& t) {
                return 0.18 * cos(omega * (t - pivot));
            });
        for (const double time : {1000.0, pivot > 0 ? 1001 : -77.7}) {
            CAPTURE(time);
            const OrbitBranch curve =
                routh::response_curve(system, single(0, 0), "omega", {0.5, 2.5, 8}, {.time = time});
            CHECK(curve.points.size() < 150);
            REQUIRE(curve.folds.size() == 2);
            CHECK(gap(curve.folds[0].value, 1.269601956) < 1e-9);
            // The upper orbit's state at the phase 0, by harmonic balance, carried on to that time.
            const double lag = std::fmod(time - pivot + 200 * pi / 1.25, 2 * pi / 1.25);
            const State expected =
                lag < 1e-9 ? single(0.7355169164, 3.206308246)
                           : routh::simulate(duffing(), single(0.7355169164, 3.206308246),
                                             routh::TimeGrid{0.0, lag, lag})
                                 .back();
            CHECK(gap(points_at(curve, 1.25)[0].start, expected) < 1e-7);
        }
    }
}

TEST_CASE("a forcing's frequency may be in Hz") {
    const Nonlinear direct = duffing_under(
        [](const Expr& /*x*/, const Expr& f, const Expr& t) { return 0.18 * cos(2 * pi * f * t); });
    const OrbitBranch curve = response_from_rest(direct, {0.1, 0.4, 6});
    REQUIRE(curve.folds.size() == 2);
    CHECK(gap(2 * pi * curve.folds[0].value, 1.269601956) < 1e-9);
    CHECK(gap(curve.points.back().period, 2.5) < 1e-12);
    CHECK(curve.is_in_hertz);

    // A parametric forcing does not show at rest. Its resonance has twice the period.
    const Nonlinear pumped = duffing_under(
        [](const Expr& x, const Expr& f, const Expr& t) { return 0.3 * x * cos(2 * pi * f * t); });
    const routh::ParameterRange range{0.25, 0.4, 6};
    const OrbitBranch rest =
        routh::response_curve(pumped, single(0, 0), "omega", range, {.time = 1001});
    const Orbit last =
        routh::switch_branch(pumped, rest, rest.bifurcations.at(0), range, 1, {.time = 1001})
            .points.back();
    CHECK(gap(last.period, 5) < 1e-12);
    CHECK(last.amplitudes[0] > 1);
    CHECK(gap(routh::simulate(pumped.with_parameter("omega", 0.4), last.start,
                              routh::TimeGrid{1001.0, 1006.0, 5.0})
                  .back(),
              last.start) < 1e-7);
}

TEST_CASE("a range that begins far below the natural frequency is refused" *
          doctest::skip(is_slow_build)) {
    CHECK_REFUSED("higher frequencies", response_from_rest(duffing(), {1e-5, 2.5}));
    CHECK_REFUSED("higher frequencies", response_from_rest(duffing(), {1e-9, 2.5}));
}

TEST_CASE("an impact oscillator doubles its period, and a curve stops where it grazes" *
          doctest::skip(is_slow_build)) {
    const auto with_stop = [](double force, double clearance) {
        return duffing_with(0.1, 0, force)
            .with_one_sided([=](const Exprs& q, const Expr& /*t*/) { return q[0] + clearance; },
                            0.8);
    };
    const OrbitBranch curve =
        routh::response_curve(with_stop(1, 0), single(1, 0), "omega", {2.4, 3, 2});
    REQUIRE(curve.bifurcations.size() == 1);
    CHECK(curve.bifurcations[0].kind == Bifurcation::period_doubling);
    CHECK(gap(curve.bifurcations[0].value, 2.6588845467) < 1e-8);

    // The linear amplitude 0.3/|1 − ω² + 0.1iω| reaches the stop.
    const OrbitBranch clear = response_from_rest(with_stop(0.3, 1), {0.8, 2, 4});
    CHECK_MESSAGE(says(clear.stopped, "grazes"), clear.stopped);
    CHECK(clear.stopped.find("graz") == clear.stopped.rfind("graz"));
    CHECK_FALSE(says(clear.stopped, "end the run"));
    CHECK(gap(std::pow(clear.points.back().value, 2), 0.995 - std::sqrt(0.080025)) < 1e-5);
}

} // namespace
} // namespace test::orbits
