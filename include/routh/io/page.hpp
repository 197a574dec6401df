#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/io/figures.hpp>
#include <routh/io/svg.hpp>

#include <filesystem>
#include <string>

namespace routh {

/// A page as one HTML document that needs no other file. Throws as `to_svg` does.
ROUTH_DECL std::string to_html(const Page& page);

/// Writes `to_html(page)`. Also throws `Error` if the file cannot be written; an earlier one is
/// then left whole.
ROUTH_DECL void write_html(const std::filesystem::path& file, const Page& page);

/// Writes `to_svg(figure)`, and throws likewise.
ROUTH_DECL void write_svg(const std::filesystem::path& file, const Figure& figure);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/svg/page.ipp>
#endif

#include <routh/detail/epilogue.hpp>
