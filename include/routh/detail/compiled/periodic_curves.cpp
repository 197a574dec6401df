// The part of routh::compiled that finds and follows periodic orbits.

#include <routh/analysis/detail/orbits/orbit.ipp>
#include <routh/analysis/detail/orbits/orbit_continuation.ipp>
#include <routh/analysis/detail/orbits/periodic_state.ipp>
