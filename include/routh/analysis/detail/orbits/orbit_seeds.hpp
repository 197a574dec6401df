#pragma once

#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/orbits/orbit_guess.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/numerics/bracket.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The nodes with which the search for an orbit begins, unless there are events or contacts.
inline constexpr int first_node_count = 8;

/// Makes the starts for Newton's method from the motion of a guess. Each also sets the equations'
/// closure, and is empty if it does not apply.
template <Real Scalar>
class OrbitSeeds {
public:
    using Vector = Column<Scalar>;
    using Matrix = Dense<Scalar>;
    using Seed = std::optional<Vector>;

    /// Only an orbit that `may_advance` can gain turns or drift.
    OrbitSeeds(OrbitEquations<Scalar>& equations, const OrbitGuess<Scalar>& guess,
               bool may_advance = true)
        : e_(equations), guess_(guess), may_advance_(may_advance),
          turn_lengths_(turn_lengths(e_.dynamics(), guess.x, e_.options.time)), settled_(guess.x) {}

    /// The guess's own motion, if that is a conservative one which closes after about the guessed
    /// period. Where all nearby motions close, as Kepler's do, Newton's method could end on any.
    Seed closed(Scalar step_tolerance) {
        if (!e_.is_conservative || e_.holds_period || e_.is_hybrid) {
            return {};
        }
        const auto found = unless_refused([&] { return passage(guess_.x, 1); });
        if (!found || found->y > tolerance::distinct / 10) {
            return {};
        }
        // Even the error of coarse steps would move the search along such a family.
        e_.step_tolerance = step_tolerance;
        return along(guess_.x, period() * passage(guess_.x, found->x).x, Advance::none);
    }

    /// Half a period forward and half backward, which magnifies the guess's error by only the
    /// square root of the largest multiplier. It does not apply if the forward motion closes much
    /// better.
    Seed both_ways() {
        constexpr int half = first_node_count / 2;
        if (e_.is_hybrid) {
            return {};
        }
        const FlowResult ahead = sampled(guess_.u, guess_.x, half);
        // Backward in time a damped motion grows, and may blow up.
        const std::size_t most_steps = std::exchange(e_.most_steps, 2 * ahead.steps + 50);
        const auto behind = unless_refused([&] { return sampled(guess_.u, guess_.x, -half); });
        e_.most_steps = most_steps;
        if (!behind) {
            return {};
        }
        set_closure(ahead, behind->end.x, ahead.end.x, Advance::where_it_runs);
        const Closure<Scalar>& closure = e_.closure;
        const Vector drift = moved(closure.advance(behind->end.x, ahead.end.x), -1, closure.turns);
        const Vector gap = moved(moved(ahead.end.x, -1, closure.image(behind->end.x)), -1, drift);
        const auto end =
            unless_refused([&] { return e_.motion(guess_.u, ahead.end.x, 0.5, 1).end.x; });
        if (end && closure_error(guess_.x, *end) < e_.scales.relative(gap) / 2) {
            return {};
        }
        Matrix nodes(e_.width(), first_node_count);
        for (Index k = 0; k < first_node_count; ++k) {
            const auto place = static_cast<std::size_t>(k < half ? k : first_node_count - k);
            Vector x = k < half ? ahead.samples[place].x : moved(ahead.end.x, -0.5, gap);
            if (k > half) {
                x = moved(closure.image(behind->samples[place].x), 1, drift);
            }
            std::copy_n(x.data(), x.size(), column_of(nodes, k));
        }
        return e_.point(nodes, 0, period(), e_.value(guess_.u));
    }

    /// The motion from the guess. With events the node is at a given phase, if that is positive.
    Vector forward(Scalar phase = 0) {
        return along(guess_.x, period(), Advance::where_it_runs, phase);
    }

    /// The same without turns or drift, if the last seed had any.
    Seed in_place() {
        if (all_zero(e_.closure.turns) && e_.closure.drifts.own.empty()) {
            return {};
        }
        return along(guess_.x, period(), Advance::none);
    }

    /// The motion after it has settled for up to so many more periods. A free one is taken for the
    /// time of its nearest return.
    Seed settled(Scalar most_periods) {
        if (decay_ < tolerance::distinct) {
            return {};
        }
        if (most_periods > 0) {
            const Scalar steps = Scalar(e_.motion(guess_.u, settled_, 0, 1).steps + 1);
            const Scalar periods =
                std::clamp<Scalar>(round(Scalar(step_budget) / steps), 2, most_periods);
            const Vector before = e_.motion(guess_.u, settled_, 0, periods - 1).end.x;
            const FlowResult last = e_.motion(guess_.u, before, periods - 1, periods);
            settled_ = last.end.x;
            decay_ = e_.is_forced ? 1 : e_.scales.relative(moved(last.highest, -1, last.lowest));
        }
        const bool is_fixed = e_.is_forced || e_.holds_period;
        Scalar periods = is_fixed ? 1 : return_time(settled_);
        // A node in a close encounter needs the period better than the samples give it.
        if (!is_fixed && e_.is_conservative && !e_.is_hybrid) {
            const auto found = unless_refused([&] { return passage(settled_, periods); });
            periods = found && abs(found->x - periods) < 0.02 ? found->x : periods;
        }
        return along(settled_, period() * periods, Advance::anywhere);
    }

    /// Whether a free motion has lost most of its size while it settled.
    bool dies_down() const { return decay_ < 0.5; }

private:
    /// Whether an orbit may gain turns, and along which symmetries it may drift.
    enum class Advance {
        none,
        /// Turns, and drift if the motion never turns back along some symmetry.
        where_it_runs,
        anywhere,
    };

    /// The time steps that a motion may take to settle, or to return.
    static constexpr std::size_t step_budget = 50'000;

    Scalar period() const { return e_.period(guess_.u); }

    /// The motion from x over some intervals between nodes, with a sample at each node.
    FlowResult sampled(const Vector& u, const Vector& x, int intervals) {
        return e_.motion(u, x, 0, Scalar(intervals) / first_node_count, std::abs(intervals));
    }

    Scalar closure_error(const Vector& first, const Vector& end) const {
        return e_.scales.relative(
            e_.closure.without_drift(moved(end, -1, e_.closure.image(first))));
    }

    void set_closure(const FlowResult& run, const Vector& first, const Vector& end, Advance way) {
        const Index n = e_.width() / 2;
        const auto allows_drift = [&](const std::vector<Index>& coordinates) {
            return way == Advance::anywhere ||
                   std::any_of(coordinates.begin(), coordinates.end(),
                               [&](Index i) { return run.lowest[n + i] * run.highest[n + i] > 0; });
        };
        const bool advances = may_advance_ && way != Advance::none;
        e_.closure = Closure<Scalar>(n);
        e_.forget();
        // The search for symmetries is costly, so it is left out if nothing could drift.
        if (advances && allows_drift(indices(n))) {
            if (Directions shifts = shifts_of(e_.dynamics()); allows_drift(shifts.own)) {
                e_.closure.drifts = std::move(shifts);
            }
        }
        e_.closure.fit(e_.dynamics(), advances ? turn_lengths_ : zeros<Scalar>(n), first, end);
    }

    /// The nodes along the motion from x.
    Vector along(const Vector& x, Scalar duration, Advance way, Scalar phase = 0) {
        const Vector u = e_.point(dense(x), 0, duration, e_.value(guess_.u));
        FlowResult run = sampled(u, x, first_node_count);
        Matrix nodes(e_.width(), first_node_count);
        for (Index k = 0; const FlowPoint& sample : run.samples) {
            std::copy_n(sample.x.data(), e_.width(), column_of(nodes, k++));
        }
        if (e_.is_hybrid) {
            std::vector<Scalar> phases{0};
            for (const FlowEvent& event : run.events) {
                phases.push_back((event.what.time - e_.options.time) / duration);
            }
            phase = phase > 0 ? phase : clear_phase(phases);
            run = e_.motion(u, e_.motion(u, x, 0, phase).end.x, phase, phase + 1);
            nodes = dense(run.start);
        }
        set_closure(run, run.start, run.end.x, way);
        return e_.point(nodes, e_.is_hybrid ? phase : 0, duration, e_.value(u));
    }

    /// The time, in guessed periods, at which the motion from x passes nearest to x again, and its
    /// distance there. It is sought by the Gauss-Newton method, within a quarter of an estimate.
    Ordinate<Scalar> passage(const Vector& x, Scalar estimate) {
        constexpr int most_steps = 8;
        Ordinate<Scalar> nearest{estimate, std::numeric_limits<Scalar>::infinity()};
        FlowPoint end = e_.motion(guess_.u, x, 0, estimate).end;
        Scalar time = estimate;
        for (int step = 0; step < most_steps; ++step) {
            const Vector gap = moved(end.x, -1, x);
            nearest = {time, e_.scales.relative(gap)};
            Scalar lead = 0;
            Scalar pace = 0;
            for (Index i = 0; i < gap.size(); ++i) {
                const Scalar rate = end.rate[i] / e_.scales[i];
                lead += rate * gap[i] / e_.scales[i];
                pace += rate * rate;
            }
            const Scalar shift = std::clamp(-lead / (pace * period()), -estimate / 8, estimate / 8);
            if (!(abs(shift) > e_.step_tolerance / 10 &&
                  abs(time + shift - estimate) <= estimate / 4)) {
                break;
            }
            end = e_.motion(guess_.u, end.x, time, time + shift).end;
            time += shift;
        }
        return nearest;
    }

    /// The time, in guessed periods, after which the motion from x comes back near to it. It looks
    /// ten times as far if that does not happen within four.
    Scalar return_time(const Vector& x) {
        constexpr Scalar close = 0.1;
        const std::size_t before = e_.spent_steps;
        const Ordinate<Scalar> soon = nearest_return(x, 4, close);
        if (soon.y < close || 10 * (e_.spent_steps - before) > step_budget) {
            return soon.x;
        }
        const auto late = unless_refused([&] { return nearest_return(x, 40, close); });
        return late && late->y < close ? late->x : soon.x;
    }

    /// The first return to x within some periods that is about as near as any, and its distance.
    Ordinate<Scalar> nearest_return(const Vector& x, Index periods, Scalar close) {
        constexpr Index per_period = 100;
        const FlowResult run = e_.motion(guess_.u, x, 0, Scalar(periods), periods * per_period);
        e_.scales.measure(e_, e_.point(dense(x), 0, period(), e_.value(guess_.u)), run.lowest,
                          run.highest, 0);
        Vector lengths = turn_lengths_;
        for (Index i = 0; i < lengths.size(); ++i) {
            lengths[i] = run.highest[i] - run.lowest[i] < lengths[i] ? 0 : lengths[i];
        }
        std::vector<Scalar> gaps;
        for (const FlowPoint& sample : run.samples) {
            e_.closure.fit(e_.dynamics(), lengths, x, sample.x);
            gaps.push_back(closure_error(x, sample.x));
        }
        guess_.reset_equations();
        Ordinate<Scalar> nearest{1, std::numeric_limits<Scalar>::infinity()};
        for (std::size_t k = 2; k + 1 < gaps.size(); ++k) {
            if (gaps[k] < gaps[k - 1] && gaps[k] <= gaps[k + 1] &&
                2 * gaps[k] + close < nearest.y) {
                nearest = {Scalar(k) / per_period, gaps[k]};
            }
        }
        return nearest;
    }

    OrbitEquations<Scalar>& e_;
    const OrbitGuess<Scalar>& guess_;
    bool may_advance_;
    Vector turn_lengths_;
    /// How far the motion has settled, and the extent of its last period in the guess's scales.
    Vector settled_;
    Scalar decay_ = 1;
};

} // namespace routh::detail
