#include "support/checks.hpp"

#include <routh/vibration.hpp>

#include <cmath>

namespace test::densities {
namespace {

using routh::Detrend;
using routh::SpectralDensity;
using routh::Window;

template <class Function>
Vector sampled(int count, const Function& function) {
    Vector values(count);
    for (int j = 0; j < count; ++j) {
        values[j] = function(j);
    }
    return values;
}

TEST_CASE("a periodogram is one-sided, per Hz, and scaled for its window") {
    const Vector x =
        sampled(100, [](int j) { return 3 * std::cos(0.4 * pi * j) + 2 * std::cos(pi * j); });
    const auto plain = routh::periodogram(x, 10);
    CHECK(gap(plain.frequencies[20], 2) < 1e-15);
    CHECK(gap(plain.values[20], 45) < 1e-11);
    CHECK(gap(plain.values[50], 40) < 1e-11);
    CHECK(gap(plain.mean_square, 8.5) < 1e-12);
    const auto hann = routh::periodogram(x, 10, {.window = Window::hann});
    CHECK(gap(hann.values[20], 30) < 1e-11);
    CHECK(gap(hann.mean_square, 8.5) < 1e-12);
    CHECK(gap(routh::rms(SpectralDensity(plain)), std::sqrt(8.5)) < 1e-8);
    CHECK(gap(routh::density_plot(hann).curves.at(0).y, hann.values) == 0);

    const routh::SampledSignal<double> record(sampled(100, [](int j) { return 3 + 0.1 * j; }), x);
    CHECK(gap(routh::periodogram(record).values, plain.values) < 1e-11);
}

TEST_CASE("Welch's estimate agrees with SciPy's at any length") {
    const Vector x = sampled(200, [](int j) { return std::sin(0.05 * j * j) + 0.01 * j + 1; });
    // The first, the eighth and the last value of scipy.signal.welch 1.18.
    const auto check = [&x](const routh::WelchOptions& options, const Vector& expected) {
        const Vector values = routh::welch(x, 50, options).values;
        CHECK(values.size() == options.segment_length / 2 + 1);
        CHECK(gap(column({values[0], values[7], values[values.size() - 1]}), expected) < 1e-11);
    };
    check({64}, column({0.00331493644428, 0.017276607398, 0.0218049936395}));
    check({45, 0.5, Window::hamming, Detrend::line},
          column({0.00212789102767, 0.0178573938791, 0.0335954926727}));
    check({50, 0.75, Window::blackman, Detrend::none},
          column({2.30084303797, 0.0165494516266, 0.0171143503116}));
    check({97, 0, Window::flat_top}, column({0.00303091534857, 0.00653919987993, 0.0183674715351}));
    check({200, 0, Window::rectangular, Detrend::line},
          column({0, 0.0203682612573, 0.00062150251081}));

    // Parseval's theorem, at a prime length and with the mean left in.
    const auto prime = routh::periodogram(Vector(x.head(31)), 50, {.detrend = Detrend::none});
    CHECK(gap(prime.mean_square, x.head(31).squaredNorm() / 31) < 1e-13);
    CHECK(gap(routh::rms(SpectralDensity(prime)), std::sqrt(prime.mean_square)) < 1e-8);
}

TEST_CASE("an estimate refuses a record that it cannot take") {
    const Vector x = Vector::Ones(10);
    CHECK_REFUSED("segment_length is 256; give 2 to 10", routh::welch(x, 1));
    CHECK_REFUSED("overlap is 1", routh::welch(x, 1, {4, 1}));
    CHECK_REFUSED("sample_rate is 0", routh::periodogram(x, 0));
    CHECK_REFUSED("samples[1] is nan", routh::periodogram(column({1, not_a_number}), 1));
    CHECK_REFUSED("has 1 samples", routh::periodogram(column({1}), 1));
    CHECK_REFUSED("off the even spacing", routh::periodogram(routh::SampledSignal<double>(
                                              column({0, 1, 3}), column({1, 2, 3}))));
}

TEST_CASE("a density is a table or a function, and has its root mean square") {
    // Rising as f, level, and falling as 1/f.
    const SpectralDensity table({20, 80, 350, 2000}, {0.01, 0.04, 0.04, 0.007});
    CHECK(gap(table(40), 0.02) < 1e-16);
    CHECK(table(19) == 0);
    CHECK(table(2000) == 0.007);
    CHECK(gap(routh::rms(table), std::sqrt(1.5 + 10.8 + 14 * std::log(2000.0 / 350))) < 1e-10);
    CHECK(routh::density_plot(table).curves.at(0).x[0] == 20);

    const SpectralDensity jump({0, 2, 2, 3}, {0, 4, 1, 1}, routh::Interpolation::linear);
    CHECK(gap(routh::rms(jump), std::sqrt(5.0)) < 1e-9);
    CHECK(gap(routh::rms(routh::white_noise(2, 1, 9)), 4) < 1e-14);
    for (const double corner : {1e-3, 1.0, 1e5}) {
        const SpectralDensity red(
            [corner](double f) { return corner / (corner * corner + f * f); });
        CHECK(gap(routh::rms(red), std::sqrt(pi / 2)) < 1e-8);
    }
    CHECK(gap(routh::rms(SpectralDensity([](double f) { return 1 / std::sqrt(f); }, {0, 4})), 2) <
          1e-8);
    CHECK(gap(routh::rms(SpectralDensity([](double f) { return f < 5 ? 1.0 : 0.0; }, {1, 9})), 2) <
          1e-8);

    CHECK_REFUSED("highest frequency", routh::rms(routh::white_noise(1)));
    CHECK_REFUSED("towards 0 Hz",
                  routh::rms(SpectralDensity([](double f) { return 1 / f; }, {0, 1})));
    CHECK_REFUSED("has no logarithm", SpectralDensity({0, 1}, {1, 1}));
    CHECK_REFUSED("sort the rows", SpectralDensity({2, 1}, {1, 1}));
    CHECK_REFUSED("values[1] is -1", SpectralDensity({1, 2}, {1, -1}));
    CHECK_REFUSED("2 frequencies and 3 values", SpectralDensity({1, 2}, {1, 1, 1}));
    CHECK_REFUSED("an open end", routh::rms(routh::white_noise(1, 0, 1e300)));
    CHECK_REFUSED("the band is empty", routh::white_noise(1, 2, 2));
    CHECK_REFUSED("is -1 at 3 Hz", SpectralDensity([](double /*f*/) { return -1.0; })(3));
}

} // namespace
} // namespace test::densities
