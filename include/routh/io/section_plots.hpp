#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/coordinates.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/io/figures.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <string>

// Figures of Poincaré sections, bifurcation diagrams and Lyapunov exponents. Each function throws
// `Error` if an index is out of range.

namespace routh {

/// A `PoincareSection`.
template <class Points>
concept SectionPoints = requires(const Points& points) {
    { points.names[0] } -> std::convertible_to<std::string>;
    { points.positions(0, 0) + points.velocities(0, 0) } -> std::convertible_to<double>;
};

/// A `BifurcationDiagram`.
template <class Diagram>
concept SectionsAlongParameter = requires(const Diagram& diagram) {
    { diagram.values[0] } -> std::convertible_to<double>;
    { diagram.sections[0] } -> SectionPoints;
};

/// `LyapunovExponents`.
template <class Exponents>
concept RunningExponents = requires(const Exponents& found) {
    { found.exponents[0] + found.history(0, 0) + found.times[0] } -> std::convertible_to<double>;
};

/// A coordinate's rate against the coordinate, whose unit this is, as points.
template <SectionPoints Points>
Plot section_plot(const Points& section, Eigen::Index coordinate = 0,
                  const std::string& unit = "") {
    detail::require_coordinate(coordinate, section.positions.cols());
    const std::string name = detail::name_of(section.names, coordinate);
    return {"Poincaré section",
            {name, unit},
            {name + "'", unit.empty() ? "" : unit + "/s"},
            {{"", section.positions.col(coordinate), section.velocities.col(coordinate),
              Stroke::points}}};
}

/// One entry of (q, v) at the sections' points, against the parameter. Of n coordinates, entry
/// n + i is the rate of coordinate i. The unit is the entry's.
template <SectionsAlongParameter Diagram>
Plot bifurcation_plot(const Diagram& diagram, Eigen::Index entry = 0,
                      const std::string& unit = "") {
    const Eigen::Index n = diagram.sections.empty() ? 0 : diagram.sections[0].positions.cols();
    if (entry < 0 || entry >= 2 * n) {
        detail::fail("the diagram has no entry ", entry, "; use an index below ", 2 * n);
    }
    // A section that repeats needs only its last cycle.
    const auto shown = [](const auto& section) {
        return section.period > 0 ? static_cast<Eigen::Index>(section.period)
                                  : section.times.size();
    };
    Eigen::Index count = 0;
    for (const auto& section : diagram.sections) {
        count += shown(section);
    }
    Curve points{"", {}, {}, Stroke::points};
    points.x.resize(count);
    points.y.resize(count);
    count = 0;
    for (std::size_t k = 0; k < diagram.sections.size(); ++k) {
        const auto& section = diagram.sections[k];
        for (Eigen::Index i = section.times.size() - shown(section); i < section.times.size();
             ++i) {
            points.x[count] = diagram.values[k];
            points.y[count++] = (entry < n ? section.positions : section.velocities)(i, entry % n);
        }
    }
    return {"Bifurcation diagram",
            {diagram.parameter},
            {detail::name_of(diagram.sections[0].names, entry % n) + (entry < n ? "" : "'"), unit},
            {points}};
}

/// The estimate of each exponent against the time, which shows whether it has settled.
template <RunningExponents Exponents>
Plot lyapunov_plot(const Exponents& found) {
    Plot plot{"Lyapunov exponents", {"time", "s"}, {"exponent", "1/s"}};
    for (Eigen::Index k = 0; k < found.history.cols(); ++k) {
        plot.curves.push_back({detail::text("λ", k + 1), found.times, found.history.col(k)});
    }
    return plot;
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
