#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>

#include <Eigen/Core>

namespace routh {

/// The most entries that the factor of a sparse matrix may have: 16 GB of them.
inline constexpr Eigen::Index max_factor_entries = 2'000'000'000;

} // namespace routh

#include <routh/detail/epilogue.hpp>
