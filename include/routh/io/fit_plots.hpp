#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/plot_data.hpp>
#include <routh/io/figures.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

// Figures of a `Fit`. Each shows all its runs, and some columns of their values; all, if none is
// listed. The unit is theirs. Each function throws `Error` if a run has no such column.

namespace routh {

/// What `fit` returns.
template <class Result>
concept FittedRecords = requires(const Result& result) {
    result.runs[0].measured.cols();
    result.runs[0].curve.cols();
};

namespace detail {

/// Calls `add(plot, run, column, label, colour)` for each column that is shown.
template <class Result, class Add>
Plot plot_of_records(Plot plot, const Result& result, const std::vector<Index>& columns,
                     const Add& add) {
    int colour = 0;
    for (const auto& run : result.runs) {
        for (const Index j : columns) {
            if (j < 0 || j >= std::ssize(run.names)) {
                fail("the record has no column ", j, "; use an index below ", run.names.size());
            }
        }
        for (const Index j : shown_coordinates(columns, std::ssize(run.names))) {
            const std::string& name = run.names[static_cast<std::size_t>(j)];
            plot.y.name = colour == 0 || plot.y.name == name ? name : "value";
            add(plot, run, j,
                result.runs.size() == 1 ? name : text(name, ", run ", &run - result.runs.data()),
                colour++);
        }
    }
    return plot;
}

} // namespace detail

/// The measurements as points, and the fitted model as a line of the same colour.
template <FittedRecords Result>
Plot fit_plot(const Result& result, const std::vector<Eigen::Index>& columns = {},
              const std::string& unit = "") {
    return detail::plot_of_records(
        {"Fit", {"time", "s"}, {"", unit}}, result, columns,
        [](Plot& plot, const auto& run, Eigen::Index j, const std::string& label, int colour) {
            plot.curves.push_back(
                {label + ", measured", run.times, run.measured.col(j), Stroke::points, colour});
            plot.curves.push_back(
                {label + ", fitted", run.curve_times, run.curve.col(j), Stroke::solid, colour});
        });
}

/// Measured minus fitted, against the time. A pattern in them is something that the model lacks.
template <FittedRecords Result>
Plot residual_plot(const Result& result, const std::vector<Eigen::Index>& columns = {},
                   const std::string& unit = "") {
    Plot residuals = detail::plot_of_records(
        {"Residuals", {"time", "s"}, {"", unit}}, result, columns,
        [](Plot& plot, const auto& run, Eigen::Index j, const std::string& label, int colour) {
            plot.curves.push_back({label, run.times, run.measured.col(j) - run.fitted.col(j),
                                   Stroke::points, colour});
        });
    residuals.y.name = "residual of " + residuals.y.name;
    return residuals;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
