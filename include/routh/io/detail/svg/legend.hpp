#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/svg_text.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// The names of a plot's curves or a map's colours, each after its sample.
class Legend {
public:
    /// The sample is SVG in a box of 28 × 14 pixels. Without a name there is no entry.
    void add(const std::string& name, const std::string& sample) {
        constexpr std::size_t most = 24;
        if (!name.empty() && names_.size() <= most) {
            samples_.push_back(names_.size() < most ? sample : "");
            names_.push_back(names_.size() < most ? name : "and more");
        }
    }

    /// In rows from `bottom` down, which is moved below them.
    std::string svg(double& bottom) const {
        std::string body;
        double x = figure_width;
        for (std::size_t k = 0; k < names_.size(); ++k) {
            const double width = 48 + width_of(names_[k]);
            if (x + width > figure_width) {
                x = 12;
                bottom += 21;
            }
            const std::vector<std::string> lines = lines_within(names_[k], figure_width - 56, 4);
            body += text("<g transform=\"translate(", pixels(x, bottom - 14), ")\">", samples_[k],
                         "</g>", svg_lines(pixels(x + 32), bottom - 2, lines, "start"));
            bottom += height_of(lines) - line_height;
            x += width;
        }
        return body;
    }

    /// A list that the browser wraps.
    std::string html() const {
        std::string items;
        for (std::size_t k = 0; k < names_.size(); ++k) {
            items += text(R"(<li><svg width="28" height="14" aria-hidden="true">)", samples_[k],
                          "</svg>", escaped(names_[k]), "</li>");
        }
        return items.empty() ? "" : "<ul>" + items + "</ul>";
    }

private:
    std::vector<std::string> names_;
    std::vector<std::string> samples_;
};

} // namespace routh::detail
