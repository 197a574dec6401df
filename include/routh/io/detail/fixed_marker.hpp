#pragma once

namespace routh::detail {

/// Whether an entry on the diagonal of K is the 1e36 by which Abaqus marks a fixed coordinate. That
/// has no exact binary form, and Abaqus may print its neighbour.
constexpr bool is_fixed_marker(double stiffness) {
    return stiffness > 0.999999e36 && stiffness < 1.000001e36;
}

} // namespace routh::detail
