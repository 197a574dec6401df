#pragma once

#include <routh/detail/config.hpp>
#include <routh/drawing/detail/samples.hpp>
#include <routh/drawing/drawing_options.hpp>
#include <routh/io/figures.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>

namespace routh::detail::sketch {

inline constexpr const char* no_parts =
    "the system has no parts with a position to draw; build it with a Mechanism from particles "
    "and bodies, or give its points to animation(path, points_of, links)";

/// Turns the parts into shapes in space (shapes/), and those into SVG (picture/).
ROUTH_ENGINE
Animation draw(const Dynamics& dynamics, const Samples& samples, const DrawingOptions& options);

} // namespace routh::detail::sketch

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/drawing/detail/draw.ipp>
#endif
