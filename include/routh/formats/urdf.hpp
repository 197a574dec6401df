#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/formats/robot.hpp>
#include <routh/formats/urdf_options.hpp>

#include <concepts>
#include <filesystem>
#include <istream>
#include <string>
#include <type_traits>

namespace routh {
namespace detail {

ROUTH_ENGINE
Robot robot_in_file(const std::filesystem::path& file, const UrdfOptions& options);

ROUTH_ENGINE
Robot robot_in_stream(std::istream& stream, const UrdfOptions& options, const std::string& name);

} // namespace detail

/// The robot in a URDF file, under the gravity (0, 0, −9.81) m/s². Its coordinates have the names
/// of its joints. They come depth first, with siblings in the order of those names. No other file
/// is opened.
///
/// Throws `Error` with the file, the line and the element if the file is unreadable, is not URDF or
/// is beyond one of the `max_urdf_` limits, if the joints do not form a tree, if a number, an axis,
/// an inertia or a mimic is bad, or if a joint moves no mass although some link has one.
template <std::convertible_to<std::filesystem::path> Path>
Robot read_urdf(const Path& file, const UrdfOptions& options = {}) {
    return detail::robot_in_file(file, options);
}

/// The same from a stream, which messages call by `name`.
template <class Stream>
requires std::derived_from<std::remove_reference_t<Stream>, std::istream>
    Robot read_urdf(Stream&& stream, const UrdfOptions& options = {},
                    const std::string& name = "the stream") {
    return detail::robot_in_stream(stream, options, name);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/formats/detail/urdf.ipp>
#endif

#include <routh/detail/epilogue.hpp>
