#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/vibration/detail/number_list.hpp>
#include <routh/vibration/random_excitation.hpp>
#include <routh/vibration/vibration_model.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh {

/// The stationary response to random inputs, about the equilibrium. Made by `random_response`.
struct RandomResponse {
    /// The outputs.
    std::vector<std::string> names;
    /// The root mean square of each, over the inputs' whole bands.
    Eigen::VectorXd rms;
    /// In Hz.
    Eigen::VectorXd frequencies;
    /// One-sided, in each output's unit squared per Hz: a row for each frequency, and a column for
    /// each output.
    Eigen::MatrixXd densities;
};

namespace detail {

ROUTH_ENGINE
RandomResponse stationary_response(const VibrationModel& model,
                                   const std::vector<RandomExcitation>& excitations,
                                   const std::vector<std::string>& outputs,
                                   std::vector<double> frequencies);

} // namespace detail

/// The outputs' densities, the diagonal of H G Hᴴ, and the roots of their integrals. The densities
/// are given at the `frequencies`, in Hz, or without any on a grid that shows every peak. The
/// integrals are adaptive, to about eight digits, and do not depend on that grid.
///
/// Throws `Error` if a name is unknown, the model is unstable, or a variance is infinite: at an
/// undamped resonance, towards 0 Hz, or towards infinity. A sparse model may have up to 400 modes
/// within the band.
template <detail::NumberList Frequencies = detail::Braced>
RandomResponse
random_response(const VibrationModel& model, const std::vector<RandomExcitation>& excitations,
                const std::vector<std::string>& outputs, const Frequencies& frequencies = {}) {
    return detail::stationary_response(model, excitations, outputs,
                                       detail::numbers_of("frequencies", frequencies));
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/random/random_response.ipp>
#endif

#include <routh/detail/epilogue.hpp>
