#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <cmath>

// Arithmetic on several cases at once. What a lane gives never depends on the lanes beside it.

namespace routh::detail {

inline constexpr int lane_count = 8;
using Lanes = Eigen::Array<double, lane_count, 1>;








} // namespace routh::detail
