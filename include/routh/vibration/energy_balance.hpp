#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/recorder.hpp>
#include <routh/core/energy_balance_result.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/linear/exact.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/vibration/detail/listed_system.hpp>

#include <Eigen/Core>

// For a linear system the energy is ½ vᵀM v + ½ qᵀK q − f·q, and the work is that of
// Q = −C v − N q + Σ forcings(t). Gyroscopic forces do none, and `supplied` is zero. Both functions
// throw `Error` if the path has another number of coordinates.

namespace routh {
namespace detail {

ROUTH_ENGINE
EnergyBalance exact_work_balance(const ListedSystem& system, const Trajectory<double>& path,
                                 const Exact& method);

ROUTH_ENGINE
EnergyBalance sampled_work_balance(const ListedSystem& system, const Trajectory<double>& path);

} // namespace detail

/// The energy balance of a path, in J. The work is that along the exact motion from each sample to
/// the next, so it is as good on a coarse grid as on a fine one, however stiff the system. Throws
/// as `simulate` does with that `method`.
template <int N, int M>
EnergyBalance energy_balance(const LinearLagrangian<double, N>& system,
                             const Trajectory<double, M>& path, const Exact& method = {}) {
    return detail::exact_work_balance(detail::listed_system(system),
                                      detail::Recorder<double, Eigen::Dynamic>::resized(path),
                                      method);
}

/// The same for a sparse system, whose exact motion is not known. The work is summed over the
/// samples by the midpoint rule, so `error` includes that rule's, of second order in their
/// spacing. Sample every step of the method.
template <detail::SparseLinear System>
EnergyBalance energy_balance(const System& system, const Trajectory<double>& path) {
    return detail::sampled_work_balance(detail::listed_system(system), path);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/energy_balance.ipp>
#endif

#include <routh/detail/epilogue.hpp>
