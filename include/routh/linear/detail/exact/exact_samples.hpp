#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/detail/affine_blocks.hpp>
#include <routh/linear/detail/exact/modal_motion.hpp>
#include <routh/linear/detail/exact/propagator.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

// The loops that write the exact motion of a linear system, sample by sample.

namespace routh::detail {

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
    recorder.keep_written(state, std::max<std::size_t>(grid.size() - 1, 1));
    if (grid.size() > 1) {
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
        read_row(samples, row, state);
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
    std::size_t done = 0;
    if (!is_forced && repays_blocks(grid.size() - 1, state.q.size())) {
        done = stream_blocks(propagator.transition(grid.step()), propagator.shapes(), x, state,
                             grid, observer);
    }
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

} // namespace routh::detail
