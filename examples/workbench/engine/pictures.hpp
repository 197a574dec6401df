#pragma once

// The library's animations of a motion and of a mode.

#include "json.hpp"

#include <routh/core/trajectory.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <functional>
#include <vector>

namespace workbench {

/// A mode's positions at an amplitude and a phase (rad).
using Displacement = std::function<Eigen::VectorXd(double amplitude, double phase)>;

// Each gives a `Picture` of answers.d.ts, or null if no part has a position.

Json motion_picture(const routh::Lagrangian<>& system, const routh::Trajectory<double>& path,
                    const std::vector<routh::Components>& traces);

/// The same motion in a view that follows the bodies. It is null too if they are large enough
/// without.
Json close_up_picture(const routh::Lagrangian<>& system, const routh::Trajectory<double>& path);

/// One period, at an amplitude that is plain to see and still looks small.
Json mode_picture(const routh::Lagrangian<>& system, const Displacement& displaced);

} // namespace workbench
