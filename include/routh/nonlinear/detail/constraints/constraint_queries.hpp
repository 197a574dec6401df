#pragma once

#include <routh/core/state.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// What the constraints exert at one state.
struct Reactions {
    /// λ.
    Eigen::VectorXd multipliers;
    /// Gᵀλ.
    Eigen::VectorXd forces;
    /// Whether no constraint is redundant.
    bool is_unique;
};

/// A table of `function(index)`, with a row for each sample.
template <int M, class Function>
Eigen::MatrixXd by_sample(const Trajectory<double, M>& path, Index columns,
                          const Function& function) {
    Eigen::MatrixXd table(path.size(), columns);
    for (std::size_t i = 0; i < path.size(); ++i) {
        table.row(static_cast<Index>(i)) = function(i);
    }
    return table;
}

/// The same for `function(system, state, time)`, where the system has each sample's inputs.
template <class System, int M, class Function>
Eigen::MatrixXd along(const System& system, const Trajectory<double, M>& path, Index columns,
                      const Function& function) {
    return by_sample(path, columns, [&](std::size_t i) {
        return function(at_sample(system, path, i), path.state(i), path.time(i));
    });
}

/// Solves for the multipliers at a state, with the contacts that it implies.
ROUTH_ENGINE
Reactions reactions_at(const Dynamics& dynamics, const State<double>& state, double time);

/// Each constraint's c.
ROUTH_ENGINE
Eigen::VectorXd residuals_at(const Dynamics& dynamics, const State<double>& state, double time);

/// See `consistent_state`.
ROUTH_ENGINE
State<double> projected_state(const Dynamics& dynamics, const State<double>& state, double time,
                              const std::vector<Index>& held);

/// Adds to Q the forces that depend on multipliers.
ROUTH_ENGINE
void add_coupled_forces(const Dynamics& dynamics, const Point& point, double* sum);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/constraints/constraint_queries.ipp>
#endif
