#pragma once

#include <routh/core/scalar.hpp>
#include <routh/vibration/vibration_model.hpp>

#include <Eigen/Core>

#include <functional>
#include <string>
#include <vector>

// A `VibrationModel` as the analyses of random vibration and of response spectra need it.

namespace routh::detail {

/// H(ω), with a row for each output and a column for each input. Each call factorises once, and
/// throws if the response is infinite. It is for one thread.
ROUTH_ENGINE
std::function<Eigen::MatrixXcd(double)> transfer_of(const VibrationModel& model,
                                                    const std::vector<std::string>& inputs,
                                                    const std::vector<std::string>& outputs);

/// x' = a x + b w and y = c x + Σ d[k] w^(k). There is more than d[0] only if an output needs it.
/// The integrals of a support's velocity or acceleration are states only where the motion or an
/// output needs them, so `a` is stable for a damped, held structure with stationary outputs.
struct FirstOrderModel {
    Eigen::MatrixXd a;
    Eigen::MatrixXd b;
    Eigen::MatrixXd c;
    std::vector<Eigen::MatrixXd> d;
    std::vector<std::string> state_names;
};

/// Throws for a sparse model, structural damping, an unbalance or a complex load.
ROUTH_ENGINE
FirstOrderModel first_order_of(const VibrationModel& model, const std::vector<std::string>& inputs,
                               const std::vector<std::string>& outputs);

/// Modes of M and K with the supports held, of unit modal mass, for which
/// η_j'' + 2 ζ_j ω_j η_j' + ω_j² η_j = Σ loads(j, i) w_i. For a support, w is its acceleration and
/// the load is minus the participation factor.
struct ModalPorts {
    Eigen::VectorXd angular_frequencies;
    /// From the diagonal of the viscous damping, and half the loss factor; 0 for a rigid mode.
    Eigen::VectorXd damping_ratios;
    Eigen::MatrixXd loads;
    /// Entry (o, j) is the amplitude of output o for η_j = e^(i ω_j t), without any loss factor.
    Eigen::MatrixXcd outputs;
    /// In all coordinates.
    Eigen::MatrixXd shapes;
};

/// The lowest `count` modes, or all of a dense model's if that is negative.
ROUTH_ENGINE
ModalPorts modal_ports(const VibrationModel& model, const std::vector<std::string>& inputs,
                       const std::vector<std::string>& outputs, Index count);

/// The number of primes of a support's input, and −1 for a load.
ROUTH_ENGINE
int support_order(const VibrationModel& model, const std::string& input);

ROUTH_ENGINE
bool has_structural_damping(const VibrationModel& model);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/model/hooks.ipp>
#endif
