#pragma once

// The library's animations of a motion and of a mode, and its plot of a response curve.

#include "../../routh/answers/mode_picture.hpp"
#include "json.hpp"

#include <routh/analysis/orbit_branch.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/nonlinear/components.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <string>
#include <vector>

namespace workbench {

// The next three give a `Picture` of answers.d.ts, or null if no part has a position.

Json motion_picture(const routh::Lagrangian<>& system, const routh::Trajectory<double>& path,
                    const std::vector<routh::Components>& traces);

/// The same motion in a view that follows the bodies. It is null too if they are large enough
/// without.
Json close_up_picture(const routh::Lagrangian<>& system, const routh::Trajectory<double>& path);

Json mode_picture(const routh::Lagrangian<>& system, const answers::Displacement& displaced);

/// One coordinate's amplitude, as markup that fits any width.
std::string response_chart(const routh::OrbitBranch& branch, Eigen::Index coordinate);

} // namespace workbench
