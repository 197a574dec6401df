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

/// Also leaves out the zeros.
ROUTH_ENGINE
void require_finite_square(const char* name, Sparse& matrix, Index size) {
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
}

ROUTH_ENGINE
Sparse checked_symmetric(const char* name, Sparse matrix, Index size) {
    require_finite_square(name, matrix, size);
    const Eigen::VectorXd diagonal = matrix.diagonal();
    const Sparse mirror = matrix.transpose();
    Sparse mismatch = matrix - mirror;
    mismatch.prune([&](Index i, Index j, double value) {
        if (value != 0 &&
            std::abs(value) > 2e-12 * std::max(geometric_mean(diagonal[i], diagonal[j]),
                                               std::abs(matrix.coeff(i, j)))) {
            fail(name, " is not symmetric: entry (", i, ", ", j, ") is ", matrix.coeff(i, j),
                 " and entry (", j, ", ", i, ") is ", matrix.coeff(j, i),
                 "; give both triangles, and any skew part to with_gyroscopic or "
                 "with_circulatory");
        }
        return value != 0;
    });
    return mismatch.nonZeros() == 0 ? matrix : Sparse(matrix / 2 + mirror / 2);
}

ROUTH_ENGINE
Sparse checked_skew(const char* name, Sparse matrix, const Sparse& mass) {
    require_finite_square(name, matrix, mass.rows());
    // A skew matrix has no diagonal to judge an entry by, so its largest one per mass serves.
    const Eigen::VectorXd masses = mass.diagonal();
    double largest = 0;
    for (Index j = 0; j < matrix.cols(); ++j) {
        for (Sparse::InnerIterator entry(matrix, j); entry; ++entry) {
            if (const double scale = geometric_mean(masses[entry.row()], masses[j]); scale > 0) {
                largest = std::max(largest, std::abs(entry.value()) / scale);
            }
        }
    }
    const Sparse mirror = matrix.transpose();
    Sparse skew = matrix / 2 - mirror / 2;
    skew.prune([&](Index i, Index j, double value) {
        const double mismatch = std::abs(matrix.coeff(i, j) + mirror.coeff(i, j));
        if (mismatch >
            2e-12 * std::max(largest * geometric_mean(masses[i], masses[j]), std::abs(value))) {
            fail(name, " is not skew-symmetric: entry (", i, ", ", j, ") is ", matrix.coeff(i, j),
                 " and entry (", j, ", ", i, ") is ", matrix.coeff(j, i),
                 "; give both triangles, and add any symmetric part to the damping or the "
                 "stiffness");
        }
        return std::abs(value) > mismatch;
    });
    return skew;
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
