#pragma once

#include <routh/io/detail/svg/svg_animation.hpp>
#include <routh/io/detail/svg/svg_map.hpp>
#include <routh/io/detail/svg/svg_plot.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/figures.hpp>
#include <routh/io/svg.hpp>

#include <sstream>
#include <string>
#include <variant>

namespace routh {
namespace detail {

inline std::string svg_of(const Note& note) {
    std::istringstream lines(note.text);
    std::string body;
    double y = 30;
    for (std::string line; std::getline(lines, line);) {
        body += svg_label(12, y += 19, line, "start",
                          R"( font-family="monospace" font-size="13" xml:space="preserve")");
    }
    return svg_document(note.title, figure_width, y + 14, body);
}

} // namespace detail

ROUTH_DECL std::string to_svg(const Figure& figure) {
    return std::visit([](const auto& own) { return detail::svg_of(own); }, figure);
}

} // namespace routh
