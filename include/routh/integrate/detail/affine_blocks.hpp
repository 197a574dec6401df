#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/recorder.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_exponential.hpp>
#include <routh/numerics/sample_block.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <limits>

namespace routh::detail {

/// The table of `AffineBlocks` has 64 n² numbers, and above this size does not repay its making.
inline constexpr Index most_tabulated_coordinates = 16;

/// Whether a run is long enough to repay the matrix products that prepare its blocks.
inline bool repays_blocks(std::size_t steps, Index coordinate_count) {
    return steps >= 100 + 60 * static_cast<std::size_t>(coordinate_count);
}

/// The index of a grid's last sample that is a whole number of steps from its first.
template <Real Scalar>
std::size_t last_even_sample(const TimeGrid<Scalar>& grid) {
    const std::size_t last = grid.size() - 1;
    return static_cast<Scalar>(last) * grid.step() == grid.last() - grid.first() ? last : last - 1;
}

/// The samples q = W η, v = W η' of a state x = (η, η') that the same affine map takes from each
/// sample to the next. The recurrence cannot be vectorised, so it is run on 16 evenly spaced
/// states at once, the anchors. In a small system these are 16 samples apart, and a table of the
/// map's powers gives the samples between them. In a large one every sample is an anchor.
template <Real Scalar, int N>
class AffineBlocks {
public:
    /// `step` is the map, which must outlive this, as must `shapes`, W. x is the first state.
    AffineBlocks(const Transition<Scalar>& step, const Dense<Scalar>& shapes,
                 const Column<Scalar>& x)
        : step_(&step), shapes_(&shapes), leap_(step),
          anchors_(zeros<Scalar>(sample_block, x.size())), next_(anchors_),
          margin_(4 * static_cast<Scalar>(x.size() + 1) *
                  sqrt((std::numeric_limits<Scalar>::max)())) {
        if (is_tabulated()) {
            tabulate();
        }
        for (Index i = 0; i < order(); ++i) {
            next_(0, i) = x[i];
        }
        for (Index rows = 1; rows < sample_block; rows *= 2) {
            leap_.apply_to_block(next_, anchors_);
            extend(next_, anchors_, rows);
        }
        has_moderate_factors_ =
            is_tabulated() ? is_moderate(table_) : is_finite<Scalar>(margin_ * one_norm(shapes));
    }

    /// The number of samples that one set of anchors gives.
    Index length() const { return spacing() * sample_block; }

    /// Moves on to the next set of anchors, beginning with the first. Returns false, and stays, if
    /// one of its samples might overflow.
    bool advance() {
        if (!has_moderate_factors_ || !is_moderate(next_)) {
            return false;
        }
        anchors_.swap(next_);
        leap_.apply_to_block(anchors_, next_);
        return true;
    }

    /// Writes q and v of the anchors' first `count` samples from `row` on, in whole blocks.
    void write(Dense<Scalar>& out, Index row, Index count) const {
        for (Index i = 0; i < order(); ++i) {
            Scalar* const samples = column_of(out, i) + row;
            if (is_tabulated()) {
                interpolate(column_of(table_, i * (order() + 1)), samples, count);
            } else {
                SampleBlock<Scalar> sum(0);
                sum.add_row_times(*shapes_, i % size(), column_of(anchors_, i - i % size()));
                sum.write(samples);
            }
        }
    }

    /// The state at one of those samples.
    void read(Index sample, Column<Scalar>& x) const {
        for (Index i = 0; i < x.size(); ++i) {
            x[i] = anchors_(sample / spacing(), i);
        }
        step_->repeat(sample % spacing(), x);
    }

private:
    Index size() const { return N == Eigen::Dynamic ? shapes_->rows() : N; }
    Index order() const { return 2 * size(); }
    bool is_tabulated() const { return size() <= most_tabulated_coordinates; }
    Index spacing() const { return is_tabulated() ? sample_block : 1; }

    /// Whether the entries of some blocks are well below the root of the largest number, so that a
    /// sum of their products cannot overflow.
    bool is_moderate(const Dense<Scalar>& blocks) const {
        SampleBlock<Scalar> sum(0);
        sum.add_products(&margin_, 0, blocks.cols(), blocks.data());
        std::array<Scalar, static_cast<std::size_t>(sample_block)> sums;
        sum.write(sums.data());
        return all_finite(sums);
    }

    /// Fills the table, and takes `leap_` from one sample to a block of them.
    void tabulate() {
        const Index width = order() + 1;
        table_ = zeros<Scalar>(sample_block, order() * width);
        for (Index j = 0; j < size(); ++j) {
            for (Index i = 0; i < size(); ++i) {
                table_(0, i * width + j) = (*shapes_)(i, j);
                table_(0, (size() + i) * width + size() + j) = (*shapes_)(i, j);
            }
        }
        Dense<Scalar> later = table_;
        for (Index rows = 1; rows < sample_block; rows *= 2) {
            for (Index i = 0; i < order(); ++i) {
                leap_.precede_block(column_of(table_, i * width), column_of(later, i * width));
            }
            extend(table_, later, rows);
        }
    }

    /// Doubles the `rows` that are filled by those of `later`, a leap on, and doubles the leap.
    void extend(Dense<Scalar>& blocks, const Dense<Scalar>& later, Index rows) {
        for (Index row = 0; row < rows; ++row) {
            for (Index j = 0; j < blocks.cols(); ++j) {
                blocks(rows + row, j) = later(row, j);
            }
        }
        leap_.double_step();
    }

    /// Writes one entry of (q, v), from its part of the table, for the blocks of `count` samples.
    void interpolate(const Scalar* table, Scalar* out, Index count) const {
        // In locals, since after a vector store the compiler would read each member again.
        const Index depth = order();
        const Scalar* anchors = anchors_.data();
        SampleBlock<Scalar> constant;
        constant.read(table + depth * sample_block);
        for (Index first = 0; first < count; first += sample_tile, anchors += tile_blocks) {
            SampleTile<Scalar> sum(constant);
            for (Index j = 0; j < depth; ++j) {
                sum.add_multiples(anchors + j * sample_block, table + j * sample_block);
            }
            sum.write(out + first, count - first);
        }
    }

    const Transition<Scalar>* step_;
    const Dense<Scalar>* shapes_;
    /// The map over `length()` samples.
    Transition<Scalar> leap_;
    /// Row k has, for each entry of (q, v) in turn, the coefficients of (x, 1) that give that entry
    /// k samples after x.
    Dense<Scalar> table_;
    /// A state in each row.
    Dense<Scalar> anchors_;
    Dense<Scalar> next_;
    Scalar margin_;
    bool has_moderate_factors_ = false;
};

/// Shows the observer the samples after `start` that `AffineBlocks` gives, up to the grid's last
/// even one or the approach of an overflow. Returns the last one's index, and leaves its state in
/// x.
template <Real Scalar, int N, class Observer>
std::size_t stream_blocks(const Transition<Scalar>& step, const Dense<Scalar>& shapes,
                          Column<Scalar>& x, State<Scalar, N> start, const TimeGrid<Scalar>& grid,
                          Observer& observer) {
    constexpr bool is_stored = std::same_as<Observer, Recorder<Scalar, N>>;
    const std::size_t end = last_even_sample(grid) + 1;
    AffineBlocks<Scalar, N> blocks(step, shapes, x);
    Dense<Scalar> samples = zeros<Scalar>(is_stored ? 0 : blocks.length(), x.size());
    std::size_t done = 0;
    std::size_t count = 0;
    for (; done < end && blocks.advance(); done += count) {
        count = std::min(static_cast<std::size_t>(blocks.length()), end - done);
        if constexpr (is_stored) {
            blocks.write(observer.samples(), static_cast<Index>(done), static_cast<Index>(count));
        } else {
            blocks.write(samples, 0, static_cast<Index>(count));
            for (std::size_t row = done == 0 ? 1 : 0; row < count; ++row) {
                read_row(samples, static_cast<Index>(row), start);
                observer(start, grid.time(done + row));
            }
        }
    }
    if (done == 0) {
        return 0;
    }
    if constexpr (is_stored) {
        observer.keep_written(start, done);
    }
    blocks.read(static_cast<Index>(count - 1), x);
    return done - 1;
}

} // namespace routh::detail
