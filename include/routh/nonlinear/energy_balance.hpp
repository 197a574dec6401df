#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/recorder.hpp>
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

/// Where the energy of a motion went, in J, with an entry for each sample.
struct EnergyBalance {
    /// p·v − L.
    Eigen::VectorXd energy;
    /// ∫ Q·v dt since the first sample: the work of the applied forces, dampers and friction.
    Eigen::VectorXd work;
    /// −∫ ∂L/∂t dt: and the work of moving constraints: what driven parts have supplied.
    Eigen::VectorXd supplied;
    /// What impacts and resets have added.
    Eigen::VectorXd jumps;
    /// energy − energy[0] − work − supplied − jumps, which is zero for an exact motion.
    Eigen::VectorXd error;
};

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
