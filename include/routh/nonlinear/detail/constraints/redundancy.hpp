#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/numerics/pattern.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <cmath>
#include <iterator>

namespace routh::detail {

/// The states of self-stress of redundant constraints, Gᵀλ = 0. Of all multipliers that exert the
/// same force it picks those with the least norm in the friction rows, and of these the shortest.
template <class... None>
class Redundancy {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;
    using Matrix = Deferred<Eigen::MatrixXd, None...>;

    /// `rows` is an `Echelon` or `SparseRows`.
    template <class Rows>
    void set(const ConstraintTerms<>& terms, const Rows& rows) {
        const Index count = terms.count();
        spare_.resize(count, std::ssize(rows.waiting()));
        is_slip_.resize(count);
        supports_.clear();
        Index column = 0;
        for (const Index row : rows.waiting()) {
            for (Index i = 0; i < count; ++i) {
                const double share = rows.share(row, i);
                spare_(i, column) =
                    std::abs(share) * terms.row_sizes[i] > tolerance::solved ? share : 0;
                is_slip_[i] = terms.kind(i) == ConstraintKind::slip;
            }
            ++column;
        }
        // Gram-Schmidt in the inner product of the friction rows, and then in the full one for the
        // states that have no friction.
        with_friction_ = 0;
        for (Index k = 0; k < spare_.cols(); ++k) {
            for (Index l = 0; l < with_friction_; ++l) {
                remove(l, spare_.col(k).data());
            }
            if (has_friction(k)) {
                spare_.col(k).swap(spare_.col(with_friction_));
                note_support(with_friction_++);
            }
        }
        for (Index k = with_friction_; k < spare_.cols(); ++k) {
            for (Index l = with_friction_; l < k; ++l) {
                remove(l, spare_.col(k).data());
            }
            note_support(k);
        }
    }

    /// The states of self-stress, as columns.
    const Matrix& spare() const { return spare_; }

    void minimise(Vector& multipliers) const {
        for (Index k = 0; k < spare_.cols(); ++k) {
            remove(k, multipliers.data());
        }
    }

private:
    bool has_friction(Index k) const {
        double of_friction = 0;
        double of_all = 0;
        for (Index i = 0; i < spare_.rows(); ++i) {
            const double square = spare_(i, k) * spare_(i, k);
            of_friction += is_slip_[i] ? square : 0;
            of_all += square;
        }
        return of_friction > tolerance::rank * tolerance::rank * of_all;
    }

    void note_support(Index k) {
        for (Index i = 0; i < spare_.rows(); ++i) {
            if (spare_(i, k) != 0) {
                supports_.add(i);
            }
        }
        supports_.end_line();
    }

    /// The inner product of state k with a vector: over the friction rows, if it involves any.
    double product(Index k, const double* other) const {
        double sum = 0;
        for (Index place = supports_.begin(k); place < supports_.end(k); ++place) {
            const Index i = supports_[place];
            sum += is_slip_[i] || k >= with_friction_ ? spare_(i, k) * other[i] : 0;
        }
        return sum;
    }

    /// Subtracts from a vector its projection on state k.
    void remove(Index k, double* other) const {
        if (const double along = product(k, other); along != 0) {
            const double factor = along / product(k, spare_.col(k).data());
            for (Index place = supports_.begin(k); place < supports_.end(k); ++place) {
                other[supports_[place]] -= factor * spare_(supports_[place], k);
            }
        }
    }

    Matrix spare_;
    /// The rows in which each finished state is not zero. In a large mechanism they are few.
    Pattern supports_;
    Flags is_slip_;
    /// The number of leading columns of `spare_` that involve friction.
    Index with_friction_ = 0;
};

} // namespace routh::detail
