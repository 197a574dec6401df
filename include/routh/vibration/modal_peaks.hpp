#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/vibration/design_spectrum.hpp>
#include <routh/vibration/vibration_model.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh {

struct ModalPeakOptions {
    /// How many of the lowest modes are combined; 0 means all. It is raised to take in the whole of
    /// a repeated frequency. A sparse model of over 400 coordinates needs it.
    Eigen::Index mode_count = 0;
    /// ζ in place of the model's own, as fractions up to 1: one for all modes, or one for each.
    std::vector<double> damping_ratios = {};
    /// Whether the modes that are left out add their static response to the spectrum's value at a
    /// period of 0.
    bool missing_mass = false;
};

/// Estimates of the largest size of each output, in its own unit. Made by `modal_peaks`.
struct ModalPeaks {
    /// The outputs.
    std::vector<std::string> names;
    /// For each output, the complete quadratic combination √(Σ ρ_ij r_i r_j).
    Eigen::VectorXd cqc;
    /// √(Σ r_j²), and Σ |r_j|. Modes of one frequency are added first, with their signs.
    Eigen::VectorXd srss;
    Eigen::VectorXd absolute_sum;
    /// The signed peaks r, with a row for each mode and a column for each output.
    Eigen::MatrixXd by_mode;
    /// For each mode, T in s, ζ, the spectrum's value, and Γ² in kg.
    Eigen::VectorXd periods;
    Eigen::VectorXd damping_ratios;
    Eigen::VectorXd pseudo_accelerations;
    Eigen::VectorXd effective_masses;
    /// Der Kiureghian's ρ, for equal or unequal damping.
    Eigen::MatrixXd correlation;
    /// The sum of these effective masses over that of all modes, from 0 to 1.
    double mass_share = 0;
};

namespace detail {

ROUTH_ENGINE
ModalPeaks combined_peaks(const VibrationModel& model, const std::string& support,
                          const DesignSpectrum& spectrum, const std::vector<std::string>& outputs,
                          const ModalPeakOptions& options);

} // namespace detail

/// The response-spectrum method, for a base or a support whose acceleration has this spectrum, or
/// is this record. Mode j gives an output the peak r_j = (its value in the shape) Γ_j Sd(T_j, ζ_j),
/// and each output is combined from its own r. Displacements and velocities are relative to the
/// support, and accelerations are absolute. With a record, name the acceleration, as "ground''".
///
/// Throws `Error` if a name is unknown, a spectrum does not tell an output's peak, the support
/// moves a rigid mode, the model has no real modes or an unstable one, a period is outside a table,
/// or a table is given without any damping.
template <class...>
ModalPeaks modal_peaks(const VibrationModel& model, const std::string& support,
                       const DesignSpectrum& spectrum, const std::vector<std::string>& outputs,
                       const ModalPeakOptions& options = {}) {
    return detail::combined_peaks(model, support, spectrum, outputs, options);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/seismic/modal_peaks.ipp>
#endif

#include <routh/detail/epilogue.hpp>
