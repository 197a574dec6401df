// The part of routh::compiled that differentiates motions, finds periodic orbits and fits models.

#include <routh/analysis/detail/fitting/fit.ipp>
#include <routh/analysis/detail/orbits/orbit.ipp>
#include <routh/analysis/detail/orbits/orbit_continuation.ipp>
#include <routh/analysis/detail/orbits/periodic_state.ipp>
#include <routh/analysis/detail/periodic/floquet.ipp>
#include <routh/analysis/detail/periodic/flow_map.ipp>
#include <routh/analysis/detail/periodic/lyapunov.ipp>
#include <routh/analysis/detail/periodic/output_slopes.ipp>
#include <routh/analysis/detail/periodic/poincare.ipp>
#include <routh/analysis/detail/periodic/sensitivities.ipp>
