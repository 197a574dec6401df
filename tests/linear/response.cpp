#include "support/random_systems.hpp"

#include <complex>

namespace test {
namespace {

TEST_CASE("Rayleigh's and modal damping give the poles their ratios") {
    const System system(diagonal({2, 1, 3}), diagonal({2, 16, 75}));
    const auto ratio = [](const System& damped, std::size_t mode) {
        const std::complex<double> pole = routh::poles(damped)[2 * mode];
        return -pole.real() / std::abs(pole);
    };
    const System rayleigh =
        system.with_damping(routh::rayleigh_damping(system, {1, 0.02}, {5, 0.05}));
    CHECK(gap(ratio(rayleigh, 0), 0.02) + gap(ratio(rayleigh, 2), 0.05) < 1e-15);
    CHECK(gap(routh::damping_ratios(rayleigh, routh::normal_modes(system))[1], ratio(rayleigh, 1)) <
          1e-15);
    const System full = Random(1).system(3, 0);
    CHECK(gap(ratio(full.with_damping(routh::modal_damping(full, column({0.1, 0.2, 0.3}))), 1),
              0.2) < 1e-14);
    const System free = Random(1).system(4, 1);
    CHECK(routh::symmetries(free.with_damping(routh::modal_damping(free, 0.05))).cols() == 1);
    CHECK_REFUSED("no damping of Rayleigh's", routh::rayleigh_damping(system, {1, 0.01}, {2, 0.5}));
}

TEST_CASE("participation, effective masses, assurance and the slopes of frequencies") {
    const System pair(2 * unit_matrix(2), Matrix{{4, -2}, {-2, 4}});
    const auto modes = routh::normal_modes(pair);
    CHECK(gap(routh::participation_factors(pair, modes, column({1, 1})), column({2, 0})) < 1e-15);
    CHECK(gap(routh::effective_masses(pair, modes, column({1, 0})), column({1, 1})) < 1e-15);
    CHECK(gap(routh::modal_assurance(modes.shapes(), column({3, 1})), column({0.8, 0.2})) < 1e-15);
    CHECK_REFUSED("length of a shape", routh::modal_assurance(column({0, 0}), column({3, 1})));
    // ω = √(2/m) and √(6/m).
    const Matrix none = Matrix::Zero(2, 2);
    CHECK(gap(routh::frequency_derivatives(modes, unit_matrix(2), none),
              -column({1, std::sqrt(3.0)}) / 4) < 1e-15);
    const auto twins = routh::normal_modes(System(unit_matrix(2), unit_matrix(2)));
    CHECK(gap(routh::frequency_derivatives(twins, none, Matrix{{0, 1}, {1, 0}}),
              column({-0.5, 0.5})) < 1e-15);
    const System free = free_chain(column({1, 1}), column({2}));
    CHECK(gap(routh::frequency_derivatives(routh::normal_modes(free), none, free.stiffness()),
              column({0, 1})) < 1e-15);
    CHECK_REFUSED("rigid",
                  routh::frequency_derivatives(routh::normal_modes(free), none, unit_matrix(2)));
}

TEST_CASE("harmonic and sampled loads, and a shaken base, are followed exactly") {
    const Path resonant =
        routh::simulate(oscillator(1).with_forcing(column({1}), routh::Harmonic{1.0, 1.0}),
                        single(0, 0), Grid{0.0, 50.0, 0.7});
    CHECK(gap_from(resonant, [](double t) { return t * std::sin(t) / 2; }) < 1e-12);
    const Vector times = Vector::LinSpaced(301, 0, 3);
    Vector values = Random(2).matrix(301, 1);
    values[0] = values[300] = 0;
    // Each kink starts a ramp, whose response is τ − sin τ.
    const auto relative = [&](double t) {
        double sum = 0;
        for (Eigen::Index i = 0; i <= 300 && times[i] < t; ++i) {
            const double kink =
                (i < 300 ? values[i + 1] : 0) - 2 * values[i] + (i > 0 ? values[i - 1] : 0);
            sum -= 100 * kink * (t - times[i] - std::sin(t - times[i]));
        }
        return sum;
    };
    const System shaken = routh::base_excited(System(diagonal({5}), diagonal({5})), column({1}),
                                              routh::SampledSignal(times, values));
    for (const double step : {0.01, 0.004, 0.0371, 4.0}) {
        CHECK(gap_from(routh::simulate(shaken, single(0, 0), Grid{0.0, 4.0, step}), relative) <
              1e-11);
    }
    const routh::SampledSignal pulse(column({1, 1, 2}), column({0, 3, 3}));
    CHECK(gap(routh::simulate(oscillator(0).with_forcing(column({1}), pulse), single(0, 0),
                              Grid{0.0, 3.0, 0.1})
                  .back(),
              single(4.5, 3)) < 1e-13);
    CHECK_REFUSED("sort the samples", routh::SampledSignal(column({1, 0}), column({0, 0})));
}

TEST_CASE("a load that is sampled at irregular times is followed exactly") {
    // Samples of the ramp f = t, under which x'' + x = f has x = t − sin t.
    Vector times = 2.5 * (Random(8).matrix(60, 1).array() + 1);
    times.head(2) = column({0, 5});
    std::sort(times.begin(), times.end());
    const System ramped =
        oscillator(1).with_forcing(column({1}), routh::SampledSignal(times, times));
    CHECK(gap(simulate(ramped, at_rest(1), Grid{0, 5, 0.3}).back(),
              single(5 - std::sin(5), 1 - std::cos(5))) < 1e-12);
}

TEST_CASE("the frequency response, in any units") {
    using namespace std::complex_literals;
    const Eigen::VectorXcd found =
        routh::frequency_response(oscillator(4, 0.5), 0, 0, column({0, 2, 3}));
    CHECK((found - Eigen::Vector3cd(0.25, -1i, 1.0 / (-5.0 + 1.5i))).norm() < 1e-15);
    const System absorber(unit_matrix(2), Matrix{{5, -4}, {-4, 4}});
    const Eigen::MatrixXcd both = routh::frequency_response(
        in_units(absorber, column({1e-9, 1e9}), 1), column({1e-9, 0}), {0, 1}, column({2}));
    CHECK(std::abs(both(0, 0) * 1e-9) + std::abs(both(0, 1) * 1e9 + 0.25) < 1e-15);
    CHECK_REFUSED("at 2 rad/s is infinite",
                  routh::frequency_response(oscillator(4), 0, 0, column({2})));
    CHECK_REFUSED("infinite", routh::frequency_response(Random(1).system(4, 1), 0, 0, column({0})));
    CHECK_REFUSED("no coordinate 1", routh::frequency_response(oscillator(4), 0, 1, column({1})));
}

} // namespace
} // namespace test
