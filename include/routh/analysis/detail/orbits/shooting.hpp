#pragma once

#include <routh/analysis/detail/orbits/closure.hpp>
#include <routh/analysis/detail/orbits/moved_trace.hpp>
#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/analysis/orbit_options.hpp>
#include <routh/core/error.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The results of integrating from each node of a point u to the next.
template <Real Scalar>
struct Shot {
    Column<Scalar> u;
    /// A column for each node: by how much its motion misses the next node, x' at the node, and the
    /// end of its motion.
    Dense<Scalar> misses;
    Dense<Scalar> rates;
    Dense<Scalar> ends;
    /// For each node, the derivatives of that end by the node, the period and the parameter.
    std::vector<Dense<Scalar>> maps;
    /// The bounds of each entry of x over the period.
    Column<Scalar> lowest;
    Column<Scalar> highest;
    /// The phases of events and impacts.
    std::vector<Scalar> events = {};
    std::size_t steps = 0;
    /// The motions, if they have been sampled.
    std::vector<FlowResult> runs = {};

    Column<Scalar> extents() const { return moved(highest, -1, lowest); }
};

/// The integrations of multiple shooting. A point u has the states x = (q, v) at K nodes, evenly
/// spaced over a period; then the phase of the first node, which is no unknown; the period T; and
/// the parameter p. A phase is a time after `options.time`, in periods.
template <Real Scalar>
class Shooting {
public:
    using Vector = Column<Scalar>;
    using Matrix = Dense<Scalar>;

    /// The parameter is empty for a single orbit, and for a backbone.
    Shooting(const Lagrangian<>& given, OrbitOptions settings, std::string name)
        : options(std::move(settings)), parameter(std::move(name)), closure(given.size()),
          start_time(options.time), system_(given) {
        if (!parameter.empty()) {
            followed_.push_back(given.parameter_index(parameter));
        }
        events_ = events_for(system_);
        is_hybrid = !events_.empty() || dynamics().has_contacts();
        has_switches = !is_hybrid && may_jump(system_);
    }

    const Lagrangian<>& system() const { return system_; }
    const Dynamics& dynamics() const { return dynamics_of(system_); }
    const std::vector<Event>& events() const { return events_; }
    /// The index of the parameter, if there is one.
    const std::vector<std::size_t>& followed() const { return followed_; }

    /// The size of x.
    Index width() const { return closure.signs.size(); }
    /// How many entries of u belong to the nodes.
    static Index node_entries(const Vector& u) { return u.size() - 3; }
    Index node_count(const Vector& u) const { return node_entries(u) / width(); }
    Vector node(const Vector& u, Index k) const { return u.segment(k * width(), width()); }
    static Scalar period(const Vector& u) { return u[u.size() - 2]; }
    static Scalar value(const Vector& u) { return u[u.size() - 1]; }

    Scalar phase(const Vector& u, Index k) const {
        return u[node_entries(u)] + Scalar(k) / Scalar(node_count(u));
    }

    /// The time of node k, in s.
    Scalar time(const Vector& u, Index k) const { return options.time + phase(u, k) * period(u); }

    /// The phase of `start_time`, from 0 to below 1.
    Scalar start_phase(const Vector& u) const {
        const Scalar laps = (start_time - options.time) / period(u);
        const bool is_whole = abs(laps - round(laps)) <= rounding<Scalar>() * abs(laps);
        return is_whole ? 0 : laps - std::floor(laps);
    }

    /// The period of a response at a value of its frequency.
    Scalar period_at(Scalar frequency) const {
        return (is_in_hertz ? 1 : 2 * std::numbers::pi) * cycles / frequency;
    }

    /// The point with these nodes, as columns.
    static Vector point(const Matrix& nodes, Scalar phase, Scalar period, Scalar value) {
        Vector u(nodes.size() + 3);
        std::copy_n(nodes.data(), nodes.size(), u.data());
        u[nodes.size()] = phase;
        u[nodes.size() + 1] = period;
        u[nodes.size() + 2] = value;
        return u;
    }

    /// Gives the system a value of the parameter.
    void bind(Scalar value) {
        if (!followed_.empty() && dynamics().parameters[followed_[0]] != value) {
            system_ = system_.with_parameter(parameter, value);
            events_ = events_for(system_);
        }
    }

    /// Asks for the motion from x between two phases, with the period and the parameter of u, and
    /// with some evenly spaced samples from its start on.
    FlowRequest request(const Vector& u, const Vector& x, Scalar from, Scalar to,
                        Index samples = 0) {
        bind(value(u));
        FlowRequest wanted;
        wanted.start = x;
        wanted.time = options.time + from * period(u);
        wanted.duration = (to - from) * period(u);
        wanted.times.reserve(static_cast<std::size_t>(samples));
        for (Index k = 0; k < samples; ++k) {
            wanted.times.push_back(wanted.time + wanted.duration * Scalar(k) / Scalar(samples));
        }
        wanted.events = events_;
        wanted.sample_slopes = false;
        wanted.tolerance = step_tolerance;
        // A little below the mean step of the last shot, so that it is seldom rejected.
        wanted.first_step = shot_.steps > 0 ? 0.8 * period(u) / Scalar(shot_.steps) : 0;
        wanted.max_steps = most_steps * static_cast<std::size_t>(std::ceil(abs(to - from)) + 1);
        return wanted;
    }

    FlowResult motion(const Vector& u, const Vector& x, Scalar from, Scalar to, Index samples = 0) {
        return integrated(request(u, x, from, to, samples));
    }

    /// The motion from node k to the next, with its samples as a trace.
    FlowResult traced(const Vector& u, Index k, Index samples) {
        FlowRequest wanted = request(u, node(u, k), phase(u, k), phase(u, k + 1), samples);
        wanted.is_traced = true;
        return integrated(wanted);
    }

    /// A motion with any samples as a trace, and with `end.slopes` by x, by T and by p.
    FlowResult slopes(const Vector& u, const Vector& x, Scalar from, Scalar to, Index samples = 0) {
        const Index m = width();
        FlowRequest wanted = request(u, x, from, to, samples);
        wanted.is_traced = true;
        wanted.sample_slopes = true;
        wanted.directions = identity<Scalar>(m);
        wanted.parameters = followed_;
        wanted.by_start_time = feels_start_time(from);
        if (options.events_of) {
            wanted.events_of = [this](const Lagrangian<>& own) { return events_for(own); };
        }
        FlowResult result = integrated(wanted);
        const Matrix found = std::exchange(result.end.slopes, zeros<Scalar>(m, m + 2));
        std::copy_n(found.data(), m * m, result.end.slopes.data());
        for (Index i = 0; i < m; ++i) {
            result.end.slopes(i, m) =
                (to - from) * result.end.rate[i] +
                (wanted.by_start_time ? from * found(i, found.cols() - 1) : 0);
            result.end.slopes(i, m + 1) = followed_.empty() ? 0 : found(i, m);
        }
        return result;
    }

    /// The phase of the first node without events. A node on a jump of the forces would count that
    /// jump twice or not at all. Jumps tend to lie at simple phases, as at t = 0 or where v = 0, so
    /// the nodes of a system with switches lie at others.
    Scalar first_phase() const { return has_switches && options.held.empty() ? 0.0371 : 0; }

    /// Nodes that begin at the phase 0, each moved along its motion to begin at `first_phase`.
    Vector off_switches(Vector u) {
        if (const Scalar shift = first_phase(); shift > 0) {
            for (Index k = 0; k < node_count(u); ++k) {
                const Vector x = motion(u, node(u, k), phase(u, k), phase(u, k) + shift).end.x;
                std::copy_n(x.data(), width(), u.data() + k * width());
            }
            u[node_entries(u)] = shift;
        }
        return u;
    }

    /// Shoots from the nodes of u, unless that was done last.
    const Shot<Scalar>& shot(const Vector& u) {
        if (shot_tolerance_ == step_tolerance && shot_.u.size() == u.size() &&
            std::equal(u.data(), u.data() + u.size(), shot_.u.data())) {
            bind(value(u));
            return shot_;
        }
        if (!(period(u) > 0)) {
            fail("the period shrinks to nothing");
        }
        // With more columns a run of its own is cheaper, and an event may move past a sample.
        const bool is_sampled =
            std::exchange(expects_root_, false) && samples_roots && width() <= 8 && !is_hybrid;
        shot_ = new_shot(u, is_sampled ? samples_per_node(u) : 0);
        shot_tolerance_ = step_tolerance;
        return shot_;
    }

    /// Drops the last shot, which is out of date once the closure has changed.
    void forget() { shot_tolerance_ = 0; }

    /// An even number of samples that is likely to resolve the motion from a node, judged by the
    /// steps of the last shot.
    Index samples_per_node(const Vector& u) const {
        const Index fewest = is_hybrid ? 512 : 64;
        const Index count = std::max<Index>(
            {fewest, 4 * Index{options.harmonics}, 2 * static_cast<Index>(shot_.steps)});
        return 2 * (count / node_count(u) / 2 + 1);
    }

    /// Limits the steps of a period to ten times those of a good one, so that a trial that has gone
    /// astray ends soon.
    void limit_steps(std::size_t steps) { most_steps = 500 + 10 * steps; }

    OrbitOptions options;
    std::string parameter;
    /// Whether there are events or contacts. A node must keep clear of them, so there is only one.
    bool is_hybrid = false;
    /// Whether there are none of those, but forces that may jump, such as `sign(v)`.
    bool has_switches = false;
    /// If it is positive, T = 2π cycles / p, or cycles / p for a frequency in Hz.
    int cycles = 0;
    bool is_in_hertz = false;
    Closure<Scalar> closure;
    /// The time of the states that are given and reported. `choose_time_origin` may move
    /// `options.time` away from it.
    Scalar start_time;
    Scalar step_tolerance = tolerance::given;
    /// The limit on the time steps of a period.
    std::size_t most_steps = 50'000;
    /// The time steps of all motions so far.
    std::size_t spent_steps = 0;
    /// Whether a shot that is likely to be a root takes the samples for its `OrbitPath` too.
    bool samples_roots = false;

protected:
    /// Says whether the next shot is likely to be a root.
    void expect_root(bool is_likely) { expects_root_ = is_likely; }

    /// Lets the last shot stand for a point that differs from its own by no more than the noise.
    void reuse_shot_for(const Vector& u) {
        for (Index k = 0; k < std::ssize(shot_.runs); ++k) {
            move_samples(k, u);
        }
        shot_.u = u;
    }

private:
    /// Whether the motion from a phase changes with the time at which it starts.
    bool feels_start_time(Scalar phase) const { return cycles > 0 && phase != 0; }

    /// Moves the last shot's samples from node k on to those of a point u, to first order.
    void move_samples(Index k, const Vector& u) {
        const Index m = width();
        FlowResult& run = shot_.runs[static_cast<std::size_t>(k)];
        const Vector step = moved(u, -1, shot_.u);
        const Scalar stretch = period(step) / period(shot_.u);
        const Scalar delay = phase(u, k) * period(step);
        // By the node, T and p, as in a map.
        Vector change(m + 2);
        std::copy_n(step.data() + k * m, m, change.data());
        change[m] = period(step);
        change[m + 1] = value(step);
        run.end.x = moved(run.end.x, 1,
                          times_vector<Scalar>(shot_.maps[static_cast<std::size_t>(k)], change));
        run.end.time += stretch * (run.end.time - options.time);
        // By the node, p and the start's time, as far as the run has those columns.
        change[m] = followed_.empty() ? delay : value(step);
        change[m + 1] = delay;
        move_trace(run, change.data(), stretch, options.time,
                   feels_start_time(phase(u, k)) ? 0 : delay);
    }

    /// Runs a request, and counts its steps. One that fails is charged a quarter of its limit.
    FlowResult integrated(const FlowRequest& wanted) {
        const std::size_t before = std::exchange(spent_steps, spent_steps + wanted.max_steps / 4);
        FlowResult result = flow_map(system_, wanted);
        spent_steps = before + result.steps;
        return result;
    }

    std::vector<Event> events_for(const Lagrangian<>& own) const {
        std::vector<Event> all = options.events_of ? options.events_of(own) : options.events;
        for (Event& event : all) {
            event.stop = false;
        }
        return all;
    }

    Shot<Scalar> new_shot(const Vector& u, Index samples) {
        const Index count = node_count(u);
        const Matrix blank = zeros<Scalar>(width(), count);
        Shot<Scalar> next{u, blank, blank, blank, {}, node(u, 0), node(u, 0)};
        for (Index k = 0; k < count; ++k) {
            FlowResult run = slopes(u, node(u, k), phase(u, k), phase(u, k + 1), samples);
            if (!all_finite(run.end.slopes)) {
                fail("the disturbances of the motion overflow");
            }
            const Vector target = k + 1 < count ? node(u, k + 1) : closure.image(node(u, 0));
            for (Index i = 0; i < width(); ++i) {
                next.misses(i, k) = run.end.x[i] - target[i];
                next.rates(i, k) = run.start_rate[i];
                next.ends(i, k) = run.end.x[i];
                next.lowest[i] = std::min(next.lowest[i], run.lowest[i]);
                next.highest[i] = std::max(next.highest[i], run.highest[i]);
            }
            for (const FlowEvent& event : run.events) {
                next.events.push_back((event.what.time - options.time) / period(u));
            }
            next.steps += run.steps;
            next.maps.push_back(std::move(run.end.slopes));
            if (samples > 0) {
                next.runs.push_back(std::move(run));
            }
        }
        closure.remove_drift(column_of(next.misses, count - 1));
        return next;
    }

    Lagrangian<> system_;
    std::vector<Event> events_;
    std::vector<std::size_t> followed_;
    /// The last shot, and the tolerance of its steps.
    Shot<Scalar> shot_;
    Scalar shot_tolerance_ = 0;
    bool expects_root_ = false;
};

/// The phase in the middle of the longest gap between ascending phases, which repeat after 1.
template <Real Scalar>
Scalar clear_phase(const std::vector<Scalar>& phases) {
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

} // namespace routh::detail
