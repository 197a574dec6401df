#pragma once

// Linear systems: building, analysing, reducing and simulating them.

#include <routh/detail/prologue.hpp>

#include <routh/linear/assembly.hpp>
#include <routh/linear/complex_modes.hpp>
#include <routh/linear/condensation.hpp>
#include <routh/linear/constraints.hpp>
#include <routh/linear/damping.hpp>
#include <routh/linear/energy.hpp>
#include <routh/linear/equilibrium.hpp>
#include <routh/linear/exact.hpp>
#include <routh/linear/exact_stepper.hpp>
#include <routh/linear/frequency_response.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/linear/linear_system.hpp>
#include <routh/linear/modal_measures.hpp>
#include <routh/linear/normal_modes.hpp>
#include <routh/linear/poles.hpp>
#include <routh/linear/projection.hpp>
#include <routh/linear/reduction.hpp>
#include <routh/linear/rigid_modes.hpp>
#include <routh/linear/signals.hpp>
#include <routh/linear/stability.hpp>
#include <routh/linear/state_space.hpp>
#include <routh/linear/symmetries.hpp>
#include <routh/linear/truncation.hpp>

#include <routh/detail/epilogue.hpp>
