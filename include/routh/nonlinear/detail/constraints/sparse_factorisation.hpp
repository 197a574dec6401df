#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/dense_factorisation.hpp>
#include <routh/nonlinear/detail/constraints/factorisation.hpp>
#include <routh/nonlinear/detail/constraints/rank_loss.hpp>
#include <routh/nonlinear/detail/constraints/redundancy.hpp>
#include <routh/nonlinear/detail/constraints/saddle_ldlt.hpp>
#include <routh/nonlinear/detail/constraints/sparse_rows.hpp>
#include <routh/numerics/packed_ldlt.hpp>
#include <routh/numerics/pattern.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <cmath>
#include <cstddef>
#include <iterator>
#include <limits>
#include <vector>

namespace routh::detail {

/// The saddle-point system of one layout, by a sparse LDLᵀ with iterative refinement. The border of
/// `SparseRows` enters by its Schur complement. It solves, in scaled terms and with z = −λ,
///
///     M x + Gᵀz = load,    G x = −bias
///
/// The dense factorisation takes over where the motion crosses a loss of rank, where M is not
/// clearly definite on the allowed motions, and where the refinement does not converge.
template <class... None>
class SparseFactorisation final : public Factorisation {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;
    using Matrix = Deferred<Eigen::MatrixXd, None...>;

    void factor(const ConstraintTerms<>& terms, const Flags& holds, Metric metric) override {
        begin(terms, holds, metric);
        if (!is_dense_) {
            rows_.reduce(weak_pivot);
            rank_ = rows_.waiting().empty() ? Rank::regular : judge_weak_rows(terms);
            is_dense_ = rank_ == Rank::crossing;
        }
        if (is_dense_) {
            dense_.factor(terms, holds, metric);
            return;
        }
        rows_.reduce();
        redundancy_.set(terms, rows_);
    }

    void solve(const ConstraintTerms<>& terms, const Vector& load, const double* bias,
               bool is_motion, Vector& x, Vector& multipliers) override {
        if (!is_dense_ && !solve_sparse(terms, load.data(), bias, x)) {
            is_dense_ = true;
            dense_.factor(terms, chosen_, metric_);
        }
        if (is_dense_) {
            dense_.solve(terms, load, bias, is_motion, x, multipliers);
            return;
        }
        multipliers.resize(terms.count());
        for (Index i = 0; i < terms.count(); ++i) {
            multipliers[i] = chosen_[i] ? 0 - found_[terms.size() + i] / terms.row_sizes[i] : 0;
        }
        redundancy_.minimise(multipliers);
    }

    Rank rank() const override { return is_dense_ ? dense_.rank() : rank_; }

    const std::vector<Index>& redundant_rows() const override {
        return is_dense_ ? dense_.redundant_rows() : rows_.waiting();
    }

    Matrix self_stresses() const override {
        return is_dense_ ? dense_.self_stresses() : redundancy_.spare();
    }

    double pick_rows(const ConstraintTerms<>& terms, const Flags& chosen,
                     double threshold) override {
        begin(terms, chosen, Metric::diagonal);
        threshold_ = threshold;
        return is_dense_ ? dense_.pick_rows(terms, chosen, threshold) : rows_.reduce(threshold);
    }

    const std::vector<Index>& picked_rows() const override {
        return is_dense_ ? dense_.picked_rows() : rows_.solved();
    }

    void closing_step(const ConstraintTerms<>& terms, Vector& step) override {
        if (!is_dense_ && !solve_sparse(terms, nullptr, terms.gaps.data(), step)) {
            is_dense_ = true;
            dense_.pick_rows(terms, chosen_, threshold_);
        }
        if (is_dense_) {
            dense_.closing_step(terms, step);
        }
    }

    /// Whether the dense factorisation has taken over since the last `factor` or `pick_rows`.
    bool is_dense() const { return is_dense_; }

private:
    void begin(const ConstraintTerms<>& terms, const Flags& chosen, Metric metric) {
        chosen_ = chosen;
        metric_ = metric;
        is_prepared_ = false;
        is_dense_ = !rows_.start(terms, chosen);
    }

    Rank judge_weak_rows(const ConstraintTerms<>& terms) {
        loss_.begin(terms);
        Rank rank = Rank::bending;
        for (const Index row : rows_.waiting()) {
            const double turning = loss_.combine(terms, rows_, row);
            const double growth =
                turning > 0 ? rows_.remainder_of(terms, loss_.slopes()) / turning : 0;
            rank = worse_of(rank, loss_.judge(terms, rows_, row, turning, growth));
        }
        return rank;
    }

    /// Factorises with M and forms the Schur complement. That waits for the first solve, since
    /// after a weak pivot none may come.
    bool prepare(const ConstraintTerms<>& terms) {
        corner_ = scale_masses(terms) ? Corner::identity : Corner::mass;
        if (corner_ == Corner::mass && !factor_with_masses(terms)) {
            corner_ = Corner::augmented;
            if (!factor_with_masses(terms)) {
                return false;
            }
        }
        const Index n = terms.size();
        const std::vector<Index>& border = rows_.border();
        responses_.resize(border.size());
        complement_.clear();
        for (std::size_t l = 0; l < border.size(); ++l) {
            const auto& [shares, remainder] = rows_.combination(border[l]);
            Vector& response = responses_[l];
            response.setZero(n + terms.count());
            response.head(n) = remainder;
            factors().solve(response);
            response.segment(n, terms.count()) -= shares;
            for (std::size_t k = l; k < border.size(); ++k) {
                complement_.push_back(rows_.combination(border[k]).remainder.dot(response.head(n)));
            }
        }
        is_prepared_ = true;
        return true;
    }

    /// Sets `masses_`, and returns whether they are the identity. A held coordinate has a unit mass
    /// and no force, and so stays.
    bool scale_masses(const ConstraintTerms<>& terms) {
        const Pattern& pattern = terms.layout->mass;
        masses_.resize(pattern.entries());
        bool is_identity = true;
        for (Index j = 0; j < terms.size(); ++j) {
            for (Index k = pattern.begin(j); k < pattern.end(j); ++k) {
                const Index i = pattern[k];
                const double scaled = terms.masses[k] * terms.weights[i] * terms.weights[j];
                const double plain = i == j ? 1 : 0;
                const bool is_plain = metric_ == Metric::diagonal || terms.weights[j] == 0 ||
                                      std::abs(scaled - plain) <= 4 * epsilon<double>() * plain;
                masses_[k] = is_plain ? plain : scaled;
                is_identity = is_identity && is_plain;
            }
        }
        return is_identity;
    }

    bool factor_with_masses(const ConstraintTerms<>& terms) {
        const Pattern& g = terms.layout->slopes;
        kept_ = rows_.sparse_rows();
        slopes_ = rows_.slopes();
        for (Index i = 0; i < terms.count(); ++i) {
            for (Index k = g.begin(i); k < g.end(i) && !kept_[i]; ++k) {
                slopes_[k] = 0;
            }
        }
        return factors().factor(*terms.layout, masses_, slopes_, 0, kept_) &&
               kept_ == rows_.sparse_rows();
    }

    SaddleLdlt<None...>& factors() {
        if (corner_ == Corner::identity) {
            return rows_.factors();
        }
        return corner_ == Corner::mass ? with_mass_ : augmented_;
    }

    /// Leaves the scaled x and z in `found_`. Returns false if it cannot. `load` may be null.
    bool solve_sparse(const ConstraintTerms<>& terms, const double* load, const double* bias,
                      Vector& x) {
        const Index n = terms.size();
        if (!is_prepared_ && !prepare(terms)) {
            return false;
        }
        right_.setZero(n + terms.count());
        for (Index j = 0; j < n && load != nullptr; ++j) {
            right_[j] = load[j] * terms.weights[j];
        }
        for (const Index i : rows_.solved()) {
            right_[n + i] = -bias[i] / terms.row_sizes[i];
        }
        found_.setZero(right_.size());
        step_ = right_;
        for (int round = 0; round < most_refinements && solve_once(terms); ++round) {
            found_ += step_;
            const double largest = largest_size(found_.data(), found_.size());
            if (largest_size(step_.data(), step_.size()) <=
                tolerance::negligible * largest + std::numeric_limits<double>::min()) {
                // What is only the rounding of the reactions is zero, as for a body that is held.
                const double noise = terms.count() > 0 ? 2 * epsilon<double>() * largest : 0;
                x.resize(n);
                for (Index j = 0; j < n; ++j) {
                    x[j] = std::abs(found_[j]) <= noise ? 0 : found_[j] * terms.weights[j];
                }
                return true;
            }
            set_residual(terms);
        }
        return false;
    }

    /// Replaces the right side in `step_` by its solution. Returns false if the Schur complement is
    /// not definite.
    bool solve_once(const ConstraintTerms<>& terms) {
        const Index n = terms.size();
        const Pattern& g = terms.layout->slopes;
        amounts_.clear();
        for (const Index row : rows_.border()) {
            amounts_.push_back(rows_.combination(row).shares.dot(step_.segment(n, terms.count())));
        }
        for (Index i = 0; i < terms.count() && corner_ == Corner::augmented; ++i) {
            for (Index k = g.begin(i); k < g.end(i) && augmented_.augments(g, i); ++k) {
                step_[g[k]] += slopes_[k] * step_[n + i];
            }
        }
        factors().solve(step_);
        auto amount = amounts_.begin();
        for (const Index row : rows_.border()) {
            *amount++ -= rows_.combination(row).remainder.dot(step_.head(n));
        }
        scratch_ = complement_;
        if (!solve_definite<Eigen::Dynamic>(scratch_.data(), amounts_.data(),
                                            std::ssize(amounts_))) {
            return false;
        }
        for (std::size_t l = 0; l < amounts_.size(); ++l) {
            step_ += amounts_[l] * responses_[l];
        }
        return true;
    }

    /// Writes to `step_` what `found_` leaves of the right side.
    void set_residual(const ConstraintTerms<>& terms) {
        const Index n = terms.size();
        const Pattern& mass = terms.layout->mass;
        const Pattern& g = terms.layout->slopes;
        const Vector& slopes = rows_.slopes();
        step_ = right_;
        for (Index j = 0; j < n; ++j) {
            step_[j] -= masses_[mass.begin(j)] * found_[j];
            for (Index k = mass.begin(j) + 1; k < mass.end(j); ++k) {
                step_[mass[k]] -= masses_[k] * found_[j];
                step_[j] -= masses_[k] * found_[mass[k]];
            }
        }
        for (const Index i : rows_.solved()) {
            for (Index k = g.begin(i); k < g.end(i); ++k) {
                step_[g[k]] -= slopes[k] * found_[n + i];
                step_[n + i] -= slopes[k] * found_[g[k]];
            }
        }
    }

    SparseRows<None...> rows_;
    SaddleLdlt<None...> with_mass_{Corner::mass};
    SaddleLdlt<None...> augmented_{Corner::augmented};
    Redundancy<None...> redundancy_;
    RankLoss<None...> loss_;
    DenseFactorisation<None...> dense_;
    /// The arguments of the last `factor` or `pick_rows`.
    Flags chosen_;
    Metric metric_ = Metric::mass;
    double threshold_ = 0;
    Rank rank_ = Rank::regular;
    Corner corner_ = Corner::identity;
    bool is_dense_ = false;
    bool is_prepared_ = false;
    /// The scaled entries of M, and of the rows of G that are `kept_` in its factorisation.
    Vector masses_;
    Vector slopes_;
    Flags kept_;
    /// For each row of the border, x and z under a unit force along its remainder; and the lower
    /// triangle of the Schur complement.
    std::vector<Vector> responses_;
    std::vector<double> complement_;
    std::vector<double> scratch_;
    std::vector<double> amounts_;
    Vector right_;
    Vector found_;
    Vector step_;
};

} // namespace routh::detail
