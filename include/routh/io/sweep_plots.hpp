#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/verdict.hpp>
#include <routh/io/detail/svg/sweep_cells.hpp>
#include <routh/io/figures.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <string>

// Figures of a `SweepResult` over its `Cases`. A value is a number, a `Verdict`, or anything with a
// `verdict`. Each function throws `Error` if the cases have too few names, are not the result's,
// or have all failed.

namespace routh {

/// A `SweepResult` whose values are numbers.
template <class Result>
concept SweptNumbers = requires(const Result& result) {
    { result[result.first()] } -> std::convertible_to<double>;
};

/// A `SweepResult` whose values are or have verdicts.
template <class Result>
concept SweptVerdicts = requires(const Result& result) {
    { result[result.first()] } -> std::convertible_to<Verdict>;
}
|| requires(const Result& result) {
    { result[result.first()].verdict } -> std::convertible_to<Verdict>;
};

/// `Cases`.
template <class List>
concept NamedCases = requires(const List& cases, std::size_t index) {
    { cases.names()[index] } -> std::convertible_to<std::string>;
    { cases[index][index] } -> std::convertible_to<double>;
};

/// The values against the cases' first name: as a line if that is the only one, otherwise as
/// points.
template <NamedCases List, SweptNumbers Result>
Plot sweep_plot(const List& cases, const Result& result, const PlotAxis& value = {}) {
    Curve curve{"", detail::swept_axis(cases, result, 0), {}};
    curve.y = Eigen::VectorXd::NullaryExpr(
        curve.x.size(), [&](Eigen::Index i) { return detail::swept_number(result, i); });
    const bool is_ordered = std::is_sorted(curve.x.begin(), curve.x.end());
    curve.stroke = is_ordered && cases.names().size() == 1 ? Stroke::solid : Stroke::points;
    return {"Sweep", {cases.names()[0]}, value, {curve}};
}

/// The values over the cases' first two names, as x and y. Where several cases share a cell it
/// shows the largest value, or the worst verdict.
template <NamedCases List, class Result>
requires SweptNumbers<Result> || SweptVerdicts<Result>
    ColourMap sweep_map(const List& cases, const Result& result, const PlotAxis& value = {}) {
    const Eigen::VectorXd x = detail::swept_axis(cases, result, 0);
    const Eigen::VectorXd y = detail::swept_axis(cases, result, 1);
    ColourMap map{"Sweep", {cases.names()[0]},      {cases.names()[1]},
                  value,   detail::cell_centres(x), detail::cell_centres(y)};
    if (map.xs.size() * map.ys.size() > 100 * x.size() + 1'000'000) {
        detail::fail("the cases lie neither on a grid nor at random; draw them by sweep_plot");
    }
    map.values.setConstant(map.xs.size(), map.ys.size(), std::numeric_limits<double>::quiet_NaN());
    for (Eigen::Index i = 0; i < x.size(); ++i) {
        double& cell =
            map.values(detail::nearest_centre(map.xs, x[i]), detail::nearest_centre(map.ys, y[i]));
        cell = std::fmax(cell, detail::swept_number(result, i));
    }
    if constexpr (SweptVerdicts<Result>) {
        map.title = "Stability";
        for (int verdict = 0; verdict <= static_cast<int>(Verdict::unstable); ++verdict) {
            map.categories.push_back(to_string(static_cast<Verdict>(verdict)));
        }
    }
    return map;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
