#pragma once

// All of routh, but for what <routh/vibration.hpp> and <routh/sparse.hpp> add.

#include <routh/detail/prologue.hpp>

#include <routh/analysis/continuation.hpp>
#include <routh/analysis/equilibrium.hpp>
#include <routh/analysis/fit.hpp>
#include <routh/analysis/floquet.hpp>
#include <routh/analysis/linearize.hpp>
#include <routh/analysis/lyapunov.hpp>
#include <routh/analysis/mode_tracking.hpp>
#include <routh/analysis/orbit_continuation.hpp>
#include <routh/analysis/poincare.hpp>
#include <routh/analysis/sensitivities.hpp>
#include <routh/analysis/stability.hpp>
#include <routh/analysis/stability_changes.hpp>
#include <routh/analysis/state_space.hpp>
#include <routh/analysis/steady_motion.hpp>
#include <routh/analysis/sweep_motions.hpp>
#include <routh/drawing/drawing.hpp>
#include <routh/formats/mechanism_file.hpp>
#include <routh/formats/urdf.hpp>
#include <routh/io/branch_plots.hpp>
#include <routh/io/csv.hpp>
#include <routh/io/fit_plots.hpp>
#include <routh/io/page.hpp>
#include <routh/io/plots.hpp>
#include <routh/io/read_matrices.hpp>
#include <routh/io/read_matrix.hpp>
#include <routh/io/read_record.hpp>
#include <routh/io/section_plots.hpp>
#include <routh/io/sweep_plots.hpp>
#include <routh/io/table.hpp>
#include <routh/io/write_matrix.hpp>
#include <routh/io/write_state_space.hpp>
#include <routh/linear.hpp>
#include <routh/linear/selected_modes.hpp>
#include <routh/models/body_on_string.hpp>
#include <routh/models/stepped_pulley.hpp>
#include <routh/nonlinear.hpp>
#include <routh/vibration/energy_balance.hpp>
#include <routh/vibration/equations.hpp>
#include <routh/vibration/mode_plots.hpp>

#include <routh/detail/epilogue.hpp>
