#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/vibration/detail/random/spectrum_integral.hpp>
#include <routh/vibration/spectral_density.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

ROUTH_ENGINE
std::vector<double> checked_breakpoints(std::vector<double> breakpoints) {
    for (std::size_t i = 0; i < breakpoints.size(); ++i) {
        if (!(breakpoints[i] >= (i == 0 ? 0 : breakpoints[i - 1]))) {
            fail("breakpoint ", i, " of the band is ", breakpoints[i],
                 " Hz; give frequencies that ascend from zero or more");
        }
    }
    if (breakpoints.empty() || breakpoints.front() == breakpoints.back()) {
        fail("the band is empty; give its lowest and its highest frequency, in Hz");
    }
    return breakpoints;
}

ROUTH_ENGINE
SpectrumTable<> table_of(const DensityEstimate& estimate) {
    std::vector<double> frequencies = numbers_of("frequencies", estimate.frequencies);
    std::vector<double> values = numbers_of("values", estimate.values);
    if (!values.empty() && !frequencies.empty()) {
        values.front() *= 2;
        if (frequencies.back() == estimate.sample_rate / 2) {
            values.back() *= 2;
        } else {
            // The last bin of an odd segment ends at half the sample rate.
            frequencies.push_back(estimate.sample_rate / 2);
            values.push_back(values.back());
        }
    }
    return {"frequencies", std::move(frequencies), std::move(values), Interpolation::linear};
}

ROUTH_ENGINE
double mean_square_of(const SpectralDensity& density) {
    const auto value = [&density](double frequency) { return std::vector{density(frequency)}; };
    return SpectrumIntegral<>(value, {"the density"}, density.breakpoints(), {}).totals()[0];
}

} // namespace detail

ROUTH_DECL double SpectralDensity::operator()(double frequency) const {
    detail::require_non_negative("frequency", frequency);
    if (frequency < breakpoints_.front() || frequency > breakpoints_.back()) {
        return 0;
    }
    const double value = function_(frequency);
    if (!detail::is_finite(value) || value < 0) {
        detail::fail("the spectral density is ", value, " at ", frequency,
                     " Hz; give a band in which it is finite, and zero or more");
    }
    return value;
}

} // namespace routh
