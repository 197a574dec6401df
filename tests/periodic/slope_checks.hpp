#pragma once

#include "support/mechanisms.hpp"

#include <functional>
#include <string>
#include <vector>

namespace test::slopes {

using Names = std::vector<std::string>;
using Events = std::vector<routh::Event>;

/// The derivative at 0, by the central formula of order 4.
inline Vector difference(const std::function<Vector(double)>& function, double step = 1e-4) {
    return (8 * (function(step) - function(-step)) - function(2 * step) + function(-2 * step)) /
           (12 * step);
}

/// The largest gap, relative to the largest derivative, between `sensitivities` at a time and
/// differences of `simulate`, which has another stepper and no derivatives. The start is varied in
/// some of its entries, and made consistent.
inline double gap_from_differences(const Nonlinear& system, const State& start, double time,
                                   const Names& names, const std::vector<Eigen::Index>& entries,
                                   const Events& events = {}) {
    const Grid grid{0.0, time, time};
    const routh::Sensitivities found = routh::sensitivities(system, start, grid, names, events);
    const auto end_of = [&](const Nonlinear& changed, const State& from) -> Vector {
        return routh::to_phase_vector(routh::simulate(changed,
                                                      routh::consistent_state(changed, from), grid,
                                                      events, routh::Adaptive{.tolerance = 1e-13})
                                          .back());
    };
    Matrix expected(2 * system.size(), std::ssize(names) + std::ssize(entries));
    Matrix actual = expected;
    Eigen::Index k = 0;
    for (const std::string& name : names) {
        actual.col(k) = found.by_parameter(1).col(k);
        expected.col(k++) = difference([&](double step) {
            return end_of(system.with_parameter(name, system.parameter(name) + step), start);
        });
    }
    for (const Eigen::Index entry : entries) {
        actual.col(k) = found.by_start(1).col(entry);
        expected.col(k++) = difference([&](double step) {
            State from = start;
            (entry < system.size() ? from.q : from.v)[entry % system.size()] += step;
            return end_of(system, from);
        });
    }
    return gap(actual, expected) / expected.cwiseAbs().maxCoeff();
}

/// m x'' + c x' + k x = 0.
inline Nonlinear damped() {
    return particle([](const Expr& x, const Expr& v, const Expr& /*t*/) {
               return (parameter("m", 2) * v * v - parameter("k", 8) * x * x) / 2;
           })
        .with_dissipation([](const Exprs& /*q*/, const Exprs& v, const Expr& /*t*/) {
            return parameter("c", 0.4) * v[0] * v[0] / 2;
        });
}

/// A unit mass on a rod of length l, whose pivot is shaken.
inline Nonlinear on_rod() {
    return routh::lagrangian(2,
                             [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
                                 return v.squaredNorm() / 2 - parameter("g", 9.81) * q[1];
                             })
        .with_holonomic([](const Exprs& q, const Expr& t) {
            return pow(q[0] - parameter("a", 0.1) * sin(3 * t), 2) + q[1] * q[1] -
                   pow(parameter("l", 1), 2);
        });
}

/// A unit mass at the height x under gravity.
inline Nonlinear thrown() {
    return in_potential([](const Expr& x) { return parameter("g", 9.81) * x; });
}

/// The same above a floor at 0.
inline Nonlinear ball(double restitution = 0.8) {
    return thrown().with_one_sided([](const Exprs& q, const Expr& /*t*/) { return q[0]; },
                                   parameter("e", restitution));
}

/// A unit mass on a unit spring, on a belt that runs at the speed u.
inline Nonlinear on_belt() {
    return in_potential([](const Expr& x) { return parameter("k", 1) * x * x / 2; })
        .with_friction([](const Exprs& /*q*/, const Exprs& v,
                          const Expr& /*t*/) { return v[0] - parameter("u", 0.5); },
                       1, {parameter("mu", 0.5), parameter("mu_s", 1)});
}

/// φ'' + 2βφ' + ω₀² sin φ = γ ω₀² cos 2πt, with ω₀ = 3π and β = ω₀/4.
inline Nonlinear driven_pendulum(double gamma) {
    return particle([=](const Expr& x, const Expr& v, const Expr& t) {
               return v * v / 2 +
                      9 * pi * pi * (cos(x) + parameter("gamma", gamma) * x * cos(2 * pi * t));
           })
        .with_dissipation([](const Exprs& /*q*/, const Exprs& v, const Expr& /*t*/) {
            return 0.75 * pi * v[0] * v[0];
        });
}

/// A rimless wheel with spokes of unit length that are 2α = 0.6 apart, on the slope 0.2, with g
/// = 1.
inline Nonlinear rimless_wheel() {
    return in_potential([](const Expr& x) { return cos(x); });
}

inline routh::Event next_spoke() {
    return {.when = [](const State& state, double /*t*/) { return state.q[0] - 0.5; },
            .crossing = routh::Crossing::rising,
            .reset =
                [](State& state, double /*t*/) {
                    state.q[0] -= 0.6;
                    state.v[0] *= std::cos(0.6);
                }};
}

/// Its speed after a strike in steady rolling, by the balance of energy.
inline double rolling_speed() {
    return std::sqrt(2 * (std::cos(0.1) - std::cos(0.5))) / std::tan(0.6);
}

} // namespace test::slopes
