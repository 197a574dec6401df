#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/legend.hpp>
#include <routh/io/detail/svg/scale.hpp>
#include <routh/io/detail/svg/svg_text.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace routh::detail {

/// Where a figure goes: into an SVG document of one size, or onto an HTML page of any width.
enum class Medium { document, page };

/// What surrounds a plot or a map: its title, legend, axes and colour bar.
///
/// On a page only the plotting area stretches, so the text keeps its size. The margins are then the
/// element's padding, labels stand at percentages of the area, and ticks are chosen for a phone.
class PlotFrame {
public:
    /// Places settled scales. `bar` is that of a colour bar, if there is one.
    PlotFrame(const std::string& title, const Legend& legend, Medium medium, Scale& x, Scale& y,
              Scale* bar = nullptr)
        : title_(title), is_on_page_(medium == Medium::page), x_(&x), y_(&y) {
        double top = is_on_page_ ? 0 : heading_height(title, figure_width);
        legend_ = is_on_page_ ? legend.html() : legend.svg(top);
        y.end = top + 10;
        y.start = y.end + area_height;
        y.choose_ticks(6, area_height, true);
        const std::vector<std::string> upright = y.title(area_height + 10, 3);
        left_ = std::max(66.0, 20 + height_of(upright) + y.widest_label());

        // Wide labels widen the margin, which leaves less room for them.
        for (Scale* const level : {&x, bar, &x, bar}) {
            if (level != nullptr) {
                level->choose_ticks(7, least_length(), false);
                right_ = std::max(right_, level->widest_label() / 2 + 2);
            }
        }
        add_left_axis(upright);
        bottom_ = y.start;
        add_bottom_axis(x, y.end);
        if (bar != nullptr) {
            bar_top_ = bottom_ + 4;
            bottom_ = bar_top_ + bar_height;
            add_bottom_axis(*bar, bar_top_);
        }
    }

    std::string grid() const {
        const Scale& x = *x_;
        const Scale& y = *y_;
        std::string lines;
        for (const Scale::Tick& tick : x.ticks) {
            lines += "M" + pixels(x(tick.value), y.start) + 'V' + pixels(y.end);
        }
        for (const Scale::Tick& tick : y.ticks) {
            lines += "M" + pixels(x.start, y(tick.value)) + 'H' + pixels(x.end);
        }
        const bool has_zero = y.shows(0) && y.share(0) > 0 && y.share(0) < 1;
        return svg_path(lines, R"(stroke="#e6e6e6")") +
               (has_zero ? svg_path("M" + pixels(x.start, y(0)) + 'H' + pixels(x.end),
                                    R"(stroke="#aaa")")
                         : "");
    }

    /// The outline of the colour bar from a share of its length to its end.
    std::string bar_from(double share) const {
        return rectangle(left_ + share * length(), bar_top_, left_ + length(),
                         bar_top_ + bar_height);
    }

    /// The whole figure, about the paths that show its values. A page gives it the heading.
    std::string around(const std::string& marks) const {
        const std::string paths = marks + svg_path(frame_, R"(fill="none" stroke="#555")");
        if (!is_on_page_) {
            return svg_document(title_, figure_width, bottom_, legend_ + paths + labels_);
        }
        const std::string size =
            text(R"(class="chart" height=")", pixels(bottom_), R"(" style="padding:0 )",
                 pixels(right_), "px 0 ", pixels(left_), "px\"");
        const std::string area =
            text("<svg viewBox=\"", pixels(left_, 0), ' ', pixels(length(), bottom_),
                 R"(" preserveAspectRatio="none">)");
        return svg_element(title_, size, area + paths + "</svg>\n" + labels_) + legend_;
    }

private:
    static constexpr double area_height = 290;
    static constexpr double bar_height = 14;
    /// Of a figure on a screen of 320 pixels.
    static constexpr double least_page_width = 296;

    double length() const { return figure_width - left_ - right_; }
    double least_length() const {
        return (is_on_page_ ? least_page_width : figure_width) - left_ - right_;
    }

    /// A label's x, at a share of the area's width.
    std::string across(double share) const {
        return is_on_page_ ? pixels(100 * share) + '%' : pixels(left_ + share * length());
    }

    void add_left_axis(const std::vector<std::string>& title) {
        const Scale& y = *y_;
        const double origin = is_on_page_ ? left_ : 0;
        const double middle = (y.start + y.end) / 2;
        labels_ += svg_lines(pixels(18 - origin), middle, title, "middle",
                             " transform=\"rotate(-90 " + pixels(18 - origin, middle) + ")\"");
        for (const auto& [value, label] : y.ticks) {
            frame_ += "M" + pixels(left_, y(value)) + "h-5";
            labels_ += svg_label(pixels(left_ - 9 - origin), y(value) + 5, label, "end");
        }
    }

    /// A box from `top` to the present bottom, with the scale's labels and title under it.
    void add_bottom_axis(Scale& scale, double top) {
        scale.start = left_;
        scale.end = left_ + length();
        const std::vector<std::string> title = scale.title(least_length() + 2 * right_ - 4, 8);
        frame_ += rectangle(scale.start, top, scale.end, bottom_);
        labels_ += svg_lines(across(0.5), bottom_ + 44, title, "middle");
        for (const auto& [value, label] : scale.ticks) {
            frame_ += "M" + pixels(scale(value), bottom_) + "v5";
            labels_ += svg_label(across(scale.share(value)), bottom_ + 23, label, "middle");
        }
        bottom_ += 36 + height_of(title);
    }

    std::string title_;
    bool is_on_page_;
    const Scale* x_;
    const Scale* y_;
    // The margins, and the heights at which the bar begins and the figure ends, in pixels.
    double left_ = 0;
    double right_ = 22;
    double bar_top_ = 0;
    double bottom_ = 0;
    std::string legend_;
    /// The outline of the boxes and their ticks.
    std::string frame_;
    std::string labels_;
};

} // namespace routh::detail
