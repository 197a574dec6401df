#pragma once

#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/curve_follower.hpp>
#include <routh/analysis/detail/orbits/orbit_equations.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// The tolerance of the time steps of a single orbit.
inline constexpr double orbit_step_tolerance = tolerance::solved / 10;

/// Finds the orbit near a guess: tells the kind of system, seeds the nodes from the guess's motion,
/// and solves the `OrbitEquations` by a damped Newton's method.
template <Real Scalar>
class OrbitSearch {
public:
    using Vector = Column<Scalar>;
    using Matrix = Dense<Scalar>;

    /// The guess is x = (q, v), and `value` the parameter's.
    OrbitSearch(OrbitEquations<Scalar>& equations, const Vector& guess, Scalar period, Scalar value)
        : e_(equations), frame_(e_.point(dense(guess), 0, period, value)) {
        require_positive("period", period);
        require_finite("time", e_.options.time);
        e_.step_tolerance = tolerance::given;
        try {
            const FlowResult half = e_.motion(frame_, guess, 0, 0.5);
            guess_ = half.start;
            e_.limit_steps(2 * half.steps + 200);
            most_steps_ = e_.most_steps;
            frame_ = e_.point(dense(guess_), 0, period, value);
            moves_ = e_.rescale(frame_, half.lowest, half.highest, 0);
        } catch (const SimulationError& error) {
            fail("no periodic motion was found, since the motion from the guess fails: ",
                 error.what());
        }
        first_scales_ = e_.scales;
        lengths_ = turn_lengths(e_.dynamics(), guess_, e_.options.time);
    }

    /// Whether a motion beside the guess depends on when it begins, at a value of the parameter.
    bool is_forced_at(Scalar value) {
        if (!e_.system().depends_on_time() && e_.events().empty()) {
            return false;
        }
        const Vector u = e_.point(dense(guess_), 0, e_.period(frame_), value);
        const auto differs = [&](const Vector& x) {
            const Vector now = e_.motion(u, x, 0, 1).end.x;
            const Vector later = e_.motion(u, x, golden, 1 + golden).end.x;
            return e_.relative(moved(now, -1, later).data()) > 100 * e_.step_tolerance;
        };
        if (!moves_) {
            // A guess at rest has no scales, but what this value makes of it may.
            const FlowResult run = e_.motion(u, guess_, 0, 1);
            const bool is_forced = e_.rescale(u, run.lowest, run.highest, 0) && differs(guess_);
            e_.scales = first_scales_;
            if (is_forced) {
                return true;
            }
        }
        return differs(nudged());
    }

    /// Sets which conditions hold. A system is conservative if a motion beside the guess keeps its
    /// energy. That of the guess would not tell, since a gait has the same energy after each step.
    void classify(bool is_forced) {
        e_.is_forced = is_forced;
        e_.holds_period = is_forced && e_.cycles == 0;
        if (is_forced) {
            return;
        }
        const Scalar length = e_.is_hybrid ? 1.5 : 0.4;
        FlowRequest wanted = e_.request(frame_, nudged(), 0, length, 8);
        wanted.tolerance = tolerance::solved;
        const FlowResult run = flow_map(e_.system(), wanted);
        const Scalar first = e_.energy(run.start);
        Scalar change = 0;
        Scalar size = 0;
        for (const FlowPoint& sample : run.samples) {
            const std::vector<Measured> terms = e_.energy_terms(sample.x.data());
            change = std::max(change, abs(terms[0].value - first) -
                                          rounding<Scalar>() * terms[0].magnitude);
            size = std::max(size, e_.energy_scale(sample.x.data()));
        }
        e_.is_conservative = change <= tolerance::rank * size;
        e_.holds_energy = e_.is_conservative;
        e_.datum = e_.energy(guess_);
    }

    /// The orbit, solved with time steps of this tolerance. Only if it `may_advance` can it gain
    /// turns or drift.
    Vector find(Scalar step_tolerance, bool may_advance = true) {
        if (!e_.is_forced && !moves_) {
            fail("the guess is an equilibrium, and no orbit; displace it, or start from a mode by "
                 "backbone, or from a Hopf point by follow_orbit");
        }
        hold();
        if (e_.is_forced) {
            require_repeating(e_, frame_);
        }
        std::string cause;
        for (const Seed seed : {Seed::both_ways, Seed::forward, Seed::in_place, Seed::settled}) {
            try {
                e_.scales = first_scales_;
                e_.most_steps = most_steps_;
                e_.step_tolerance = tolerance::given;
                if (Vector u = seeded(seed, may_advance); u.size() > 0) {
                    return solved(u, step_tolerance);
                }
            } catch (const Error& error) {
                cause = cause.empty() || dies_down_ ? error.what() : cause;
            }
        }
        if (e_.is_forced) {
            fail("no motion of period ", e_.period(frame_), " was found: ", cause,
                 "; take the guess from the end of a long simulation");
        }
        fail("no periodic motion was found near the guess: ", cause,
             "; take the guess and its period from the end of a long simulation");
    }

    /// The nodes along the motion from the guess, which must be close to an orbit. A system with
    /// events has its node at a given phase, if that is positive.
    Vector along_guess(Scalar phase = 0) {
        return forward(guess_, e_.period(frame_), true, false, phase);
    }

    /// Throws unless the equations after a period are those of its start.
    static void require_repeating(OrbitEquations<Scalar>& e, const Vector& u) {
        const Index n = e.width() / 2;
        const Scalar period = e.period(u);
        Vector now(n);
        Vector later(n);
        const bool is_constrained = e.dynamics().is_constrained();
        for (Index turn = 0; turn < std::max<Index>(e.node_count(u), is_constrained ? 1 : 4);
             ++turn) {
            const Index k = turn % e.node_count(u);
            const Vector x = e.node(u, k);
            const Vector image = e.closure.image(x);
            // Without constraints any time will do, and these do not fall on a jump of the forces.
            const Scalar time = e.options.time + period * e.phase(u, k) +
                                (is_constrained ? 0 : period * golden * Scalar(turn + 1));
            e.dynamics().accelerate(x.data(), x.data() + n, time, now.data());
            e.dynamics().accelerate(image.data(), image.data() + n, time + period, later.data());
            for (Index i = 0; i < n; ++i) {
                if (abs(later[i] - e.closure.signs[i] * now[i]) >
                    tolerance::distinct / 10 * (abs(now[i]) + 10 * e.scales[n + i] / period)) {
                    fail("the motion is not periodic: after ", period, " s the equation of ",
                         name_of(e.dynamics().names, i), " is not what it was; give ",
                         e.cycles > 0 ? "the parameter that is the forcing's angular frequency"
                                      : "the true period");
                }
            }
        }
    }

    /// The phase in the middle of the longest gap between ascending phases, which repeat after 1.
    static Scalar clear_phase(const std::vector<Scalar>& phases) {
        Scalar widest = phases.front() + 1 - phases.back();
        Scalar middle = phases.back() + widest / 2;
        for (std::size_t k = 1; k < phases.size(); ++k) {
            if (phases[k] - phases[k - 1] > widest) {
                widest = phases[k] - phases[k - 1];
                middle = phases[k - 1] + widest / 2;
            }
        }
        return middle;
    }

private:
    /// The ways to seed the nodes, in the order in which they are tried.
    enum class Seed {
        /// Half a period forward and half backward, which magnifies the guess's error by only the
        /// square root of the largest multiplier.
        both_ways,
        forward,
        /// Forward, but without the turns that the guess makes.
        in_place,
        /// Forward, after a dissipative motion has had time to settle, and for the time of its
        /// nearest return.
        settled,
    };

    static constexpr Index node_count = 8;
    static constexpr Scalar golden = 0.381966;

    Vector nudged() const {
        Vector x = guess_;
        // Only the velocities change, so that the state stays on its side of an event.
        for (Index i = x.size() / 2; i < x.size(); ++i) {
            x[i] += (0.002 + 0.001 * sin(Scalar(i * i))) * e_.scales[i];
        }
        return x;
    }

    /// Turns `OrbitOptions::held` and `holds_period` into conditions.
    void hold() {
        const OrbitOptions& options = e_.options;
        if (!options.held.empty() && (e_.is_forced || e_.is_hybrid)) {
            fail("entries of the start can be held only for a free orbit without events or "
                 "contacts; leave out held");
        }
        if (options.holds_period && !e_.is_forced && !e_.is_conservative) {
            fail("the system is not conservative, so its orbit has a period of its own; leave out "
                 "holds_period");
        }
        for (const std::string& name : options.held) {
            const bool is_rate = name.ends_with('\'');
            held_.push_back(
                e_.system().coordinate_index(name.substr(0, name.size() - (is_rate ? 1 : 0))) +
                (is_rate ? e_.width() / 2 : 0));
        }
        e_.holds_period = e_.holds_period || (e_.is_conservative && options.holds_period);
        e_.holds_energy = e_.is_conservative && !options.holds_period && held_.empty();
    }

    /// Fixes the held entries, and a free orbit's phase by the Poincaré section through the first
    /// node that is orthogonal to the motion.
    void set_sections(const Vector& u) {
        const auto count = static_cast<Index>(held_.size());
        const Index for_energy = e_.is_conservative && !e_.holds_period && count > 0 ? 1 : 0;
        const bool needs_phase = !e_.is_forced && count == for_energy;
        e_.anchor = e_.node(u, 0);
        e_.sections = zeros<Scalar>(e_.width(), count + (needs_phase ? 1 : 0));
        for (Index k = 0; const Index entry : held_) {
            e_.sections(entry, k++) = 1;
            e_.anchor[entry] = guess_[entry];
        }
        for (Index i = 0; i < e_.width() && needs_phase; ++i) {
            e_.sections(i, count) = e_.shot(u).rates(i, 0) / (e_.scales[i] * e_.scales[i]);
        }
    }

    /// Lets the orbit drift along the symmetries, if it may do so along `any`, or else along those
    /// in which a motion never turns back.
    void set_closure(const FlowResult& run, const Vector& first, const Vector& end,
                     bool may_advance, bool any) {
        const Index n = e_.width() / 2;
        const auto runs = [&](Index i) { return run.lowest[n + i] * run.highest[n + i] > 0; };
        e_.closure = Closure<Scalar>(n);
        e_.forget();
        const std::vector<Index> all = indices(n);
        if (may_advance && (any || std::any_of(all.begin(), all.end(), runs))) {
            e_.closure.drifts = shifts_of(e_.dynamics());
            const std::vector<Index>& own = e_.closure.drifts.own;
            if (!any && std::none_of(own.begin(), own.end(), runs)) {
                e_.closure.drifts = {};
            }
        }
        e_.closure.fit(e_.dynamics(), may_advance ? lengths_ : zeros<Scalar>(n), first, end);
    }

    /// The motion from x over some eighths of a period, with a sample at each.
    FlowResult sampled(const Vector& u, const Vector& x, int eighths) {
        return e_.motion(u, x, 0, Scalar(eighths) / node_count, std::abs(eighths));
    }

    Vector forward(const Vector& x, Scalar period, bool may_advance, bool any_drift,
                   Scalar phase = 0) {
        const Vector u = e_.point(dense(x), 0, period, e_.value(frame_));
        FlowResult run = sampled(u, x, node_count);
        Matrix nodes(e_.width(), node_count);
        for (Index k = 0; const FlowPoint& sample : run.samples) {
            std::copy_n(sample.x.data(), e_.width(), column_of(nodes, k++));
        }
        if (e_.is_hybrid) {
            std::vector<Scalar> phases{0};
            for (const FlowEvent& event : run.events) {
                phases.push_back((event.what.time - e_.options.time) / period);
            }
            phase = phase > 0 ? phase : clear_phase(phases);
            run = e_.motion(u, e_.motion(u, x, 0, phase).end.x, phase, phase + 1);
            nodes = dense(run.start);
        }
        set_closure(run, run.start, run.end.x, may_advance, any_drift);
        return e_.point(nodes, e_.is_hybrid ? phase : 0, period, e_.value(frame_));
    }

    Vector both_ways(bool may_advance) {
        constexpr int half = node_count / 2;
        const FlowResult ahead = sampled(frame_, guess_, half);
        // Backward in time a damped motion grows, and may blow up.
        const std::size_t most_steps = std::exchange(e_.most_steps, 2 * ahead.steps + 50);
        const auto behind = unless_refused([&] { return sampled(frame_, guess_, -half); });
        e_.most_steps = most_steps;
        if (!behind) {
            return {};
        }
        set_closure(ahead, behind->end.x, ahead.end.x, may_advance, false);
        const Closure<Scalar>& closure = e_.closure;
        const Vector drift = moved(closure.advance(behind->end.x, ahead.end.x), -1, closure.turns);
        const Vector gap = moved(moved(ahead.end.x, -1, closure.image(behind->end.x)), -1, drift);
        const auto end =
            unless_refused([&] { return e_.motion(frame_, ahead.end.x, 0.5, 1).end.x; });
        if (end &&
            e_.relative(closure.without_drift(moved(*end, -1, closure.image(guess_))).data()) <
                e_.relative(gap.data()) / 2) {
            return {};
        }
        Matrix nodes(e_.width(), node_count);
        for (Index k = 0; k < node_count; ++k) {
            const auto place = static_cast<std::size_t>(k < half ? k : node_count - k);
            const Vector x = k < half    ? ahead.samples[place].x
                             : k == half ? moved(ahead.end.x, -0.5, gap)
                                         : moved(closure.image(behind->samples[place].x), 1, drift);
            std::copy_n(x.data(), x.size(), column_of(nodes, k));
        }
        return e_.point(nodes, 0, e_.period(frame_), e_.value(frame_));
    }

    /// The time, in guessed periods, of the first return to x that is about as near as any.
    Scalar return_time(const Vector& x) {
        constexpr int per_period = 100;
        const FlowResult run = e_.motion(frame_, x, 0, 4, 4 * per_period);
        std::vector<Scalar> gaps;
        for (const FlowPoint& sample : run.samples) {
            e_.closure.fit(e_.dynamics(), lengths_, x, sample.x);
            gaps.push_back(e_.relative(
                e_.closure.without_drift(moved(sample.x, -1, e_.closure.image(x))).data()));
        }
        Scalar nearest = std::numeric_limits<Scalar>::infinity();
        Scalar time = 1;
        for (std::size_t k = 2; k + 1 < gaps.size(); ++k) {
            if (gaps[k] < gaps[k - 1] && gaps[k] <= gaps[k + 1] && 2 * gaps[k] + 0.1 < nearest) {
                nearest = gaps[k];
                time = Scalar(k) / per_period;
            }
        }
        return time;
    }

    /// The nodes for one attempt, or none if it does not apply.
    Vector seeded(Seed seed, bool may_advance) {
        const Scalar period = e_.period(frame_);
        switch (seed) {
        case Seed::both_ways: return e_.is_hybrid ? Vector() : both_ways(may_advance);
        case Seed::forward: return forward(guess_, period, may_advance, false);
        case Seed::in_place:
            return all_zero(e_.closure.turns) && e_.closure.drifts.own.empty()
                       ? Vector()
                       : forward(guess_, period, false, false);
        default: break;
        }
        Vector x = guess_;
        if (!e_.is_conservative && held_.empty()) {
            const Scalar periods = std::clamp<Scalar>(round(1e6 / Scalar(most_steps_)), 2, 20);
            const Vector before = e_.motion(frame_, guess_, 0, periods - 1).end.x;
            const FlowResult last = e_.motion(frame_, before, periods - 1, periods);
            x = last.end.x;
            dies_down_ =
                !e_.is_forced && e_.relative(moved(last.highest, -1, last.lowest).data()) < 0.5;
        }
        const bool is_fixed = e_.is_forced || e_.holds_period;
        return forward(x, period * (is_fixed ? 1 : return_time(x)), may_advance, true);
    }

    /// Newton's method with a trust region, and a line search that may go uphill for two steps.
    Vector converged(Vector u) {
        const Scalar first_period = e_.period(u);
        const Vector fixed = across_parameter(u);
        const Vector first_scales = e_.scales;
        std::vector<Scalar> misses;
        // A motion of very many steps is given fewer trials, so that a wild guess ends soon.
        const std::size_t budget = e_.spent_steps + 30'000 + 8 * e_.shot(u).steps;
        for (Scalar trust = 1; misses.empty() || (misses.size() < 40 && e_.spent_steps < budget);) {
            e_.rescale(u, 1);
            require_in_reach(u, first_period, first_scales);
            if (e_.is_root({u})) {
                return e_.accepted({u}, fixed);
            }
            misses.push_back(e_.miss(u));
            const Vector step = e_.solve({u}, fixed, 0);
            const Scalar allowed = *std::max_element(
                misses.end() - std::min<std::ptrdiff_t>(3, std::ssize(misses)), misses.end());
            Scalar share = std::min(
                {Scalar(1), trust / e_.move(step), 0.25 * e_.period(u) / abs(e_.period(step))});
            trust = share < 1 ? 2 * trust : 1;
            const auto is_better = [&] {
                return unless_refused([&] {
                           return e_.miss(moved(u, share, step));
                       }).value_or(allowed) < (1 - share / 10) * allowed;
            };
            for (int halvings = 0; !is_better(); share /= 2) {
                trust = 1;
                if (++halvings > 6 || e_.spent_steps > budget) {
                    // Narrow features and events may leave a few times the usual noise.
                    if (misses.back() <= 100 * e_.noise(u)) {
                        return u;
                    }
                    give_up(misses.back());
                }
            }
            u = moved(u, share, step);
        }
        give_up(misses.back());
    }

    [[noreturn]] void give_up(Scalar miss) const {
        if (dies_down_) {
            fail("the motion dies down towards an equilibrium");
        }
        fail("Newton's method stalls where the motion misses its start by ", miss, " of its size");
    }

    void require_in_reach(const Vector& u, Scalar first_period, const Vector& first_scales) {
        Scalar grown = 0;
        for (Index i = 0; i < e_.width(); ++i) {
            grown = std::max(grown, e_.scales[i] / first_scales[i]);
        }
        if (grown > 1e6) {
            fail("the motion grows without bound");
        }
        if (e_.period(u) < first_period / 20 || e_.period(u) > 20 * first_period) {
            dies_down_ ? give_up(0) : fail("the period moves off to ", e_.period(u), " s");
        }
        const auto& shot = e_.shot(u);
        if (!e_.is_forced && e_.relative(moved(shot.highest, -1, shot.lowest).data()) < 1e-5) {
            fail("the search ends on an equilibrium");
        }
    }

    Vector solved(Vector u, Scalar step_tolerance) {
        e_.rescale(u, 1);
        set_sections(u);
        u = converged(u);
        e_.limit_steps(5 * e_.shot(u).steps);
        e_.step_tolerance = step_tolerance;
        // A group of coordinates that has all but come to rest at zero is put exactly there, and
        // the rest are solved again in the scales of the orbit, in place of the guess's.
        for (int round = 0; round < 3; ++round) {
            const Vector before = e_.scales;
            e_.rescale(u, 0);
            Scalar shrunk = 1;
            for (Index i = 0; i < e_.width() / 2; ++i) {
                shrunk = std::min(shrunk, e_.scales[i] / before[i]);
                const bool rests =
                    std::max(e_.scales[i], abs(u[i])) <= tolerance::negligible * before[i];
                for (Index j = i; rests && j < u.size() - 3; j += e_.width() / 2) {
                    u[j] = 0;
                }
            }
            if (round > 0 && shrunk > 0.1) {
                break;
            }
            if (!e_.rescale(u, 0) && !e_.is_forced) {
                fail("the search ends on an equilibrium");
            }
            u = converged(u);
        }
        // Where disturbances grow much, even a miss within the noise would spoil the multipliers.
        for (int round = 0; round < 3 && e_.growth(u) > 30; ++round) {
            e_.forget();
            const Scalar miss = e_.miss(u);
            const Vector next = moved(u, 1, e_.solve({u}, across_parameter(u), 0));
            u = e_.miss(next) < miss ? next : u;
        }
        require_repeating(e_, u);
        e_.sections = {};
        return u;
    }

    OrbitEquations<Scalar>& e_;
    /// A point with the guess as its only node.
    Vector frame_;
    Vector guess_;
    Vector first_scales_;
    Vector lengths_;
    std::vector<Index> held_;
    std::size_t most_steps_ = 0;
    bool moves_ = false;
    bool dies_down_ = false;
};

} // namespace routh::detail
