#pragma once

#include <routh/analysis/detail/periodic/flow_request.hpp>
#include <routh/core/scalar.hpp>
#include <routh/detail/config.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

// The flow of x = (q, v) with its derivatives, on which sensitivities, multipliers, orbits and fits
// are built.

namespace routh::detail {

/// Throws as `simulate` does, and `SimulationError` where the motion has no derivative.
ROUTH_ENGINE
FlowResult flow_map(const Lagrangian<>& system, const FlowRequest& request);

/// Whether a system has contacts, or forces that may jump or have a kink.
ROUTH_ENGINE
bool may_jump(const Lagrangian<>& system);

/// The changes of x that keep the two-sided constraints and the quaternions' lengths.
struct TangentSpace {
    /// The projected state.
    Eigen::VectorXd x;
    /// Each column is 1 at one of the `free` entries of x, and 0 at the others.
    Eigen::MatrixXd basis;
    std::vector<Index> free;
    /// The names of those entries.
    std::vector<std::string> variables;
};

ROUTH_ENGINE
TangentSpace tangent_space(const Lagrangian<>& system, const Eigen::VectorXd& x, double time);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/periodic/flow_map.ipp>
#endif
