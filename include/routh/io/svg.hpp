#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/io/figures.hpp>

#include <string>

namespace routh {

/// A figure as an SVG document that needs no other file, and no script. A long curve or a fine map
/// is thinned to what can be seen, with its peaks. Throws `Error` if the figure's sizes, indices or
/// order do not fit together.
ROUTH_DECL std::string to_svg(const Figure& figure);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/svg/svg.ipp>
#endif

#include <routh/detail/epilogue.hpp>
