#pragma once

#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/detail/sparse_ldlt.hpp>

#include <memory>
#include <optional>

namespace routh::detail {

/// The coordinate of the first of a matrix's pivots that is not sound.
ROUTH_ENGINE
std::optional<Index> first_unsound(const Eigen::VectorXd& pivots, const EliminationTree& tree,
                                   const Sparse& matrix) {
    const Eigen::VectorXd diagonal = matrix.diagonal();
    for (Index k = 0; k < diagonal.size(); ++k) {
        if (!is_sound_pivot(pivots[k], diagonal[tree.order[k]])) {
            return tree.order[k];
        }
    }
    return std::nullopt;
}

ROUTH_ENGINE
std::optional<Index> failing_coordinate(const std::shared_ptr<const EliminationTree>& tree,
                                        const Sparse& matrix) {
    const SparseLdlt<double> factors(tree, matrix, Eigen::VectorXd::Zero(matrix.rows()), false);
    return first_unsound(factors.pivots, *tree, matrix);
}

ROUTH_ENGINE
std::optional<Cholesky> cholesky_of(const std::shared_ptr<const EliminationTree>& tree,
                                    const Sparse& matrix) {
    const auto factors =
        std::make_shared<SparseLdlt<double>>(tree, matrix, Eigen::VectorXd::Zero(matrix.rows()));
    if (first_unsound(factors->pivots, *tree, matrix)) {
        return std::nullopt;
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
