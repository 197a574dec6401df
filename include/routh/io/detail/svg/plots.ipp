#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/io/plots.hpp>

#include <cmath>
#include <complex>
#include <iterator>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

/// The columns of a response, against the frequency in Hz.
template <class Value>
Plot response_curves(Plot plot, const Eigen::VectorXd& rates, const Eigen::MatrixXcd& response,
                     const std::vector<std::string>& names, const Value& value) {
    if (response.rows() != rates.size() ||
        (!names.empty() && std::ssize(names) != response.cols())) {
        fail("the response is ", response.rows(), " x ", response.cols(),
             "; give a row for each of the ", rates.size(),
             " frequencies, and a name for each column or for none");
    }
    plot.x = {"frequency", "Hz"};
    for (Index j = 0; j < response.cols(); ++j) {
        Curve curve{names.empty() ? "" : name_of(names, j), rates, rates};
        for (Index i = 0; i < rates.size(); ++i) {
            curve.x[i] /= 2 * std::numbers::pi;
            curve.y[i] = value(response(i, j));
        }
        plot.curves.push_back(std::move(curve));
    }
    return plot;
}

} // namespace detail

ROUTH_DECL Plot amplitude_plot(const Eigen::VectorXd& rates, const Eigen::MatrixXcd& response,
                               const std::vector<std::string>& names, const std::string& unit) {
    return detail::response_curves({"Frequency response", {}, {"amplitude", unit, true}}, rates,
                                   response, names,
                                   [](const std::complex<double>& x) { return std::abs(x); });
}

ROUTH_DECL Plot phase_lag_plot(const Eigen::VectorXd& rates, const Eigen::MatrixXcd& response,
                               const std::vector<std::string>& names) {
    Plot plot = detail::response_curves(
        {"Phase lag", {}, {"lag", "degrees"}}, rates, response, names,
        [](const std::complex<double>& x) { return -std::arg(x) * 180 / std::numbers::pi; });
    for (Curve& curve : plot.curves) {
        double near = 90;
        for (double& lag : curve.y) {
            lag += 360 * std::round((near - lag) / 360);
            // Unwrap the phase. The offset makes an undamped resonance's jump of exactly 180° a
            // lag.
            near = std::isfinite(lag) ? lag + 0.001 : near;
        }
    }
    return plot;
}

} // namespace routh
