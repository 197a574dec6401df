#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/spectrum_plots.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

namespace routh {
namespace detail {

/// 1, 2, …, count.
inline Eigen::VectorXd ordinals(Index count) {
    Eigen::VectorXd numbers = zeros<double>(count);
    for (Index i = 0; i < count; ++i) {
        numbers[i] = static_cast<double>(i + 1);
    }
    return numbers;
}

/// An axis that numbers some outputs from 1, and whose title says which is which.
inline PlotAxis output_axis(const std::vector<std::string>& names) {
    constexpr std::size_t most_named = 12;
    PlotAxis axis{.name = "output", .is_whole = true};
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names.size() <= most_named || i < 2 || i + 1 == names.size()) {
            axis.name += text(i == 0 ? " " : ", ", i + 1, ": ", names[i]);
        } else if (i == 2) {
            axis.name += ", ...";
        }
    }
    return axis;
}

inline Plot density_axes(const std::string& unit) {
    return {"Power spectral density", {"frequency", "Hz", true}, {"density", unit, true}};
}

} // namespace detail

ROUTH_DECL Plot response_spectrum_plot(const ResponseSpectrum& spectrum, SpectrumQuantity quantity,
                                       const std::string& unit) {
    Plot plot{detail::text("Response spectrum, ", std::setprecision(4),
                           100 * spectrum.damping_ratio, " % damping"),
              {"period", "s"},
              {"displacement", unit},
              {{"", spectrum.periods, spectrum.displacement}}};
    if (quantity == SpectrumQuantity::velocity) {
        plot.y.name = "velocity";
        plot.curves = {{"pseudo", spectrum.periods, spectrum.pseudo_velocity},
                       {"relative", spectrum.periods, spectrum.relative_velocity, Stroke::dashed}};
    } else if (quantity == SpectrumQuantity::acceleration) {
        plot.y.name = "acceleration";
        plot.curves = {
            {"pseudo", spectrum.periods, spectrum.pseudo_acceleration},
            {"absolute", spectrum.periods, spectrum.absolute_acceleration, Stroke::dashed}};
    }
    return plot;
}

ROUTH_DECL Plot modal_peaks_plot(const ModalPeaks& peaks, const std::string& unit) {
    const Eigen::VectorXd places = detail::ordinals(peaks.cqc.size());
    return {"Peaks by modal combination",
            detail::output_axis(peaks.names),
            {"peak", unit},
            {{"CQC", places, peaks.cqc, Stroke::line_and_points},
             {"SRSS", places, peaks.srss, Stroke::points},
             {"absolute sum", places, peaks.absolute_sum, Stroke::points}}};
}

ROUTH_DECL Plot density_plot(const RandomResponse& response, const std::string& unit) {
    if (response.densities.cols() != std::ssize(response.names)) {
        detail::fail("the response has ", response.densities.cols(), " columns and ",
                     response.names.size(), " names; give a name for each column");
    }
    Plot plot = detail::density_axes(unit);
    for (const std::string& name : response.names) {
        plot.curves.push_back(
            {name, response.frequencies,
             detail::columns_as<Eigen::VectorXd>(response.densities, std::ssize(plot.curves), 1)});
    }
    return plot;
}

ROUTH_DECL Plot density_plot(const DensityEstimate& estimate, const std::string& unit) {
    Plot plot = detail::density_axes(unit);
    plot.curves.push_back({"", estimate.frequencies, estimate.values});
    return plot;
}

ROUTH_DECL Plot density_plot(const SpectralDensity& density, const std::string& unit) {
    constexpr int count = 600;
    std::vector<double> places = density.breakpoints();
    std::erase_if(places, [](double f) { return f == 0 || !detail::is_finite(f); });
    const double low =
        (places.empty() ? 1 : places.front()) / (density.breakpoints().front() == 0 ? 1000 : 1);
    const double high = (places.empty() ? 1 : places.back()) *
                        (detail::is_finite(density.breakpoints().back()) ? 1 : 1000);
    for (int k = 0; k < count; ++k) {
        places.push_back(low * std::pow(high / low, (k + 0.5) / count));
    }
    std::sort(places.begin(), places.end());
    Curve curve{"", detail::zeros<double>(std::ssize(places)),
                detail::zeros<double>(std::ssize(places))};
    for (Eigen::Index i = 0; const double frequency : places) {
        curve.x[i] = frequency;
        curve.y[i++] = density(frequency);
    }
    Plot plot = detail::density_axes(unit);
    plot.curves.push_back(curve);
    return plot;
}

ROUTH_DECL ColourMap correlation_map(const Eigen::MatrixXd& covariance,
                                     const std::vector<std::string>& names) {
    if (covariance.rows() != covariance.cols()) {
        detail::fail("the covariance is ", covariance.rows(), " x ", covariance.cols(),
                     "; give a square matrix");
    }
    if (!names.empty() && std::ssize(names) != covariance.rows()) {
        detail::fail("the covariance has ", covariance.rows(), " rows and ", names.size(),
                     " names; give a name for each row");
    }
    const Eigen::VectorXd places = detail::ordinals(covariance.rows());
    ColourMap map{"Correlation",
                  detail::output_axis(names),
                  detail::output_axis({}),
                  {"coefficient"},
                  places,
                  places,
                  covariance,
                  {},
                  {-1, 1}};
    for (Eigen::Index j = 0; j < covariance.cols(); ++j) {
        for (Eigen::Index i = 0; i < covariance.rows(); ++i) {
            const bool is_defined = covariance(i, i) > 0 && covariance(j, j) > 0;
            const double size = detail::geometric_mean(covariance(i, i), covariance(j, j));
            // Rounding may take a coefficient just past ±1.
            map.values(i, j) = is_defined ? std::clamp(covariance(i, j) / size, -1.0, 1.0)
                                          : std::numeric_limits<double>::quiet_NaN();
        }
    }
    return map;
}

} // namespace routh
