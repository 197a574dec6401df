#pragma once

#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace routh {

/// Where the energy of a motion went, in J, with an entry for each sample.
struct EnergyBalance {
    /// p·v − L.
    Eigen::VectorXd energy;
    /// ∫ Q·v dt since the first sample: the work of the applied forces and dampers.
    Eigen::VectorXd work;
    /// −∫ ∂L/∂t dt: what driven parts have supplied.
    Eigen::VectorXd supplied;
    /// energy − energy[0] − work − supplied, which is zero for an exact motion.
    Eigen::VectorXd error;
};

namespace detail {

/// A system with two more rates: the work and the supplied energy.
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
    }

    Lagrangian<N> system;
};

} // namespace detail

/// The energy balance of a path. The work is integrated along the true motion from each sample to
/// the next, so it is as good on a coarse grid as on a fine one. Throws as `simulate` does.
template <int N, int M>
EnergyBalance energy_balance(const Lagrangian<N>& system, const Trajectory<double, M>& path) {
    const auto samples = static_cast<Eigen::Index>(path.size());
    const Eigen::VectorXd zeros = Eigen::VectorXd::Zero(samples);
    EnergyBalance balance{zeros, zeros, zeros, zeros};
    const detail::Metered<N> metered{system};
    State<double> start{Eigen::VectorXd::Zero(metered.size()),
                        Eigen::VectorXd::Zero(metered.size())};
    for (Eigen::Index i = 0; i < samples; ++i) {
        const auto sample = static_cast<std::size_t>(i);
        const State<double, N> state = detail::checked_state(system, path.state(sample));
        const double time = path.time(sample);
        balance.energy[i] = energy(system, state, time);
        balance.error[i] =
            balance.energy[i] - balance.energy[0] - balance.work[i] - balance.supplied[i];
        if (i + 1 < samples) {
            start.q.head(system.size()) = state.q;
            start.v.head(system.size()) = state.v;
            const TimeGrid<double> leg{time, path.time(sample + 1), path.grid().step()};
            const State<double> end =
                simulate(metered, start, leg,
                         Adaptive{.tolerance = 1e-12, .max_step = std::abs(leg.step())})
                    .back();
            balance.work[i + 1] = balance.work[i] + end.v[system.size()];
            balance.supplied[i + 1] = balance.supplied[i] + end.v[system.size() + 1];
        }
    }
    return balance;
}

} // namespace routh
