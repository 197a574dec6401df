#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/vibration/density_estimate.hpp>
#include <routh/vibration/detail/number_list.hpp>
#include <routh/vibration/detail/spectrum_table.hpp>
#include <routh/vibration/interpolation.hpp>

#include <concepts>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

inline constexpr double no_upper_frequency = std::numeric_limits<double>::infinity();

/// Returns them. Throws unless they ascend from zero or more, and span a band.
ROUTH_ENGINE
std::vector<double> checked_breakpoints(std::vector<double> breakpoints);

/// Straight lines through the bins, with the same area as they have.
ROUTH_ENGINE
SpectrumTable<> table_of(const DensityEstimate& estimate);

} // namespace detail

/// A power spectral density G(f): one-sided and per Hz, so that the mean square is ∫ G df over
/// f ≥ 0. It is zero outside its band.
class SpectralDensity {
public:
    /// A table, at frequencies in Hz. One that is given twice makes a jump. Throws `Error` unless
    /// there are two rows or more, the frequencies ascend, and no number is negative or infinite.
    template <detail::NumberList Frequencies = detail::Braced,
              detail::NumberList Values = detail::Braced>
    SpectralDensity(const Frequencies& frequencies, const Values& values,
                    Interpolation interpolation = Interpolation::log_log) {
        adopt(detail::SpectrumTable<Values>("frequencies",
                                            detail::numbers_of("frequencies", frequencies),
                                            detail::numbers_of("values", values), interpolation));
    }

    /// A function of the frequency in Hz. The first and the last of the `breakpoints` are the ends
    /// of its band, and the last may be infinite. List its jumps and narrow peaks between them.
    /// Throws `Error` unless they ascend from zero or more.
    template <detail::Formula<double, double> Function>
    explicit SpectralDensity(Function function,
                             std::vector<double> breakpoints = {0, detail::no_upper_frequency})
        : function_(std::move(function)),
          breakpoints_(detail::checked_breakpoints(std::move(breakpoints))) {}

    /// Straight lines through an estimate. The bins at 0 and at half the sample rate are half as
    /// wide as the others, so they become twice as high, and the mean square is kept.
    template <std::same_as<DensityEstimate> Estimate>
    SpectralDensity(const Estimate& estimate) {
        adopt(detail::table_of(estimate));
    }

    /// G at a frequency in Hz. Throws `Error` if that is negative or not finite, or if G is.
    ROUTH_DECL double operator()(double frequency) const;

    /// The frequencies between which G is smooth, in Hz.
    const std::vector<double>& breakpoints() const { return breakpoints_; }

private:
    template <class Table>
    void adopt(Table table) {
        breakpoints_ = table.places();
        function_ = std::move(table);
    }

    std::function<double(double)> function_;
    std::vector<double> breakpoints_;
};

namespace detail {

ROUTH_ENGINE
double mean_square_of(const SpectralDensity& density);

} // namespace detail

/// The constant density `level` from `low` to `high`, in Hz. Throws `Error` if the level is
/// negative, or the band is empty.
template <class...>
SpectralDensity white_noise(double level, double low = 0,
                            double high = detail::no_upper_frequency) {
    detail::require_non_negative("level", level);
    return SpectralDensity([level](double /*frequency*/) { return level; }, {low, high});
}

/// √∫ G df. Throws `Error` if that is infinite.
template <std::same_as<SpectralDensity> Density>
double rms(const Density& density) {
    return detail::sqrt(detail::mean_square_of(density));
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/random/spectral_density.ipp>
#endif

#include <routh/detail/epilogue.hpp>
