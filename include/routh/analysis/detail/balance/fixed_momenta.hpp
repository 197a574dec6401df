#pragma once

#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// See `steady_motion_with_momenta`.
ROUTH_ENGINE
State<double> find_steady_at_momenta(const Dynamics& dynamics, const Eigen::VectorXd& guess,
                                     const Eigen::VectorXd& momenta);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/balance/fixed_momenta.ipp>
#endif
