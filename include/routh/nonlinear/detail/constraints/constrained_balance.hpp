#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/constraints/dense_factorisation.hpp>
#include <routh/nonlinear/detail/model/balance_constraints.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <concepts>
#include <string>
#include <vector>

namespace routh::detail {

/// Implements `BalanceConstraints` with the constraint solver.
template <std::same_as<ConstrainedMotion<>> Motion>
class ConstrainedBalance final : public BalanceConstraints {
public:
    using Vector = Deferred<Eigen::VectorXd, Motion>;
    using Matrix = Deferred<Eigen::MatrixXd, Motion>;

    /// The first active set has the touching contacts closed, and the frictions without slip stuck.
    ConstrainedBalance(const Dynamics& dynamics, const Point& point,
                       const std::vector<Index>& held) {
        at_.held = held;
        at_.begin(dynamics, point);
        is_moving_ = !all_zero(at_.v);
        contacts_.reset(dynamics.model->description);
        const Margins<> margins = margins_for_a_user(at_, at_.applied);
        for (Index i = 0; i < at_.count(); ++i) {
            contacts_.holds[i] =
                at_.kind(i) != ConstraintKind::one_sided || margins.touches(at_, i);
        }
        for (FrictionState& friction : contacts_.frictions) {
            if (friction.part(at_.speeds).norm() > friction.largest(margins.slow)) {
                contacts_.set(friction, Grip::sliding);
                friction.part(contacts_.directions) = friction.part(at_.speeds).normalized();
            }
        }
        was_closed_ = contacts_.holds;
    }

    const double* multipliers() const override { return at_.multipliers.data(); }

    void rebind(const Dynamics& dynamics, const Point& point) override {
        at_.begin(dynamics, point);
        is_moving_ = !all_zero(at_.v);
    }

    std::string breach_at(const Point& point, double tolerance) override {
        at_.begin(*at_.dynamics, point);
        return breach(tolerance);
    }

    std::string solve(const Point& point, const Vector& further, bool exact) override {
        at_.begin(*at_.dynamics, point, further.data());
        at_.load = at_.force + further - at_.mass_times(point.a);
        at_.bias = at_.biases * (is_moving_ ? 1 : 0);
        at_.factor(contacts_.holds, exact || is_moving_ ? Metric::mass : Metric::diagonal);
        const bool is_solved =
            at_.solve(contacts_, Problem::balance) && at_.factor_coupling(contacts_);
        at_.share_grips(contacts_, Problem::balance);
        scales_.set(at_, contacts_.holds, at_.applied);
        for (Index i = 0; i < at_.count(); ++i) {
            at_.multipliers[i] = unless_rounding(at_.multipliers[i], typical_multiplier(i));
        }
        return is_solved ? breach(tolerance::given)
                         : "no multipliers agree with the forces that depend on them";
    }

    void project(const Point& point, Vector& q) override {
        at_.begin(*at_.dynamics, point);
        at_.project_positions(contacts_.holds);
        q = at_.q;
    }

    void complete(Deferred<Forces<double>, Motion>& forces, const Matrix& rest) override {
        const Index n = at_.size();
        at_.for_slopes([&](Index i, Index j, double slope) {
            forces.magnitudes(j, 0) +=
                std::abs(slope) * (contacts_.holds[i] ? typical_multiplier(i) : 0);
        });
        // About a steady motion, a constraint on velocities does not restrict the displacements.
        // Its row leaves the active set, and the equations become M̃ δa = M̃ (the true δa).
        Flags binding = contacts_.holds;
        for (Index i = 0; i < at_.count(); ++i) {
            binding[i] = binding[i] && (!is_moving_ || binds_positions(at_.kind(i)));
            forces.multipliers.push_back(at_.multipliers[i]);
            if (contacts_.holds[i]) {
                forces.holding.push_back(i);
            }
        }
        const bool rolls = binding != contacts_.holds;
        const Matrix mass = rolls ? regular_mass(binding) : Matrix();
        Vector column(n + rest.rows());
        Vector change;
        Vector unused;
        const auto response = [&] {
            at_.differentiate(contacts_, column.data(), change, unused);
            return rolls ? times_vector(mass, change) : at_.total();
        };
        for (Index j = 0; j < rest.cols(); ++j) {
            const Index place = forces.position_column(j);
            for (Index i = 0; i < column.size(); ++i) {
                column[i] = i < n ? forces(i, place) : rest(i - n, j);
            }
            set_biases(binding, rest, j, column);
            forces.values.col(place) = response();
            forces.magnitudes.col(place) +=
                rolls ? Vector(mass.cwiseAbs().lazyProduct(change.cwiseAbs()))
                      : Vector((at_.total() - column.head(n)).cwiseAbs());
        }
        if (rolls || !at_.dynamics->constraints().used.empty()) {
            forces.inputs.resize(n, n);
            for (Index j = 0; j < n; ++j) {
                column.setZero();
                column[j] = 1;
                forces.inputs.col(j) = response();
            }
        }
        if (rolls) {
            forces.values.middleCols(1, n) = mass;
            forces.magnitudes.middleCols(1, n) += mass.cwiseAbs();
            at_.factor(binding, Metric::diagonal);
        }
        Deferred<DenseFactorisation<>, Motion> dense;
        dense.factor(at_, binding, Metric::diagonal);
        forces.basis = dense.allowed_motions();
        forces.free = dense.free_coordinates();
    }

    void differentiate(const double* residuals, Vector& accelerations,
                       Vector& multipliers) override {
        at_.differentiate(contacts_, residuals, accelerations, multipliers);
    }

    bool mend() override {
        for (Index i = 0; i < at_.count(); ++i) {
            if (at_.kind(i) == ConstraintKind::one_sided &&
                (contacts_.holds[i] ? at_.multipliers[i] < -tolerance::rank * typical_multiplier(i)
                                    : at_.gaps[i] < -(tolerance::solved * at_.extents[i] +
                                                      tolerance::given * at_.lengths[i]))) {
                contacts_.holds[i] = !contacts_.holds[i];
                return true;
            }
        }
        for (FrictionState& friction : contacts_.frictions) {
            const double limit = at_.limit(friction, false);
            if (friction.grip == Grip::stuck &&
                (limit == 0 ||
                 friction.part(at_.multipliers).norm() > (1 + tolerance::rank) * limit)) {
                contacts_.set(friction, Grip::idle);
                return true;
            }
        }
        return false;
    }

    bool close_another() override {
        const auto may_close = [this](Index i) {
            return !was_closed_[i] && !contacts_.holds[i] &&
                   at_.kind(i) == ConstraintKind::one_sided;
        };
        Index nearest = -1;
        for (Index i = 0; i < at_.count(); ++i) {
            if (may_close(i) && (nearest < 0 || at_.gaps[i] / at_.row_sizes[i] <
                                                    at_.gaps[nearest] / at_.row_sizes[nearest])) {
                nearest = i;
            }
        }
        // Contacts that are equally near close together, so that a level box lands on its face.
        for (Index i = 0; i < at_.count() && nearest >= 0; ++i) {
            const double excess =
                at_.gaps[i] / at_.row_sizes[i] * at_.row_sizes[nearest] - at_.gaps[nearest];
            if (i == nearest ||
                (may_close(i) &&
                 excess <= tolerance::given * std::abs(at_.gaps[nearest]) + at_.noise(nearest))) {
                was_closed_[i] = contacts_.holds[i] = true;
            }
        }
        return nearest >= 0;
    }

    bool open_unloaded() override {
        const Flags before = contacts_.holds;
        for (Index i = 0; i < at_.count(); ++i) {
            if (at_.kind(i) == ConstraintKind::one_sided && at_.multipliers[i] <= 0) {
                contacts_.holds[i] = false;
            }
        }
        return contacts_.holds != before;
    }

    bool is_about_to_slip() const override {
        // Of redundant frictions, one may be at its limit while the others have some to spare.
        const auto is_at_limit = [this](const FrictionState& friction) {
            return friction.grip == Grip::stuck &&
                   friction.part(at_.multipliers).norm() >=
                       (1 - tolerance::rank) * at_.limit(friction, false);
        };
        return at_.factorisation().redundant_rows().empty() &&
               std::any_of(contacts_.frictions.begin(), contacts_.frictions.end(), is_at_limit);
    }

    std::vector<Measured> reserves() const override {
        std::vector<Measured> all;
        for (Index i = 0; i < at_.count(); ++i) {
            if (at_.kind(i) == ConstraintKind::one_sided && contacts_.holds[i]) {
                all.push_back({at_.multipliers[i], typical_multiplier(i)});
            }
        }
        for (const FrictionState& friction : contacts_.frictions) {
            if (friction.grip == Grip::stuck) {
                const double limit = at_.limit(friction, false);
                const double load = friction.part(at_.multipliers).norm();
                all.push_back({limit - load, limit + load});
            }
        }
        return all;
    }

private:
    /// M̃ = M + Σ u uᵀ, where the u are the rows that hold but do not bind positions, made
    /// orthonormal in the coordinates' weights. It is regular even where only those rows determine
    /// a massless coordinate, and does not depend on the axes in which they are written.
    Matrix regular_mass(const Flags& binding) const {
        const auto inner = [this](const Vector& a, const Vector& b) {
            double sum = 0;
            for (Index j = 0; j < a.size(); ++j) {
                sum += a[j] * at_.weights[j] * b[j] * at_.weights[j];
            }
            return sum;
        };
        Matrix mass;
        at_.write_mass(mass);
        std::vector<Vector> units;
        for (Index i = 0; i < at_.count(); ++i) {
            if (binding[i] || !contacts_.holds[i]) {
                continue;
            }
            Vector row = zeros<double>(at_.size());
            at_.add_row(i, 1, row);
            for (const Vector& unit : units) {
                row = moved(row, -inner(unit, row), unit);
            }
            if (const double length = sqrt(inner(row, row));
                length > tolerance::rank * at_.row_sizes[i]) {
                row /= length;
                mass += row.lazyProduct(row.transpose());
                units.push_back(row);
            }
        }
        return mass;
    }

    /// Sets the changes of the constraints' s' in column j of the derivatives. At rest there are
    /// none. A row on velocities keeps its linearised value G δv + (∂s/∂q) δq constant, which gives
    /// a pole at zero even if the row is written in axes that turn relative to the motion.
    void set_biases(const Flags& binding, const Matrix& rest, Index j, Vector& column) const {
        const Index n = at_.size();
        const Index count = at_.count();
        for (Index i = 0; i < count; ++i) {
            double& bias = column[column.size() - 2 * count + i];
            if (!is_moving_) {
                bias = 0;
            } else if (contacts_.holds[i] && !binding[i]) {
                bias = j >= n && j < 2 * n ? rest(rest.rows() - count + i, j - n) : 0;
            }
        }
    }

    double typical_multiplier(Index row) const {
        return scales_.accelerations[row] / std::pow(at_.row_sizes[row], 2);
    }

    /// Describes a violated constraint of the active set, or is empty. Open contacts are left to
    /// `mend`.
    std::string breach(double share) const {
        Flags moving = at_.two_sided();
        for (Index i = 0; i < at_.count(); ++i) {
            moving[i] = moving[i] && (is_moving_ || !binds_positions(at_.kind(i)));
        }
        return Breaches<>(at_, share).first(contacts_.holds, moving);
    }

    Motion at_;
    ContactState contacts_;
    RowScales<> scales_;
    /// The contacts that were closed at the start, or that `close_another` has tried.
    Flags was_closed_;
    bool is_moving_ = false;
};

} // namespace routh::detail
