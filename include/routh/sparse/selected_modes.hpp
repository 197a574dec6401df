#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/linear/complex_modes.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/linear/selected_modes.hpp>
#include <routh/sparse/detail/selected_modes.hpp>
#include <routh/sparse/normal_modes.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>
#include <vector>

// Each function gives what its namesake gives for a dense system, and also throws as
// `normal_modes(system, count)` does for a sparse one.

namespace routh {

/// All the modes whose ω lies in a band, in rad/s. Their number is that of the negative pivots of
/// K − ω² M between its edges, so none is missed.
template <std::derived_from<SparseLagrangian> System>
NormalModes<double> normal_modes(const System& system, const FrequencyBand& band) {
    return detail::sparse_modes_in_band(system, band.low, band.high);
}

/// The `count` modes whose ω is nearest to an angular frequency, in rad/s, with none missed.
template <std::derived_from<SparseLagrangian> System>
NormalModes<double> normal_modes(const System& system, Eigen::Index count,
                                 double angular_frequency) {
    return detail::sparse_modes_nearest(system, count, angular_frequency);
}

/// The `count` solutions of (s² M + s (C + G) + K + N) w = 0 whose poles s are nearest to i ω, for
/// an angular frequency ω in rad/s; by default the lowest. Of a conjugate pair only the pole with
/// Im s > 0 counts. A shape that moves no mass has |s|⁻²wᴴK w = 1 in place of wᴴM w = 1. Throws
/// `Error` if there are not so many, or one does not converge or fails the test of its residual.
template <std::derived_from<SparseLagrangian> System>
std::vector<ComplexMode<double>> complex_modes(const System& system, Eigen::Index count,
                                               double angular_frequency = 0) {
    return detail::sparse_complex_modes(system, count, angular_frequency);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
