#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/plot_frame.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/figures.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

inline constexpr int shade_count = 64;

/// From dark blue through green to yellow, ever lighter, so that it reads in grey too.
inline std::string shade(int level) {
    constexpr std::array<std::array<double, 3>, 5> stops{
        {{48, 18, 92}, {52, 86, 142}, {33, 145, 140}, {104, 200, 96}, {250, 230, 50}}};
    const double place = 4 * (level + 0.5) / shade_count;
    const auto below = static_cast<std::size_t>(place);
    const auto mixed = [&](std::size_t part) {
        return static_cast<int>(stops[below][part] +
                                (place - std::floor(place)) *
                                    (stops[below + 1][part] - stops[below][part]));
    };
    return text("rgb(", mixed(0), ',', mixed(1), ',', mixed(2), ')');
}

/// The colour of a category. The first five suit the values of `Verdict`, in their order.
inline std::string category_colour(int category) {
    constexpr std::array colours{"#0072b2", "#009e73", "#a8d8f3", "#f0e442",
                                 "#d55e00", "#cc79a7", "#000000"};
    return colours[static_cast<std::size_t>(category) % colours.size()];
}

/// The borders of cells: halfway between their centres, and at the ends of the axis.
inline std::vector<double> borders_of(const Eigen::VectorXd& centres, const Scale& scale) {
    std::vector<double> borders{scale.start};
    for (Eigen::Index i = 1; i < centres.size(); ++i) {
        borders.push_back((scale(centres[i - 1]) + scale(centres[i])) / 2);
    }
    borders.push_back(scale.end);
    return borders;
}

/// The SVG outline of the cells of each level, from −1 on. Above 200 × 150 cells, blocks of them
/// are merged and show their highest level. Equal blocks above each other form one rectangle.
inline std::vector<std::string> outlines_by_level(const Eigen::MatrixXd& levels,
                                                  const std::vector<double>& xs,
                                                  const std::vector<double>& ys) {
    const Eigen::Index across = (levels.rows() + 199) / 200;
    const Eigen::Index up = (levels.cols() + 149) / 150;
    const auto border = [](const std::vector<double>& all, Eigen::Index i) {
        return all[std::min(static_cast<std::size_t>(i), all.size() - 1)];
    };
    std::vector<std::string> outlines;
    for (Eigen::Index i = 0; i < levels.rows(); i += across) {
        const auto level_at = [&](Eigen::Index j) {
            double highest = -1;
            for (Eigen::Index k = j; k < std::min(j + up, levels.cols()); ++k) {
                const double* const first = levels.data() + k * levels.rows() + i;
                highest = std::max(
                    highest, *std::max_element(first, first + std::min(across, levels.rows() - i)));
            }
            return static_cast<int>(highest);
        };
        for (Eigen::Index j = 0, end = 0; j < levels.cols(); j = end) {
            while (end < levels.cols() && level_at(end) == level_at(j)) {
                end += up;
            }
            const int place = level_at(j) + 1;
            outlines.resize(std::max(outlines.size(), static_cast<std::size_t>(place) + 1));
            outlines[static_cast<std::size_t>(place)] +=
                rectangle(border(xs, i), border(ys, end), border(xs, i + across), border(ys, j));
        }
    }
    return outlines;
}

inline std::string filled_with(const std::string& outline, const std::string& colour) {
    return svg_path(outline, R"(shape-rendering="crispEdges" fill=")" + colour + '"');
}

/// Each shade goes on under the next, so that rounding leaves no seam.
inline std::string colour_bar(const PlotFrame& frame) {
    std::string body;
    for (int level = 0; level < shade_count; ++level) {
        const double from = static_cast<double>(level) / shade_count;
        body += filled_with(frame.bar_from(from), shade(level));
    }
    return body;
}

inline Scale scale_of_centres(const PlotAxis& axis, const Eigen::VectorXd& given,
                              Eigen::Index count) {
    Scale scale(axis);
    const std::vector<double> centres(given.data(), given.data() + given.size());
    if (given.size() != count ||
        !std::all_of(centres.begin(), centres.end(), [&](double x) { return scale.shows(x); }) ||
        std::adjacent_find(centres.begin(), centres.end(), std::greater_equal<>()) !=
            centres.end()) {
        fail("the map's axis \"", axis.name, "\" does not suit its values; give ", count,
             " finite numbers, ascending, and positive if it is logarithmic");
    }
    for (const double centre : centres) {
        // Cells at whole numbers are all of one size.
        const double half = axis.is_whole && !axis.is_logarithmic ? 0.5 : 0;
        scale.include(centre - half);
        scale.include(centre + half);
    }
    scale.settle(0);
    return scale;
}

inline std::string markup_of(const ColourMap& map, Medium medium) {
    Scale x = scale_of_centres(map.x, map.xs, map.values.rows());
    Scale y = scale_of_centres(map.y, map.ys, map.values.cols());
    Scale scale(map.value);
    const std::vector<double> values(map.values.data(), map.values.data() + map.values.size());
    for (const double value : values) {
        scale.include(value);
    }
    for (const double limit : map.bar_limits) {
        scale.include(limit);
    }
    scale.settle(0);
    const bool has_bar = map.categories.empty();
    Eigen::MatrixXd levels = map.values;
    const double* const last_level =
        std::transform(values.begin(), values.end(), levels.data(), [&](double value) {
            if (!scale.shows(value)) {
                return -1;
            }
            if (!has_bar && !(value >= 0 && value < static_cast<double>(map.categories.size()))) {
                fail("the map has the value ", value, "; give an index into its ",
                     map.categories.size(), " categories");
            }
            return static_cast<int>(
                has_bar ? std::min(shade_count * scale.share(value), shade_count - 1.0) : value);
        });
    const auto colour_of = [&](int level) -> std::string {
        if (level < 0) {
            return "#f2f2f2";
        }
        return has_bar ? shade(level) : category_colour(level);
    };
    Legend legend;
    for (int level = -1; level < std::ssize(map.categories); ++level) {
        if (std::find(std::as_const(levels).data(), last_level, level) != last_level) {
            legend.add(level < 0 ? "no value" : map.categories[static_cast<std::size_t>(level)],
                       filled_with(rectangle(6, 0, 26, 14), colour_of(level)));
        }
    }
    const PlotFrame frame(map.title, legend, medium, x, y, has_bar ? &scale : nullptr);
    std::string marks = has_bar ? colour_bar(frame) : "";
    int level = -1;
    for (const std::string& outline :
         outlines_by_level(levels, borders_of(map.xs, x), borders_of(map.ys, y))) {
        marks += outline.empty() ? "" : filled_with(outline, colour_of(level));
        ++level;
    }
    return frame.around(marks);
}

} // namespace routh::detail
