#pragma once

#include <routh/core/error.hpp>

#include <filesystem>
#include <functional>
#include <ostream>

namespace routh::detail {

/// Calls `write(stream)` for a draft that then takes the file's place, so that a failure leaves an
/// earlier file whole. A link, a pipe or a device is written through, since it must stay what it
/// is.
ROUTH_ENGINE
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/text/output_file.ipp>
#endif
