#pragma once

#include <routh/detail/config.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/symmetry/directions.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh::detail {

/// The symmetries that turn attitudes, and whose momenta are conserved.
struct Rotations {
    /// δq(q) of each, one after the other.
    Evaluator fields;
    std::vector<std::string> names;
    bool are_proved = true;
};

/// Found on first use. There are none without ball or free joints, or with a numeric force.
ROUTH_ENGINE
const Rotations& rotations_of(const Dynamics& dynamics);

/// The columns of `cyclic_directions_of`, and then those of the rotations at a point.
ROUTH_ENGINE
Eigen::MatrixXd symmetries_at(const Dynamics& dynamics, const Point& point);

/// Their names.
ROUTH_ENGINE
std::vector<std::string> symmetry_names(const Dynamics& dynamics);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/nonlinear/detail/attitudes/angular_momenta.ipp>
#endif
