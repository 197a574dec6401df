#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/plant.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/vibration/vibration_model.hpp>

#include <Eigen/Core>

#include <concepts>
#include <string>
#include <vector>

// From the inputs of a `VibrationModel` to its outputs, in frequency and in state space. The
// system's own forces play no part. Each function throws `Error` if a name is unknown.

namespace routh {

/// The amplitudes Y in output = Re(Y e^(iωt)) under input = cos ωt, with a row for each ω, in
/// rad/s, and a column for each output. A force gives the receptance of "x", the mobility of "x'"
/// and the accelerance of "x''"; a support's displacement gives the transmissibility of "x".
///
/// Structural damping adds i H to K at ω ≥ 0, and −i H below. Throws `Error` if an ω is not finite,
/// or the response to it is infinite.
ROUTH_ENGINE
Eigen::MatrixXcd frequency_response(const VibrationModel& model, const std::string& input,
                                    const std::vector<std::string>& outputs,
                                    const Eigen::VectorXd& angular_frequencies);

/// The same for one output.
template <std::convertible_to<std::string> Name>
Eigen::VectorXcd frequency_response(const VibrationModel& model, const std::string& input,
                                    const Name& output,
                                    const Eigen::VectorXd& angular_frequencies) {
    return detail::copy_as<detail::Deferred<Eigen::VectorXcd, Name>>(frequency_response(
        model, input, std::vector<std::string>{std::string(output)}, angular_frequencies));
}

/// The synchronous response of a rotor: `frequency_response` at ω = Ω for each of the `speeds` Ω,
/// in rad/s, with Ω G in place of G. So give the model its gyroscopic terms at 1 rad/s.
ROUTH_ENGINE
Eigen::MatrixXcd unbalance_response(const VibrationModel& model, const std::string& input,
                                    const std::vector<std::string>& outputs,
                                    const Eigen::VectorXd& speeds);

/// x' = A x + B u and y = C x + D u. The states are the coordinates with mass, their rates, the
/// massless ones with a damper, and any integrals of a support's input that are needed. Where a
/// support moves they are shifted by multiples of its motion, so that no derivative of u is needed.
///
/// Throws `Error` for a sparse model, structural damping, an unbalance or a complex load, and for
/// an output that depends on a derivative of an input.
ROUTH_ENGINE
Plant state_space(const VibrationModel& model, const std::vector<std::string>& inputs,
                  const std::vector<std::string>& outputs);

/// The same for forces on some coordinates of a system, by their names, and outputs such as "x''".
template <int N>
Plant state_space(const LinearLagrangian<double, N>& system, const std::vector<std::string>& inputs,
                  const std::vector<std::string>& outputs) {
    return state_space(VibrationModel(system), inputs, outputs);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/model/transfer.ipp>
#endif

#include <routh/detail/epilogue.hpp>
