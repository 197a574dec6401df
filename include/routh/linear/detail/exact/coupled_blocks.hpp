#pragma once

#include <routh/core/detail/recorder.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/detail/exact/propagator.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_exponential.hpp>
#include <routh/numerics/sample_block.hpp>

#include <concepts>
#include <cstddef>

namespace routh::detail {

/// The motion of a coupled system without a forcing, a block of samples at a time. Each sample is
/// exp(A · block · h) times the one a block earlier, so those of a block can be vectorised.
template <Real Scalar>
class CoupledBlocks {
public:
    /// `x` is the modal state at the grid's first sample.
    CoupledBlocks(Propagator<Scalar>& propagator, Column<Scalar> x, const TimeGrid<Scalar>& grid)
        : shapes_(&propagator.shapes()), size_(shapes_->rows()),
          leap_(propagator.transition(static_cast<Scalar>(sample_block) * grid.step())),
          states_(zeros<Scalar>(sample_block, 2 * size_)), next_(states_) {
        for (Index row = 0; row < sample_block; ++row) {
            if (row > 0) {
                propagator.advance(x, grid.first(), grid.time(1), grid.step());
            }
            for (Index i = 0; i < x.size(); ++i) {
                next_(row, i) = x[i];
            }
        }
    }

    /// Writes the next block's q and v from `row` on. Returns false, without advancing, if one is
    /// not finite.
    bool write(Dense<Scalar>& out, Index row) {
        SampleBlock<Scalar> zero_if_finite(0);
        for (Index i = 0; i < 2 * size_; ++i) {
            SampleBlock<Scalar> sum(0);
            sum.add_row_times(*shapes_, i < size_ ? i : i - size_,
                              column_of(next_, i < size_ ? 0 : size_));
            sum.write(column_of(out, i) + row);
            zero_if_finite.add(0, column_of(out, i) + row);
        }
        if (zero_if_finite.total() != 0) {
            return false;
        }
        states_.swap(next_);
        leap_.apply_to_block(states_, next_);
        return true;
    }

    /// The modal state of the last sample that was written.
    void read_last(Column<Scalar>& x) const {
        for (Index i = 0; i < x.size(); ++i) {
            x[i] = states_(sample_block - 1, i);
        }
    }

private:
    const Dense<Scalar>* shapes_;
    Index size_;
    Transition<Scalar> leap_;
    Dense<Scalar> states_;
    Dense<Scalar> next_;
};

/// Shows the observer the samples after the start, up to the last whole block before the grid's end
/// or an overflow. Returns the last one's index, and leaves its modal state in x.
template <Real Scalar, int N, class Observer>
std::size_t stream_blocks(Propagator<Scalar>& propagator, Column<Scalar>& x, State<Scalar, N> state,
                          const TimeGrid<Scalar>& grid, Observer& observer) {
    constexpr auto block = static_cast<std::size_t>(sample_block);
    const Index size = state.q.size();
    CoupledBlocks<Scalar> blocks(propagator, x, grid);
    Dense<Scalar> samples = zeros<Scalar>(sample_block, 2 * size);
    std::size_t first = 0;
    for (; first + block < grid.size(); first += block) {
        if constexpr (std::same_as<Observer, Recorder<Scalar, N>>) {
            if (first > 0) {
                if (!blocks.write(observer.samples(), static_cast<Index>(first))) {
                    break;
                }
                observer.count(block);
                continue;
            }
        }
        if (!blocks.write(samples, 0)) {
            break;
        }
        for (Index row = first == 0 ? 1 : 0; row < sample_block; ++row) {
            read_row(samples, row, state);
            observer(state, grid.time(first + static_cast<std::size_t>(row)));
        }
    }
    if (first == 0) {
        return 0;
    }
    blocks.read_last(x);
    return first - 1;
}

} // namespace routh::detail
