#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/io/record.hpp>

#include <concepts>
#include <filesystem>
#include <istream>
#include <string>

namespace routh {
namespace detail {

ROUTH_ENGINE
Record record_in(const std::filesystem::path& file, const RecordOptions& options);

ROUTH_ENGINE
Record record_in(std::istream& stream, const RecordOptions& options, const std::string& name);

} // namespace detail

/// Reads a PEER record (.AT2, .VT2, .DT2), or columns of times and values under any title lines.
/// The values are as written: see `Record::unit`. Throws `Error` with the file, the line and the
/// cause if it is unreadable, ambiguous or cut off, has fewer than two samples or more than
/// `max_matrix_size`, or if its times fall.
template <std::same_as<double> Scalar = double>
Record read_record(const std::filesystem::path& file, const RecordOptions& options = {}) {
    return detail::record_in(file, options);
}

/// The same from a stream, which messages call by `name`.
template <std::same_as<double> Scalar = double>
Record read_record(std::istream& stream, const RecordOptions& options = {},
                   const std::string& name = "the stream") {
    return detail::record_in(stream, options, name);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/text/read_record.ipp>
#endif

#include <routh/detail/epilogue.hpp>
