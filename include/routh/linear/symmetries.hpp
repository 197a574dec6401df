#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/cholesky.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <vector>

namespace routh {
namespace detail {

/// The conditions cᵀz = 0 that a direction z must meet to be a symmetry.
template <Real Scalar>
class SymmetryConditions {
public:
    template <int N>
    explicit SymmetryConditions(const Coefficients<Scalar, N>& terms)
        : weights_(mass_weights(terms.mass)), conditions_(terms.mass.rows(), 0) {
        add(terms.stiffness, weights_);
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

    Elimination<Scalar> solve() const {
        return {transposed(conditions_), condition_weights_, weights_};
    }

private:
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

} // namespace detail

/// The indices, ascending, of the coordinates on which no spring, damper, circulatory force or
/// applied force acts, however weakly. Each has a conserved momentum. Gyroscopic terms are allowed.
template <Real Scalar, int N>
std::vector<Eigen::Index> cyclic_coordinates(const LinearLagrangian<Scalar, N>& system) {
    const detail::SymmetryConditions<Scalar> conditions(detail::terms_of(system));
    std::vector<Eigen::Index> cyclic;
    for (Eigen::Index i = 0; i < system.size(); ++i) {
        if (conditions.ignore(i)) {
            cyclic.push_back(i);
        }
    }
    return cyclic;
}

/// The directions z along which a motion can be shifted into another with a momentum conserved:
/// K z = N z = C z = 0 and f(t)·z = 0. They are the columns of Z: a unit vector for each cyclic
/// coordinate, and combinations such as a free chain's (1, 1, …). Each is 1 at a coordinate at
/// which the others are 0, and they are in the order of those coordinates.
template <Real Scalar, int N>
Eigen::Matrix<Scalar, N, Eigen::Dynamic> symmetries(const LinearLagrangian<Scalar, N>& system) {
    return detail::SymmetryConditions<Scalar>(detail::terms_of(system)).solve().null_space();
}

/// p = Zᵀ(M v + G q), one for each column of Z = `symmetries(system)`, in kg m/s or kg m²/s. Throws
/// `Error` if the state has the wrong size or is not finite.
template <Real Scalar, int N, int M = N>
Eigen::VectorX<Scalar> conserved_momenta(const LinearLagrangian<Scalar, N>& system,
                                         const State<Scalar, M>& state) {
    return detail::momenta_along<Scalar>(symmetries(system), system,
                                         detail::checked_state(system, state));
}

} // namespace routh
