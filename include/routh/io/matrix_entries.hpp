#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/scalar.hpp>
#include <routh/io/text_file.hpp>

#include <Eigen/Core>

namespace routh {

/// The most entries, zeros included, of a matrix that is read as a dense one: 5,000 × 5,000.
inline constexpr Eigen::Index max_dense_entries = 25'000'000;
/// The most rows or columns of any matrix that is read.
inline constexpr Eigen::Index max_matrix_size = 10'000'000;

} // namespace routh

#include <routh/detail/epilogue.hpp>
