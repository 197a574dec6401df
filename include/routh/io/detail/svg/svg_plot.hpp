#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/plot_frame.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/detail/svg/thinning.hpp>
#include <routh/io/figures.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// A curve as SVG paths. Once the palette's colours repeat, a dash pattern tells the lines apart.
inline std::string drawn(const std::vector<Dot>& dots, Stroke stroke, std::size_t colour) {
    const bool has_points = stroke == Stroke::points || stroke == Stroke::line_and_points;
    std::string line;
    std::string points;
    for (std::size_t i = 0; i < dots.size(); ++i) {
        const auto& [x, y, is_joined] = dots[i];
        line += (is_joined ? ' ' : 'M') + pixels(x, y);
        if (has_points || (!is_joined && (i + 1 == dots.size() || !dots[i + 1].is_joined))) {
            points += 'M' + pixels(x, y) + "h0";
        }
    }
    const std::string pen =
        R"(fill="none" stroke-linecap="round" stroke=")" + palette(colour) + "\" ";
    std::string style = dots.size() > 5000 ? R"(stroke-width="1")" : R"(stroke-width="1.8")";
    if (stroke == Stroke::dotted) {
        style = R"(stroke-width="3" stroke-dasharray="0.1 6")";
    } else if (stroke == Stroke::dashed || colour > 6) {
        style += colour > 6 ? R"( stroke-dasharray="10 4 1 4")" : R"( stroke-dasharray="6 7")";
    }
    return (stroke == Stroke::points ? "" : svg_path(line, pen + style)) +
           (points.empty() ? ""
                           : svg_path(points, pen + (dots.size() > 500 ? R"(stroke-width="3")"
                                                                       : R"(stroke-width="7")")));
}

inline std::vector<Dot> dots_of(const Curve& curve, const Scale& x, const Scale& y) {
    std::vector<Dot> dots;
    bool is_joined = false;
    for (Eigen::Index i = 0; i < curve.x.size(); ++i) {
        const bool is_shown = x.shows(curve.x[i]) && y.shows(curve.y[i]);
        if (is_shown) {
            dots.push_back({x(curve.x[i]), y(curve.y[i]), is_joined});
        }
        is_joined = is_shown;
    }
    return thinned(dots, curve.stroke != Stroke::points);
}

inline std::string markup_of(const Plot& plot, Medium medium) {
    Scale x(plot.x);
    Scale y(plot.y);
    Legend legend;
    bool reaches_ends = true;
    const auto colour_of = [&plot](const Curve& curve) {
        return static_cast<std::size_t>(curve.colour < 0 ? &curve - plot.curves.data()
                                                         : curve.colour);
    };
    for (const Curve& curve : plot.curves) {
        if (curve.x.size() != curve.y.size()) {
            fail("the curve \"", curve.name, "\" has ", curve.x.size(), " values of x and ",
                 curve.y.size(), " of y; give as many of each");
        }
        for (Eigen::Index i = 0; i < curve.x.size(); ++i) {
            x.include(curve.x[i]);
            y.include(curve.y[i]);
        }
        reaches_ends = reaches_ends && curve.stroke < Stroke::points &&
                       std::is_sorted(curve.x.data(), curve.x.data() + curve.x.size());
        legend.add(curve.name,
                   drawn({{4, 7, false}, {24, 7, true}}, curve.stroke, colour_of(curve)));
    }
    x.settle(reaches_ends ? 0 : 0.04);
    y.settle(0.05);
    const PlotFrame frame(plot.title, legend, medium, x, y);
    std::string marks = frame.grid();
    for (const Curve& curve : plot.curves) {
        marks += drawn(dots_of(curve, x, y), curve.stroke, colour_of(curve));
    }
    return frame.around(marks);
}

} // namespace routh::detail
