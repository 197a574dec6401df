#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/floquet.hpp>
#include <routh/core/state.hpp>

#include <Eigen/Core>

namespace routh {

/// A periodic motion, q(t + T) = q(t) + `advance`. Made by `periodic_orbit`.
struct Orbit {
    /// The state at `OrbitOptions::time`. A free orbit with resets starts just after one.
    State<double> start;
    /// T, in s. That of a free orbit is its least.
    double period = 0;
    Floquet floquet;
    /// What each coordinate gains in a period: whole turns, or a drift along a symmetry.
    Eigen::VectorXd advance;
    /// The least and the greatest value of each coordinate in a period, and half their difference.
    Eigen::VectorXd lowest;
    Eigen::VectorXd highest;
    Eigen::VectorXd amplitudes;
    /// c(i, k) in q_i = advance_i s + Re Σ c(i, k) exp(2πi k s), where s is the time since the
    /// start in periods. Column 0 is the mean, and |c(i, k)| the amplitude of harmonic k.
    Eigen::MatrixXcd harmonics;
    /// `energy` at the start, in J.
    double energy = 0;
    /// How often the motion runs through itself in `period`: 2 if it repeats after half of it.
    int repeats = 1;
    /// Whether it is a forced system's state of rest.
    bool is_equilibrium = false;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
