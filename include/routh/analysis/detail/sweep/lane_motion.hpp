#pragma once

#include <routh/analysis/detail/sweep/lane_modes.hpp>
#include <routh/analysis/detail/sweep/lane_start.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/numerics/lanes.hpp>
#include <routh/numerics/sine.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

namespace routh::detail {

/// `Swing` for ω² ≥ 0, in lanes.
template <class Lanes>
struct LaneSwing {
    static LaneSwing over(const Lanes& square, double time) {
        // A rigid mode gets a frequency too small to matter, which avoids 0/0.
        constexpr double least_square = 1e-200;
        const Lanes frequency = square.max(least_square).sqrt();
        const SineAndCosine<Lanes> half = sine_and_cosine(Lanes(frequency * (time / 2)));
        const Lanes half_sine = half.sine / frequency;
        const Lanes versine = 2 * half_sine.square();
        return {2 * half_sine * half.cosine, versine, 1 - square * versine};
    }

    /// The coefficients for the sum of the two times, by the angle addition formulas.
    LaneSwing then(const LaneSwing& next, const Lanes& square) const {
        const Lanes sum = versine + cosine * next.versine + sine * next.sine;
        return {sine * next.cosine + cosine * next.sine, sum, 1 - square * sum};
    }

    Lanes sine;
    Lanes versine;
    Lanes cosine;
};

/// `ModalMotion` for several small systems at once.
template <int N>
class LaneMotion {
public:
    using Lanes = LanesFor<N>;

    /// `start` must outlive this.
    LaneMotion(const LaneStart<N>& start, double duration) : start_(&start), reach_(Lanes::Zero()) {
        for (Index j = 0; j < N; ++j) {
            const Lanes& square = start.modes.squares(j);
            first_.rates(j) = start.rates(j);
            first_.accelerations(j) = start.loads(j) - square * start.positions(j);
            Lanes width = Lanes::Ones();
            for (Index i = 0; i < N; ++i) {
                width += start.shapes(i, j).abs() + start.state.q(i).abs();
            }
            reach_ += width * (1 + square) * (1 + duration * duration) *
                      (1 + first_.rates(j).abs() + first_.accelerations(j).abs());
        }
    }

    /// Whether its modes are sound, and no sample can overflow.
    bool vouches_for(Index lane) const {
        return start_->modes.vouches_for(lane) && reach_[lane] < 1e290;
    }

    /// value = step(value, state, time) for each lane and sample.
    template <class Value, class Step>
    void fold(const TimeGrid<double>& grid, const Step& step,
              std::array<Value, lane_count>& values) const {
        fold_one(start_->state, grid.first(), step, values);
        if (grid.size() == 1) {
            return;
        }
        const std::size_t inner = grid.size() - 2;
        Table table;
        table[0] = swings_over(grid.step());
        for (std::size_t k = 1; k < std::min(block, inner); ++k) {
            for (std::size_t j = 0; j < mode_count; ++j) {
                table[k][j] = table[k - 1][j].then(table[0][j], square(j));
            }
        }
        const Swings leap = swings_over(block * grid.step());
        Modal now = first_;
        LaneTable<N> q = start_->state.q;
        for (std::size_t done = 0; done < inner; done += block) {
            fold_block(table, std::min(block, inner - done), now, q, grid, done + 1, step, values);
            if ((done + block) % (64 * block) == 0) {
                now = first_;
                q = start_->state.q;
                advance(swings_over(static_cast<double>(done + block) * grid.step()), now, q);
            } else {
                advance(leap, now, q);
            }
        }
        fold_one(state_after(grid.last() - grid.first()), grid.last(), step, values);
    }

private:
    static constexpr std::size_t mode_count = N;
    static constexpr std::size_t block = 24;
    using Swings = std::array<LaneSwing<Lanes>, mode_count>;
    using Table = std::array<Swings, block>;

    struct Modal {
        LaneTable<N> rates;
        LaneTable<N> accelerations;
    };

    const Lanes& square(std::size_t j) const {
        return start_->modes.squares(static_cast<Index>(j));
    }

    Swings swings_over(double time) const {
        Swings swings;
        for (std::size_t j = 0; j < mode_count; ++j) {
            swings[j] = LaneSwing<Lanes>::over(square(j), time);
        }
        return swings;
    }

    EIGEN_ALWAYS_INLINE void advance(const Swings& swings, Modal& now, LaneTable<N>& q) const {
        Index j = 0;
        for (const auto& [sine, versine, cosine] : swings) {
            const Lanes rate = now.rates(j);
            const Lanes shift = sine * rate + versine * now.accelerations(j);
            now.rates(j) = cosine * rate + sine * now.accelerations(j);
            now.accelerations(j) =
                cosine * now.accelerations(j) - start_->modes.squares(j) * sine * rate;
            for (Index i = 0; i < N; ++i) {
                q(i) += start_->shapes(i, j) * shift;
            }
            ++j;
        }
    }

    LaneStates<N> state_after(double elapsed) const {
        LaneStates<N> state = start_->state;
        Modal now = first_;
        advance(swings_over(elapsed), now, state.q);
        for (Index i = 0; i < N; ++i) {
            state.v(i).setZero();
            for (Index j = 0; j < N; ++j) {
                state.v(i) += start_->shapes(i, j) * now.rates(j);
            }
        }
        return state;
    }

    /// Folds one block of samples. It uses scalar arithmetic, so that the compiler can drop what
    /// `step` does not read and vectorise `step` itself across the lanes.
    template <class Value, class Step>
    void fold_block(const Table& table, std::size_t count, const Modal& now, const LaneTable<N>& q,
                    const TimeGrid<double>& grid, std::size_t first, const Step& step,
                    std::array<Value, lane_count>& given) const {
        std::array<Value, lane_count> values = std::move(given);
        for (std::size_t k = 0; k < count; ++k) {
            const double time = grid.first() + static_cast<double>(first + k) * grid.step();
            for (Index lane = 0; lane < lane_count; ++lane) {
                State<double, N> state;
#pragma GCC unroll 12
                for (Index i = 0; i < N; ++i) {
                    double position = q(i).data()[lane];
                    double velocity = 0;
#pragma GCC unroll 12
                    for (Index j = 0; j < N; ++j) {
                        const LaneSwing<Lanes>& swing = table[k][static_cast<std::size_t>(j)];
                        const double shape = start_->shapes(i, j).data()[lane];
                        const double rate = shape * now.rates(j).data()[lane];
                        const double push = shape * now.accelerations(j).data()[lane];
                        position += swing.sine.data()[lane] * rate;
                        position += swing.versine.data()[lane] * push;
                        velocity +=
                            swing.cosine.data()[lane] * rate + swing.sine.data()[lane] * push;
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
    Modal first_;
    /// A bound on the size of any sample, to rule out overflow.
    Lanes reach_;
};

} // namespace routh::detail
