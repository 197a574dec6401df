#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/linear/detail/signal_rates.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/input_signal.hpp>
#include <routh/vibration/detail/model/model_data.hpp>

#include <Eigen/Core>

#include <complex>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

// What the dense and the sparse simulation of a model share.

namespace routh::detail {

struct TimeRun {
    Channels channels;
    /// One for each input. The first is the constant 1.
    std::vector<InputSignal> signals;
    /// The absolute motion in working coordinates.
    State<double> start;
    TimeGrid<double> grid;
    /// Takes the outputs at each sample of the grid in turn.
    std::function<void(const Eigen::VectorXd&)> record;
};

/// Gives a signal and its next `count` − 1 derivatives at a time.
using SignalJet = std::function<Eigen::VectorXd(double time, Index count)>;

template <class...>
SignalJet signal_jet(const InputSignal& signal, const TimeGrid<double>& grid) {
    if (!signal.harmonic) {
        return [rates = SignalRates<double>(signal.value, signal.breakpoints, grid)](
                   double time, Index count) mutable { return rates.at(time, count); };
    }
    return [wave = *signal.harmonic](double time, Index count) {
        const double angle = wave.angular_frequency * time + wave.phase;
        Eigen::VectorXd rates = zeros<double>(count);
        for (Index k = 0; k < count; ++k) {
            rates[k] = wave.amplitude * (value_at({static_cast<int>(k)}, wave.angular_frequency) *
                                         std::complex<double>(cos(angle), sin(angle)))
                                            .real();
        }
        return rates;
    };
}

template <class...>
[[noreturn]] void refuse_kinks(const std::string& output, const std::string& input) {
    fail("the output ", output, " depends on the second derivative of the samples of ", input,
         ", which are joined by straight lines; give samples of a support's velocity or "
         "acceleration, or a smooth function");
}

} // namespace routh::detail
