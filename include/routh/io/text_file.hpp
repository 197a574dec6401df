#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>

#include <cstddef>

namespace routh {

/// The largest file that is read: 1 GiB.
inline constexpr std::size_t max_file_bytes = std::size_t{1} << 30U;

} // namespace routh

#include <routh/detail/epilogue.hpp>
