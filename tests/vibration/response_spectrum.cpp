#include "support/checks.hpp"

#include <routh/vibration.hpp>

#include <array>
#include <cmath>

namespace test::record_spectra {
namespace {

using Record = routh::SampledSignal<double>;

Record uneven_record(double time_unit = 1, double origin = 0) {
    return {Vector((time_unit * column({0, 0.13, 0.2, 0.2, 0.45, 0.5, 0.9})).array() + origin),
            column({0.5, 2, -1, 1.5, -3, 0.4, 1})};
}

TEST_CASE("a response spectrum has the peaks between the samples and after the record") {
    const Record pulse(column({0, 0.02, 0.04}), column({0, 1, 0}));
    const auto spectrum = routh::response_spectrum(pulse, {0.04, 0.05, 0.001, 1, 0}, 0);
    // From the closed form of a triangular pulse. The samples alone give 1 and 0.015729.
    const Vector expected = column({1.508490, 1.504856, 1, 0.125498, 1});
    CHECK(gap(spectrum.pseudo_acceleration, expected) < 5e-7);
    CHECK(gap(spectrum.absolute_acceleration, spectrum.pseudo_acceleration) < 1e-14);
    CHECK(gap(spectrum.pseudo_velocity[3], spectrum.pseudo_acceleration[3] / (2 * pi)) < 1e-16);
    CHECK(spectrum.displacement[4] == 0);

    // It leaves the amplitude 4 sin²(ω h/2)/(ω³ h), which the usual recurrence loses at long
    // periods.
    for (const double period : {1.0, 1e3, 1e9}) {
        const double rate = 2 * pi / period;
        const double left = 4 * std::pow(std::sin(rate * 0.01), 2) / (std::pow(rate, 3) * 0.02);
        CHECK(gap(routh::response_spectrum(pulse, {period}, 0).displacement[0] / left, 1) < 1e-13);
    }
}

TEST_CASE("a response spectrum is right at any damping, in any unit of time") {
    // T, ζ, and the peaks of x, x' and x'' + a: SciPy 1.18's DOP853 at 1e-13, with events.
    constexpr std::array<std::array<double, 5>, 8> cases{
        {{0.03, 0, 0.000112434768262, 0.0107434384427, 4.93194081635},
         {0.03, 0.02, 8.32188401527e-05, 0.0100755322384, 3.65103345316},
         {0.3, 0.05, 0.0074030038065, 0.139985177056, 3.26054568772},
         {5, 0.05, 0.13564797865, 0.248790752175, 0.215282215102},
         {0.3, 0.999, 0.00402333648892, 0.0386773676321, 3.00693318346},
         {0.3, 1, 0.0040204852278, 0.038629594531, 3.00679184562},
         {0.3, 1.5, 0.00288618685707, 0.032145268942, 2.96279001119},
         {2, 8, 0.00496469562099, 0.0536936603498, 2.69164418801}}};
    for (const auto& [period, ratio, x, v, a] : cases) {
        for (const double unit : {1.0, 1e-6}) {
            const auto spectrum = routh::detail::spectrum_of_record(uneven_record(unit, -7 * unit),
                                                                    {period * unit}, ratio);
            CHECK(gap(spectrum.displacement[0] / (x * unit * unit), 1) < 1e-10);
            CHECK(gap(spectrum.relative_velocity[0] / (v * unit), 1) < 1e-10);
            CHECK(gap(spectrum.absolute_acceleration[0] / a, 1) < 1e-10);
        }
    }
}

TEST_CASE("a step overshoots as far at any period, however many of them lie between two samples") {
    const Record step(column({0, 10, 1e4}), column({1, 1, 0}));
    for (const double ratio : {0.0, 0.05, 0.7}) {
        const double peak = 1 + std::exp(-pi * ratio / std::sqrt(1 - ratio * ratio));
        const auto spectrum = routh::response_spectrum(step, {1e-3, 1e-12}, ratio);
        CHECK(gap(spectrum.pseudo_acceleration, Vector::Constant(2, peak)) < 1e-12);
    }
}

TEST_CASE("a response spectrum refuses what is no period or ratio, and is drawn") {
    const Record record = uneven_record();
    CHECK_REFUSED("periods[1] is -1", routh::response_spectrum(record, {1, -1}, 0.05));
    CHECK_REFUSED("periods[0] is inf", routh::response_spectrum(record, {infinity}, 0.05));
    CHECK_REFUSED("give 0 for a rigid body", routh::response_spectrum(record, {1e-200}, 0.05));
    CHECK_REFUSED("damping_ratio is -0.1", routh::response_spectrum(record, {1}, -0.1));
    CHECK_REFUSED("0.05 for 5 %", routh::response_spectrum(record, {1}, 5));

    const auto spectrum = routh::response_spectrum(record, column({0.1, 0.3, 1}), 0.05);
    const routh::Plot plot = routh::response_spectrum_plot(spectrum);
    CHECK(plot.title == "Response spectrum, 5 % damping");
    CHECK(gap(plot.curves.at(1).y, spectrum.absolute_acceleration) == 0);
    const auto moved =
        routh::response_spectrum_plot(spectrum, routh::SpectrumQuantity::displacement);
    CHECK(gap(moved.curves.at(0).y, spectrum.displacement) == 0);
}

} // namespace
} // namespace test::record_spectra
