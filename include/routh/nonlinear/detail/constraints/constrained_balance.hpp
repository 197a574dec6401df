#pragma once

#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace routh::detail {

/// The part that constraints play in a balance: they move it onto themselves, carry what they can
/// of the forces, and leave some displacements free.
class ConstrainedBalance {
public:
    /// Begins with the contacts closed that touch, and the frictions stuck that do not slip.
    ConstrainedBalance(const Dynamics& dynamics, const Point& point,
                       const std::vector<Index>& held) {
        at_.held = held;
        at_.begin(dynamics, point);
        is_moving_ = !all_zero(at_.v);
        contacts_.reset(dynamics.model->description);
        const Margins margins = at_.margins_for_a_user();
        for (Index i = 0; i < at_.count(); ++i) {
            contacts_.holds[i] = at_.kind(i) != ConstraintKind::one_sided || at_.touches(i, margins);
        }
        for (FrictionState& friction : contacts_.frictions) {
            if (friction.part(at_.speeds).norm() >
                margins.rest * friction.part(at_.row_sizes).maxCoeff()) {
                contacts_.set(friction, Grip::sliding);
                friction.part(contacts_.directions) = friction.part(at_.speeds).normalized();
            }
        }
        was_closed_ = contacts_.holds;
    }

    const ConstrainedMotion& motion() const { return at_; }

    /// Keeps the contacts as they are, under other parameters.
    void rebind(const Dynamics& dynamics, const Point& point) {
        at_.begin(dynamics, point);
        is_moving_ = !all_zero(at_.v);
    }

    /// Why a point is off the constraints, or nothing. At rest they are frozen in time.
    std::string breach_at(const Point& point, double tolerance) {
        at_.begin(*at_.dynamics, point);
        return breach(tolerance);
    }

    /// Finds the multipliers at a point, and returns what is wrong there, if anything. `further` is
    /// the callbacks' force. `exact` asks for the true response to a disturbance.
    std::string solve(const Point& point, const Eigen::VectorXd& further, bool exact) {
        at_.begin(*at_.dynamics, point, further.data());
        at_.load = at_.force + further -
                   at_.mass.lazyProduct(Eigen::Map<const Eigen::VectorXd>(point.a, at_.size()));
        at_.bias = at_.biases * (is_moving_ ? 1 : 0);
        at_.factor(contacts_.holds, exact || is_moving_ ? Metric::mass : Metric::diagonal);
        const bool is_solved = at_.solve(contacts_, Problem::balance) && at_.factor_coupling(contacts_);
        at_.share_grips(contacts_, Problem::balance);
        for (Index i = 0; i < at_.count(); ++i) {
            at_.multipliers[i] = unless_rounding(at_.multipliers[i], typical_multiplier(i));
        }
        return is_solved ? breach(start_tolerance)
                         : "no multipliers agree with the forces that depend on them";
    }

    /// Moves positions onto the constraints.
    void project(const Point& point, Eigen::VectorXd& q) {
        at_.begin(*at_.dynamics, point);
        at_.project_positions(contacts_.holds);
        q = at_.q;
    }

    /// After `solve`. `rest` has the rows of the model's `whole_residuals` after the forces, for
    /// each column of derivatives.
    void complete(Forces<double>& forces, const Eigen::MatrixXd& rest) {
        const Index n = at_.size();
        for (Index i = 0; i < at_.count(); ++i) {
            forces.magnitudes.col(0) +=
                at_.gradients.col(i).cwiseAbs() * (contacts_.holds[i] ? typical_multiplier(i) : 0);
        }
        // About a motion, a constraint on velocities does not keep the displacements to itself.
        Flags binding = contacts_.holds;
        Eigen::MatrixXd mass = at_.mass;
        for (Index i = 0; i < at_.count() && is_moving_; ++i) {
            if (binding[i] && !binds_positions(at_.kind(i))) {
                binding[i] = false;
                const Eigen::VectorXd row = at_.gradients.col(i) / at_.row_sizes[i];
                mass += row.lazyProduct(row.transpose());
            }
        }
        const bool is_whole = binding == contacts_.holds;
        Eigen::VectorXd column(n + rest.rows());
        Eigen::VectorXd change;
        Eigen::VectorXd unused;
        for (Index j = 0; j < rest.cols(); ++j) {
            const Index place = forces.position_column(j);
            for (Index i = 0; i < column.size(); ++i) {
                column[i] = i < n ? forces(i, place) : rest(i - n, j);
            }
            column.tail(2 * at_.count()).head(at_.count()) *= is_moving_ ? 1 : 0;
            at_.differentiate(contacts_, column.data(), change, unused);
            forces.values.col(place) =
                is_whole ? at_.total() : Eigen::VectorXd(mass.lazyProduct(change));
            forces.magnitudes.col(place) +=
                is_whole ? Eigen::VectorXd((at_.total() - column.head(n)).cwiseAbs())
                         : Eigen::VectorXd(mass.cwiseAbs().lazyProduct(change.cwiseAbs()));
        }
        if (!is_whole) {
            forces.values.middleCols(1, n) = mass;
            forces.magnitudes.middleCols(1, n) += mass.cwiseAbs();
            at_.factor(binding, Metric::diagonal);
        }
        forces.basis = at_.motions().basis();
        forces.free = at_.motions().free();
    }

    /// After `solve` at a balance: opens a contact that pulls, closes one that is sunk into, or
    /// lets go of a friction that cannot hold. Returns whether there was one.
    bool mend() {
        for (Index i = 0; i < at_.count(); ++i) {
            if (at_.kind(i) == ConstraintKind::one_sided &&
                (contacts_.holds[i] ? at_.multipliers[i] < -1e-9 * typical_multiplier(i)
                                : at_.gaps[i] < -start_tolerance * at_.extents[i])) {
                contacts_.holds[i] = !contacts_.holds[i];
                return true;
            }
        }
        for (FrictionState& friction : contacts_.frictions) {
            const double limit = at_.limit(friction, false);
            if (friction.grip == Grip::stuck &&
                (limit == 0 || friction.part(at_.multipliers).norm() > (1 + 1e-9) * limit)) {
                contacts_.set(friction, Grip::idle);
                return true;
            }
        }
        return false;
    }

    /// Closes the nearest contact that has not been tried, if there is one.
    bool close_another() {
        Index nearest = -1;
        for (Index i = 0; i < at_.count(); ++i) {
            if (!was_closed_[i] && !contacts_.holds[i] && at_.kind(i) == ConstraintKind::one_sided &&
                (nearest < 0 ||
                 at_.gaps[i] / at_.row_sizes[i] < at_.gaps[nearest] / at_.row_sizes[nearest])) {
                nearest = i;
            }
        }
        if (nearest >= 0) {
            was_closed_[nearest] = contacts_.holds[nearest] = true;
        }
        return nearest >= 0;
    }

private:
    double typical_multiplier(Index row) const {
        return at_.force_scale(at_.applied) / at_.row_sizes[row];
    }

    /// Open contacts are left to `mend`.
    std::string breach(double tolerance) const {
        Flags moving = at_.two_sided();
        for (Index i = 0; i < at_.count(); ++i) {
            moving[i] = moving[i] && (is_moving_ || !binds_positions(at_.kind(i)));
        }
        return at_.breach_of(contacts_.holds, moving, tolerance);
    }

    ConstrainedMotion at_;
    ContactState contacts_;
    Flags was_closed_;
    bool is_moving_ = false;
};

} // namespace routh::detail
