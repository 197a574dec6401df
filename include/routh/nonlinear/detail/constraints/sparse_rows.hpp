#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/factorisation.hpp>
#include <routh/nonlinear/detail/constraints/saddle_ldlt.hpp>
#include <routh/numerics/echelon.hpp>
#include <routh/numerics/pattern.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <vector>

namespace routh::detail {

/// The largest absolute value among some numbers, or NaN if one is.
inline double largest_size(const double* values, Index count) {
    double largest = 0;
    double sum = 0;
    for (Index k = 0; k < count; ++k) {
        largest = std::max(largest, std::abs(values[k]));
        sum += 0 * values[k];
    }
    return largest + sum;
}

/// The rank of some rows of a sparse G, which is scaled as in `Echelon`.
///
/// A sparse factorisation takes the rows that are far from the span of those before them. Its
/// pivots are squares, too coarse to judge the rest. So these form a dense border: each is made
/// orthogonal to the sparse rows, and then to the others by Gram-Schmidt with pivoting.
template <class... None>
class SparseRows {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;

    /// A combination u of the rows, and the row Gᵀu that it makes.
    struct Combination {
        Vector shares;
        Vector remainder;
    };

    /// Returns false if the sparse rows are too ill-conditioned, or not finite.
    bool start(const ConstraintTerms<>& terms, const Flags& chosen) {
        const Pattern& g = terms.layout->slopes;
        slopes_.resize(g.entries());
        scales_.resize(terms.count());
        for (Index i = 0; i < terms.count(); ++i) {
            scales_[i] = 1 / terms.row_sizes[i];
            for (Index k = g.begin(i); k < g.end(i); ++k) {
                slopes_[k] = chosen[i] ? terms.slopes[k] * terms.weights[g[k]] * scales_[i] : 0;
            }
        }
        is_sparse_ = chosen;
        solved_.clear();
        waiting_.clear();
        border_.clear();
        last_pivot_ = 1;
        if (!is_finite(largest_size(slopes_.data(), slopes_.size())) ||
            !factors_.factor(*terms.layout, {}, slopes_, weak_pivot * weak_pivot, is_sparse_)) {
            return false;
        }
        combinations_.resize(static_cast<std::size_t>(terms.count()));
        bool is_sound = true;
        for (Index i = 0; i < terms.count(); ++i) {
            if (is_sparse_[i]) {
                solved_.push_back(i);
            } else if (chosen[i]) {
                waiting_.push_back(i);
                is_sound = is_sound && separate(terms, i);
            }
        }
        return is_sound;
    }

    /// As `Echelon::reduce`: takes rows into the border while their pivots exceed the threshold.
    double reduce(double threshold = 0) {
        while (!waiting_.empty()) {
            double best = 0;
            Index row = 0;
            for (const Index i : waiting_) {
                if (const double pivot = pivot_of(combinations_[i]);
                    pivot > best * (1 + tolerance::rank)) {
                    best = pivot;
                    row = i;
                }
            }
            if (best <= least_pivot(last_pivot_)) {
                return 0;
            }
            if (best <= threshold) {
                return best;
            }
            last_pivot_ = std::min(last_pivot_, best);
            take(row);
        }
        return 0;
    }

    /// The independent rows, those of them that are in the border, and the other chosen rows.
    const std::vector<Index>& solved() const { return solved_; }
    const std::vector<Index>& border() const { return border_; }
    const std::vector<Index>& waiting() const { return waiting_; }

    /// Of a waiting row, or of one in the border, whose remainder is then a unit vector.
    const Combination& combination(Index row) const { return combinations_[row]; }

    /// As in `Echelon`.
    double share(Index row, Index source) const {
        return combinations_[row].shares[source] * scales_[source];
    }
    double remainder(Index row) const { return combinations_[row].remainder.norm(); }

    /// The weighted length of what is left of a further row beside the solved ones.
    double remainder_of(const ConstraintTerms<>& terms, const Vector& row) {
        both_.setZero(terms.size() + terms.count());
        for (Index j = 0; j < terms.size(); ++j) {
            both_[j] = row[j] * terms.weights[j];
        }
        factors_.solve(both_);
        Vector left = both_.head(terms.size());
        for (const Index i : border_) {
            left -= left.dot(combinations_[i].remainder) * combinations_[i].remainder;
        }
        return left.norm();
    }

    /// The scaled entries of G, zero in the rows that were not chosen.
    const Vector& slopes() const { return slopes_; }
    /// The rows in the sparse factorisation, and that itself, in which A = I.
    const Flags& sparse_rows() const { return is_sparse_; }
    SaddleLdlt<None...>& factors() { return factors_; }

private:
    /// Subtracts from a row its projection on the sparse rows, until that changes nothing. Returns
    /// whether it came to that.
    bool separate(const ConstraintTerms<>& terms, Index row) {
        const Index n = terms.size();
        const Pattern& g = terms.layout->slopes;
        auto& [shares, remainder] = combinations_[row];
        shares.setZero(terms.count());
        shares[row] = 1;
        remainder.resize(n);
        for (int round = 0; round < most_refinements; ++round) {
            both_.setZero(n + terms.count());
            for (Index i = 0; i < terms.count(); ++i) {
                for (Index k = g.begin(i); shares[i] != 0 && k < g.end(i); ++k) {
                    both_[g[k]] += shares[i] * slopes_[k];
                }
            }
            factors_.solve(both_);
            std::copy_n(both_.data(), n, remainder.data());
            for (Index i = 0; i < terms.count(); ++i) {
                shares[i] -= both_[n + i];
            }
            if (largest_size(both_.data() + n, terms.count()) <=
                tolerance::negligible * largest_size(shares.data(), terms.count())) {
                return true;
            }
        }
        return false;
    }

    /// The last pivot that full pivoting would leave, 1/max |G⁺|, with G⁺ ≈ r uᵀ/|r|². Along a
    /// chain of n rows |r| itself falls as 1/√n, though no rank is being lost.
    static double pivot_of(const Combination& row) {
        const double largest = largest_size(row.remainder.data(), row.remainder.size());
        return largest > 0 ? row.remainder.squaredNorm() / largest /
                                 largest_size(row.shares.data(), row.shares.size())
                           : 0;
    }

    void take(Index row) {
        Combination& own = combinations_[row];
        // A second pass restores the orthogonality that cancellation has cost.
        for (const Index earlier : border_) {
            remove(combinations_[earlier], own);
        }
        const double length = own.remainder.norm();
        own.shares /= length;
        own.remainder /= length;
        std::erase(waiting_, row);
        for (const Index other : waiting_) {
            remove(own, combinations_[other]);
        }
        solved_.push_back(row);
        border_.push_back(row);
    }

    static void remove(const Combination& unit, Combination& target) {
        const double along = unit.remainder.dot(target.remainder);
        target.remainder -= along * unit.remainder;
        target.shares -= along * unit.shares;
    }

    SaddleLdlt<None...> factors_{Corner::identity};
    Vector slopes_;
    Vector scales_;
    Flags is_sparse_;
    /// For each row; empty for those that have always been sparse.
    List<Combination> combinations_;
    std::vector<Index> solved_;
    std::vector<Index> border_;
    std::vector<Index> waiting_;
    double last_pivot_ = 1;
    Vector both_;
};

} // namespace routh::detail
