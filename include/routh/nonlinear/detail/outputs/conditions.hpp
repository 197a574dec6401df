#pragma once

#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/outputs/condition_side.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>

#include <Eigen/Core>

#include <vector>

namespace routh::detail {

/// See `state_where`.
ROUTH_ENGINE
State<double> find_state(const Dynamics& dynamics, const std::vector<ConditionSides>& conditions,
                         const GivenState& guess);

/// See `accelerations_where`.
ROUTH_ENGINE
Eigen::VectorXd find_accelerations(const Dynamics& dynamics,
                                   const std::vector<ConditionSides>& conditions,
                                   const GivenState& state);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/outputs/conditions.ipp>
#endif
