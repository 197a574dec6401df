#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/allowed_motions.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/factorisation.hpp>
#include <routh/nonlinear/detail/constraints/rank_loss.hpp>
#include <routh/nonlinear/detail/constraints/redundancy.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/echelon.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// The null-space method on dense matrices: Gauss-Jordan elimination of G gives its rank and the
/// allowed motions Z, and ZᵀM Z is factorised by LDLᵀ.
template <class...>
class DenseFactorisation final : public Factorisation {
public:
    void factor(const ConstraintTerms<>& terms, const Flags& holds, Metric metric) override {
        pick_rows(terms, holds, weak_pivot);
        rank_ = rows_.waiting().empty() ? Rank::regular : take_limits(terms);
        rows_.reduce();
        motions_.set(terms, for_motions(), metric);
        redundancy_.set(terms, rows_);
    }

    void solve(const ConstraintTerms<>& terms, const Eigen::VectorXd& load, const double* bias,
               bool is_motion, Eigen::VectorXd& x, Eigen::VectorXd& multipliers) override {
        for_motions().solve(-1, bias, is_motion ? loss_.jerks() : nullptr, x);
        motions_.complete(terms, load, x);
        rows_.solve_transposed(motions_.reaction(), multipliers);
        redundancy_.minimise(multipliers);
    }

    Rank rank() const override { return rank_; }
    const std::vector<Index>& redundant_rows() const override { return rows_.waiting(); }
    Eigen::MatrixXd self_stresses() const override { return redundancy_.spare(); }

    /// A basis Z of G x = 0. Each column is 1 at one of the `free_coordinates`, and 0 at the
    /// others.
    const Eigen::MatrixXd& allowed_motions() const { return motions_.basis(); }
    const std::vector<Index>& free_coordinates() const { return motions_.free(); }

    double pick_rows(const ConstraintTerms<>& terms, const Flags& chosen,
                     double threshold) override {
        gradients_.setZero(terms.size(), terms.count());
        terms.for_slopes([this](Index i, Index j, double slope) { gradients_(j, i) = slope; });
        rows_.start(gradients_, chosen, terms.row_sizes, terms.weights);
        return rows_.reduce(threshold);
    }

    const std::vector<Index>& picked_rows() const override { return rows_.solved(); }

    void closing_step(const ConstraintTerms<>& terms, Eigen::VectorXd& step) override {
        none_.setZero(terms.size());
        motions_.set(terms, rows_, Metric::diagonal);
        rows_.solve(-1, terms.gaps.data(), nullptr, step);
        motions_.complete(terms, none_, step);
    }

private:
    const Echelon<>& for_motions() const { return rank_ == Rank::crossing ? limits_ : rows_; }

    /// Where a combination uᵀG of the rows vanishes, that row gives the acceleration as 0/0. By
    /// L'Hôpital's rule it is replaced in `limits_` by its derivative along the motion, which also
    /// keeps the motion on its branch.
    Rank take_limits(const ConstraintTerms<>& terms) {
        loss_.begin(terms);
        limits_ = rows_;
        exchanged_.clear();
        std::size_t bends = 0;
        for (const Index row : rows_.waiting()) {
            const Rank found = exchange(terms, row);
            bends += found == Rank::bending ? 1 : 0;
            if (found == Rank::crossing) {
                exchanged_.push_back(row);
            } else {
                limits_.copy_row(row, rows_);
            }
        }
        if (exchanged_.empty()) {
            return bends == rows_.waiting().size() ? Rank::bending : Rank::weak;
        }
        limits_.reduce(weak_pivot / 2);
        for (const Index row : exchanged_) {
            limits_.drop(row);
        }
        limits_.reduce();
        return Rank::crossing;
    }

    /// Replaces one weak row in `limits_`, and says how the motion meets its loss of rank.
    Rank exchange(const ConstraintTerms<>& terms, Index row) {
        const double turning = loss_.combine(terms, rows_, row);
        if (!(turning > 0)) {
            return Rank::weak;
        }
        limits_.exchange(row, loss_.slopes(), turning);
        return loss_.judge(terms, rows_, row, turning, limits_.remainder(row));
    }

    /// Gᵀ.
    Eigen::MatrixXd gradients_;
    /// The echelon form of the active rows of G.
    Echelon<> rows_;
    /// A copy of `rows_` in which the vanishing rows are replaced by their derivatives.
    Echelon<> limits_;
    AllowedMotions<> motions_;
    Redundancy<> redundancy_;
    Rank rank_ = Rank::regular;
    RankLoss<> loss_;
    std::vector<Index> exchanged_;
    Eigen::VectorXd none_;
};

} // namespace routh::detail
