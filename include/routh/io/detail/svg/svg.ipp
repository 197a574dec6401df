#pragma once

#include <routh/io/detail/svg/notes.hpp>
#include <routh/io/detail/svg/plot_frame.hpp>
#include <routh/io/detail/svg/svg_animation.hpp>
#include <routh/io/detail/svg/svg_map.hpp>
#include <routh/io/detail/svg/svg_plot.hpp>
#include <routh/io/figures.hpp>
#include <routh/io/svg.hpp>

#include <string>
#include <variant>

namespace routh {

ROUTH_DECL std::string to_svg(const Figure& figure) {
    if (const auto* const plot = std::get_if<Plot>(&figure)) {
        return detail::markup_of(*plot, detail::Medium::document);
    }
    if (const auto* const map = std::get_if<ColourMap>(&figure)) {
        return detail::markup_of(*map, detail::Medium::document);
    }
    const auto* const note = std::get_if<Note>(&figure);
    return note != nullptr ? detail::svg_of(*note) : detail::svg_of(std::get<Animation>(figure));
}

} // namespace routh
