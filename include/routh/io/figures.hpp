#pragma once

#include <routh/detail/prologue.hpp>

#include <Eigen/Core>
#include <Eigen/Geometry>

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What can be drawn, as plain values that you may fill in or change. `io/plots.hpp` makes the usual
// ones. All text is UTF-8, and is shown as it is.

namespace routh {

/// Labelled as "name (unit)".
struct PlotAxis {
    std::string name = {};
    std::string unit = {};
    bool is_logarithmic = false;
    /// Whether it has ticks only at whole numbers.
    bool is_whole = false;
};

/// How a curve is drawn.
enum class Stroke { solid, dashed, dotted, points, line_and_points };

/// y against x. A value that is not finite, or not positive on a logarithmic axis, leaves a gap.
struct Curve {
    /// For the legend, which leaves out a curve without one.
    std::string name;
    Eigen::VectorXd x;
    Eigen::VectorXd y;
    Stroke stroke = Stroke::solid;
    /// A place in the palette. If it is negative, the curve's own place counts.
    int colour = -1;
};

/// Curves on one pair of axes.
struct Plot {
    std::string title;
    PlotAxis x = {};
    PlotAxis y = {};
    std::vector<Curve> curves = {};

    /// A copy with the curves of another over its own, each in the colour of its counterpart and
    /// with `suffix` after its name.
    [[nodiscard]] Plot with_overlay(const Plot& other, const std::string& suffix,
                                    Stroke stroke = Stroke::dashed) const {
        Plot both = *this;
        int place = 0;
        for (const Curve& curve : other.curves) {
            both.curves.push_back({curve.name + suffix, curve.x, curve.y, stroke,
                                   curve.colour < 0 ? place : curve.colour});
            ++place;
        }
        return both;
    }

    /// The same for two models or runs. Every curve's name ends with that of its own.
    [[nodiscard]] Plot with_overlay(const std::string& own_name, const Plot& other,
                                    const std::string& other_name,
                                    Stroke stroke = Stroke::dashed) const {
        Plot both = with_overlay(other, "", stroke);
        std::size_t place = 0;
        for (Curve& curve : both.curves) {
            curve.name += curve.name.empty() ? "" : ", ";
            curve.name += place++ < curves.size() ? own_name : other_name;
        }
        return both;
    }
};

/// A value over a grid, by colour. A cell that is not finite stays blank.
struct ColourMap {
    std::string title;
    PlotAxis x = {};
    PlotAxis y = {};
    PlotAxis value = {};
    /// The cells' centres, ascending.
    Eigen::VectorXd xs = {};
    Eigen::VectorXd ys = {};
    /// A row for each x, and a column for each y.
    Eigen::MatrixXd values = {};
    /// If there are any, each value is an index into these.
    std::vector<std::string> categories = {};
    /// Values that the colour bar reaches, whether a cell has them or not.
    std::vector<double> bar_limits = {};
};

/// Something that joins, or sits on, the points of an `Animation`, by their indices.
struct Link {
    /// A wheel has its centre at `from` and a spoke to `to`. A mass and a support sit on `from`.
    enum Kind { rod, rope, spring, wheel, mass, support };

    Kind kind;
    Eigen::Index from;
    Eigen::Index to = from;
    std::string name = {};
};

namespace detail {

/// Finished SVG elements, and the size of their box in pixels.
struct Picture {
    std::string elements = {};
    double width = 340;
    double height = 40;
    /// How long it plays, in s, or zero if it is still.
    double playing_time = 0;
    /// The times of the motion at its two ends.
    double first_time = 0;
    double last_time = 0;
};

} // namespace detail

/// A mechanism that moves in a plane, with y up. Later links are drawn over earlier ones.
struct Animation {
    std::string title;
    std::vector<Link> links = {};
    /// In s, each later than the last, or each earlier.
    std::vector<double> times = {};
    /// For each time, a column for each point.
    std::vector<Eigen::Matrix2Xd> frames = {};
    /// A box that is kept in view, beside all that moves.
    Eigen::AlignedBox2d view = {};
    /// Set where a mechanism has drawn itself. Only the title counts beside it.
    std::optional<detail::Picture> picture = std::nullopt;
};

/// Words under a title. Text without a line break is a paragraph. Text with a tab in its first line
/// is a table: tabs part the cells, and that line is the heading. Any other is set in a fixed
/// width, as equations are. Without text, the title begins a section of the page.
struct Note {
    std::string title;
    std::string text;
};

/// One item on a page.
using Figure = std::variant<Plot, ColourMap, Animation, Note>;

/// Figures under a heading.
struct Page {
    std::string title;
    std::vector<Figure> figures = {};
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
