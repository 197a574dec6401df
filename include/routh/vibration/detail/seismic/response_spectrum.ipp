#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/seismic/oscillator_peaks.hpp>
#include <routh/vibration/response_spectrum.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <numbers>
#include <vector>

namespace routh::detail {

/// The peaks of y = ω² x under a record, for ω = `rate`.
template <class... None>
OscillatorPeaks<None...> peaks_under(const SampledSignal<double>& record, double rate,
                                     double damping_ratio) {
    const std::vector<double>& times = record.breakpoints();
    const double* values = record.values().data();
    OscillatorPeaks<None...> peaks(damping_ratio);
    for (std::size_t i = 1; i < times.size(); ++i) {
        const double length = rate * (times[i] - times[i - 1]);
        // Beyond these limits the cube of a length leaves the range of double.
        if (times[i] > times[i - 1] && !(length > 1e-90 && length < 1e90)) {
            fail("a period of ", 2 * std::numbers::pi / rate, " s is out of all proportion to the ",
                 "record's step of ", times[i] - times[i - 1], " s; give 0 for a rigid body");
        }
        if (length > 0) {
            peaks.follow(length, -values[i - 1], -values[i]);
        }
    }
    peaks.ring_down();
    return peaks;
}

ROUTH_ENGINE
ResponseSpectrum spectrum_of_record(const SampledSignal<double>& record,
                                    const std::vector<double>& periods, double damping_ratio) {
    require_non_negative_entries("periods", periods);
    require_non_negative("damping_ratio", damping_ratio);
    if (damping_ratio > 1e30) {
        fail("a mode has the damping ratio ", damping_ratio, "; leave it out by mode_count");
    }
    const Eigen::VectorXd none = zeros<double>(std::ssize(periods));
    ResponseSpectrum spectrum{none, damping_ratio, none, none, none, none, none};
    for (Index k = 0; k < none.size(); ++k) {
        spectrum.periods[k] = periods[static_cast<std::size_t>(k)];
        if (spectrum.periods[k] == 0) {
            for (const double value : record.values()) {
                spectrum.pseudo_acceleration[k] =
                    std::max(spectrum.pseudo_acceleration[k], abs(value));
            }
            spectrum.absolute_acceleration[k] = spectrum.pseudo_acceleration[k];
            continue;
        }
        const double rate = 2 * std::numbers::pi / spectrum.periods[k];
        const auto peaks = peaks_under(record, rate, damping_ratio);
        spectrum.pseudo_acceleration[k] = peaks.displacement();
        spectrum.pseudo_velocity[k] = peaks.displacement() / rate;
        spectrum.displacement[k] = peaks.displacement() / rate / rate;
        spectrum.relative_velocity[k] = peaks.velocity() / rate;
        spectrum.absolute_acceleration[k] = peaks.restoring_force();
    }
    return spectrum;
}

} // namespace routh::detail
