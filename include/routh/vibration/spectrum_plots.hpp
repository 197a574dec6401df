#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/io/figures.hpp>
#include <routh/vibration/density_estimate.hpp>
#include <routh/vibration/modal_peaks.hpp>
#include <routh/vibration/random_response.hpp>
#include <routh/vibration/response_spectrum.hpp>
#include <routh/vibration/spectral_density.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

// Figures of spectra. Each `unit` is that of the upright axis, and is shown as it is given.

namespace routh {

/// What a plot of a response spectrum shows.
enum class SpectrumQuantity { displacement, velocity, acceleration };

/// A quantity against the period. A velocity or an acceleration is drawn both pseudo and true.
ROUTH_DECL Plot response_spectrum_plot(const ResponseSpectrum& spectrum,
                                       SpectrumQuantity quantity = SpectrumQuantity::acceleration,
                                       const std::string& unit = "");

/// The three combinations against the outputs, which are numbered from 1, as storeys are. The
/// axis's title has their names.
ROUTH_DECL Plot modal_peaks_plot(const ModalPeaks& peaks, const std::string& unit = "");

/// Each output's density against the frequency, on logarithmic axes.
ROUTH_DECL Plot density_plot(const RandomResponse& response, const std::string& unit = "");

/// The same for an estimate.
ROUTH_DECL Plot density_plot(const DensityEstimate& estimate, const std::string& unit = "");

/// The same for an input. A band from 0 or to infinity is shown for three decades further than its
/// other breakpoints, or than 1 Hz.
ROUTH_DECL Plot density_plot(const SpectralDensity& density, const std::string& unit = "");

/// The correlation coefficients of a `covariance`, from −1 to 1, with the outputs numbered from 1.
/// An output without variance stays blank. Throws `Error` unless the matrix is square, and any
/// `names` are one for each row.
ROUTH_DECL ColourMap correlation_map(const Eigen::MatrixXd& covariance,
                                     const std::vector<std::string>& names = {});

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/spectrum_plots.ipp>
#endif

#include <routh/detail/epilogue.hpp>
