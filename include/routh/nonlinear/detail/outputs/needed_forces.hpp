#pragma once

#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh::detail {

/// The further force Q that gives some accelerations, and the multipliers under it.
struct NeededForces {
    Eigen::VectorXd forces;
    Eigen::VectorXd multipliers = {};
};

/// See `inverse_dynamics`. Without a list, all coordinates are actuated.
ROUTH_ENGINE
NeededForces needed_forces(const Dynamics& dynamics, const GivenState& at,
                           const std::vector<std::string>* actuated);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/outputs/needed_forces.ipp>
#endif
