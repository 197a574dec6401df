#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/linear/signals.hpp>
#include <routh/vibration/detail/number_list.hpp>

#include <Eigen/Core>

#include <concepts>
#include <vector>

// The power spectral density of an evenly sampled record.

namespace routh {

/// The weights of a segment's samples. Each is periodic, as SciPy's are by default.
enum class Window { rectangular, hann, hamming, blackman, flat_top };

/// What is taken out of each segment before it is weighted: nothing, its mean, or its line of least
/// squares.
enum class Detrend { none, mean, line };

struct PeriodogramOptions {
    Window window = Window::rectangular;
    Detrend detrend = Detrend::mean;
};

struct WelchOptions {
    /// The samples in a segment. The bins are the sample rate over this apart.
    Eigen::Index segment_length = 256;
    /// The share of a segment that the next one repeats, from 0 to below 1.
    double overlap = 0.5;
    Window window = Window::hann;
    Detrend detrend = Detrend::mean;
};

/// A one-sided density in bins. Made by `periodogram` and `welch`.
struct DensityEstimate {
    /// From 0 up to half the sample rate, in Hz.
    Eigen::VectorXd frequencies;
    /// In the record's unit squared, per Hz. Each bin holds the power of its negative frequency
    /// too, except those at 0 and at half the sample rate, which have none.
    Eigen::VectorXd values;
    /// In Hz.
    double sample_rate = 0;
    /// The sum of the values times the bins' spacing, in the record's unit squared.
    double mean_square = 0;
    /// How many segments were averaged.
    Eigen::Index segment_count = 0;
};

namespace detail {

ROUTH_ENGINE
DensityEstimate averaged_periodogram(const std::vector<double>& samples, double sample_rate,
                                     const WelchOptions& options);

/// Throws unless the samples are evenly spaced.
ROUTH_ENGINE
double sample_rate_of(const SampledSignal<double>& record);

} // namespace detail

/// Welch's estimate: the mean over overlapping segments of 2 |DFT(w x)|²/(sample_rate Σ w²), for
/// the window w and a rate in Hz. Samples after the last whole segment are left out. Any length
/// takes n log n steps.
///
/// Throws `Error` if a sample is not finite, the rate is not positive, the overlap is out of range,
/// or a segment has fewer than two samples or more than the record.
template <detail::NumberList Samples = detail::Braced>
DensityEstimate welch(const Samples& samples, double sample_rate,
                      const WelchOptions& options = {}) {
    return detail::averaged_periodogram(detail::numbers_of("samples", samples), sample_rate,
                                        options);
}

/// The same for a record with its times. Also throws `Error` if they are not evenly spaced.
template <std::same_as<double> Scalar>
DensityEstimate welch(const SampledSignal<Scalar>& record, const WelchOptions& options = {}) {
    return welch(record.values(), detail::sample_rate_of(record), options);
}

/// The estimate from the whole record as one segment. Throws as `welch` does.
template <detail::NumberList Samples = detail::Braced>
DensityEstimate periodogram(const Samples& samples, double sample_rate,
                            const PeriodogramOptions& options = {}) {
    return welch(samples, sample_rate,
                 {static_cast<Eigen::Index>(samples.size()), 0, options.window, options.detrend});
}

template <std::same_as<double> Scalar>
DensityEstimate periodogram(const SampledSignal<Scalar>& record,
                            const PeriodogramOptions& options = {}) {
    return periodogram(record.values(), detail::sample_rate_of(record), options);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/random/density_estimate.ipp>
#endif

#include <routh/detail/epilogue.hpp>
