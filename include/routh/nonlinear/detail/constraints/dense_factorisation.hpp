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
        for_motions().solve(-1, bias, is_motion ? jerks_.data() : nullptr, x);
        motions_.complete(terms, load, x);
        rows_.solve_transposed(motions_.reaction(), multipliers);
        redundancy_.minimise(multipliers);
    }

    Rank rank() const override { return rank_; }
    const std::vector<Index>& redundant_rows() const override { return rows_.waiting(); }
    const Eigen::MatrixXd& self_stresses() const override { return redundancy_.spare(); }
    const Eigen::MatrixXd& allowed_motions() const override { return motions_.basis(); }
    const std::vector<Index>& free_coordinates() const override { return motions_.free(); }

    double pick_rows(const ConstraintTerms<>& terms, const Flags& chosen,
                     double threshold) override {
        rows_.start(terms.gradients, chosen, terms.row_sizes, terms.weights);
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
    /// A motion that comes this near a loss of rank, in rad, may go straight through it.
    static constexpr double crossing_zone = 1e-4;
    /// It does unless it has by then turned off its branch by this angle. Branches that miss each
    /// other by less than straight · crossing_zone² are thus taken to cross.
    static constexpr double straight = 1e-3;

    const Echelon<>& for_motions() const { return rank_ == Rank::crossing ? limits_ : rows_; }

    /// Where a combination uᵀG of the rows vanishes, that row gives the acceleration as 0/0. By
    /// L'Hôpital's rule it is replaced in `limits_` by its derivative along the motion, which also
    /// keeps the motion on its branch.
    Rank take_limits(const ConstraintTerms<>& terms) {
        none_.setZero(terms.size());
        const double* const outputs = terms.dynamics->run(
            Outputs::jerks, {terms.q.data(), terms.v.data(), terms.time, none_.data()});
        jerks_.assign(outputs, outputs + terms.count() * (terms.size() + 1));
        terms.size_speeds(speeds_);
        step_ = terms.force.cwiseProduct(terms.weights.cwiseAbs2());
        terms.size_products(step_, accelerations_);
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
        const double turning = combine_slopes(terms, row);
        if (!(turning > 0)) {
            return Rank::weak;
        }
        limits_.exchange(row, step_, turning);
        const double growth = limits_.remainder(row);
        if (!(growth > weak_pivot / 2)) {
            return Rank::weak;
        }
        double rate = 0;
        double bias = 0;
        double speed = 0;
        double acceleration = 0;
        for (Index i = 0; i < terms.count(); ++i) {
            if (const double share = rows_.share(row, i); share != 0) {
                // A contact or a friction gives way under the forces near a loss of rank.
                if (terms.can_yield(i) && std::abs(share) * terms.row_sizes[i] > weak_pivot) {
                    return Rank::weak;
                }
                rate += share * terms.speeds[i];
                bias += share * terms.biases[i];
                speed += std::abs(share) * speeds_[i];
                acceleration += std::abs(share) * (accelerations_[i] + std::abs(terms.biases[i]));
            }
        }
        // The angles of the velocity from the branch, on which uᵀb vanishes, and from the tangent
        // of the constraints. In a bend it follows that tangent.
        const double off_branch = 3 * std::abs(bias) / (turning * growth * speed);
        const double off_tangent = std::abs(rate) / (rows_.remainder(row) * speed);
        if (off_branch > straight && off_tangent < off_branch / 4) {
            return Rank::bending;
        }
        // The motion must pass before the forces change its speed appreciably.
        const double distance = rows_.remainder(row) / growth;
        return distance < crossing_zone && distance / turning * acceleration < speed / 100
                   ? Rank::crossing
                   : Rank::weak;
    }

    /// For the combination u that belongs to an uneliminated row, writes Jᵀu to `step_`, with J
    /// from `ConstraintModel::jerks`. Returns how fast the combined rows turn, in 1/s.
    double combine_slopes(const ConstraintTerms<>& terms, Index row) {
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
    Echelon<> rows_;
    /// A copy of `rows_` in which the vanishing rows are replaced by their derivatives.
    Echelon<> limits_;
    AllowedMotions<> motions_;
    Redundancy<> redundancy_;
    Rank rank_ = Rank::regular;
    /// The sizes of the terms of each s and s'.
    Eigen::VectorXd speeds_;
    Eigen::VectorXd accelerations_;
    std::vector<double> jerks_;
    std::vector<Index> exchanged_;
    Eigen::VectorXd none_;
    Eigen::VectorXd step_;
};

} // namespace routh::detail
