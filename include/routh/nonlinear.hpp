#pragma once

// Any Lagrangian: writing it down, printing its equations, and simulating it.

#include <routh/detail/prologue.hpp>

#include <routh/integrate/gauss_legendre.hpp>
#include <routh/integrate/runge_kutta4.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/integrate/stiff.hpp>
#include <routh/nonlinear/acceleration_derivatives.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/controller.hpp>
#include <routh/nonlinear/detail/compiled_methods.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/energy_balance.hpp>
#include <routh/nonlinear/equations.hpp>
#include <routh/nonlinear/inertias.hpp>
#include <routh/nonlinear/inverse_dynamics.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/mechanism.hpp>
#include <routh/nonlinear/output.hpp>
#include <routh/nonlinear/reaction.hpp>
#include <routh/nonlinear/reduction.hpp>
#include <routh/nonlinear/state_where.hpp>
#include <routh/nonlinear/symmetries.hpp>
#include <routh/nonlinear/to_cpp.hpp>

#include <routh/detail/epilogue.hpp>
