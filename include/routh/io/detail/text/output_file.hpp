#pragma once

#include <routh/core/error.hpp>

#include <filesystem>
#include <functional>
#include <ostream>

namespace routh::detail {

/// Writes a file atomically: `write(stream)` fills a temporary file that is then renamed, so that a
/// failure leaves an earlier file intact. A link, a pipe or a device is written directly, since
/// renaming would replace it.
ROUTH_ENGINE
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/text/output_file.ipp>
#endif
