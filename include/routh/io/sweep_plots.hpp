#pragma once

#include <routh/core/error.hpp>
#include <routh/core/verdict.hpp>
#include <routh/io/figures.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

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

namespace detail {

template <class List, class Result>
Eigen::VectorXd swept_axis(const List& cases, const Result& result, std::size_t place) {
    Eigen::VectorXd values(result.size());
    if (place >= cases.names().size()) {
        fail("the cases have ", cases.names().size(), " names; this figure needs ", place + 1);
    }
    if (result.size() > 0 && result.failures().size() == result.size()) {
        fail("there is nothing to draw, as every case has failed; the first: ",
             result.failures()[0].message);
    }
    for (std::size_t i = 0; i < result.size(); ++i) {
        values[static_cast<Eigen::Index>(i)] = cases[result.first() + i][place];
    }
    return values;
}

template <class Result>
double swept_number(const Result& result, Eigen::Index place) {
    const std::size_t index = result.first() + static_cast<std::size_t>(place);
    if (!result.has(index)) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if constexpr (requires { result[index].verdict; }) {
        return static_cast<double>(result[index].verdict);
    } else {
        return static_cast<double>(result[index]);
    }
}

/// The different values of a grid's axis. Scattered ones get even bins, with about eight in a cell.
inline Eigen::VectorXd cell_centres(Eigen::VectorXd values) {
    std::sort(values.begin(), values.end());
    const Eigen::Index count = std::unique(values.begin(), values.end()) - values.begin();
    if (count > 20 && 2 * count > values.size()) {
        return Eigen::VectorXd::LinSpaced(
            static_cast<Eigen::Index>(2 + std::sqrt(static_cast<double>(count) / 8)), values[0],
            values[count - 1]);
    }
    return values.head(count);
}

inline Eigen::Index nearest_centre(const Eigen::VectorXd& centres, double value) {
    const Eigen::Index above =
        std::lower_bound(centres.begin(), centres.end() - 1, value) - centres.begin();
    return above > 0 && value - centres[above - 1] < centres[above] - value ? above - 1 : above;
}

} // namespace detail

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
