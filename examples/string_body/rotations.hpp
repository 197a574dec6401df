#pragma once

// The steady rotations of the body on a string, and a check of their verdicts.

#include <routh/routh.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

namespace string_body {

using Point = routh::Branch::Point;
using State = routh::State<double>;
using Five = Eigen::Vector<double, 5>;
inline constexpr double pi = std::numbers::pi;

struct Family {
    /// Whether the string and the axis lean to the "same" side or to "opposite" ones.
    std::string side;
    routh::Branch branch;
};

/// The rates at which an inclined family leaves the vertical, ascending. There the potential of the
/// turning frame, K − ω² J, is flat. Each comes twice, for x and y.
inline std::vector<double> thresholds(const routh::BodyOnStringParameters& body) {
    const auto hessian = [&body](double omega) {
        return routh::stability(routh::body_on_string_near_vertical(body, omega), Five::Zero())
            .hessian;
    };
    const double omega = std::sqrt(body.gravity / body.string_length);
    const Eigen::MatrixXd weight = hessian(0);
    const Eigen::MatrixXd swing = (weight - hessian(omega)) / (omega * omega);
    const Eigen::VectorXd inverse_squares =
        routh::normal_modes(routh::LinearLagrangian(weight, swing)).squared_angular_frequencies();
    std::vector<double> rates;
    for (const Eigen::Index mode : {3, 1}) {
        if (inverse_squares[mode] > 0) {
            rates.push_back(1 / std::sqrt(inverse_squares[mode]));
        }
    }
    return rates;
}

/// Whether the string is taut, and both it and the axis are clear of the vertical.
inline bool is_inclined(const State& state) {
    return state.q[0] > 1e-4 && state.q[0] < pi / 2 && state.q[2] > 1e-4 && state.q[2] < pi - 1e-4;
}

/// The rotation near some tilts, if there is one. `apart` is β − ψ: 0 or π.
inline std::optional<State> rotation(const routh::Lagrangian<>& system, double alpha, double phi,
                                     double apart, double omega) {
    try {
        const State found = routh::steady_motion(
            system, State{Five(alpha, apart, phi, 0, 0), Five(0, omega, 0, omega, 0)},
            {.held = {1, 3}});
        return is_inclined(found) ? std::optional(found) : std::nullopt;
    } catch (const routh::SimulationError&) {
        return std::nullopt;
    }
}

/// Finds the rotations at the range's first rate, and follows each until it reaches the vertical.
inline std::vector<routh::Branch> family(const routh::Lagrangian<>& system, double apart,
                                         const routh::ParameterRange& rates) {
    std::vector<routh::Branch> branches;
    const auto is_known = [&branches](const State& state) {
        return std::any_of(branches.begin(), branches.end(), [&](const routh::Branch& branch) {
            return branch.points.front().state.q.isApprox(state.q, 1e-7) ||
                   branch.points.back().state.q.isApprox(state.q, 1e-7);
        });
    };
    for (const double alpha : {0.1, 0.4, 0.9, 1.5}) {
        for (const double phi : {0.1, 0.7, 1.2, 1.5, 1.7, 2.2, 3.0}) {
            const auto start = rotation(system, alpha, phi, apart, rates.from);
            if (!start || is_known(*start)) {
                continue;
            }
            // Past the vertical a branch goes on as its own mirror image.
            routh::Branch branch = routh::follow_rate(system, start->q, Five(0, 1, 0, 1, 0), rates);
            const auto is_past = [](const auto& point) { return !is_inclined(point.state); };
            std::erase_if(branch.points, is_past);
            std::erase_if(branch.changes, is_past);
            std::erase_if(branch.folds, is_past);
            branches.push_back(std::move(branch));
        }
    }
    return branches;
}

/// What became of a small disturbance.
struct Trial {
    static constexpr double nudge = 1e-6;
    static constexpr double limit = 1e-2;

    /// The largest change of α, β − ψ or φ, in rad.
    double widest = 0;
    /// 50 turns, or less if the limit was reached, in s.
    double duration = 0;
};

inline Trial disturb(const routh::Lagrangian<>& system, const State& steady) {
    const auto departure = [&steady](const State& state) {
        const Eigen::VectorXd change = state.q - steady.q;
        return std::max(
            {std::abs(change[0]), std::abs(change[1] - change[3]), std::abs(change[2])});
    };
    const routh::Event gone{
        .when = [&](const State& state, double /*t*/) { return departure(state) - Trial::limit; },
        .stop = true};
    const double turn = 2 * pi / steady.v[1];
    Trial trial;
    routh::simulate(system, State{steady.q + Trial::nudge * Five(1, 0.5, -0.7, 0, 0), steady.v},
                    routh::TimeGrid{0.0, 50 * turn, turn / 20}, gone,
                    [&](const State& state, double time) {
                        trial = {std::max(trial.widest, departure(state)), time};
                    });
    return trial;
}

} // namespace string_body
