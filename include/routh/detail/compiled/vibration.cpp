// The part of routh::compiled for <routh/vibration.hpp>.

#include <routh/vibration/detail/energy_balance.ipp>
#include <routh/vibration/detail/equations.ipp>
#include <routh/vibration/detail/joining/assembling.ipp>
#include <routh/vibration/detail/joining/connecting.ipp>
#include <routh/vibration/detail/listed_system.ipp>
#include <routh/vibration/detail/model/hooks.ipp>
#include <routh/vibration/detail/model/model_poles.ipp>
#include <routh/vibration/detail/model/response.ipp>
#include <routh/vibration/detail/model/transfer.ipp>
#include <routh/vibration/detail/model/vibration_model.ipp>
#include <routh/vibration/detail/random/covariance.ipp>
#include <routh/vibration/detail/random/density_estimate.ipp>
#include <routh/vibration/detail/random/random_response.ipp>
#include <routh/vibration/detail/random/spectral_density.ipp>
#include <routh/vibration/detail/rotor/campbell.ipp>
#include <routh/vibration/detail/seismic/modal_peaks.ipp>
#include <routh/vibration/detail/seismic/response_spectrum.ipp>
#include <routh/vibration/detail/spectrum_plots.ipp>
