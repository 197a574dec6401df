#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/fourier.hpp>
#include <routh/vibration/density_estimate.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <cstddef>
#include <iterator>
#include <numbers>
#include <numeric>
#include <vector>

namespace routh::detail {

/// w_j = Σ a_k cos(2π k j/n).
ROUTH_ENGINE
std::vector<double> window_weights(Window window, std::size_t length) {
    constexpr std::array<std::array<double, 5>, 5> series{
        {{1},
         {0.5, -0.5},
         {0.54, -0.46},
         {0.42, -0.5, 0.08},
         {0.21557895, -0.41663158, 0.277263158, -0.083578947, 0.006947368}}};
    std::vector<double> weights(length);
    for (std::size_t j = 0; j < length; ++j) {
        const double angle =
            2 * std::numbers::pi * static_cast<double>(j) / static_cast<double>(length);
        for (int k = 0; const double factor : series.at(static_cast<std::size_t>(window))) {
            weights[j] += factor == 0 ? 0 : factor * cos(k * angle);
            ++k;
        }
    }
    return weights;
}

/// Fills `segment` with the samples from `first` on, less their trend, times the weights.
template <class Sequence>
void take_segment(const double* first, const std::vector<double>& weights, Detrend detrend,
                  Sequence& segment) {
    const auto count = static_cast<double>(weights.size());
    const auto from_middle = [count](std::size_t j) {
        return static_cast<double>(j) - (count - 1) / 2;
    };
    const double mean =
        detrend == Detrend::none ? 0 : std::accumulate(first, first + weights.size(), 0.0) / count;
    double slope = 0;
    for (std::size_t j = 0; detrend == Detrend::line && j < weights.size(); ++j) {
        slope += from_middle(j) * (first[j] - mean) * 12 / (count * (count * count - 1));
    }
    for (std::size_t j = 0; j < weights.size(); ++j) {
        segment[j] = weights[j] * (first[j] - mean - slope * from_middle(j));
    }
}

ROUTH_ENGINE
void require_segments(const std::vector<double>& samples, const WelchOptions& options) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (!is_finite(samples[i])) {
            fail("samples[", i, "] is ", samples[i], "; give a finite number");
        }
    }
    if (samples.size() < 2) {
        fail("the record has ", samples.size(), " samples; give two or more");
    }
    if (options.segment_length < 2 || options.segment_length > std::ssize(samples)) {
        fail("segment_length is ", options.segment_length, "; give 2 to ", samples.size(),
             ", the length of the record");
    }
    if (!(options.overlap >= 0 && options.overlap < 1)) {
        fail("overlap is ", options.overlap, "; give a share of a segment, from 0 to below 1");
    }
}

ROUTH_ENGINE
DensityEstimate averaged_periodogram(const std::vector<double>& samples, double sample_rate,
                                     const WelchOptions& options) {
    require_positive("sample_rate", sample_rate);
    require_segments(samples, options);
    const auto length = static_cast<std::size_t>(options.segment_length);
    const auto shared = static_cast<std::size_t>(options.overlap * static_cast<double>(length) *
                                                 (1 + rounding<double>()));
    const std::vector<double> weights = window_weights(options.window, length);
    const FourierTransform<double> transform(length);
    const Eigen::VectorXd none = zeros<double>(options.segment_length / 2 + 1);
    DensityEstimate estimate{none, none, sample_rate};
    FourierTransform<double>::Sequence segment(length);
    for (std::size_t first = 0; first + length <= samples.size();
         first += std::max<std::size_t>(length - shared, 1)) {
        take_segment(&samples[first], weights, options.detrend, segment);
        segment = transform(segment);
        for (Index k = 0; k < none.size(); ++k) {
            estimate.values[k] += std::norm(segment[static_cast<std::size_t>(k)]);
        }
        ++estimate.segment_count;
    }
    const double scale = sample_rate * static_cast<double>(estimate.segment_count) *
                         std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
    const double spacing = sample_rate / static_cast<double>(length);
    for (Index k = 0; k < none.size(); ++k) {
        estimate.frequencies[k] =
            sample_rate * (static_cast<double>(k) / static_cast<double>(length));
        estimate.values[k] *= (k == 0 || 2 * k == options.segment_length ? 1 : 2) / scale;
        estimate.mean_square += estimate.values[k] * spacing;
    }
    require_finite("the record's mean square", estimate.mean_square);
    return estimate;
}

ROUTH_ENGINE
double sample_rate_of(const SampledSignal<double>& record) {
    const std::vector<double>& times = record.breakpoints();
    const double step = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
    for (std::size_t i = 1; i < times.size(); ++i) {
        // The margin is for times that were printed with few digits. A lost sample exceeds it.
        if (!(abs(times[i] - times.front() - static_cast<double>(i) * step) < step / 10)) {
            fail("times[", i, "] is ", times[i], ", which is off the even spacing of ", step,
                 " s; resample the record, or give its values and a sample rate");
        }
    }
    return 1 / step;
}

} // namespace routh::detail
