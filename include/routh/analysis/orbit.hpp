#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/orbit_options.hpp>
#include <routh/analysis/orbit_result.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <concepts>

namespace routh {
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
