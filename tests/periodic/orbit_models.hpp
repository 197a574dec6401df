#pragma once

#include "support/checks.hpp"
#include "support/disguises.hpp"
#include "support/mechanisms.hpp"

#include <complex>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

// The models of the tests of orbits and their branches. Unless a comment says otherwise, expected
// values come from shooting with an extrapolation integrator of order 12 in long double, checked by
// SciPy's DOP853.

namespace test::orbits {

using routh::Bifurcation;
using routh::Orbit;
using routh::OrbitBranch;
using routh::parameter;
using routh::Verdict;
using Complex = std::complex<double>;

inline Nonlinear damped(const Nonlinear& system, const Expr& damping) {
    return system.with_dissipation([&](const Exprs& /*q*/, const Exprs& v, const Expr& /*t*/) {
        return damping * v[0] * v[0] / 2;
    });
}

/// A system of one coordinate with a further force f(x, v, t).
inline Nonlinear pushed(const Nonlinear& system,
                        const std::function<Expr(const Expr&, const Expr&, const Expr&)>& force) {
    return system.with_force([&](const Exprs& q, const Exprs& v, const Expr& t) {
        return Exprs::Constant(1, force(q[0], v[0], t)).eval();
    });
}

inline Nonlinear unit_spring() {
    return in_potential([](const Expr& x) { return x * x / 2; });
}

/// x'' + c x' + x + k x³ = F cos ωt.
inline Nonlinear duffing() {
    return damped(particle([](const Expr& x, const Expr& v, const Expr& t) {
                      return (v * v - x * x) / 2 - parameter("k", 0.1) * pow(x, 4) / 4 +
                             parameter("F", 0.18) * x * cos(parameter("omega", 1.25) * t);
                  }),
                  parameter("c", 0.05));
}

inline Nonlinear pendulum() {
    return in_potential([](const Expr& x) { return -cos(x); });
}

/// x'' − μ(1 − x²)x' + x = 0, or with y = √μ x the form that has a Hopf point.
inline Nonlinear van_der_pol(bool has_hopf_point = false) {
    return pushed(unit_spring(), [&](const Expr& x, const Expr& v, const Expr& /*t*/) {
        const Expr mu = parameter("mu", 1);
        return (mu - (has_hopf_point ? 1 : mu) * x * x) * v;
    });
}

/// φ'' + 2βφ' + ω₀² sin φ = γ ω₀² cos 2πt, with ω₀ = 3π and β = ω₀/4.
inline Nonlinear driven_pendulum() {
    return damped(particle([](const Expr& x, const Expr& v, const Expr& t) {
                      return v * v / 2 +
                             9 * pi * pi * (cos(x) + parameter("gamma", 0.9) * x * cos(2 * pi * t));
                  }),
                  1.5 * pi);
}

/// The restricted problem of three bodies, in the rotating frame, in 2 or 3 dimensions.
inline Nonlinear three_bodies(int size, double mu) {
    return routh::lagrangian(size, [&](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
        const Expr across = q[1] * q[1] + (size == 3 ? q[2] * q[2] : 0);
        return (v.squaredNorm() + q[0] * q[0] + q[1] * q[1]) / 2 + q[0] * v[1] - q[1] * v[0] +
               (1 - mu) / sqrt(pow(q[0] + mu, 2) + across) +
               mu / sqrt(pow(q[0] - 1 + mu, 2) + across);
    });
}

/// The compass gait: legs of length 1 with 5 kg at their middles, and 10 kg at the hip. q has the
/// angles of the stance leg and the swing leg from the vertical.
inline Nonlinear compass() {
    return routh::lagrangian(2, [](const Exprs& q, const Exprs& v, const Expr& /*t*/) {
        return 8.125 * v[0] * v[0] + 0.625 * v[1] * v[1] - 2.5 * cos(q[0] - q[1]) * v[0] * v[1] -
               9.81 * (17.5 * cos(q[0]) - 2.5 * cos(q[1])) + 0 * parameter("slope", 0.0525);
    });
}

/// Its plastic heel strike on a slope, at which the legs swap.
inline std::vector<routh::Event> heel_strike(double slope) {
    return {{.when =
                 [slope](const State& x, double) {
                     return std::min(x.q[0] + x.q[1] - 2 * slope, x.q[0] - x.q[1] - 0.2);
                 },
             .crossing = routh::Crossing::rising,
             .reset =
                 [](State& x, double) {
                     const double c = std::cos(x.q[0] - x.q[1]);
                     const double stance = 15 * c * x.v[0] - 1.25 * x.v[1];
                     const double swing = -1.25 * x.v[0];
                     const double determinant = 16.25 * 1.25 - 6.25 * c * c;
                     std::swap(x.q[0], x.q[1]);
                     x.v[0] = (1.25 * stance + 2.5 * c * swing) / determinant;
                     x.v[1] = (2.5 * c * stance + 16.25 * swing) / determinant;
                 }}};
}

/// The disguises but for the fast bystander, whose disturbances would use up the time steps.
inline std::vector<Disguise> slow_disguises() {
    std::vector<Disguise> all = disguises(Bystander::rests);
    std::erase_if(all, [](const Disguise& disguise) { return disguise.bystander_frequency > 1e3; });
    return all;
}

/// The branch's points at a value, which is one of its range's. Throws if there are none.
inline std::vector<OrbitBranch::Point> points_at(const OrbitBranch& branch, double value) {
    std::vector<OrbitBranch::Point> found = branch.points;
    std::erase_if(found, [value](const OrbitBranch::Point& point) {
        return gap(point.value, value) > 1e-12 * std::abs(value);
    });
    if (found.empty()) {
        throw std::out_of_range("the branch has no point at " + std::to_string(value));
    }
    return found;
}

inline bool says(const std::string& message, const std::string& words) {
    return message.find(words) != std::string::npos;
}

/// The distance from a value to the nearest of an orbit's multipliers.
inline double multiplier_gap(const Orbit& orbit, Complex expected) {
    double nearest = infinity;
    for (const Complex& value : orbit.floquet.multipliers) {
        nearest = std::min(nearest, std::abs(value - expected));
    }
    return nearest;
}

/// The complete elliptic integral K(m), by the arithmetic-geometric mean.
inline double elliptic_k(double m) {
    double a = 1;
    double b = std::sqrt(1 - m);
    for (int k = 0; k < 12; ++k) {
        b = std::sqrt(std::exchange(a, (a + b) / 2) * b);
    }
    return pi / (2 * a);
}

} // namespace test::orbits
