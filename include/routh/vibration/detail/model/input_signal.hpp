#pragma once

#include <routh/integrate/detail/segments.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/linear/signals.hpp>

#include <concepts>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Any function of time, with what is known of its kind.
struct InputSignal {
    /// Throws if the value is not finite.
    std::function<double(const double&)> value;
    /// Ascending.
    std::vector<double> breakpoints = {};
    std::optional<Harmonic<double>> harmonic = {};
    /// Whether it is straight between its breakpoints.
    bool is_sampled = false;
};

template <class Signal>
InputSignal input_signal(Signal signal, const std::vector<double>& breakpoints = {}) {
    InputSignal known;
    add_breakpoints(breakpoints_with(signal, breakpoints), known.breakpoints);
    if constexpr (std::same_as<Signal, Harmonic<double>> || std::same_as<Signal, Harmonic<float>>) {
        known.harmonic = {signal.amplitude, signal.angular_frequency, signal.phase};
    }
    known.is_sampled = std::derived_from<Signal, SampledSignal<double>>;
    known.value = [signal = std::move(signal)](const double& time) {
        const auto value = static_cast<double>(signal(time));
        require_finite_forcing(value, time);
        return value;
    };
    return known;
}

} // namespace routh::detail
