#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/state.hpp>

#include <Eigen/Core>

#include <functional>
#include <string>
#include <vector>

namespace routh {

/// x' = A x + B u and y = C x + D u, where the states x, the inputs u and the outputs y are small
/// changes from an equilibrium or a steady motion, each in its own unit. Made by `state_space`.
struct Plant {
    Eigen::MatrixXd a;
    Eigen::MatrixXd b;
    Eigen::MatrixXd c;
    Eigen::MatrixXd d;
    /// Coordinates and then rates, such as "theta" and "theta'".
    std::vector<std::string> state_names = {};
    std::vector<std::string> input_names = {};
    std::vector<std::string> output_names = {};
    /// `deviation(state, time)` is the x of one of the system's own states, for a control law. It
    /// throws `Error` if the state has the wrong size, or an attitude is half a turn away.
    std::function<Eigen::VectorXd(const State<double>&, double)> deviation = {};
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
