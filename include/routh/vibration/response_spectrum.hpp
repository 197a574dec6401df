#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/linear/signals.hpp>
#include <routh/vibration/detail/damping_ratio.hpp>
#include <routh/vibration/detail/number_list.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh {

/// The peaks of x'' + 2ζω x' + ω² x = −a(t) from rest, with an entry for each period T = 2π/ω. The
/// units are for a record in m/s². Made by `response_spectrum`.
struct ResponseSpectrum {
    /// T, in s.
    Eigen::VectorXd periods;
    /// ζ.
    double damping_ratio = 0;
    /// Sd = max |x|, relative to the ground, in m.
    Eigen::VectorXd displacement;
    /// ω Sd, in m/s.
    Eigen::VectorXd pseudo_velocity;
    /// ω² Sd, in m/s².
    Eigen::VectorXd pseudo_acceleration;
    /// max |x'|, in m/s.
    Eigen::VectorXd relative_velocity;
    /// max |x'' + a|, in m/s².
    Eigen::VectorXd absolute_acceleration;
};

namespace detail {

/// `response_spectrum` for any ζ ≥ 0, since a model's own modes may be overdamped.
ROUTH_ENGINE
ResponseSpectrum spectrum_of_record(const SampledSignal<double>& record,
                                    const std::vector<double>& periods, double damping_ratio);

} // namespace detail

/// The response spectrum of a ground acceleration. It is exact for a record that is straight
/// between its samples, and includes the peaks between them and after the last. A period of 0 is a
/// rigid body, whose acceleration is the ground's. ζ is a fraction, as 0.05 is for 5 %.
///
/// Throws `Error` if a period (s) is negative or not finite, or ζ is not from 0 to 1.
template <detail::NumberList Periods = detail::Braced>
ResponseSpectrum response_spectrum(const SampledSignal<double>& record, const Periods& periods,
                                   double damping_ratio) {
    detail::require_damping_ratio("damping_ratio", damping_ratio);
    return detail::spectrum_of_record(record, detail::numbers_of("periods", periods),
                                      damping_ratio);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/seismic/response_spectrum.ipp>
#endif

#include <routh/detail/epilogue.hpp>
