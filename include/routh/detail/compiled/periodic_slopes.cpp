// The part of routh::compiled that differentiates motions.

#include <routh/analysis/detail/periodic/floquet.ipp>
#include <routh/analysis/detail/periodic/flow_map.ipp>
#include <routh/analysis/detail/periodic/lyapunov.ipp>
#include <routh/analysis/detail/periodic/output_slopes.ipp>
#include <routh/analysis/detail/periodic/poincare.ipp>
#include <routh/analysis/detail/periodic/sensitivities.ipp>
