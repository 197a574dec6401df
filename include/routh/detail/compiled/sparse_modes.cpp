// The part of routh::compiled for a sparse system's complex modes, and its modes in a band. It is
// left out if Spectra is not found.

#include <routh/sparse/detail/selected_modes.ipp>
