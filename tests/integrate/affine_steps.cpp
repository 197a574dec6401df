#include "steppers.hpp"
#include "support/random_systems.hpp"

#include <complex>

namespace test {
namespace {

/// The largest difference of a path from Odeint's own loop, with `count` steps in each interval.
double gap_from_odeint(const Path& path, const System& system, int count) {
    RungeKutta stepper;
    Vector x = routh::to_phase_vector(path.front());
    double worst = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
        for (int k = 0; k < count; ++k) {
            stepper.do_step(routh::ode(system), x, 0.0, (path.time(i) - path.time(i - 1)) / count);
        }
        worst = std::max(worst, gap(routh::to_phase_vector(path.state(i)), x));
    }
    return worst;
}

} // namespace

TEST_CASE("property: long runs of RK4 on a linear system are Odeint's steps, in any units") {
    for (int seed = 0; seed < (is_slow_build ? 4 : 40); ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const int size = 2 + seed % 3;
        const System system = random.system(size, seed % 2)
                                  .with_damping(random.definite(size) / 100)
                                  .with_gyroscopic(random.skew(size))
                                  .with_circulatory(random.skew(size) / 1000);
        const State start = random.state(size);
        // Whole and broken last intervals, forward and backward, with one step in each and with 7.
        const int count = seed % 4 < 2 ? 1 : 7;
        const double last = (seed % 2 == 0 ? 357 : -356.95) / 32;
        const Grid grid{0, last, count / 32.0};
        const Path path =
            routh::simulate(system, start, grid, routh::Stepping{RungeKutta(), 1 / 32.0});
        REQUIRE(path.size() == grid.size());
        CHECK(gap(path.front(), start) == 0);
        CHECK(gap_from_odeint(path, system, count) < 1e-11);

        const Vector units = random.units(size);
        const State scaled =
            routh::simulate(in_units(system, units, 1e7),
                            State{start.q.cwiseQuotient(units), start.v.cwiseQuotient(units) * 1e7},
                            Grid{0, last / 1e7, grid.step() / 1e7},
                            routh::Stepping{RungeKutta(), 1 / 32e7})
                .back();
        CHECK(gap(scaled.q.cwiseProduct(units), path.back().q) < 1e-11);
    }
}

TEST_CASE("a long run of RK4 has the method's own error, stored or streamed") {
    // Each step multiplies q − i v by the series of e^(i h) up to h⁴.
    const std::complex<double> z(0, 0.5);
    const std::complex<double> factor =
        1.0 + z * (1.0 + z / 2.0 * (1.0 + z / 3.0 * (1.0 + z / 4.0)));
    const Grid grid{0, 300, 0.5};
    const Path path = routh::simulate(oscillator(1), single(1, 0), grid, RungeKutta());
    CHECK(gap_from(path, [&](double t) { return std::pow(factor, 2 * t).real(); }) < 1e-12);
    CHECK(gap(path.back().q[0], std::cos(300.0)) > 0.01);
    std::size_t seen = 0;
    double worst = 0;
    routh::simulate(
        oscillator(1), single(1, 0), grid, RungeKutta(), [&](const State& state, double time) {
            worst = std::max({worst, gap(state, path.state(seen)), gap(time, path.time(seen))});
            ++seen;
        });
    CHECK(seen == grid.size());
    CHECK(worst == 0);
}

TEST_CASE("a long run of RK4 stays at an unstable equilibrium") {
    const System inverted = oscillator(-7, 0, 21);
    CHECK(gap(routh::simulate(inverted, single(-3, 0), Grid{0, 100, 0.1}, RungeKutta()).back(),
              single(-3, 0)) == 0);
}

TEST_CASE("a long run of RK4 follows a load that varies in time") {
    // q'' + q = cos t, at resonance.
    const System forced =
        oscillator(1).with_forcing(column({1}), [](double t) { return std::cos(t); });
    CHECK(gap_from(routh::simulate(forced, at_rest(1), Grid{0, 4, 0.01}, RungeKutta()),
                   [](double t) { return t * std::sin(t) / 2; }) < 1e-9);
}

TEST_CASE("a long run of RK4 that overflows says when, and keeps the samples so far") {
    // q'' = q from q = v = 1: each step of 1 s multiplies both by 1 + 1 + 1/2 + 1/6 + 1/24.
    constexpr double growth = 65.0 / 24;
    try {
        routh::simulate(oscillator(-1), single(1, 1), Grid{0, 1000, 1}, RungeKutta());
        FAIL("the overflow was not noticed");
    } catch (const routh::SimulationError& error) {
        CHECK(error.time() == 713); // growth^712.4 is the largest double.
        CHECK(error.path().size() == 713);
        CHECK(gap(error.path().back().q[0] / std::pow(growth, 712), 1) < 1e-12);
    }
    CHECK(
        routh::simulate(oscillator(-1e4), at_rest(1), Grid{0, 1000, 1}, RungeKutta()).back().q[0] ==
        0);
}

} // namespace test
