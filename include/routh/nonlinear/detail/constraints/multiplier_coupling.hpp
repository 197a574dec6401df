#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/numerics/echelon.hpp>
#include <routh/numerics/pattern.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// The Newton matrix I − C of multipliers on which forces depend, with C = ∂λ_found/∂λ_given. Only
/// the columns of C that are not zero are kept, and only their square block is factorised.
template <class...>
class MultiplierCoupling {
public:
    void clear() { causes_.clear(); }

    /// Adds the column of one multiplier, which the caller then writes.
    Eigen::VectorXd& add(Index row) {
        causes_.push_back(row);
        if (columns_.count() < causes_.count()) {
            columns_.emplace_back();
        }
        return columns_[causes_.count() - 1];
    }

    /// Returns false if the matrix is singular.
    bool factor(const Eigen::VectorXd& row_sizes) {
        const Index count = causes_.count();
        transposed_.resize(count, count);
        scales_.resize(count);
        for (Index j = 0; j < count; ++j) {
            for (Index i = 0; i < count; ++i) {
                transposed_(j, i) = (i == j ? 1 : 0) - columns_[j][causes_[i]];
            }
            scales_[j] = 1 / row_sizes[causes_[j]];
        }
        all_.setConstant(count, true);
        block_.start(transposed_, all_, scales_, scales_);
        block_.reduce();
        return block_.waiting().empty();
    }

    /// Solves (I − C) step = right in the `used` rows. The step is zero in the others.
    void solve(const std::vector<Index>& used, const Eigen::VectorXd& right,
               Eigen::VectorXd& step) {
        gather(right.data(), causes_, own_right_);
        block_.solve(1, own_right_.data(), nullptr, own_step_);
        step.setZero(right.size());
        for (const Index i : used) {
            step[i] = right[i];
            for (Index j = 0; j < causes_.count(); ++j) {
                step[i] += columns_[j][i] * own_step_[j];
            }
        }
        scatter(own_step_, causes_, step);
    }

private:
    /// The rows whose columns are kept, and those columns.
    List<Index> causes_;
    List<Eigen::VectorXd> columns_;
    Eigen::MatrixXd transposed_;
    Echelon<> block_;
    Flags all_;
    Eigen::VectorXd scales_;
    Eigen::VectorXd own_right_;
    Eigen::VectorXd own_step_;
};

} // namespace routh::detail
