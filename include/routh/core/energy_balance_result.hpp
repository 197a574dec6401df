#pragma once

#include <routh/detail/prologue.hpp>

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

} // namespace routh

#include <routh/detail/epilogue.hpp>
