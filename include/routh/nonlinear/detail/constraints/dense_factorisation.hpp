#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/allowed_motions.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/factorisation.hpp>
#include <routh/nonlinear/detail/constraints/redundancy.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/echelon.hpp>

#include <Eigen/Core>

#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// The null-space method on dense matrices: Gauss-Jordan elimination of G gives its rank and the
/// allowed motions Z, and ZᵀM Z is factorised by LDLᵀ.
class DenseFactorisation final : public Factorisation {
public:
    void factor(const ConstraintTerms& terms, const Flags& holds, Metric metric) override {
        pick_rows(terms, holds, weak_pivot);
        is_delicate_ = !rows_.waiting().empty();
        is_singular_ = is_delicate_ && take_limits(terms);
        rows_.reduce();
        motions_.set(terms, is_singular_ ? limits_ : rows_, metric);
        redundancy_.set(terms, rows_);
    }

    void solve(const ConstraintTerms& terms, const Eigen::VectorXd& load, const double* bias,
               bool is_motion, Eigen::VectorXd& x, Eigen::VectorXd& multipliers) override {
        (is_singular_ ? limits_ : rows_).solve(-1, bias, is_motion ? jerks_.data() : nullptr, x);
        motions_.complete(terms, load, x);
        rows_.solve_transposed(motions_.reaction(), multipliers);
        redundancy_.minimise(multipliers);
    }

    bool is_delicate() const override { return is_delicate_; }
    bool is_singular() const override { return is_singular_; }
    const std::vector<Index>& redundant_rows() const override { return rows_.waiting(); }
    const Eigen::MatrixXd& self_stresses() const override { return redundancy_.spare(); }
    const Eigen::MatrixXd& allowed_motions() const override { return motions_.basis(); }
    const std::vector<Index>& free_coordinates() const override { return motions_.free(); }

    double pick_rows(const ConstraintTerms& terms, const Flags& chosen, double threshold) override {
        rows_.start(terms.gradients, chosen, terms.row_sizes, terms.weights);
        return rows_.reduce(threshold);
    }

    const std::vector<Index>& picked_rows() const override { return rows_.solved(); }

    void closing_step(const ConstraintTerms& terms, Eigen::VectorXd& step) override {
        none_.setZero(terms.size());
        motions_.set(terms, rows_, Metric::diagonal);
        rows_.solve(-1, terms.gaps.data(), nullptr, step);
        motions_.complete(terms, none_, step);
    }

private:
    /// Near a singular configuration, where a combination uᵀG of the rows vanishes, that row gives
    /// the acceleration as 0/0. By L'Hôpital's rule it is replaced by its derivative along the
    /// motion, which also keeps the motion on its branch. Returns whether any row was replaced.
    bool take_limits(const ConstraintTerms& terms) {
        none_.setZero(terms.size());
        const double* const outputs = terms.dynamics->run(
            Outputs::jerks, {terms.q.data(), terms.v.data(), terms.time, none_.data()});
        jerks_.assign(outputs, outputs + terms.count() * (terms.size() + 1));
        limits_ = rows_;
        exchanged_.clear();
        for (const Index row : rows_.waiting()) {
            const double turning = combine_slopes(terms, row);
            if (!(turning > 0)) {
                continue;
            }
            limits_.exchange(row, step_, turning);
            const double growth = limits_.remainder(row);
            const double angle = rows_.remainder(row) / growth;
            // The motion must be fast enough to pass the singularity before the forces change its
            // speed appreciably.
            if (growth > 1e-2 && angle < 1e-4 &&
                angle / turning * terms.force_scale(none_) < 1e-2 * terms.speed_scale()) {
                exchanged_.push_back(row);
            } else {
                limits_.copy_row(row, rows_);
            }
        }
        if (exchanged_.empty()) {
            return false;
        }
        limits_.reduce(1e-2);
        for (const Index row : exchanged_) {
            limits_.drop(row);
        }
        limits_.reduce();
        return true;
    }

    /// For the combination u that belongs to an uneliminated row, writes Jᵀu to `step_`, with J
    /// from `ConstraintModel::jerks`. Returns how fast the combined rows turn, in 1/s.
    double combine_slopes(const ConstraintTerms& terms, Index row) {
        step_.setZero(terms.size());
        double turning = 0;
        for (Index i = 0; i < terms.count(); ++i) {
            double square = 0;
            for (Index j = 0; j < terms.size() && rows_.share(row, i) != 0 && !terms.is_void(i);
                 ++j) {
                const double slope = rows_.share(row, i) *
                                     jerks_[static_cast<std::size_t>(terms.count() * (j + 1) + i)];
                step_[j] += slope;
                square += std::pow(slope * terms.weights[j], 2);
            }
            turning += std::sqrt(square);
        }
        return turning;
    }

    /// The echelon form of the active rows of G.
    Echelon rows_;
    /// A copy of `rows_` in which the vanishing rows are replaced by their derivatives.
    Echelon limits_;
    AllowedMotions motions_;
    Redundancy redundancy_;
    bool is_delicate_ = false;
    bool is_singular_ = false;
    std::vector<double> jerks_;
    std::vector<Index> exchanged_;
    Eigen::VectorXd none_;
    Eigen::VectorXd step_;
};

} // namespace routh::detail
