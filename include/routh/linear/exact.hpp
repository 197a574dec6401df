#pragma once
#include <routh/core/detail/recorder.hpp>
#include <routh/core/detail/stop.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/method.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/linear/detail/exact/coupled_blocks.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/linear/exact_stepper.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/detail/exact/modal_motion.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/detail/exact/propagator.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <vector>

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

/// Fills a whole trajectory in place.
template <Real Scalar, int N>
void record_modes(ModalMotion<Scalar, N>& motion, State<Scalar, N> state,
                  const TimeGrid<Scalar>& grid, Recorder<Scalar, N>& recorder) {
    constexpr Index run_length = ModalMotion<Scalar, N>::run_length;
    Dense<Scalar>& samples = recorder.samples();
    for (Index row = 0; row < samples.rows(); row += run_length) {
        motion.write(static_cast<std::size_t>(row), samples, row,
                     std::min(run_length, samples.rows() - row));
    }
    recorder(state, grid.first());
    if (grid.size() > 1) {
        recorder.count(grid.size() - 2);
        motion.evaluate(grid.last() - grid.first(), state);
        recorder(state, grid.last());
    }
}

template <Real Scalar, int N, class Observer>
void stream_modes(ModalMotion<Scalar, N>& motion, State<Scalar, N> state,
                  const TimeGrid<Scalar>& grid, const std::vector<std::string>& names,
                  Observer& observer) {
    const Index size = state.q.size();
    const Index rows =
        std::min(ModalMotion<Scalar, N>::run_length, whole_blocks(static_cast<Index>(grid.size())));
    Dense<Scalar> samples = zeros<Scalar>(rows, 2 * size);
    motion.write(0, samples, 0, rows);
    observer(state, grid.first());
    Index row = 0;
    for (std::size_t sample = 1; sample < grid.size(); ++sample) {
        if (++row == rows) {
            motion.write(sample, samples, 0, rows);
            row = 0;
        }
        for (Index i = 0; i < size; ++i) {
            state.q[i] = samples(row, i);
            state.v[i] = samples(row, size + i);
        }
        if (sample + 1 == grid.size()) {
            motion.evaluate(grid.last() - grid.first(), state);
        }
        const Scalar time = grid.time(sample);
        require_finite_sample(state, time, names);
        observer(state, time);
    }
}

template <Real Scalar, int N, class Observer>
void stream_propagated(Propagator<Scalar> propagator, bool is_forced, State<Scalar, N> state,
                       const TimeGrid<Scalar>& grid, const std::vector<std::string>& names,
                       Observer& observer) {
    Column<Scalar> x;
    propagator.survey(grid.first(), grid.last());
    propagator.project(state.q.data(), state.v.data(), x);
    observer(state, grid.first());
    // Blocks need a second transition, which a short run would not repay.
    const bool is_long = grid.size() > static_cast<std::size_t>(100 + 30 * x.size());
    const std::size_t done =
        is_long && !is_forced ? stream_blocks(propagator, x, state, grid, observer) : 0;
    for (std::size_t sample = done + 1; sample < grid.size(); ++sample) {
        const Scalar time = grid.time(sample);
        const Scalar rest =
            grid.last() - grid.first() - static_cast<Scalar>(sample - 1) * grid.step();
        propagator.advance(x, grid.time(sample - 1), time,
                           sample + 1 < grid.size() ? grid.step() : rest);
        std::fill_n(state.q.data(), state.q.size(), Scalar(0));
        std::fill_n(state.v.data(), state.v.size(), Scalar(0));
        propagator.add_expansion(x, state.q.data(), state.v.data());
        require_finite_sample(state, time, names);
        observer(state, time);
    }
}

template <>
struct Driver<Exact> {
    static constexpr bool is_method = true;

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

    /// For any other system. Its result is deduced, so that this is the compiler's first error.
    template <class System, class... Rest>
    requires(!std::same_as<typename DefaultMethodOf<System>::Type, Exact>) static auto run(
        const Exact& /*method*/, const System& /*system*/, const Rest&... /*rest*/) {
        static_assert(sizeof(System) == 0, "routh: Exact is for a LinearLagrangian; leave the "
                                           "method out, or linearize the system");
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
