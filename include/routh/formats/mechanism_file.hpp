#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/formats/mechanism_file_types.hpp>

#include <concepts>
#include <filesystem>
#include <istream>
#include <string>
#include <string_view>
#include <type_traits>

namespace routh {
namespace detail {

ROUTH_ENGINE
MechanismFile mechanism_in_file(const std::filesystem::path& file,
                                const MechanismFileOptions& options);

ROUTH_ENGINE
MechanismFile mechanism_in_stream(std::istream& stream, const MechanismFileOptions& options,
                                  const std::string& name);

/// A finite constant in the syntax of a mechanism's file, such as "pi/2", "30 deg" or "−2". Throws
/// `MechanismFileError`, whose `reason()` suits a form's field or a program's option.
ROUTH_ENGINE
double value_of_text(std::string_view text);

} // namespace detail

/// The mechanism in a `.routh` file. No other file is opened.
///
/// Throws `MechanismFileError` for a fault in the text, in the mechanism or in its start, and for a
/// file that is beyond the format's limits. Throws `Error` if the file is unreadable, or if one of
/// the options' values is not finite or has a name that the file does not know.
template <std::convertible_to<std::filesystem::path> Path>
MechanismFile read_mechanism(const Path& file, const MechanismFileOptions& options = {}) {
    return detail::mechanism_in_file(file, options);
}

/// The same from a stream, which messages call by `name`.
template <class Stream>
requires std::derived_from<std::remove_reference_t<Stream>, std::istream>
    MechanismFile read_mechanism(Stream&& stream, const MechanismFileOptions& options = {},
                                 const std::string& name = "the stream") {
    return detail::mechanism_in_stream(stream, options, name);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/formats/detail/mechanism_file.ipp>
#endif

#include <routh/detail/epilogue.hpp>
