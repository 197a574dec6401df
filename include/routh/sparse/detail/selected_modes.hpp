#pragma once

#include <routh/core/scalar.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>

#include <vector>

// The engines behind sparse/selected_modes.hpp. Each `rate` is an angular frequency.

namespace routh::detail {

ROUTH_ENGINE
NormalModes<double> sparse_modes_in_band(const SparseLagrangian& system, double low, double high);

ROUTH_ENGINE
NormalModes<double> sparse_modes_nearest(const SparseLagrangian& system, Index count, double rate);

ROUTH_ENGINE
std::vector<ComplexMode<double>> sparse_complex_modes(const SparseLagrangian& system, Index count,
                                                      double rate);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/selected_modes.ipp>
#endif
