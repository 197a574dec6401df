#pragma once

#include <routh/core/error.hpp>
#include <routh/vibration/detail/hooks.hpp>
#include <routh/vibration/detail/mode_count.hpp>
#include <routh/vibration/detail/random/normal_states.hpp>
#include <routh/vibration/detail/random/spectrum_integral.hpp>

#include <algorithm>
#include <complex>
#include <numbers>
#include <vector>

// The poles of a model, which tell the quadrature where to look.

namespace routh::detail {

template <class...>
[[noreturn]] void refuse_unstable(double growth_rate) {
    fail("the model is unstable, with a pole of real part ", growth_rate,
         " 1/s, and so has no stationary response; make it stable");
}

/// The exact poles, without the structural damping. Throws if one is unstable.
template <class...>
std::vector<Resonance> dense_resonances(const VibrationModel& model) {
    const VibrationModel viscous =
        has_structural_damping(model) ? model.with_structural_damping(0) : model;
    std::vector<Resonance> resonances;
    for (const std::complex<double> pole : first_order_poles(viscous)) {
        if (pole.real() > 0) {
            refuse_unstable(pole.real());
        }
        // Rounding may leave a real pole a little below the axis.
        if (pole.imag() >= pole.real()) {
            resonances.push_back(
                {abs(pole.imag()) / (2 * std::numbers::pi), -pole.real() / (2 * std::numbers::pi)});
        }
    }
    return resonances;
}

/// Estimates from the undamped modes and their damping ratios, up to `highest` Hz at least.
template <class...>
std::vector<Resonance> sparse_resonances(const VibrationModel& model, double highest) {
    const WholeSystem& whole = *ModelAccess::data(model).whole;
    if (whole.gyroscopic || whole.circulatory) {
        fail("the stability of a sparse model with gyroscopic or circulatory terms is not known; "
             "use truncate_modes first");
    }
    const Index available = massive_count(model);
    ModalPorts modes;
    for (Index count = 0; count < available;) {
        if (count > most_implied_modes || (!is_finite(highest) && available > most_implied_modes)) {
            fail("the sparse model has more than ", most_implied_modes, " modes within the band; ",
                 "give the band a lower highest frequency, or use truncate_modes first");
        }
        count = std::min({std::max<Index>(2 * count, 12), most_implied_modes + 1, available});
        modes = modal_ports(model, {}, {}, count);
        if (modes.angular_frequencies[count - 1] > 2 * std::numbers::pi * highest) {
            break;
        }
    }
    std::vector<Resonance> resonances;
    for (Index j = 0; j < modes.damping_ratios.size(); ++j) {
        const double ratio = modes.damping_ratios[j];
        const double frequency = modes.angular_frequencies[j] / (2 * std::numbers::pi);
        const double root = geometric_mean(1 - ratio, 1 + ratio);
        if (ratio < -tolerance::rank) {
            refuse_unstable(-ratio * modes.angular_frequencies[j]);
        }
        resonances.push_back(ratio < 1
                                 ? Resonance{root * frequency, std::max(ratio, 0.0) * frequency}
                                 : Resonance{0, frequency / (ratio + root)});
    }
    return resonances;
}

} // namespace routh::detail
