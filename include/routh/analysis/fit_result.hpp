#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/state.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh {

/// One run of a `Fit`. Each matrix has the columns of `Measurements::values`.
struct FittedRun {
    /// With the fitted values, for `simulate`.
    Lagrangian<> system;
    State<double> start;
    /// Of the columns, such as "theta", "theta'" and "tip_x".
    std::vector<std::string> names = {};
    /// The record, with NaN in its gaps, and the model at the same times.
    Eigen::VectorXd times = {};
    Eigen::MatrixXd measured = {};
    Eigen::MatrixXd fitted = {};
    /// The model at many even times, from the start to the last measurement.
    Eigen::VectorXd curve_times = {};
    Eigen::MatrixXd curve = {};
};

/// The values that match some measurements best. Made by `fit`.
struct Fit {
    /// The unknowns. The vectors and matrices below are in this order.
    std::vector<std::string> names = {};
    Eigen::VectorXd values = {};
    /// √diag C, with C = s² (JᵀJ)⁻¹ for the Jacobian J of the weighted residuals. s² is 1 if σ was
    /// given, and otherwise `sum_of_squares / degrees_of_freedom`. An error is infinite if the data
    /// do not determine the value, and NaN if the value rests on a bound.
    Eigen::VectorXd standard_errors = {};
    /// C_ij / √(C_ii C_jj), or NaN for the values of those two kinds.
    Eigen::MatrixXd correlations = {};
    /// −1 for a value on its lower bound, 1 on its upper one, and otherwise 0.
    std::vector<int> on_bound = {};
    /// A column for each change of the values that leaves the model's record as it is.
    Eigen::MatrixXd undetermined = {};
    /// Measured minus fitted, without weights and without the gaps: run by run, and row by row.
    Eigen::VectorXd residuals = {};
    /// Σ w (residual/σ)².
    double sum_of_squares = 0;
    /// The number of residuals, less that of the combinations that were fitted to them.
    Eigen::Index degrees_of_freedom = 0;
    int iterations = 0;
    /// In words: what is undetermined, what rests on a bound, and whether the match is poor.
    std::vector<std::string> warnings = {};
    std::vector<FittedRun> runs = {};
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
