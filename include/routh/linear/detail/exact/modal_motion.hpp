#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/sample_block.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace routh::detail {

/// The coefficients of a mode's closed-form motion. Over a time t, a mode η'' + λ η = const with
/// rate u and acceleration a moves by `sine` u + `versine` a. The form holds for either sign of
/// λ = ω², and is continuous through λ = 0.
template <Real Scalar>
struct Swing {
    Swing() = default;

    Swing(const Scalar& eigenvalue, const Scalar& time) {
        const Scalar frequency = sqrt(abs(eigenvalue));
        const Scalar angle = frequency * time / 2;
        Scalar half_sine = time / 2;
        Scalar half_cosine = 1;
        if (angle != 0 && eigenvalue > 0) {
            half_sine = sin(angle) / frequency;
            half_cosine = cos(angle);
        } else if (angle != 0) {
            half_sine = sinh(angle) / frequency;
            half_cosine = cosh(angle);
        }
        sine = 2 * half_sine * half_cosine;
        versine = 2 * half_sine * half_sine;
        cosine = 1 - eigenvalue * versine;
    }

    /// sin(ω t)/ω
    Scalar sine;
    /// (1 − cos ω t)/ω²
    Scalar versine;
    /// cos ω t
    Scalar cosine;
};

/// How far a mode has moved from its start, with its rate and its acceleration.
template <Real Scalar>
struct ModeState {
    ModeState after(const Swing<Scalar>& swing, const Scalar& eigenvalue) const {
        return {shift + swing.sine * rate + swing.versine * acceleration,
                swing.cosine * rate + swing.sine * acceleration,
                swing.cosine * acceleration - eigenvalue * swing.sine * rate};
    }

    Scalar shift;
    Scalar rate;
    Scalar acceleration;
};

/// The motion of a system whose modes are uncoupled, at equal steps, by modal superposition.
///
/// A recurrence from sample to sample cannot be vectorised. Here every mode gives a block of
/// samples at once, from a table, and is restarted from the closed form before rounding can build
/// up.
template <Real Scalar, int N>
class ModalMotion {
public:
    /// The most samples that one call of `write` should make.
    static constexpr Index run_length = 64 * sample_block;

    ModalMotion(const NormalForm<Scalar>& form, const Dense<Scalar>& force,
                const State<Scalar, N>& start, const Scalar& step)
        : origin_(start.q), step_(step), modes_(static_cast<std::size_t>(start.q.size())) {
        const Column<Scalar> position = form.project(start.q.data());
        const Column<Scalar> rate = form.project(start.v.data());
        const Dense<Scalar> load = form.modal_loads(force);
        // Filled in place, since a vector that can grow takes much longer to compile.
        Mode* next = modes_.data();
        for (Index j = 0; j < position.size(); ++j) {
            const Scalar acceleration = load(j, 0) - form.eigenvalues[j] * position[j];
            if (rate[j] != 0 || acceleration != 0) {
                (next++)->set(columns_as<Vector>(form.shapes, j, 1), form.eigenvalues[j],
                              {0, rate[j], acceleration}, step);
            } else {
                modes_.pop_back();
            }
        }
    }

    /// Whether no number can overflow within `duration`, so that samples need no check.
    bool stays_finite(const Scalar& duration) const {
        Scalar reach = one_norm(origin_);
        for (const Mode& mode : modes_) {
            const Swing<Scalar> most(std::min(mode.eigenvalue, Scalar(0)), abs(duration));
            const Scalar angle = sqrt(abs(mode.eigenvalue)) * duration;
            reach += abs(angle) + (1 + one_norm(mode.shape)) * (1 + abs(mode.eigenvalue)) *
                                      (most.sine + most.versine + most.cosine) *
                                      (abs(mode.start.rate) + abs(mode.start.acceleration));
        }
        return is_finite<Scalar>(4 * reach);
    }

    /// The state at any time since the start.
    void evaluate(const Scalar& elapsed, State<Scalar, N>& state) const {
        state.q = origin_;
        std::fill_n(state.v.data(), state.v.size(), Scalar(0));
        for (const Mode& mode : modes_) {
            const ModeState<Scalar> now = mode.at(elapsed);
            add_scaled(now.shift, mode.shape.data(), mode.shape.size(), state.q.data());
            add_scaled(now.rate, mode.shape.data(), mode.shape.size(), state.v.data());
        }
    }

    /// Writes the samples from `first` on into `count` rows of `out` from `row` on, q then v.
    /// `row` and `count` are multiples of `sample_block`.
    void write(std::size_t first, Dense<Scalar>& out, Index row, Index count) {
        for (Mode& mode : modes_) {
            mode.now = mode.at(static_cast<Scalar>(first) * step_);
        }
        // In locals, since after a vector store the compiler would read each member again.
        const std::span<Mode> modes(modes_);
        const Index size = origin_.size();
        const Index stride = out.rows();
        Scalar* const samples = out.data();
        for (Index first_row = row; first_row < row + count; first_row += sample_tile) {
            for (Mode& mode : modes) {
                mode.next_tile();
            }
            for (Index i = 0; i < size; ++i) {
                superpose(modes, &Mode::shifts, i, origin_[i])
                    .write(samples + i * stride + first_row, row + count - first_row);
                superpose(modes, &Mode::rates, i, 0)
                    .write(samples + (size + i) * stride + first_row, row + count - first_row);
            }
        }
    }

private:
    using Vector = Eigen::Vector<Scalar, N>;
    static constexpr auto sample_count = static_cast<std::size_t>(sample_block);
    using Samples = std::array<Scalar, sample_count>;
    using Tile = std::array<Scalar, static_cast<std::size_t>(sample_tile)>;

    struct Mode {
        void set(const Vector& mode_shape, const Scalar& mode_eigenvalue,
                 const ModeState<Scalar>& first, const Scalar& step) {
            shape = mode_shape;
            eigenvalue = mode_eigenvalue;
            start = first;
            leap = {eigenvalue, static_cast<Scalar>(sample_block) * step};
            for (std::size_t lane = 0; lane < sample_count; ++lane) {
                const Swing<Scalar> swing(eigenvalue, static_cast<Scalar>(lane) * step);
                sines[lane] = swing.sine;
                versines[lane] = swing.versine;
                cosines[lane] = swing.cosine;
            }
        }

        ModeState<Scalar> at(const Scalar& elapsed) const {
            return start.after(Swing<Scalar>(eigenvalue, elapsed), eigenvalue);
        }

        EIGEN_ALWAYS_INLINE void next_tile() {
            ModeState<Scalar> base = now;
#pragma GCC unroll 4
            for (Index first = 0; first < sample_tile; first += sample_block) {
                SampleBlock<Scalar> shift(base.shift);
                shift.add(base.rate, sines.data());
                shift.add(base.acceleration, versines.data());
                SampleBlock<Scalar> rate(0);
                rate.add(base.rate, cosines.data());
                rate.add(base.acceleration, sines.data());
                shift.write(shifts.data() + first);
                rate.write(rates.data() + first);
                base = base.after(leap, eigenvalue);
            }
            now = base;
        }

        alignas(64) Samples sines{};
        Samples versines{};
        Samples cosines{};
        Tile shifts{};
        Tile rates{};
        Vector shape;
        Scalar eigenvalue;
        ModeState<Scalar> start;
        ModeState<Scalar> now;
        Swing<Scalar> leap;
    };

    /// offset + Σ shape[i] · samples, over the modes.
    EIGEN_ALWAYS_INLINE static SampleTile<Scalar>
    superpose(std::span<Mode> modes, Tile Mode::*samples, Index i, const Scalar& offset) {
        SampleTile<Scalar> sum{SampleBlock<Scalar>(offset)};
        for (const Mode& mode : modes) {
            sum.add(mode.shape[i], (mode.*samples).data());
        }
        return sum;
    }

    Vector origin_;
    Scalar step_;
    /// The modes that are excited; those at rest are left out.
    std::vector<Mode> modes_;
};

} // namespace routh::detail
