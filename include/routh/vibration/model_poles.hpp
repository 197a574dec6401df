#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/vibration/vibration_model.hpp>

#include <complex>
#include <vector>

namespace routh {

/// The finite roots s of det(s² M + s (C + G) + K + N) = 0 with the supports held, in 1/s, ordered
/// by |s|. Each motion with mass has two, and each massless one with a damper has one. Throws
/// `Error` for a sparse model or structural damping.
ROUTH_ENGINE
std::vector<std::complex<double>> poles(const VibrationModel& model);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/vibration/detail/model/model_poles.ipp>
#endif

#include <routh/detail/epilogue.hpp>
