#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/numerics/echelon.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <cmath>
#include <iterator>

namespace routh::detail {

/// The states of self-stress of redundant constraints, Gᵀλ = 0. Of all multipliers that exert the
/// same force it picks those with the least norm in the friction rows, and of these the shortest.
template <class...>
class Redundancy {
public:
    void set(const ConstraintTerms<>& terms, const Echelon<>& rows) {
        const Index count = terms.count();
        spare_.resize(count, std::ssize(rows.waiting()));
        is_slip_.resize(count);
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
            if (product(k, spare_.col(k).data(), true) >
                tolerance::rank * tolerance::rank * product(k, spare_.col(k).data(), false)) {
                spare_.col(k).swap(spare_.col(with_friction_++));
            }
        }
        for (Index k = with_friction_; k < spare_.cols(); ++k) {
            for (Index l = with_friction_; l < k; ++l) {
                remove(l, spare_.col(k).data());
            }
        }
    }

    /// The states of self-stress, as columns.
    const Eigen::MatrixXd& spare() const { return spare_; }

    void minimise(Eigen::VectorXd& multipliers) const {
        for (Index k = 0; k < spare_.cols(); ++k) {
            remove(k, multipliers.data());
        }
    }

private:
    /// The inner product of state k with a vector, over the friction rows or over all.
    double product(Index k, const double* other, bool of_friction) const {
        double sum = 0;
        for (Index i = 0; i < spare_.rows(); ++i) {
            sum += is_slip_[i] || !of_friction ? spare_(i, k) * other[i] : 0;
        }
        return sum;
    }

    /// Subtracts from a vector its projection on state k.
    void remove(Index k, double* other) const {
        const bool of_friction = k < with_friction_;
        const double factor =
            product(k, other, of_friction) / product(k, spare_.col(k).data(), of_friction);
        for (Index i = 0; i < spare_.rows(); ++i) {
            other[i] -= factor * spare_(i, k);
        }
    }

    Eigen::MatrixXd spare_;
    Flags is_slip_;
    /// The number of leading columns of `spare_` that involve friction.
    Index with_friction_ = 0;
};

} // namespace routh::detail
