#pragma once

#include <routh/sparse/detail/sparse_ldlt.hpp>
#include <routh/sparse/detail/supernodal_tree.hpp>

#include <Eigen/Core>

#include <cmath>
#include <functional>
#include <memory>
#include <optional>

namespace routh::detail {

/// A definite matrix as R Rᵀ.
struct Cholesky {
    /// R⁻¹b.
    std::function<Eigen::VectorXd(const Eigen::VectorXd&)> forward;
    /// R⁻ᵀx.
    std::function<Eigen::VectorXd(const Eigen::VectorXd&)> backward;

    Eigen::VectorXd solve(const Eigen::VectorXd& b) const { return backward(forward(b)); }
};

/// Gives nothing if the matrix is not positive definite.
using Factoriser = std::function<std::optional<Cholesky>(const Sparse&)>;

/// The Cholesky factor by `SparseLdlt`, or nothing unless each pivot is positive by more than the
/// rounding of its diagonal entry.
inline std::optional<Cholesky> cholesky_of(const std::shared_ptr<const EliminationTree>& tree,
                                           const Sparse& matrix) {
    const auto factors =
        std::make_shared<SparseLdlt<double>>(tree, matrix, Eigen::VectorXd::Zero(matrix.rows()));
    const Eigen::VectorXd diagonal = matrix.diagonal();
    for (Index k = 0; k < diagonal.size(); ++k) {
        if (!(factors->pivots[k] > 8 * epsilon<double>() * std::abs(diagonal[tree->order[k]]))) {
            return std::nullopt;
        }
    }
    const auto scales =
        std::make_shared<Eigen::VectorXd>(factors->pivots.cwiseSqrt().cwiseInverse());
    return Cholesky{
        [=](const Eigen::VectorXd& b) {
            Eigen::VectorXd x = factors->forward(b);
            x.array() *= scales->array();
            return x;
        },
        [=](const Eigen::VectorXd& x) { return factors->backward(x.cwiseProduct(*scales)); }};
}

} // namespace routh::detail
