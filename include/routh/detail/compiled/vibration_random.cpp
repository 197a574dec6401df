// The part of routh::compiled for random vibration and the spectra of records.

#include <routh/vibration/detail/random/covariance.ipp>
#include <routh/vibration/detail/random/density_estimate.ipp>
#include <routh/vibration/detail/random/random_response.ipp>
#include <routh/vibration/detail/random/spectral_density.ipp>
#include <routh/vibration/detail/seismic/modal_peaks.ipp>
#include <routh/vibration/detail/seismic/response_spectrum.ipp>
#include <routh/vibration/detail/spectrum_plots.ipp>
