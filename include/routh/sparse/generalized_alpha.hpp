#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/method.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/sparse/detail/alpha_steps.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace routh {

/// The default method of `simulate` for a `SparseLagrangian`: generalized-α, of second order and
/// stable at any step. It has no error control, so take twenty steps or more in the shortest period
/// that matters. `simulate` throws `Error` if a member is out of range.
struct GeneralizedAlpha {
    /// ρ∞, from 0 to 1: what a step leaves of a mode far too fast for it. At 1 it is the
    /// trapezoidal rule, which keeps the energy.
    double spectral_radius = 0.9;
    /// The longest step, in s. Each interval of the grid is divided evenly.
    double max_step = std::numeric_limits<double>::infinity();
};

namespace detail {

template <>
struct Driver<GeneralizedAlpha> {
    static constexpr bool is_method = true;
    static constexpr bool is_selective = true;

    template <class System>
    static auto check() {
        constexpr bool fits = std::derived_from<System, SparseLagrangian>;
        static_assert(fits,
                      "routh: GeneralizedAlpha is for a SparseLagrangian; leave the method out");
        return std::bool_constant<fits>{};
    }

    template <class Observer>
    static void run(const GeneralizedAlpha& method, const SparseLagrangian& system,
                    const State<double>& start, const TimeGrid<double>& grid, Observer& observer) {
        if (!(method.spectral_radius >= 0 && method.spectral_radius <= 1)) {
            fail("spectral_radius is ", method.spectral_radius, "; give 0 to 1");
        }
        if (!(method.max_step > 1e-9 * std::abs(grid.step()))) {
            fail("max_step is ", method.max_step, "; give more than 1e-9 of the grid's spacing");
        }
        AlphaSteps steps(system, start, method.spectral_radius);
        observer(steps.state, grid.first());
        for (std::size_t sample = 1; sample < grid.size(); ++sample) {
            const double from = grid.time(sample - 1);
            const double to = grid.time(sample);
            // Only a last interval that is really shorter needs a second factorisation.
            const bool is_short =
                sample + 1 == grid.size() && std::abs((to - from) / grid.step() - 1) > 1e-9;
            const double span = is_short ? to - from : grid.step();
            const int count = std::max(
                1, static_cast<int>(std::ceil(std::abs(span) / method.max_step * (1 - 1e-12))));
            for (int k = 0; k < count; ++k) {
                steps.step(from + span * k / count,
                           k + 1 == count ? to : from + span * (k + 1) / count, span / count);
            }
            const State<double>& state = steps.balanced(to, to - span / count);
            require_finite_sample(state, to, system.names());
            observer(state, to);
        }
    }

    template <class... Arguments>
    static Flow<double> flow(const Arguments&... /*arguments*/) {
        fail("GeneralizedAlpha does not watch for events; use Adaptive, or simulate a projection, "
             "from truncate_modes");
    }
};

} // namespace detail
} // namespace routh

#include <routh/detail/epilogue.hpp>
