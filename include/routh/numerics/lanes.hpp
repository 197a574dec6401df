#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

// SIMD arithmetic on several cases at once, one in each lane. No lane's result depends on
// another's.

namespace routh::detail {

inline constexpr int lane_count = 8;
/// One number for each case. Within a template on N this name is dependent, so that its Eigen
/// expressions cost nothing to compile in a program without a sweep.
template <int N>
using LanesFor = Eigen::Array<double, lane_count + 0 * N, 1>;

} // namespace routh::detail
