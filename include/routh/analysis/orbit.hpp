#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/floquet.hpp>
#include <routh/analysis/orbit_options.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>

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

namespace detail {

ROUTH_ENGINE
Orbit find_orbit(const Lagrangian<>& system, const State<double>& guess, double period,
                 const OrbitOptions& options);

} // namespace detail

/// The periodic motion near a guess, stable or not, by multiple shooting. A forced system's has the
/// given period (s). For a free system that is a guess too, and a conservative one's orbit has the
/// energy of the guess. The guess need not be on the constraints.
///
/// Throws `Error` with the cause if there is none within reach, if a free system's search ends on
/// an equilibrium, or if the forces do not repeat after the period.
template <int N, std::same_as<double> Scalar, int M>
Orbit periodic_orbit(const Lagrangian<N>& system, const State<Scalar, M>& guess, double period,
                     const OrbitOptions& options = {}) {
    return detail::find_orbit(detail::of_dynamic_size(system),
                              detail::dynamic_state(system, guess, "guess.q", "guess.v"), period,
                              options);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/orbits/orbit.ipp>
#endif

#include <routh/detail/epilogue.hpp>
