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
    /// The error allowed in one step: in a position as a fraction of the range that it has covered,
    /// and in a rate as one of its present size plus its peak. So the accuracy depends on no unit,
    /// origin or uncoupled body, down to the rounding of q. The default is 1e-10, or 1.2e-6 for
    /// `float`.
    std::optional<double> tolerance = std::nullopt;
    /// The longest step, in s. If it is not set: the grid's spacing, or a hundredth of its span if
    /// that is less.
    double max_step = std::numeric_limits<double>::infinity();
    /// The most steps beyond one for each sample.
    std::size_t max_steps = default_max_steps;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
