#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/vibration/vibration_model.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh {

/// White noise on one input of a `VibrationModel`.
struct WhiteInput {
    std::string name;
    /// G, one-sided, in the input's unit squared per Hz. So E[w(t) w(t + τ)] = ½ G δ(τ).
    double level = 1;
};

namespace detail {

ROUTH_ENGINE
Eigen::MatrixXd white_covariance(const VibrationModel& model, const std::vector<WhiteInput>& inputs,
                                 const std::vector<std::string>& outputs);

} // namespace detail

/// E[y yᵀ] of the outputs in the stationary state, under uncorrelated white inputs. It is C P Cᵀ,
/// where A P + P Aᵀ + ½ B G Bᵀ = 0. Its diagonal holds the variances.
///
/// Throws `Error` if a name is unknown, a level is negative, or the model is sparse or has
/// structural damping. Also if a variance is infinite: the noise reaches the output directly, or
/// through a free, undamped or unstable mode. Such a mode does no harm to other outputs.
template <class...>
Eigen::MatrixXd covariance(const VibrationModel& model, const std::vector<WhiteInput>& inputs,
                           const std::vector<std::string>& outputs) {
    return detail::white_covariance(model, inputs, outputs);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/random/covariance.ipp>
#endif

#include <routh/detail/epilogue.hpp>
