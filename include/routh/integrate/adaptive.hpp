#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/integrate/stepping.hpp>

#include <cstddef>
#include <limits>
#include <optional>

namespace routh {

/// A method for `simulate`: Dormand and Prince's pair 5(4) with dense output, and nothing to set
/// up. `simulate` throws `Error` if the tolerance is not positive or is below the scalar's epsilon.
struct Adaptive {
    /// The error allowed in one step, as a fraction of |x_i| + s_i. Here s_i is the size of the
    /// whole motion so far, converted by the masses into x_i's unit, and at most 1; so a motion of
    /// nanometres is as accurate as one of metres. The default is 1e-10, or 1.2e-6 for `float`.
    std::optional<double> tolerance = std::nullopt;
    /// The longest step, in s. If it is not set: the grid's spacing, or a hundredth of its span if
    /// that is less.
    double max_step = std::numeric_limits<double>::infinity();
    /// The most steps beyond one for each sample.
    std::size_t max_steps = default_max_steps;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
