#include "support/bicycle.hpp"
#include "support/random_systems.hpp"

namespace test {
namespace {

using routh::Instability;
using routh::Verdict;
using Names = std::vector<std::string>;

Verdict verdict(const System& system) {
    return routh::stability(system).verdict;
}

System gyroscope(double stiffness, double spin) {
    return System(unit_matrix(2), Matrix(stiffness * unit_matrix(2)))
        .with_gyroscopic(Matrix{{0, spin}, {-spin, 0}});
}

System ziegler(double load, double b) {
    return routh::from_second_order(Matrix{{3, 1}, {1, 1}}, Matrix{{2 * b, -b}, {-b, b}},
                                    Matrix{{2 - load, load - 1}, {-1, 1}});
}

/// The same mechanism in coordinates that mix all of its own, and in other units.
System disguised(const System& system, Random& random) {
    const Matrix t = unit_matrix(system.size()) + random.matrix(system.size(), system.size()) / 4;
    const auto mixed = [&t](const Matrix& matrix) -> Matrix { return t.transpose() * matrix * t; };
    const Matrix spin = mixed(system.gyroscopic());
    return in_units(System(mixed(system.mass()), mixed(system.stiffness()))
                        .with_damping(mixed(system.damping()))
                        .with_gyroscopic(Matrix((spin - spin.transpose()) / 2)),
                    random.units(system.size()), random.units(1)[0]);
}

double mode_residual(const System& system, const routh::ComplexMode<>& mode) {
    const auto [s, w] = mode;
    const Eigen::MatrixXcd pencil = s * s * system.mass() +
                                    s * (system.damping() + system.gyroscopic()) +
                                    system.stiffness() + system.circulatory();
    return pencil.lazyProduct(w).norm() + std::abs(w.dot(system.mass().lazyProduct(w)) - 1.0);
}

TEST_CASE("the five verdicts of one coordinate or two") {
    CHECK(verdict(oscillator(1)) == Verdict::stable);
    CHECK(verdict(oscillator(1, 2)) == Verdict::asymptotically_stable);
    CHECK(verdict(oscillator(1, 1e-30)) == Verdict::asymptotically_stable);
    CHECK(verdict(oscillator(0)) == Verdict::neutral);
    CHECK(verdict(oscillator(0, 1)) == Verdict::neutral);
    CHECK(verdict(oscillator(0, 0, 1)) == Verdict::neutral);
    CHECK(routh::stability(oscillator(-1e-40)).instability == Instability::divergence);
    CHECK(routh::stability(oscillator(1, -1e-12)).instability == Instability::flutter);
    CHECK(verdict(oscillator(0, -1)) == Verdict::unstable);
    CHECK(verdict(gyroscope(1, 3)) == Verdict::stable);
    CHECK(verdict(gyroscope(0, 3)) == Verdict::neutral);
    const System pair(unit_matrix(2), Matrix{{2, -1}, {-1, 2}});
    CHECK(verdict(pair.with_damping(diagonal({1, 0}))) == Verdict::asymptotically_stable);
    CHECK(verdict(pair.with_damping(Matrix{{1, -1}, {-1, 1}})) == Verdict::stable);
    CHECK(verdict(System(unit_matrix(3), diagonal({1e12, -1e-12, 0}))) == Verdict::unstable);
    CHECK(routh::to_string(Verdict::linearly_stable) == "linearly stable");
}

TEST_CASE("a spectrum alone is never called stable") {
    const auto held = routh::stability(gyroscope(-1, 3));
    CHECK(held.verdict == Verdict::linearly_stable);
    CHECK(gap(held.hessian, -unit_matrix(2)) == 0);
    CHECK(!held.unstable_mode);
    const System damped = gyroscope(-1, 3).with_damping(0.1 * unit_matrix(2));
    const auto mode = routh::stability(damped).unstable_mode.value();
    CHECK(gap(mode.pole.real(), 0.017029) < 5e-7);
    CHECK(mode_residual(damped, mode) < 1e-14);
    CHECK(verdict(ziegler(1.8, 0)) == Verdict::linearly_stable);
    CHECK(routh::stability(ziegler(1.8, 0.1)).instability == Instability::flutter);
    CHECK(routh::stability(ziegler(5, 0)).instability == Instability::divergence);
}

TEST_CASE("the report says what drifts and what is covered") {
    const auto chain = routh::stability(free_chain(column({1, 2, 3}), column({4, 5})));
    CHECK(chain.verdict == Verdict::neutral);
    CHECK(chain.covers == Names{"q0 - q2", "q1 - q2", "q0'", "q1'", "q2'"});
    CHECK(chain.drifting == Names{"q0", "q1", "q2"});
    CHECK(gap(chain.hessian, Matrix{{4, -4}, {-4, 9}}) == 0);
    // A circular orbit, which only its angular momentum holds.
    const auto orbit = routh::stability(
        System(unit_matrix(2), diagonal({-3, 0})).with_gyroscopic(Matrix{{0, -2}, {2, 0}}));
    CHECK(orbit.verdict == Verdict::neutral);
    CHECK(gap(orbit.amended_hessian, diagonal({1})) == 0);
    CHECK(orbit.drifting == Names{"q1"});
}

TEST_CASE("rounding at zero and double poles flips no verdict") {
    Random random(5);
    const System fed_by_a_drift =
        System(unit_matrix(2), diagonal({-4, 0})).with_gyroscopic(Matrix{{0, -2}, {2, 0}});
    Matrix twins = Matrix::Zero(4, 4);
    twins.topLeftCorner(2, 2) = twins.bottomRightCorner(2, 2) = gyroscope(-1, 3).gyroscopic();
    for (int trial = 0; trial < (is_slow_build ? 4 : 200); ++trial) {
        CAPTURE(trial);
        const auto judged = [&](const System& system) {
            return routh::stability(disguised(system, random));
        };
        CHECK(verdict(in_units(random.system(5, 2), random.units(5), 1e3)) == Verdict::neutral);
        CHECK(judged(System(unit_matrix(3), unit_matrix(3))).verdict == Verdict::stable);
        CHECK(
            judged(
                System(unit_matrix(4), diagonal({0, 0, 1, 1})).with_damping(diagonal({0, 1, 0, 1})))
                .verdict == Verdict::neutral);
        CHECK(judged(gyroscope(-1, 2)).instability == Instability::secular);
        CHECK(judged(gyroscope(-1, 2 + 1e-10)).verdict == Verdict::linearly_stable);
        CHECK(judged(gyroscope(-1, 2 - 1e-10)).instability == Instability::flutter);
        CHECK(judged(System(unit_matrix(4), Matrix(-unit_matrix(4))).with_gyroscopic(twins))
                  .verdict == Verdict::linearly_stable);
        CHECK(judged(gyroscope(-1, 1e4)).verdict == Verdict::linearly_stable);
        CHECK(judged(gyroscope(1, 0).with_damping(2 * unit_matrix(2))).verdict ==
              Verdict::asymptotically_stable);
    }
    CHECK(routh::stability(fed_by_a_drift).instability == Instability::secular);
}

TEST_CASE("the published boundaries of the bicycle and of Ziegler's pendulum") {
    const auto speeds = routh::stability_changes(
        [](double v) { return routh::stability(bicycle(v)); }, {0, 10, 10});
    REQUIRE(speeds.size() == 2);
    CHECK(gap(speeds[0].value, 4.29238253634111) < 1e-12);
    CHECK(gap(speeds[1].value, 6.02426201538837) < 1e-12);
    CHECK(speeds[0].after == Verdict::asymptotically_stable);
    CHECK(speeds[1].after == Verdict::unstable);
    for (const double b : {0.0, 0.1, 1e-3}) {
        const auto loads = routh::stability_changes(
            [b](double load) { return routh::stability(ziegler(load, b)); }, {6, 0.5, 5});
        REQUIRE(loads.size() == 1);
        CHECK(gap(loads[0].value, b == 0 ? 3.5 - std::sqrt(2.0) : 41.0 / 28 + b * b / 2) < 1e-10);
    }
    const auto spring = [](double k) { return routh::stability(oscillator(k)); };
    const auto on_the_grid = routh::stability_changes(spring, {-1, 1, 2});
    REQUIRE(on_the_grid.size() == 1);
    CHECK(std::abs(on_the_grid[0].value) < 1e-14);
    CHECK(on_the_grid[0].after == Verdict::stable);
    CHECK_REFUSED("range.steps is 0", routh::stability_changes(spring, {0, 1, 0}));
    CHECK_REFUSED("two different", routh::stability_changes(spring, {1, 1}));
}

TEST_CASE("complex modes solve their equation, and keep their places across crossings") {
    for (const System& system : {bicycle(0), bicycle(5), gyroscope(0, 3), ziegler(3, 0)}) {
        for (const routh::ComplexMode<>& mode : routh::complex_modes(system)) {
            CHECK(mode_residual(system, mode) < 1e-11);
        }
    }
    const auto twice = routh::complex_modes(gyroscope(1, 0));
    CHECK(std::abs(twice[0].shape.dot(twice[1].shape)) < 1e-15);
    const Matrix turn{{0.6, -0.8}, {0.8, 0.6}};
    const auto family = [&](double p) {
        return System(unit_matrix(2), Matrix(turn * diagonal({1 + p, 2}) * turn.transpose()));
    };
    for (const auto& [p, modes] : routh::follow_modes(family, {0, 2, 4})) {
        CHECK(gap(modes[1].pole.imag(), std::sqrt(1 + p)) < 1e-14);
        CHECK(gap(modes[2].pole.imag(), -std::sqrt(2.0)) < 1e-14);
        CHECK(gap(modes[1].shape.real(), turn.col(0)) < 1e-14);
    }
    // Capsize is the slowest mode at 5 m/s, and passes through zero.
    const auto riding = routh::follow_modes(bicycle, {5, 10, 20});
    CHECK(gap(riding.back().modes[0].pole.real(), 0.16105338653172) < 2e-12);
}

} // namespace
} // namespace test
