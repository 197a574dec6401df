#pragma once

// One run of the pulley, and the figures that sum it up.

#include "picture.hpp"

#include <routh/routh.hpp>

#include <boost/numeric/odeint/stepper/bulirsch_stoer.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <boost/numeric/odeint/stepper/velocity_verlet.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>

namespace pulley {

struct Settings {
    routh::PulleyParameters<> parameters;
    routh::PulleyVariant variant = routh::PulleyVariant::corrected;
    routh::State<double, 3> start{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
    double duration = 20;
    double step = 0.002;
    std::string method = "exact";
};

struct Run {
    System system;
    Path path;
};

inline Path simulate(const System& system, const Settings& settings) {
    namespace odeint = boost::numeric::odeint;
    using X = routh::PhaseVector<double, 3>;
    const routh::TimeGrid grid{0.0, settings.duration, settings.step};
    const auto by = [&](const auto& method) {
        return routh::simulate(system, settings.start, grid, method);
    };
    if (settings.method == "exact") {
        return by(routh::Exact{});
    }
    if (settings.method == "rk4") {
        return by(odeint::runge_kutta4<X>{});
    }
    if (settings.method == "dopri5") {
        return by(routh::Adaptive{});
    }
    if (settings.method == "bulirsch_stoer") {
        return by(odeint::bulirsch_stoer<X>{1e-12, 1e-12});
    }
    if (settings.method == "verlet") {
        return by(odeint::velocity_verlet<Eigen::Vector3d>{});
    }
    throw routh::Error("--method is \"" + settings.method +
                       "\"; give exact, rk4, dopri5, bulirsch_stoer or verlet");
}

inline Run run(const Settings& settings) {
    if (settings.duration < 0) {
        throw routh::Error("--duration must be zero or a positive number of seconds");
    }
    if (settings.step <= 0) {
        throw routh::Error("--step must be a positive number of seconds, such as 0.002");
    }
    const System system = routh::stepped_pulley(settings.parameters, settings.variant);
    return {system, simulate(system, settings)};
}

/// The largest changes, over a run, of what should be constant.
struct Errors {
    double energy = 0;
    double momentum = 0;
};

inline Errors conservation_errors(const Run& run) {
    const auto momentum = [&run](const routh::State<double, 3>& state) {
        return routh::momenta(run.system, state)[2];
    };
    const double first_energy = routh::energy(run.system, run.path.state(0));
    const double first_momentum = momentum(run.path.state(0));
    Errors errors;
    for (std::size_t i = 0; i < run.path.size(); ++i) {
        const routh::State<double, 3> state = run.path.state(i);
        errors.energy =
            std::max(errors.energy, std::abs(routh::energy(run.system, state) - first_energy));
        errors.momentum = std::max(errors.momentum, std::abs(momentum(state) - first_momentum));
    }
    return errors;
}

/// Each coordinate's value farthest from zero, with its sign.
inline Eigen::Vector3d extremes(const Path& path) {
    const Eigen::Vector3d low = path.positions().colwise().minCoeff();
    const Eigen::Vector3d high = path.positions().colwise().maxCoeff();
    return (high.array() >= -low.array()).select(high, low);
}

} // namespace pulley
