#pragma once

#include "checks.hpp"

namespace test {

/// A rigid rotor of 10 kg at the middle of its span, with I_d = 0.5 and I_p = 0.3 kg m², at unit
/// spin. It translates at 100 rad/s and, at rest, tilts at 200.
inline System rigid_rotor() {
    Matrix gyroscopic = Matrix::Zero(4, 4);
    gyroscopic(2, 3) = 0.3;
    gyroscopic(3, 2) = -0.3;
    return System(diagonal({10, 10, 0.5, 0.5}), diagonal({1e5, 1e5, 2e4, 2e4}))
        .with_gyroscopic(gyroscopic)
        .with_names({"x", "y", "a", "b"});
}

/// The root ω of I_d ω² ∓ I_p Ω ω = k: forward for the sense 1, and backward for −1.
inline double tilting_frequency(double speed, double sense) {
    return sense * 0.3 * speed + std::sqrt(0.09 * speed * speed + 4e4);
}

/// The Ω at which that is order · Ω.
inline double tilting_critical(double order, double sense) {
    return std::sqrt(2e4 / (order * (0.5 * order - sense * 0.3)));
}

} // namespace test
