#pragma once

#include <routh/analysis/detail/sweep/lane_modes.hpp>
#include <routh/analysis/detail/sweep/lane_start.hpp>
#include <routh/analysis/detail/sweep/lane_transition.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/affine_blocks.hpp>
#include <routh/numerics/lanes.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <utility>

namespace routh::detail {

/// `AffineBlocks` for several small systems with damping or gyroscopic terms at once. The modal
/// state leaps from block to block, and a table of the step's powers gives the samples between.
template <int N>
class DampedLaneMotion {
public:
    using Lanes = LanesFor<N>;

    /// `start` must outlive this. `damping` is Wᵀ(C + G) W, and `spacing` is that of the samples.
    DampedLaneMotion(const LaneStart<N>& start, const LaneTable<N, N>& damping, double spacing)
        : start_(&start), damping_(damping), rate_(Lanes::Zero()), reach_(Lanes::Zero()) {
        Lanes square = Lanes::Zero();
        for (Index j = 0; j < N; ++j) {
            square += start.modes.squares(j);
            for (Index i = 0; i < N; ++i) {
                rate_ += damping(i, j).abs();
            }
            first_(j) = start.positions(j);
            first_(N + j) = start.rates(j);
            reach_ += start.loads(j).abs() + first_(j).abs() + first_(N + j).abs();
        }
        rate_ += square.sqrt();
        stiffness_ = rate_ * abs(spacing);
    }

    /// Whether its modes are sound, a step needs at most 21 squarings, and no sample that `fold`
    /// has come to could overflow.
    bool vouches_for(Index lane) const {
        return start_->modes.vouches_for(lane) && stiffness_[lane] < 1e6 && rate_[lane] < 1e100 &&
               reach_[lane] < largest_sample;
    }

    /// value = step(value, state, time) for each lane and sample. Since damping may be negative, or
    /// time run backward, it may stop early, and then no longer vouches for some lane.
    template <class Value, class Step>
    void fold(const TimeGrid<double>& grid, const Step& step,
              std::array<Value, lane_count>& values) {
        fold_one(start_->state, grid.first(), step, values);
        if (grid.size() == 1) {
            return;
        }
        const std::size_t inner = grid.size() - 2;
        LaneTransition<N> leap(*start_, damping_, rate_, grid.step());
        // Too large for a thread's stack, and `make_unique` would fill it with zeros.
        const std::unique_ptr<Table> storage(new Table);
        Table& table = *storage;
        tabulate(leap, std::min(block, inner + 1), table);
        for (std::size_t span = 1; span < block; span *= 2) {
            leap.double_step();
        }
        Modal x = first_;
        std::size_t leapt = 0;
        for (std::size_t done = 0; done < inner; done += block) {
            if (!stays_finite(x)) {
                return;
            }
            fold_block(&table[1], std::min(block, inner - done), x, grid, done + 1, step, values);
            if (done + block <= inner) {
                x = leap.after(x);
                leapt += block;
            }
        }
        const bool is_even = last_even_sample(grid) > inner;
        if (!is_even) {
            const double rest =
                grid.last() - grid.first() - static_cast<double>(leapt) * grid.step();
            x = LaneTransition<N>(*start_, damping_, rate_, rest).after(x);
        }
        if (stays_finite(x)) {
            fold_one(states_from(table[is_even ? inner + 1 - leapt : 0], x), grid.last(), step,
                     values);
        }
    }

private:
    static constexpr Index order = LaneTransition<N>::order;
    /// A power of two, for which the table takes at most 200 kB.
    static constexpr std::size_t block = N <= 6 ? 16 : 4;
    static constexpr double largest_sample = 1e290;
    using Modal = LaneTable<order>;
    /// Entry k gives (q, v) from the modal state k steps earlier.
    using Table = std::array<LaneAffine<N>, block + 1>;

    /// Fills the table up to the entry `last`, and sets `gain_`.
    void tabulate(const LaneTransition<N>& step, std::size_t last, Table& table) {
        gain_.setOnes();
        for (Index j = 0; j <= order; ++j) {
            for (Index i = 0; i < order; ++i) {
                table[0](i, j) =
                    i / N == j / N ? start_->shapes(i % N, j % N) : Lanes(Lanes::Zero());
            }
        }
        for (std::size_t k = 0; k <= last; ++k) {
            if (k > 0) {
                step.precede(table[k - 1], table[k]);
            }
            for (Index j = 0; j <= order; ++j) {
                Lanes sum = Lanes::Zero();
                for (Index i = 0; i < order; ++i) {
                    sum += table[k](i, j).abs();
                }
                gain_ += sum;
            }
        }
    }

    /// Whether the samples that the table gives from x are far from overflow in every lane.
    bool stays_finite(const Modal& x) {
        Lanes size = Lanes::Ones();
        for (Index i = 0; i < order; ++i) {
            size += x(i).abs();
        }
        reach_ = gain_ * size;
        // A sum is quicker than a test of each lane, but must not let one depend on the others.
        return reach_.sum() < largest_sample || (reach_ < largest_sample).all();
    }

    static LaneStates<N> states_from(const LaneAffine<N>& entry, const Modal& x) {
        LaneStates<N> states;
        for (Index i = 0; i < N; ++i) {
            states.q(i) = entry(i, order);
            states.v(i) = entry(N + i, order);
            for (Index j = 0; j < order; ++j) {
                states.q(i) += entry(i, j) * x(j);
                states.v(i) += entry(N + i, j) * x(j);
            }
        }
        return states;
    }

    /// Folds one block of samples, in scalar arithmetic for the same reason as `LaneMotion`.
    template <class Value, class Step>
    static void fold_block(const LaneAffine<N>* table, std::size_t count, const Modal& x,
                           const TimeGrid<double>& grid, std::size_t first, const Step& step,
                           std::array<Value, lane_count>& given) {
        std::array<Value, lane_count> values = std::move(given);
        for (std::size_t k = 0; k < count; ++k) {
            const double time = grid.first() + static_cast<double>(first + k) * grid.step();
            for (Index lane = 0; lane < lane_count; ++lane) {
                State<double, N> state;
#pragma GCC unroll 12
                for (Index i = 0; i < N; ++i) {
                    double position = table[k](i, order).data()[lane];
                    double velocity = table[k](N + i, order).data()[lane];
#pragma GCC unroll 24
                    for (Index j = 0; j < order; ++j) {
                        position += table[k](i, j).data()[lane] * x(j).data()[lane];
                        velocity += table[k](N + i, j).data()[lane] * x(j).data()[lane];
                    }
                    state.q[i] = position;
                    state.v[i] = velocity;
                }
                Value& value = values[static_cast<std::size_t>(lane)];
                value = step(std::move(value), std::as_const(state), time);
            }
        }
        given = std::move(values);
    }

    const LaneStart<N>* start_;
    LaneTable<N, N> damping_;
    Modal first_;
    /// A bound on the poles, in 1/s, and its product with the spacing.
    Lanes rate_;
    Lanes stiffness_;
    /// The sum of the sizes of the table's entries.
    Lanes gain_;
    /// A bound on the size of the latest samples.
    Lanes reach_;
};

} // namespace routh::detail
