#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/modes/normal_form.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <algorithm>
#include <iterator>
#include <vector>

namespace routh::detail {

/// The conditions cᵀz = 0 that a direction z must meet to be a symmetry.
template <Real Scalar>
class SymmetryConditions {
public:
    template <int N>
    explicit SymmetryConditions(const Coefficients<Scalar, N>& terms)
        : weights_(mass_weights(terms.mass)), conditions_(terms.mass.rows(), 0) {
        if (const Elimination<Scalar> springs = eliminate_stiffness(terms);
            springs.zero_level() == rounding<Scalar>()) {
            add(terms.stiffness, weights_);
        } else {
            keep_to_null_space(springs);
        }
        add(terms.circulatory, weights_);
        add(terms.damping, weights_);
        const Dense<Scalar> loads = load_patterns(terms);
        for (Index j = 0; j < loads.cols(); ++j) {
            add(loads.col(j));
        }
    }

    void add(const Column<Scalar>& condition) { add(condition, Column<Scalar>::Ones(1)); }

    /// Whether no condition involves this coordinate.
    bool ignore(Index coordinate) const {
        return conditions_.cols() == 0 || (conditions_.row(coordinate).array() == 0).all();
    }

    /// 1/√M_ii.
    const Column<Scalar>& weights() const { return weights_; }

    Elimination<Scalar> solve() const {
        return {transposed(conditions_), condition_weights_, weights_};
    }

private:
    /// In place of K z = 0, where rounding would give that another rank than the modes have: each
    /// pivot's coordinate follows from the free ones as it does in the rigid modes.
    void keep_to_null_space(const Elimination<Scalar>& springs) {
        const Dense<Scalar> rigid = springs.null_space();
        for (const Index held : springs.pivot_columns()) {
            Column<Scalar> condition = Column<Scalar>::Unit(rigid.rows(), held);
            Index direction = 0;
            for (const Index free : springs.free_columns()) {
                condition[free] = -rigid(held, direction++);
            }
            add(condition);
        }
    }

    /// Adds the columns that are not zero, weighted so that the largest entry counts as 1.
    void add(const Dense<Scalar>& block, const Column<Scalar>& column_weights) {
        std::vector<Index> used;
        Scalar largest = 0;
        for (Index j = 0; j < block.cols() && block.rows() > 0; ++j) {
            const Scalar size = block.col(j).cwiseAbs().cwiseProduct(weights_).maxCoeff();
            largest = std::max<Scalar>(largest, size * column_weights[j]);
            if (size > 0) {
                used.push_back(j);
            }
        }
        Index next = conditions_.cols();
        conditions_.conservativeResize(block.rows(), next + std::ssize(used));
        condition_weights_.conservativeResize(conditions_.cols());
        for (const Index j : used) {
            conditions_.col(next) = block.col(j);
            condition_weights_[next++] = column_weights[j] / largest;
        }
    }

    Column<Scalar> weights_;
    Dense<Scalar> conditions_;
    Column<Scalar> condition_weights_;
};

/// Zᵀ(M v + G q).
template <Real Scalar, int N>
Column<Scalar> momenta_along(const Dense<Scalar>& directions,
                             const LinearLagrangian<Scalar, N>& system,
                             const State<Scalar, N>& state) {
    return product<Scalar>(transposed(directions), system.mass().lazyProduct(state.v) +
                                                       system.gyroscopic().lazyProduct(state.q));
}

} // namespace routh::detail
