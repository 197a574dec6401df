#pragma once

#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/detail/step_hints.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/energy_balance.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// A system augmented by two quadratures: its last two velocities integrate the power of the forces
/// (the work) and that of −∂L/∂t and driven constraints (the supplied energy).
template <int N>
struct Metered {
    using Scalar = double;
    static constexpr int size_at_compile_time = Eigen::Dynamic;

    Index size() const { return system.size() + 2; }
    static bool depends_on_velocity() { return true; }
    bool depends_on_time() const { return system.depends_on_time(); }
    const std::vector<double>& breakpoints() const { return system.breakpoints(); }

    std::vector<std::string> names() const {
        std::vector<std::string> all = system.names();
        all.insert(all.end(), {"work", "supplied"});
        return all;
    }

    template <class Given, class Result>
    void accelerate(const Given& q, const Given& v, double time, Result result) const {
        const Index count = system.size();
        const State<double, N> state{q.head(count), v.head(count)};
        detail::accelerate(system, q.data(), v.data(), time, result.data());
        result[count] = power(system, state, time);
        result[count + 1] = -EnergyTerms<N>(system, state, time).by_time;
        if (system.constraint_count() > 0) {
            const ConstrainedMotion<>& at =
                solved_at(dynamics_of(system), {state.q.data(), state.v.data(), time}).motion;
            for (Index i = 0; i < at.count(); ++i) {
                result[count + (at.kind(i) == ConstraintKind::slip ? 0 : 1)] +=
                    at.multipliers[i] * at.along(i, at.v);
            }
        }
    }

    /// The work and the supplied energy between two times.
    Eigen::Vector2d between(const State<double>& state, double from, double to, double step) const {
        if (from == to) {
            return {0, 0};
        }
        State<double> start{Eigen::VectorXd::Zero(size()), Eigen::VectorXd::Zero(size())};
        start.q.head(system.size()) = state.q;
        start.v.head(system.size()) = state.v;
        return simulate(*this, start, TimeGrid<double>{from, to, step},
                        Adaptive{.tolerance = tolerance::solved, .max_step = std::abs(step)})
            .back()
            .v.tail(2);
    }

    Lagrangian<N> system;
};

template <int N>
struct RulesOf<Metered<N>> {
    static Supervise<double> supervisor(const Metered<N>& metered) {
        return RulesOf<Lagrangian<N>>::supervisor(metered.system);
    }

    static Rules<double> adopt(Metered<N>& metered, const TimeGrid<double>& grid) {
        return RulesOf<Lagrangian<N>>::adopt(metered.system, grid);
    }
};

template <int N>
struct HintsOf<Metered<N>> {
    using Own = HintsOf<Lagrangian<N>>;

    /// The meters have no mass, and so are judged by themselves.
    static Coupling<double> coupling(const Metered<N>& metered, const double* q, const double* v,
                                     double time) {
        Coupling<double> all = Own::coupling(metered.system, q, v, time);
        all.groups.resize(all.groups.size() + 2);
        all.weights.resize(all.groups.size());
        return all;
    }

    /// The rounding of a power is that of each force, times its rate.
    static void add_rounding(const Metered<N>& metered, const double* q, const double* v,
                             double time, const double* a, double* sum) {
        Own::add_rounding(metered.system, q, v, time, a, sum);
        const std::vector<double> weights = Own::coupling(metered.system, q, v, time).weights;
        double power = 0;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            power += weights[i] * weights[i] * sum[i] * std::abs(v[i]);
        }
        sum[weights.size()] += power;
        sum[weights.size() + 1] += power;
    }

    static FeatureCheck feature_check(const Metered<N>& metered) {
        return Own::feature_check(metered.system);
    }
};

ROUTH_ENGINE
EnergyBalance metered_balance(const Lagrangian<>& system, const Trajectory<double>& path) {
    const auto samples = static_cast<Eigen::Index>(path.size());
    const Eigen::VectorXd zeros = Eigen::VectorXd::Zero(samples);
    EnergyBalance balance{zeros, zeros, zeros, zeros, zeros};
    const Metered<Eigen::Dynamic> metered{system};
    const double step = path.grid().step();
    const double direction = path.grid().last() < path.grid().first() ? -1 : 1;
    auto event = path.events().begin();
    Eigen::Vector2d gained(0, 0);
    double jumps = 0;
    State<double> reached;
    double time = path.grid().first();
    for (Eigen::Index i = 0; i < samples; ++i) {
        const auto sample = static_cast<std::size_t>(i);
        const State<double> state = checked_state(system, path.state(sample));
        for (; i > 0 && event != path.events().end() &&
               (path.time(sample) - event->time) * direction >= 0;
             ++event) {
            // Simultaneous events share their states before and after, so count the jump once.
            const bool is_counted =
                event->time == time && event->after.q == reached.q && event->after.v == reached.v;
            gained += metered.between(reached, time, event->time, step);
            time = event->time;
            reached = event->after;
            jumps += is_counted
                         ? 0
                         : energy(system, reached, time) - energy(system, event->before, time);
        }
        gained += metered.between(reached, time, path.time(sample), step);
        time = path.time(sample);
        copy_state(state, reached);
        balance.energy[i] = energy(system, state, time);
        balance.work[i] = gained[0];
        balance.supplied[i] = gained[1];
        balance.jumps[i] = jumps;
        balance.error[i] = balance.energy[i] - balance.energy[0] - gained.sum() - jumps;
    }
    return balance;
}

} // namespace routh::detail
