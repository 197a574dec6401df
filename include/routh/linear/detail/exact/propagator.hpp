#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/exact/modal_motion.hpp>
#include <routh/linear/detail/exact/signal_fit.hpp>
#include <routh/linear/detail/modes/modal_matrices.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_exponential.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// Advances the modal state x = (η, η') of any linear system by the matrix exponential. A forcing
/// is replaced by Chebyshev interpolants, on steps that are halved until those match it to
/// rounding.
template <Real Scalar>
class Propagator {
public:
    template <int N>
    Propagator(const Coefficients<Scalar, N>& terms, std::size_t max_steps,
               const Scalar& tolerance = 0)
        : form_(normal_form(terms)), system_(first_order(modal_matrices(terms, form_),
                                                         form_.modal_loads(load_patterns(terms)))),
          signals_(terms.forcings, system_.inputs.cols(), tolerance),
          breakpoints_(terms.breakpoints), decouples_(terms.decouples() && terms.forcings.empty()),
          max_steps_(max_steps), next_(zeros<Scalar>(system_.dynamics.rows())) {}

    /// For any first-order system, which only `advance` serves. Its first input is the constant 1.
    Propagator(FirstOrder<Scalar> system, const std::vector<Forcing<Scalar>>& forcings,
               const std::vector<Scalar>& breakpoints, std::size_t max_steps,
               const Scalar& tolerance)
        : system_(std::move(system)), signals_(forcings, system_.inputs.cols(), tolerance),
          breakpoints_(breakpoints), decouples_(false), max_steps_(max_steps),
          next_(zeros<Scalar>(system_.dynamics.rows())) {}

    /// x from q and v.
    void project(const Scalar* q, const Scalar* v, Column<Scalar>& x) const {
        x.resize(2 * size());
        std::fill_n(x.data(), x.size(), Scalar(0));
        add_product(form_.projection, q, x.data());
        add_product(form_.projection, v, x.data() + size());
    }

    /// Adds W η to q and W η' to v.
    void add_expansion(const Column<Scalar>& x, Scalar* q, Scalar* v) const {
        add_product(form_.shapes, x.data(), q);
        add_product(form_.shapes, x.data() + size(), v);
    }

    /// Advances x from `from` to `to`. `step` is their difference but for rounding; a run of equal
    /// steps computes its matrices once.
    void advance(Column<Scalar>& x, Scalar from, const Scalar& to, const Scalar& step) {
        if (decouples_) {
            swing_modes(x, step);
            return;
        }
        Segment<Scalar> segment(from, to, breakpoints_);
        if (segment.end() == to) {
            cross(x, from, step, segment, whole_);
            return;
        }
        while (from != to) {
            segment = Segment<Scalar>(from, to, breakpoints_);
            // Samples of a load and of the motion often differ only by the rounding of the time.
            const Scalar length = segment.end() - from;
            const Scalar blur = 2 * epsilon<Scalar>() * (abs(from) + abs(to));
            if (abs(length - step) <= 2 * blur) {
                cross(x, from, step, segment, whole_);
            } else if (abs(length) > blur) {
                cross_part(x, from, length, step, blur, segment);
            }
            from = segment.end();
        }
    }

    /// The step over any time, for a system without a forcing.
    Transition<Scalar> transition(const Scalar& step) const { return {system_, step, 0}; }
    /// W.
    const Dense<Scalar>& shapes() const { return form_.shapes; }

    /// Samples the forcing over a whole run in advance; see `SignalFit::survey`.
    void survey(const Scalar& first, const Scalar& last) { signals_.survey(first, last); }

    /// Resets the count of halvings, which `max_steps` limits.
    void renew_steps() { halvings_ = 0; }

private:
    /// A cache of transitions: `rungs[k]` is the one over length/2^k, computed on first use.
    struct Ladder {
        Scalar length = 0;
        std::vector<Transition<Scalar>> rungs;
    };

    /// An interval of time whose length is that of its `Ladder`, halved `level` times.
    struct Stretch {
        Scalar from;
        Scalar length;
        std::size_t level;
    };

    static FirstOrder<Scalar> first_order(const ModalMatrices<Scalar>& modal,
                                          const Dense<Scalar>& loads) {
        FirstOrder<Scalar> system = first_order_form(scaled(Scalar(-1), modal.stiffness),
                                                     scaled(Scalar(-1), modal.damping), loads);
        if (!is_finite(system.fastest_rate)) {
            fail("a pole overflows the scalar type; choose other units or a wider type");
        }
        return system;
    }

    Index size() const { return form_.shapes.rows(); }

    /// Advances uncoupled modes in closed form.
    void swing_modes(Column<Scalar>& x, const Scalar& step) const {
        for (Index j = 0; j < size(); ++j) {
            const Scalar& eigenvalue = form_.eigenvalues[j];
            const ModeState<Scalar> before{x[j], x[size() + j],
                                           system_.inputs(size() + j, 0) - eigenvalue * x[j]};
            const ModeState<Scalar> after = before.after({eigenvalue, step}, eigenvalue);
            x[j] = after.shift;
            x[size() + j] = after.rate;
        }
    }

    /// Advances over the part of a step between breakpoints. An evenly sampled load gives a few
    /// recurring lengths, of which 12 are cached. Any further length is composed of the step's
    /// half, its quarter, …, which needs no new matrices.
    void cross_part(Column<Scalar>& x, const Scalar& from, const Scalar& length, const Scalar& step,
                    const Scalar& blur, const Segment<Scalar>& segment) {
        for (Ladder& ladder : partial_) {
            if (abs(ladder.length - length) <= blur) {
                cross(x, from, ladder.length, segment, ladder);
                return;
            }
        }
        if (partial_.size() < 12) {
            cross(x, from, length, segment, partial_.emplace_back());
            return;
        }
        if (whole_.length != step) {
            whole_ = {step, {}};
        }
        Scalar done = 0;
        Scalar piece = step;
        for (std::size_t level = 1; 2 * abs(piece) > blur; ++level) {
            piece /= 2;
            if (abs(done + piece) <= abs(length)) {
                cross(x, {from + done, piece, level}, segment, whole_);
                done += piece;
            }
        }
    }

    void cross(Column<Scalar>& x, const Scalar& from, const Scalar& length,
               const Segment<Scalar>& segment, Ladder& ladder) {
        if (ladder.length != length) {
            ladder = {length, {}};
        }
        cross(x, {from, length, 0}, segment, ladder);
    }

    /// Advances over a stretch, bisecting it until the polynomials fit the forcing.
    void cross(Column<Scalar>& x, const Stretch& whole, const Segment<Scalar>& segment,
               Ladder& ladder) {
        pending_.clear();
        pending_.push_back(whole);
        while (whole.length != 0 && !pending_.empty()) {
            const Stretch stretch = pending_.back();
            pending_.pop_back();
            if (signals_.degree() == 0 || fit(stretch, segment)) {
                rung(ladder, stretch).apply(x, signals_.coefficients(), next_);
                std::copy_n(next_.data(), x.size(), x.data());
                continue;
            }
            if (++halvings_ > max_steps_) {
                throw SimulationError(
                    text("at t = ", stretch.from, ", max_steps (", max_steps_,
                         ") is used up on following the forcing; raise it, or if the forcing is "
                         "noisy or computed in float, give Exact a forcing_tolerance such as 1e-4"),
                    static_cast<double>(stretch.from));
            }
            const Scalar half = stretch.length / 2;
            pending_.push_back({stretch.from + half, half, stretch.level + 1});
            pending_.push_back({stretch.from, half, stretch.level + 1});
        }
    }

    /// Fits the signals, and says whether halving the stretch would gain nothing. A small error
    /// that stays in both halves is noise in the signal; a kink is in one only.
    bool fit(const Stretch& stretch, const Segment<Scalar>& segment) {
        const Scalar error = signals_.fit(stretch.from, stretch.length, segment);
        if (error == 0 || stretch.level >= std::numeric_limits<Scalar>::digits) {
            return true;
        }
        const Scalar half = stretch.length / 2;
        const bool is_noise = error < 16 * sqrt(epsilon<Scalar>()) &&
                              8 * signals_.fit(stretch.from, half, segment) > error &&
                              8 * signals_.fit(stretch.from + half, half, segment) > error;
        if (is_noise) {
            signals_.fit(stretch.from, stretch.length, segment);
        }
        return is_noise;
    }

    /// The transition over a stretch, from the cache.
    const Transition<Scalar>& rung(Ladder& ladder, const Stretch& stretch) const {
        while (ladder.rungs.size() <= stretch.level) {
            Scalar length = stretch.length;
            for (std::size_t level = ladder.rungs.size(); level < stretch.level; ++level) {
                length *= 2;
            }
            ladder.rungs.emplace_back(system_, length, signals_.degree());
        }
        return ladder.rungs[stretch.level];
    }

    NormalForm<Scalar> form_;
    FirstOrder<Scalar> system_;
    SignalFit<Scalar> signals_;
    std::vector<Scalar> breakpoints_;
    bool decouples_;
    std::size_t max_steps_;
    std::size_t halvings_ = 0;
    Ladder whole_;
    std::vector<Ladder> partial_;
    std::vector<Stretch> pending_;
    Column<Scalar> next_;
};

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template class Propagator<double>;
} // namespace routh::detail
#endif
