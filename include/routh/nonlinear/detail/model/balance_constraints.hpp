#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>

#include <Eigen/Core>

#include <string>
#include <vector>

namespace routh::detail {

/// The constraints' part in the search for an equilibrium or steady motion: they project the
/// positions, supply the reactions, and give the displacements that remain free. Made by
/// `ConstraintEngine::balance`.
class BalanceConstraints {
public:
    virtual ~BalanceConstraints() = default;

    /// After `solve`: λ.
    virtual const double* multipliers() const = 0;

    /// Changes to a system with other parameter values, and keeps the contact state.
    virtual void rebind(const Dynamics& dynamics, const Point& point) = 0;

    /// Describes a constraint that a point violates, or is empty. At rest, the rates of constraints
    /// on positions are not checked.
    virtual std::string breach_at(const Point& point, double tolerance) = 0;

    /// Finds the multipliers at a point, and returns what is wrong there, if anything. `further` is
    /// the callbacks' force. `exact` asks for `Metric::mass` even at rest, which gives the true
    /// response to a disturbance.
    virtual std::string solve(const Point& point, const Eigen::VectorXd& further, bool exact) = 0;

    /// Moves positions onto the constraints.
    virtual void project(const Point& point, Eigen::VectorXd& q) = 0;

    /// After `solve`: adds the constraints' effect to the derivatives in `forces`, and sets its
    /// `basis`, `free`, `multipliers`, `holding` and `inputs`. `rest` has the derivatives by q, v
    /// and t of the `whole_residuals` that follow the forces.
    virtual void complete(Forces<double>& forces, const Eigen::MatrixXd& rest) = 0;

    /// After `solve`: the changes of q'' and of λ for a change of the `whole_residuals`.
    virtual void differentiate(const double* residuals, Eigen::VectorXd& accelerations,
                               Eigen::VectorXd& multipliers) = 0;

    /// After `solve` at a balance, one change of the active set: opens a contact that pulls, closes
    /// one that penetrates, or frees a friction over its limit. Returns whether there was one.
    virtual bool mend() = 0;

    /// Closes the nearest contact that has not been tried, if there is one.
    virtual bool close_another() = 0;

    /// After `solve` at a balance: opens the contacts that touch without a force, and returns
    /// whether there were any.
    virtual bool open_unloaded() = 0;

    /// After `solve` at a balance: whether a friction that sticks needs all of its limit.
    virtual bool is_about_to_slip() const = 0;

    /// After `solve`: the force of each closed contact, and what each friction that sticks has to
    /// spare, each with its scale.
    virtual std::vector<Measured> reserves() const = 0;
};

} // namespace routh::detail
