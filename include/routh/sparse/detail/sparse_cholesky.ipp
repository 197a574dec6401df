#pragma once

#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/detail/sparse_ldlt.hpp>

#include <cmath>
#include <memory>
#include <optional>

namespace routh::detail {

ROUTH_ENGINE
std::optional<Cholesky> cholesky_of(const std::shared_ptr<const EliminationTree>& tree,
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
