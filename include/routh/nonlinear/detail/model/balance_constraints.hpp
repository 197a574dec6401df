#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>

#include <Eigen/Core>

#include <string>

namespace routh::detail {

/// The part that constraints play in a balance of forces: they move it onto themselves, carry what
/// they can of the forces, and leave some displacements free. Made by `ConstraintEngine::balance`.
class BalanceConstraints {
public:
    virtual ~BalanceConstraints() = default;

    /// After `solve`: λ.
    virtual const double* multipliers() const = 0;

    /// Keeps the contacts as they are, under other parameters.
    virtual void rebind(const Dynamics& dynamics, const Point& point) = 0;

    /// Why a point is off the constraints, or nothing. At rest they are frozen in time.
    virtual std::string breach_at(const Point& point, double tolerance) = 0;

    /// Finds the multipliers at a point, and returns what is wrong there, if anything. `further` is
    /// the callbacks' force. `exact` asks for the true response to a disturbance.
    virtual std::string solve(const Point& point, const Eigen::VectorXd& further, bool exact) = 0;

    /// Moves positions onto the constraints.
    virtual void project(const Point& point, Eigen::VectorXd& q) = 0;

    /// After `solve`. `rest` has the rows of the model's `whole_residuals` after the forces, for
    /// each column of derivatives.
    virtual void complete(Forces<double>& forces, const Eigen::MatrixXd& rest) = 0;

    /// After `solve` at a balance: opens a contact that pulls, closes one that is sunk into, or
    /// lets go of a friction that cannot hold. Returns whether there was one.
    virtual bool mend() = 0;

    /// Closes the nearest contact that has not been tried, if there is one.
    virtual bool close_another() = 0;
};

} // namespace routh::detail
