#pragma once

// The vibration of linear mechanisms: supports and outputs, random loads, earthquakes and rotors.

#include <routh/detail/prologue.hpp>

#include <routh/io/page.hpp>
#include <routh/io/plots.hpp>
#include <routh/io/read_matrices.hpp>
#include <routh/io/read_record.hpp>
#include <routh/io/svg.hpp>
#include <routh/linear.hpp>
#include <routh/linear/selected_modes.hpp>
#include <routh/vibration/campbell.hpp>
#include <routh/vibration/covariance.hpp>
#include <routh/vibration/density_estimate.hpp>
#include <routh/vibration/energy_balance.hpp>
#include <routh/vibration/equations.hpp>
#include <routh/vibration/joining.hpp>
#include <routh/vibration/modal_peaks.hpp>
#include <routh/vibration/mode_plots.hpp>
#include <routh/vibration/model_poles.hpp>
#include <routh/vibration/random_response.hpp>
#include <routh/vibration/response.hpp>
#include <routh/vibration/response_spectrum.hpp>
#include <routh/vibration/spectrum_plots.hpp>
#include <routh/vibration/transfer.hpp>
#include <routh/vibration/vibration_model.hpp>

#include <routh/detail/epilogue.hpp>
