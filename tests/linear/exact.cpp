#include "support/random_systems.hpp"

#include <vector>

namespace test {
namespace {

Path exactly(const System& system, const State& start, const Grid& grid = {0.0, 10.0, 0.1}) {
    return routh::simulate(system, start, grid);
}

System pushed(const System& system, double (*signal)(double),
              const std::vector<double>& breakpoints = {}) {
    return system.with_forcing(column({1}), signal, breakpoints);
}

} // namespace

TEST_CASE("exact motion with zero, repeated and defective poles") {
    CHECK(gap_from(exactly(oscillator(0, 0, 1), at_rest(1)), [](double t) { return t * t / 2; }) <
          1e-13);
    CHECK(gap_from(exactly(oscillator(1, 2), single(1, 0)),
                   [](double t) { return (1 + t) * std::exp(-t); }) < 1e-15);
    CHECK(gap_from(exactly(oscillator(0, 1, 1), at_rest(1)),
                   [](double t) { return t + std::expm1(-t); }) < 1e-13);
    CHECK(gap_from(exactly(oscillator(-0.04), single(1, 0)),
                   [](double t) { return std::cosh(t / 5); }) < 1e-14);
    const System twins(unit_matrix(2), diagonal({4, 4}));
    CHECK(gap_from(exactly(twins, {column({1, 0}), column({0, 1})}),
                   [](double t) { return std::cos(2 * t); }) < 1e-14);
}

TEST_CASE("a spring too weak to matter does not spoil a fall") {
    CHECK(gap_from(exactly(oscillator(1e-30, 0, 1), at_rest(1)),
                   [](double t) { return t * t / 2; }) < 1e-13);
}

TEST_CASE("a motion that has died away keeps its digits") {
    for (const double step : {0.1, 100.0}) {
        const double found =
            exactly(oscillator(1, 2), single(1, 0), {0.0, 100.0, step}).back().q[0];
        CHECK(gap(found / (101 * std::exp(-100.0)), 1) < 1e-11);
    }
}

TEST_CASE("a damped oscillation is as accurate at any frequency") {
    for (const double w : {1e-8, 1.0, 1e6, 1e8}) {
        const Path path =
            exactly(oscillator(w * w, 1.2 * w), single(1, -0.6 * w), {0.0, 10 / w, 0.5 / w});
        CHECK(gap_from(path, [w](double t) {
                  return std::exp(-0.6 * w * t) * std::cos(0.8 * w * t);
              }) < 1e-14);
    }
}

TEST_CASE("a slow mode keeps its digits beside a stiff one") {
    const System system =
        System(unit_matrix(2), diagonal({1, 1e20})).with_damping(diagonal({1.2, 1e10}));
    CHECK(gap_from(exactly(system, {column({1, 1}), column({-0.6, 0})}),
                   [](double t) { return std::exp(-0.6 * t) * std::cos(0.8 * t); }) < 1e-14);
}

TEST_CASE("forcing at resonance, on any grid and in either direction") {
    const System system = pushed(oscillator(1), [](double t) { return std::cos(t); });
    for (const Grid& grid : {Grid{0.0, 30.0, 0.01}, Grid{0.0, 30.0, 30.0}, Grid{0.0, -30.0, 0.7}}) {
        CHECK(gap_from(exactly(system, at_rest(1), grid),
                       [](double t) { return t * std::sin(t) / 2; }) < 1e-12);
    }
}

TEST_CASE("a forcing far faster than the grid, and one late in time") {
    const System fast = pushed(oscillator(0), [](double t) { return 1e4 * std::cos(100 * t); });
    CHECK(gap_from(exactly(fast, at_rest(1), {0.0, 10.0, 1.0}),
                   [](double t) { return 1 - std::cos(100 * t); }) < 1e-9);
    const System late = pushed(oscillator(0), [](double t) { return -std::sin(t); });
    CHECK(gap_from(exactly(late, single(std::sin(1e6), std::cos(1e6)), {1e6, 1e6 + 10, 0.5}),
                   [](double t) { return std::sin(t); }) < 1e-9);
}

TEST_CASE("a pulse between breakpoints, and a jump and a kink without them") {
    const System pulse =
        pushed(oscillator(1), [](double t) { return t > 5 && t < 5.01 ? 100.0 : 0.0; }, {5, 5.01});
    CHECK(gap(exactly(pulse, at_rest(1), {0.0, 10.0, 10.0}).back().q[0],
              100 * (std::cos(10 - 5.01) - std::cos(5.0))) < 1e-12);
    const System jump = pushed(oscillator(1), [](double t) { return t > 1.234 ? 1.0 : 0.0; });
    CHECK(gap_from(exactly(jump, at_rest(1)),
                   [](double t) { return 1 - std::cos(std::max(t - 1.234, 0.0)); }) < 1e-12);
    const System kink = pushed(oscillator(0), [](double t) { return std::abs(t - 1.234); });
    CHECK(gap(exactly(kink, at_rest(1)).back().v[0], (1.234 * 1.234 + 8.766 * 8.766) / 2) < 1e-11);
}

TEST_CASE("a forcing computed in float is followed to float's precision") {
    const System system = pushed(oscillator(0), [](double t) {
        return static_cast<double>(static_cast<float>(std::cos(t)));
    });
    CHECK(gap(routh::simulate(system, at_rest(1), Grid{0.0, 100.0, 0.1}, routh::Exact{100'000})
                  .back()
                  .v[0],
              std::sin(100.0)) < 1e-6);
}

TEST_CASE("a weak, fast forcing after a strong kick is still followed") {
    const System system =
        pushed(oscillator(1, 1), [](double t) { return t < 0.001 ? 1e4 : 0.01 * std::sin(50 * t); },
               {0.001});
    const double steady =
        0.01 * (-2499 * std::sin(5000.0) - 50 * std::cos(5000.0)) / (2499 * 2499 + 2500);
    CHECK(gap(exactly(system, at_rest(1), {0.0, 100.0, 1.0}).back().q[0], steady) < 1e-12);
}

TEST_CASE("the foot of a smooth ramp takes few steps, and a noisy forcing takes a tolerance") {
    const Grid grid{0.0, 10.0, 0.01};
    const System ramp =
        pushed(oscillator(0), [](double t) { return (1 + std::tanh(10 * (t - 5))) / 2; });
    CHECK(gap(routh::simulate(ramp, at_rest(1), grid, routh::Exact{1000}).back().v[0], 5) < 1e-12);
    const System rough = pushed(oscillator(0), [](double t) {
        return static_cast<double>(std::cos(5 * static_cast<float>(t)));
    });
    CHECK(gap(routh::simulate(rough, at_rest(1), grid, routh::Exact{1000, 1e-4}).back().v[0],
              std::sin(50.0) / 5) < 1e-5);
}

TEST_CASE("a forcing that is noise, or undefined, is an error and no hang") {
    Random random(1);
    const System noisy =
        oscillator(1).with_forcing(column({1}), [&random](double) { return random.number(); });
    CHECK_REFUSED("max_steps (1000)",
                  routh::simulate(noisy, at_rest(1), Grid{0.0, 1.0, 0.1}, routh::Exact{1000}));
    CHECK_REFUSED(
        "the forcing is",
        exactly(pushed(oscillator(1), [](double t) { return std::sqrt(5 - t); }), at_rest(1)));
}

TEST_CASE("a motion that overflows is an error that says when") {
    for (const double damping : {0.0, 1e-9}) {
        double stopped = 0;
        try {
            exactly(oscillator(-1, damping), single(1, 0), {0.0, 1000.0, 1.0});
        } catch (const routh::SimulationError& error) {
            stopped = error.time();
            CHECK(gap(error.path().state(2).q[0], std::cosh(2.0)) < 1e-8);
            CHECK(error.path().size() == static_cast<std::size_t>(stopped));
        }
        CHECK(gap(stopped, 710.5) < 1);
    }
    CHECK(exactly(oscillator(-1), at_rest(1), {0.0, 1000.0, 1.0}).back().q[0] == 0);
}

TEST_CASE("streamed samples are the stored ones, across every block's edge") {
    Random random(2);
    const System system = random.system(3, 1);
    const State start = random.state(3);
    for (const int steps : {0, 1, 15, 16, 17, 1023, 1024, 1025, 2500}) {
        const Grid grid{2.0, 2 + 0.01 * steps, 0.01};
        const Path path = exactly(system, start, grid);
        std::size_t seen = 0;
        double worst = 0;
        routh::simulate(system, start, grid, [&](const State& state, double time) {
            worst = std::max({worst, gap(state, path.state(seen)), gap(time, path.time(seen))});
            ++seen;
        });
        CHECK(seen == steps + 1);
        CHECK(worst == 0);
        CHECK(gap(path.state(0), start) == 0);
        CHECK(gap(path.back(), expected_state(system, start, 0.01 * steps)) < 1e-12);
    }
}

TEST_CASE("property: exact motion agrees with a matrix exponential, in any units") {
    for (int seed = 0; seed < 120; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        const int size = 3 + seed % 3;
        System system = random.system(size, seed % 4);
        system = system.with_force(random.matrix(size, 1));
        system = seed % 5 >= 3 ? system.with_damping(0.1 * random.definite(size)) : system;
        system = seed % 5 % 2 == 1 ? system.with_gyroscopic(random.skew(size)) : system;
        system = seed % 7 == 6 ? system.with_circulatory(0.1 * random.skew(size)) : system;
        const State start = random.state(size);
        const double last = seed % 11 < 8 ? 3.05 : -3.05;
        const State expected = expected_state(system, start, last);
        CHECK(gap(exactly(system, start, {0.0, last, 0.1}).back(), expected) < 1e-12);

        const Vector units = random.units(size);
        const State scaled =
            exactly(in_units(system, units, 1e7),
                    {start.q.cwiseQuotient(units), start.v.cwiseQuotient(units) * 1e7},
                    {0.0, last / 1e7, 1e-8})
                .back();
        CHECK(gap(State{scaled.q.cwiseProduct(units), scaled.v.cwiseProduct(units) / 1e7},
                  expected) < 1e-12);
    }
}

TEST_CASE("property: energy and momenta are conserved") {
    for (int seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Random random(seed);
        System system = random.system(5, seed % 3);
        system = seed % 2 == 1 ? system.with_gyroscopic(random.skew(5)) : system;
        const State start = random.state(5);
        const Path path = exactly(system, start, {0.0, 20.0, 0.05});
        REQUIRE(routh::conserved_momenta(system, start).size() == seed % 3);
        for (std::size_t i = 0; i < path.size(); i += 100) {
            CHECK(gap(routh::energy(system, path.state(i)), routh::energy(system, start)) < 1e-11);
            CHECK(gap(routh::conserved_momenta(system, path.state(i)),
                      routh::conserved_momenta(system, start)) < 1e-11);
        }
    }
}

TEST_CASE("long damped runs keep their digits at defective poles, and beside a stiff mode") {
    const Path critical = exactly(oscillator(1, 2), single(1, 0), {0.0, 100.0, 0.125});
    for (std::size_t i = 0; i < critical.size(); i += 7) {
        const double t = critical.time(i);
        CHECK(gap(critical.state(i).q[0] / ((1 + t) * std::exp(-t)), 1) < 1e-11);
    }
    const Grid grid{0.0, 10.0, 0.01};
    CHECK(gap_from(exactly(oscillator(0, 1, 1), at_rest(1), grid),
                   [](double t) { return t + std::expm1(-t); }) < 1e-13);
    const System system =
        System(unit_matrix(2), diagonal({1, 1e20})).with_damping(diagonal({1.2, 1e10}));
    CHECK(gap_from(exactly(system, {column({1, 1}), column({-0.6, 0})}, grid),
                   [](double t) { return std::exp(-0.6 * t) * std::cos(0.8 * t); }) < 1e-14);
}

TEST_CASE("property: long damped runs agree with a matrix exponential, with a table or without") {
    for (const int size : {1, 2, 5, 17}) {
        CAPTURE(size);
        Random random(size);
        const System system =
            random.system(size, size % 2).with_damping(random.definite(size) / 20);
        const State start = random.state(size);
        const Grid grid{0, size == 2 ? 1.2805 : 1.28, 0.001};
        const Path path = exactly(system, start, grid);
        CHECK(gap(path.front(), start) == 0);
        for (const std::size_t i : {std::size_t{255}, grid.size() - 1}) {
            CHECK(gap(path.state(i), expected_state(system, start, grid.time(i))) < 1e-12);
        }
    }
}

TEST_CASE("a long coupled run, in blocks of samples, is exact at every one") {
    Random random(21);
    const System system =
        random.system(3, 1).with_damping(random.definite(3) / 20).with_gyroscopic(random.skew(3));
    const State start = random.state(3);
    for (const double last : {3.19, 3.2, 3.205, -3.33}) {
        const Grid grid{0, last, 0.01};
        const Path path = simulate(system, start, grid);
        REQUIRE(path.size() == grid.size());
        std::size_t index = 0;
        simulate(system, start, grid, [&](const State& state, double time) {
            CHECK(time == grid.time(index));
            CHECK(gap(state, path.state(index)) == 0);
            if (index % 37 == 0 || index + 2 >= grid.size()) {
                CHECK(gap(state, expected_state(system, start, time)) < 1e-12);
            }
            ++index;
        });
        CHECK(index == grid.size());
    }
    try {
        simulate(oscillator(0, -1), single(0, 1), Grid{0, 1000, 1});
        FAIL("the overflow was not noticed");
    } catch (const routh::SimulationError& error) {
        CHECK(error.time() == 710); // e^709.8 is the largest double.
        CHECK(error.path().size() == 710);
    }
}

} // namespace test
