#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/detail/supernodal_tree.hpp>
#include <routh/sparse/detail/symmetric_checks.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>

namespace routh::detail {

ROUTH_ENGINE
Sparse sparse_diagonal(const Eigen::VectorXd& entries) {
    return Sparse(entries.asDiagonal());
}

ROUTH_ENGINE
Sparse checked_symmetric(const char* name, Sparse matrix, Index size) {
    if (matrix.rows() != size || matrix.cols() != size) {
        fail(name, " is ", matrix.rows(), " x ", matrix.cols(), "; give a ", size, " x ", size,
             " matrix, a row and a column for each coordinate");
    }
    matrix.prune([name](Index i, Index j, double value) {
        if (!is_finite(value)) {
            fail(name, "(", i, ", ", j, ") is ", value, "; give a finite number");
        }
        return value != 0;
    });
    const Eigen::VectorXd diagonal = matrix.diagonal();
    const Sparse mirror = matrix.transpose();
    Sparse mismatch = matrix - mirror;
    mismatch.prune([&](Index i, Index j, double value) {
        if (value != 0 &&
            std::abs(value) > 2e-12 * std::max(geometric_mean(diagonal[i], diagonal[j]),
                                               std::abs(matrix.coeff(i, j)))) {
            fail(name, " is not symmetric: entry (", i, ", ", j, ") is ", matrix.coeff(i, j),
                 " and entry (", j, ", ", i, ") is ", matrix.coeff(j, i),
                 "; give both triangles, or for gyroscopic or circulatory forces use "
                 "LinearLagrangian");
        }
        return value != 0;
    });
    return mismatch.nonZeros() == 0 ? matrix : Sparse(matrix / 2 + mirror / 2);
}

ROUTH_ENGINE
std::optional<Index> negative_coordinate(const Sparse& matrix) {
    const Eigen::VectorXd diagonal = matrix.diagonal();
    const Eigen::VectorXd sums = matrix.cwiseAbs() * Eigen::VectorXd::Ones(matrix.rows());
    if ((sums.array() <= (2 + 1e-10) * diagonal.array()).all()) {
        return std::nullopt;
    }
    const Sparse raised = matrix + sparse_diagonal((sums.array() > 0).select(1e-10 * diagonal, 1));
    return failing_coordinate(std::make_shared<EliminationTree>(raised), raised);
}

} // namespace routh::detail
