#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/detail/modes/mode_choice.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/normal_modes.hpp>

#include <Eigen/Core>

#include <complex>
#include <utility>
#include <vector>

// Some of the modes, chosen by their frequencies. A `SparseLagrangian` takes the same calls.

namespace routh {

/// The angular frequencies from `low` to `high`, in rad/s, with both ends.
struct FrequencyBand {
    double low;
    double high;
};

/// All the modes whose ω lies in a band, which may be none. A mode that diverges lies in no band.
/// Throws as `normal_modes` does, and `Error` unless 0 ≤ low ≤ high.
template <Real Scalar, int N>
NormalModes<Scalar> normal_modes(const LinearLagrangian<Scalar, N>& system,
                                 const FrequencyBand& band) {
    detail::require_band(band.low, band.high);
    const NormalModes<Scalar> all = normal_modes(system, system.size());
    return detail::chosen_modes<Scalar>(
        all, detail::modes_in_band(all.squared_angular_frequencies(), band.low, band.high),
        detail::mass_weights(system.mass()));
}

/// The `count` modes whose ω is nearest to an angular frequency, in rad/s, by ascending ω. Throws
/// as `normal_modes` does, and `Error` if that is negative, or fewer modes have a frequency.
template <Real Scalar, int N>
NormalModes<Scalar> normal_modes(const LinearLagrangian<Scalar, N>& system, Eigen::Index count,
                                 double angular_frequency) {
    detail::require_mode_count(count, system.size());
    detail::require_non_negative("angular_frequency", angular_frequency);
    const NormalModes<Scalar> all = normal_modes(system, system.size());
    return detail::chosen_modes<Scalar>(
        all, detail::modes_nearest(all.squared_angular_frequencies(), count, angular_frequency),
        detail::mass_weights(system.mass()));
}

/// The `count` modes whose poles s are nearest to i ω, for an angular frequency ω in rad/s; by
/// default the lowest. They are ordered by |s|. A conjugate pair is one mode, given by its pole
/// with Im s > 0. A real pole is one too, and each rigid mode has the pole 0 once. Throws as
/// `poles` does, and `Error` if ω is negative or there are not so many.
template <Real Scalar, int N>
std::vector<ComplexMode<Scalar>> complex_modes(const LinearLagrangian<Scalar, N>& system,
                                               Eigen::Index count, double angular_frequency = 0) {
    detail::require_non_negative("angular_frequency", angular_frequency);
    return detail::nearest_poles(complex_modes(system), count,
                                 static_cast<Scalar>(angular_frequency));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
