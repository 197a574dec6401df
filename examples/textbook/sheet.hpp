#pragma once

// What every problem of the textbook program uses. The textbook is chapter 8 of Jaime E. Villate,
// Dynamics and Dynamical Systems; the statements are rewritten, and the answers derived afresh.

#include <routh/routh.hpp>

#include <any>
#include <cstddef>
#include <map>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

namespace textbook {

using routh::Expr;
using routh::parameter;

inline constexpr double degree = std::numbers::pi / 180;
inline const Expr g = parameter("g", 9.8);

struct Answer {
    std::string name;
    double value;
    /// The book's number or formula; empty if the book does not ask.
    std::string book;
};

/// A solved problem.
struct Sheet {
    void answer(const std::string& name, double value, const std::string& book = "") {
        answers.push_back({name, value, book});
    }

    template <int N>
    void show(const routh::Lagrangian<N>& system) {
        shown = system;
        equations = routh::equations_text(system);
        latex = routh::equations_latex(system);
        for (const std::string& name : system.parameter_names()) {
            parameters.push_back({name, system.parameter(name), ""});
        }
    }

    template <int N>
    void name_cyclic(const routh::Lagrangian<N>& system) {
        for (const Eigen::Index coordinate : routh::cyclic_coordinates(system)) {
            findings.push_back(system.names()[static_cast<std::size_t>(coordinate)] +
                               " is cyclic, so its momentum is constant.");
        }
    }

    /// Shows the same problem as matrices, with its accelerations, which are constant.
    void show(const routh::Assembly<>& parts) {
        const routh::LinearLagrangian<double> system = parts.build();
        linear = system;
        const Eigen::VectorXd zero = Eigen::VectorXd::Zero(system.size());
        const Eigen::VectorXd result = routh::accelerations(system, routh::State{zero, zero});
        for (std::size_t i = 0; i < system.names().size(); ++i) {
            answer(system.names()[i] + "_ddot (linear)", result[static_cast<Eigen::Index>(i)]);
        }
    }

    std::string statement;
    /// Answers in words.
    std::vector<std::string> findings;
    /// Where the book is wrong, and why.
    std::vector<std::string> corrections;
    /// The `routh::Lagrangian<N>` whose equations these are.
    std::any shown;
    std::string equations;
    std::string latex;
    std::vector<Answer> parameters;
    std::optional<routh::LinearLagrangian<double>> linear;
    std::vector<Answer> answers;
    // For the page: the state that the answers are for, the units that are not their symbol's usual
    // ones, and the figures.
    std::string start = "At rest. The accelerations are the same in any position.";
    std::map<std::string, std::string> units;
    std::vector<routh::Figure> figures;
};

/// One number as a vector.
inline Eigen::Vector<double, 1> only(double value) {
    return Eigen::Vector<double, 1>(value);
}

/// A state of one coordinate, or of two.
inline routh::State<double, 1> state(double q, double v) {
    return {only(q), only(v)};
}

inline routh::State<double, 2> state(const Eigen::Vector2d& q, const Eigen::Vector2d& v) {
    return {q, v};
}

/// A state of rest.
template <class... Positions>
routh::State<double, sizeof...(Positions)> at_rest(Positions... q) {
    using Vector = Eigen::Vector<double, sizeof...(Positions)>;
    return {Vector(static_cast<double>(q)...), Vector::Zero()};
}

/// The motion from `start`, up to a time or an event that stops it.
template <int N>
routh::Trajectory<double, N> follow(const routh::Lagrangian<N>& system,
                                    const routh::State<double, N>& start, double time,
                                    const std::vector<routh::Event>& events = {}) {
    return routh::simulate(system, start, routh::TimeGrid{0, time, time}, events,
                           routh::Adaptive{.tolerance = 1e-13});
}

/// The state a time after `start`.
template <int N>
routh::State<double, N> after(const routh::Lagrangian<N>& system,
                              const routh::State<double, N>& start, double time) {
    return follow(system, start, time).back();
}

/// The event that ends a motion when a coordinate reaches zero.
inline routh::Event stop_at_zero(Eigen::Index coordinate) {
    return {.when = [=](const auto& now, double /*t*/) { return now.q[coordinate]; }, .stop = true};
}

/// The event at which a coordinate turns round.
inline routh::Event turning_point(Eigen::Index coordinate) {
    return {.when = [=](const auto& now, double /*t*/) { return now.v[coordinate]; }};
}

} // namespace textbook
