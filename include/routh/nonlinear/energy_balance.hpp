#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/recorder.hpp>
#include <routh/core/energy_balance_result.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

namespace routh {

namespace detail {

ROUTH_ENGINE
EnergyBalance metered_balance(const Lagrangian<>& system, const Trajectory<double>& path);

} // namespace detail

/// The energy balance of a path. The work is integrated along the true motion from each sample to
/// the next, so it is as good on a coarse grid as on a fine one. Throws as `simulate` does, and
/// `Error` if a `Controller` has made the path.
template <int N, int M>
EnergyBalance energy_balance(const Lagrangian<N>& system, const Trajectory<double, M>& path) {
    detail::require_no_inputs("energy_balance", path, "record the law as a force instead");
    return detail::metered_balance(detail::of_dynamic_size(system),
                                   detail::Recorder<double, Eigen::Dynamic>::resized(path));
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/model/energy_balance.ipp>
#endif

#include <routh/detail/epilogue.hpp>
