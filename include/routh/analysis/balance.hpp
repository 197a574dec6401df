#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/nonlinear/acceleration_derivatives.hpp>

#include <Eigen/Core>

#include <optional>
#include <vector>

namespace routh {

/// Which balance of forces is meant, with all rates zero. By default every coordinate stays at
/// rest, at all times. Functions that take one throw `Error` if an index is out of range, or in
/// both lists.
struct Balance {
    /// Coordinates that something outside holds where they are. Their forces need not balance.
    std::vector<Eigen::Index> held = {};
    /// Coordinates that are left to accelerate, such as a towed cart's, while the others keep
    /// still.
    std::vector<Eigen::Index> accelerating = {};
    /// The instant (s) at which a system that depends on time is frozen.
    std::optional<double> time = std::nullopt;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
