#pragma once

#include <routh/analysis/detail/orbits/closure.hpp>
#include <routh/analysis/detail/periodic/flow_map.hpp>
#include <routh/analysis/orbit_options.hpp>
#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_hints.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/least_squares.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <limits>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The equations of multiple shooting, as a curve for `CurveFollower`. A point u has the states
/// x = (q, v) at K nodes, evenly spaced over a period; then the phase of the first node, in
/// periods, which is no unknown; the period T; and the parameter p.
///
/// The motion from each node must end on the next. Further rows fix a forced orbit's period, a free
/// one's phase, and a conservative one's energy. Each conserved quantity makes one row redundant,
/// and each symmetry leaves a direction free, so the steps are damped least-squares solutions.
template <Real Scalar>
class OrbitEquations {
public:
    using Vector = Column<Scalar>;
    using Matrix = Dense<Scalar>;

    /// The residual and the Jacobian are kept here, for the last point that was evaluated.
    struct Iterate {
        Vector x;
    };

    /// What the motions from the nodes of one point have given.
    struct Shot {
        Vector u;
        /// A column for each node: its miss, x' at it, and the end of its motion.
        Matrix misses;
        Matrix rates;
        Matrix ends;
        /// For each node, the `slopes` of its motion.
        std::vector<Matrix> maps;
        /// Of each entry of x.
        Vector lowest;
        Vector highest;
        /// The phases of events and impacts.
        std::vector<Scalar> events;
        std::size_t steps = 0;
        /// The motions, if they have been sampled.
        std::vector<FlowResult> runs = {};
    };

    static constexpr const char* noun = "orbit";
    static constexpr Scalar shortest_step = 10 * tolerance::negligible;
    static constexpr bool is_square = false;

    /// The parameter is empty for a single orbit, and for a backbone.
    OrbitEquations(const Lagrangian<>& given, OrbitOptions settings, std::string name)
        : options(std::move(settings)), parameter(std::move(name)), closure(given.size()),
          scales(zeros<Scalar>(2 * given.size())), system_(given) {
        if (!parameter.empty()) {
            indices_.push_back(given.parameter_index(parameter));
        }
        bind_events();
        is_hybrid = !events_.empty() || dynamics().has_contacts();
    }

    const Lagrangian<>& system() const { return system_; }
    const Dynamics& dynamics() const { return dynamics_of(system_); }
    const std::vector<Event>& events() const { return events_; }
    /// The size of x.
    Index width() const { return scales.size(); }
    Index node_count(const Vector& u) const { return (u.size() - 3) / width(); }
    Vector node(const Vector& u, Index k) const { return u.segment(k * width(), width()); }
    static Scalar period(const Vector& u) { return u[u.size() - 2]; }
    static Scalar value(const Vector& u) { return u[u.size() - 1]; }

    /// The time of node k, in periods after `options.time`.
    Scalar phase(const Vector& u, Index k) const {
        return u[u.size() - 3] + Scalar(k) / Scalar(node_count(u));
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
        if (!indices_.empty() && dynamics().parameters[indices_[0]] != value) {
            system_ = system_.with_parameter(parameter, value);
            bind_events();
        }
    }

    /// The motion from x between two phases, with the period and the parameter of u, and with some
    /// evenly spaced samples from its start on.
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
        wanted.max_steps = most_steps * static_cast<std::size_t>(std::ceil(abs(to - from)) + 1);
        return wanted;
    }

    FlowResult motion(const Vector& u, const Vector& x, Scalar from, Scalar to, Index samples = 0) {
        const FlowRequest wanted = request(u, x, from, to, samples);
        return flow_map(system_, wanted);
    }

    /// The same, where `end.slopes` are the derivatives by x, by T and by p.
    FlowResult slopes(const Vector& u, const Vector& x, Scalar from, Scalar to, Index samples = 0) {
        const Index m = width();
        FlowRequest wanted = request(u, x, from, to, samples);
        wanted.directions = identity<Scalar>(m);
        wanted.parameters = indices_;
        wanted.by_start_time = cycles > 0 && from != 0;
        if (options.events_of) {
            wanted.events_of = [this](const Lagrangian<>& own) { return events_for(own); };
        }
        FlowResult result = flow_map(system_, wanted);
        const Matrix found = std::exchange(result.end.slopes, zeros<Scalar>(m, m + 2));
        std::copy_n(found.data(), m * m, result.end.slopes.data());
        for (Index i = 0; i < m; ++i) {
            result.end.slopes(i, m) =
                (to - from) * result.end.rate[i] +
                (wanted.by_start_time ? from * found(i, found.cols() - 1) : 0);
            result.end.slopes(i, m + 1) = indices_.empty() ? 0 : found(i, m);
        }
        return result;
    }

    /// Shoots from the nodes of u, unless that was done last.
    const Shot& shot(const Vector& u) {
        if (shot_tolerance_ == step_tolerance && shot_.u.size() == u.size() &&
            std::equal(u.data(), u.data() + u.size(), shot_.u.data())) {
            bind(value(u));
            return shot_;
        }
        if (!(period(u) > 0)) {
            fail("the period shrinks to nothing");
        }
        const Index m = width();
        const Index count = node_count(u);
        const Matrix blank = zeros<Scalar>(m, count);
        Shot next{u, blank, blank, blank, {}, node(u, 0), node(u, 0), {}};
        const Index samples =
            std::exchange(is_close_, false) && samples_roots ? samples_per_node(u) : 0;
        for (Index k = 0; k < count; ++k) {
            FlowResult run = slopes(u, node(u, k), phase(u, k), phase(u, k + 1), samples);
            const Vector target = k + 1 < count ? node(u, k + 1) : closure.image(node(u, 0));
            for (Index i = 0; i < m; ++i) {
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
            if (!all_finite(run.end.slopes)) {
                fail("the disturbances of the motion overflow");
            }
            next.maps.push_back(std::move(run.end.slopes));
            if (samples > 0) {
                next.runs.push_back(std::move(run));
            }
        }
        closure.remove_drift(column_of(next.misses, count - 1));
        shot_tolerance_ = step_tolerance;
        spent_steps += next.steps;
        return shot_ = std::move(next);
    }

    /// An even number of samples that is likely to resolve the motion from a node, by the last
    /// shot.
    Index samples_per_node(const Vector& u) const {
        const Index count = std::max<Index>(
            {is_hybrid ? 512 : 32, 4 * options.harmonics, 2 * static_cast<Index>(shot_.steps)});
        return 2 * (count / node_count(u) / 2 + 1);
    }

    /// Allows a period some times the steps that a good one has taken, so that a trial that has
    /// gone astray ends soon.
    void limit_steps(std::size_t steps) { most_steps = 500 + 10 * steps; }

    /// Has the next `shot` taken anew, as it must be when the closure has changed.
    void forget() { shot_tolerance_ = 0; }

    /// Sets the `scales` from the extremes of a motion through the first node of u. Each is the
    /// largest among the coordinates that are coupled, converted by the masses, and at least
    /// `memory` times what it was. Returns whether anything moves by more than rounding.
    bool rescale(const Vector& u, const Vector& lowest, const Vector& highest, Scalar memory) {
        const Index n = width() / 2;
        const Scalar radian = period(u) / (2 * std::numbers::pi);
        const Scalar time = options.time + phase(u, 0) * period(u);
        Vector a(n);
        dynamics().accelerate(u.data(), u.data() + n, time, a.data());
        const Point first{u.data(), u.data() + n, time, a.data()};
        Coupling<Scalar> coupling = coupling_at(dynamics(), first);
        std::vector<Scalar> lengths(static_cast<std::size_t>(n));
        std::vector<Scalar> speeds = lengths;
        std::vector<Scalar> noise = lengths;
        add_rounding_at(dynamics(), first, noise.data());
        for (std::size_t k = 0; k < noise.size(); ++k) {
            const auto i = static_cast<Index>(k);
            lengths[k] = (highest[i] - lowest[i]) / 2;
            speeds[k] = std::max(highest[n + i], -lowest[n + i]);
            noise[k] = epsilon<Scalar>() * abs(u[i]) + radian * radian * noise[k];
        }
        coupling.spread(lengths);
        coupling.spread(speeds);
        coupling.spread(noise);
        bool moves = false;
        rounding_ = 0;
        for (std::size_t k = 0; k < noise.size(); ++k) {
            const auto i = static_cast<Index>(k);
            const Scalar floor = noise[k] / tolerance::negligible;
            moves = moves || lengths[k] > 1000 * noise[k];
            // What rests exactly at zero has no length of its own, and any will do.
            const Scalar length = std::max({lengths[k], floor, memory * scales[i]});
            const Scalar weight = coupling.weights[k] > 0 ? coupling.weights[k] : 1;
            scales[i] = length > 0 ? length : 1 / weight;
            scales[n + i] = std::max({speeds[k], memory * scales[n + i], floor / radian});
            scales[n + i] = length > 0 && scales[n + i] > 0 ? scales[n + i] : scales[i] / radian;
            rounding_ = std::max(rounding_, noise[k] / scales[i]);
        }
        period_scale_ = period(u);
        return moves;
    }

    bool rescale(const Vector& u, Scalar memory) {
        const Shot& found = shot(u);
        return rescale(u, found.lowest, found.highest, memory);
    }

    /// The largest ratio of a change of x to the `scales`.
    Scalar relative(const Scalar* change) const {
        Scalar largest = 0;
        for (Index i = 0; i < width(); ++i) {
            largest = std::max(largest, abs(change[i]) / scales[i]);
        }
        return largest;
    }

    /// The most by which the motion from one node magnifies a scaled change of it.
    Scalar growth(const Vector& u) {
        Scalar largest = 0;
        for (const Matrix& map : shot(u).maps) {
            for (Index j = 0; j < width(); ++j) {
                largest = std::max(largest, relative(column_of(map, j)) * scales[j]);
            }
        }
        return largest;
    }

    /// The norm of the scaled residual.
    Scalar miss(const Vector& u) {
        const Shot& found = shot(u);
        Scalar sum = 0;
        for (Index k = 0; k < found.misses.size(); ++k) {
            const Scalar share = found.misses(k) / scales[k % width()];
            sum += share * share;
        }
        conditions(u,
                   [&sum](const Vector& row) { sum += row[row.size() - 1] * row[row.size() - 1]; });
        return sqrt(sum);
    }

    /// The `miss` that the integration's error and rounding may leave.
    Scalar noise(const Vector& u) {
        return std::max<Scalar>(100, 10 * growth(u)) * (step_tolerance + rounding_);
    }

    /// p·v − L at x, with its rounding estimate, and then its derivatives by x and by the
    /// parameter.
    std::vector<Measured> energy_terms(const Scalar* x) {
        const auto n = static_cast<std::size_t>(width() / 2);
        if (energy_.outputs().empty()) {
            const Model& model = *dynamics().model;
            Graph g = model.recording.graph;
            Id total = g.subtract(Graph::zero, model.lagrangian);
            for (std::size_t i = 0; i < n; ++i) {
                total = g.add(total, g.multiply(model.momenta[i], g.leaf(Op::velocity, i)));
            }
            std::vector<Id> terms{total};
            for (const Op leaf : {Op::position, Op::velocity}) {
                terms = concatenated(terms, gradient(g, {total}, {Graph::one}, leaf, n));
            }
            terms.push_back(indices_.empty()
                                ? Graph::zero
                                : ForwardSweeps(g, {total}).by(Op::parameter, indices_[0])[0]);
            energy_ = Evaluator(g, terms);
        }
        return energy_({x, x + n, options.time, nullptr, dynamics().parameters.data()});
    }

    /// The most that the energy at x changes with one entry, over its scale.
    Scalar energy_scale(const Scalar* x) {
        const std::vector<Measured> terms = energy_terms(x);
        Scalar largest = 0;
        for (Index i = 0; i < width(); ++i) {
            largest =
                std::max(largest, abs(terms[static_cast<std::size_t>(i) + 1].value) * scales[i]);
        }
        return largest;
    }

    Scalar energy(const Vector& x) const {
        const Index n = width() / 2;
        const Scalar* const terms =
            dynamics().run(Outputs::energies, {x.data(), x.data() + n, options.time});
        Scalar sum = -terms[0];
        for (Index i = 0; i < n; ++i) {
            sum += terms[2 + i] * x[n + i];
        }
        return sum;
    }

    // The next members are those that `CurveFollower` asks for.

    /// Nothing restores a free orbit's phase, whose rounding extrapolation would magnify.
    bool extrapolates() const { return is_forced; }

    Iterate at(const Vector& u) const { return {u}; }

    Iterate evaluate(Vector u) const {
        if (cycles > 0) {
            u[u.size() - 2] = 2 * std::numbers::pi * cycles / value(u);
        }
        return {std::move(u)};
    }

    bool is_root(const Iterate& iterate) { return miss(iterate.x) <= noise(iterate.x); }

    /// The root after one more step of Newton's method, which is too short to shoot again for.
    Vector accepted(const Iterate& root, const Vector& normal) {
        const Vector step = solve(root, normal, 0);
        is_close_ = false;
        if (!(sqrt(dot(across(step), step)) <= 1000 * noise(root.x))) {
            return root.x;
        }
        return shot_.u = evaluate(moved(root.x, 1, step)).x;
    }

    /// The metric is the mean over the nodes, in the `scales`, with T and p in theirs.
    Vector across(Vector direction) const {
        const Vector unit = units(direction);
        const Index nodes = direction.size() - 3;
        for (Index j = 0; j < direction.size(); ++j) {
            direction[j] = j == nodes ? 0 : direction[j] / (unit[j] * unit[j]);
            direction[j] /= j < nodes ? Scalar(node_count(unit)) : 1;
        }
        return direction;
    }

    Scalar move(Vector step) const {
        step[step.size() - 1] = 0;
        return sqrt(dot(across(step), step));
    }

    Vector solve(const Iterate& iterate, const Vector& normal, Scalar advance) {
        const Vector& u = iterate.x;
        const Shot& found = shot(u);
        const Index m = width();
        const Index size = u.size();
        const Index count = node_count(u);
        Vector unit = units(u);
        // All the steps from one guess keep to the same phase condition.
        if (advance != 0 || u[0] != next_iterate_ || heading_.size() != size - 3) {
            heading_ = found.rates;
        }
        // What is fixed is left out of the solve, and so stays exactly as it is.
        const bool is_fixed = std::count(normal.data(), normal.data() + size - 1, 0) == size - 1;
        unit[size - 1] = is_fixed && advance == 0 ? 0 : span;
        unit[size - 2] = holds_period ? 0 : unit[size - 2];
        DampedLeastSquares<Scalar> problem(size, tolerance::negligible);
        Vector row(size + 1);
        const auto add = [&] {
            for (Index j = 0; j < size; ++j) {
                row[j] *= unit[j];
            }
            problem.add(row.data());
        };
        Matrix block(m, 2 * m + 2);
        for (Index k = 0; k < count; ++k) {
            // The derivatives of the miss by this node, T, p, and the next node.
            std::fill_n(block.data(), block.size(), Scalar(0));
            set_columns(block, 0, found.maps[static_cast<std::size_t>(k)]);
            for (Index j = 0; j < m; ++j) {
                block(j, m + 2 + j) = k + 1 < count ? -1 : -closure.signs[j];
            }
            for (Index j = 0; j < block.cols() && k + 1 == count; ++j) {
                closure.remove_drift(column_of(block, j));
            }
            for (Index i = 0; i < m; ++i) {
                std::fill_n(row.data(), size + 1, Scalar(0));
                for (Index j = 0; j < m; ++j) {
                    row[k * m + j] += block(i, j) / scales[i];
                    row[(k + 1) % count * m + j] += block(i, m + 2 + j) / scales[i];
                }
                row[size - 2] = block(i, m) / scales[i];
                row[size - 1] = block(i, m + 1) / scales[i];
                row[size] = advance == 0 ? -found.misses(i, k) / scales[i] : 0;
                add();
            }
        }
        conditions(u, [&](const Vector& condition) {
            row = condition;
            row[size] = advance == 0 ? -condition[size] : 0;
            add();
        });
        if (const Scalar length = scaled_norm(normal, unit, size); length > 0) {
            for (Index j = 0; j < size; ++j) {
                row[j] = normal[j] / length;
            }
            row[size] = advance / length;
            add();
        }
        Vector step = problem.solution();
        for (Index j = 0; j < size; ++j) {
            step[j] *= unit[j];
        }
        is_close_ = advance == 0 && move(step) < sqrt(10 * step_tolerance);
        next_iterate_ = advance == 0 ? u[0] + step[0] : std::numeric_limits<Scalar>::quiet_NaN();
        return step;
    }

    OrbitOptions options;
    std::string parameter;
    /// Whether there are events or contacts. A node must keep clear of them, so there is only one.
    bool is_hybrid = false;
    bool is_forced = false;
    bool is_conservative = false;
    bool holds_period = false;
    /// Whether the energy is `datum`, or along a backbone `datum` + p.
    bool holds_energy = false;
    bool is_backbone = false;
    Scalar datum = 0;
    /// If it is positive, T = 2π cycles / p.
    int cycles = 0;
    Closure<Scalar> closure;
    /// The conditions c·(x − anchor) = 0 on the first node, as columns c. Without any, a free
    /// orbit's steps are orthogonal to its motion, summed over the nodes.
    Matrix sections;
    Vector anchor;
    /// The size of each entry of x, and of the parameter.
    Vector scales;
    Scalar span = 1;
    Scalar step_tolerance = tolerance::given;
    std::size_t most_steps = 50'000;
    /// Those of all shots so far.
    std::size_t spent_steps = 0;
    /// Whether a shot that is likely to be a root takes the samples for its `OrbitPath` too.
    bool samples_roots = false;

private:
    std::vector<Event> events_for(const Lagrangian<>& own) const {
        std::vector<Event> all = options.events_of ? options.events_of(own) : options.events;
        for (Event& event : all) {
            event.stop = false;
        }
        return all;
    }

    void bind_events() { events_ = events_for(system_); }

    /// The scale of each entry of u.
    Vector units(Vector u) const {
        for (Index j = 0; j < u.size() - 3; j += width()) {
            std::copy_n(scales.data(), width(), u.data() + j);
        }
        u[u.size() - 3] = 0;
        u[u.size() - 2] = period_scale_;
        u[u.size() - 1] = span;
        return u;
    }

    static Scalar scaled_norm(const Vector& row, const Vector& unit, Index size) {
        Scalar sum = 0;
        for (Index j = 0; j < size; ++j) {
            sum += row[j] * unit[j] * row[j] * unit[j];
        }
        return sqrt(sum);
    }

    /// Passes on each further equation as its gradient by u and then its residual, both divided by
    /// the scaled length of the gradient without the parameter.
    template <class Take>
    void conditions(const Vector& u, const Take& take) {
        const Index m = width();
        const Index size = u.size();
        const Vector unit = units(u);
        Vector row = zeros<Scalar>(size + 1);
        const auto pass = [&] {
            if (const Scalar length = scaled_norm(row, unit, size - 1); length > 0) {
                take(row /= length);
            }
            std::fill_n(row.data(), size + 1, Scalar(0));
        };
        if (cycles > 0) {
            row[size - 2] = value(u);
            row[size - 1] = period(u);
            pass();
        }
        if (!is_forced && sections.cols() == 0 && heading_.size() == size - 3) {
            for (Index j = 0; j < size - 3; ++j) {
                row[j] = heading_(j) / (unit[j] * unit[j]);
            }
            pass();
        }
        for (Index k = 0; k < sections.cols(); ++k) {
            for (Index j = 0; j < m; ++j) {
                row[j] = sections(j, k);
                row[size] += row[j] * (u[j] - anchor[j]);
            }
            pass();
        }
        if (holds_energy) {
            const std::vector<Measured> terms = energy_terms(u.data());
            for (Index j = 0; j < m; ++j) {
                row[j] = terms[static_cast<std::size_t>(j) + 1].value;
            }
            row[size - 1] = is_backbone ? -1 : terms.back().value;
            row[size] = terms[0].value - datum - (is_backbone ? value(u) : 0);
            row[size] = abs(row[size]) > 2 * epsilon<Scalar>() * terms[0].magnitude ? row[size] : 0;
            pass();
        }
    }

    Lagrangian<> system_;
    std::vector<Event> events_;
    /// The parameter's, if there is one.
    std::vector<std::size_t> indices_;
    Evaluator energy_;
    Shot shot_;
    Scalar shot_tolerance_ = 0;
    /// Whether the last step of Newton's method was so short that the next shot should be a root.
    bool is_close_ = false;
    /// x' at the nodes, for the phase condition, and the first entry of Newton's next iterate.
    Matrix heading_;
    Scalar next_iterate_ = 0;
    Scalar period_scale_ = 1;
    /// The rounding of x, as a share of the `scales`.
    Scalar rounding_ = 0;
};

} // namespace routh::detail
