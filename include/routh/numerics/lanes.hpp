#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

// Arithmetic on several cases at once. What a lane gives never depends on the lanes beside it.

namespace routh::detail {

inline constexpr int lane_count = 8;
/// One number for each case. Within a template on N this name is dependent, so that its Eigen
/// expressions cost nothing to compile in a program without a sweep.
template <int N>
using LanesFor = Eigen::Array<double, lane_count + 0 * N, 1>;

} // namespace routh::detail
