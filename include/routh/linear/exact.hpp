#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/method.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/linear/detail/exact/exact_samples.hpp>
#include <routh/linear/detail/exact/modal_motion.hpp>
#include <routh/linear/detail/exact/propagator.hpp>
#include <routh/linear/detail/modes/modal_matrices.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/exact_stepper.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace routh {

/// The default method of `simulate` for a `LinearLagrangian`: its solution in closed form, with no
/// error but rounding, however stiff the system. A forcing is read at 14 or more points in each
/// interval of the grid; a pulse short enough to fall between them needs breakpoints.
struct Exact {
    /// The most steps, beyond one for each sample, that following a forcing, or watching for
    /// events, may take.
    std::size_t max_steps = 2'000'000;
    /// For a noisy forcing: the error allowed in following it, as a fraction of its peak so far.
    /// `simulate` throws `Error` if it is negative.
    double forcing_tolerance = 0;
};

namespace detail {

template <>
struct Driver<Exact> {
    static constexpr bool is_method = true;
    static constexpr bool is_selective = true;

    template <class System>
    static auto check() {
        static_assert(DenseLinear<System>, "routh: Exact is for a LinearLagrangian; leave the "
                                           "method out, or linearize the system");
        return std::bool_constant<DenseLinear<System>>{};
    }

    template <Real Scalar, int N, class Observer>
    static void run(const Exact& method, const LinearLagrangian<Scalar, N>& system,
                    const State<Scalar, N>& start, const TimeGrid<Scalar>& grid,
                    Observer& observer) {
        const Coefficients<Scalar, N>& terms = terms_of(system);
        require_non_negative("forcing_tolerance", method.forcing_tolerance);
        if (!terms.decouples() || system.depends_on_time()) {
            stream_propagated(Propagator<Scalar>(terms, method.max_steps,
                                                 static_cast<Scalar>(method.forcing_tolerance)),
                              system.depends_on_time(), start, grid, terms.names, observer);
            return;
        }
        ModalMotion<Scalar, N> motion(normal_form(terms), dense(terms.force), start, grid.step());
        if constexpr (std::same_as<Observer, Recorder<Scalar, N>>) {
            if (motion.stays_finite(grid.last() - grid.first())) {
                record_modes(motion, start, grid, observer);
                return;
            }
        }
        stream_modes(motion, start, grid, terms.names, observer);
    }

    /// Events are looked for at a dozen points or more in the shortest period that there can be.
    template <Real Scalar, int N>
    static Flow<Scalar> flow(const Exact& method, const LinearLagrangian<Scalar, N>& system,
                             const State<Scalar, N>& start, const TimeGrid<Scalar>& grid) {
        const NormalForm<Scalar> form = normal_form(terms_of(system));
        const auto fastest = static_cast<double>(
            Scalar(sqrt(one_norm(modal_matrices(terms_of(system), form).stiffness)) +
                   one_norm(sandwich(form.shapes, dense(system.gyroscopic()), form.shapes))));
        const auto span = static_cast<double>(elapsed_at(grid, grid.last()));
        const double needed = std::max(2 * fastest * span, 100.0);
        if (needed > static_cast<double>(method.max_steps) + static_cast<double>(grid.size())) {
            fail("watching for events at up to ", fastest, " rad/s needs ", ceil(needed),
                 " steps, and max_steps is ", method.max_steps,
                 "; raise it, or if the fast modes do not matter use "
                 "Stepping{ExactStepper(system), max_step}");
        }
        const Stepping<ExactStepper<Scalar, N>> stepping{
            ExactStepper<Scalar, N>(system, method.forcing_tolerance), span > 0 ? span / needed : 1,
            method.max_steps + 1};
        return flow_of(EvenSteps<ExactStepper<Scalar, N>, LinearLagrangian<Scalar, N>>(
                           stepping, system, start, grid),
                       start);
    }
};

} // namespace detail
} // namespace routh

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template struct Simulation<LinearLagrangian<double>, Exact>;
extern template struct Simulation<LinearLagrangian<double>, Adaptive>;
} // namespace routh::detail
#endif

#include <routh/detail/epilogue.hpp>
