#pragma once

// Large linear systems. These need Spectra; link to routh::sparse.

#include <routh/detail/prologue.hpp>

#include <routh/linear.hpp>
#include <routh/sparse/detail/compiled_verbs.hpp>
#include <routh/sparse/generalized_alpha.hpp>
#include <routh/sparse/normal_modes.hpp>
#include <routh/sparse/response.hpp>
#include <routh/sparse/selected_modes.hpp>
#include <routh/sparse/sparse_lagrangian.hpp>
#include <routh/sparse/stability.hpp>
#include <routh/sparse/vibration_model.hpp>

#include <routh/detail/epilogue.hpp>
