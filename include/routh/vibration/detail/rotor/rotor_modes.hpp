#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/vibration/detail/listed_system.hpp>

#include <algorithm>
#include <functional>
#include <vector>

namespace routh::detail {

/// A rotor at one speed, with some or all of its modes by ascending |s|.
struct RotorModes {
    ListedSystem system;
    std::vector<ComplexMode<double>> modes;
    /// How many modes there are to ask for.
    Index available;
    /// Whether these are all 2n, in place of the lowest.
    bool is_complete;
};

/// Gives those for a speed in rad/s: all, or the lowest `wanted`.
using RotorSolver = std::function<RotorModes(double speed, Index wanted)>;

template <DoubleLinear System>
RotorModes rotor_modes(const System& system, Index wanted) {
    RotorModes found{listed_system(system), {}, system.size(), !SparseLinear<System>};
    if constexpr (SparseLinear<System>) {
        found.available = 0;
        for (const Nonzero& entry : found.system.mass) {
            found.available += entry.i == entry.j ? 1 : 0;
        }
        // Rigid and overdamped modes can make more than n, so all are found only by the dense
        // route.
        found.is_complete = wanted >= found.available && found.available == system.size();
        found.modes = found.is_complete ? complex_modes(dense_system(found.system))
                                        : complex_modes(system, std::min(wanted, found.available));
    } else if constexpr (System::size_at_compile_time == Eigen::Dynamic) {
        found.modes = complex_modes(system);
    } else {
        found.modes = complex_modes(dense_system(found.system));
    }
    return found;
}

} // namespace routh::detail
