#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/detail/supernodal_tree.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <concepts>
#include <optional>

namespace routh::detail {

/// Any Eigen expression as a sparse matrix. A sparse or diagonal one is never made dense.
template <class Derived>
Sparse as_sparse(const Eigen::EigenBase<Derived>& given) {
    if constexpr (std::derived_from<Derived, Eigen::DiagonalBase<Derived>> || requires {
                      given.derived().twistedBy(Eigen::PermutationMatrix<Eigen::Dynamic>());
                  }) {
        return Sparse(given.derived());
    } else {
        return Eigen::MatrixXd(given.derived()).sparseView();
    }
}

ROUTH_ENGINE
Sparse sparse_diagonal(const Eigen::VectorXd& entries);

/// The argument `name`, which must be finite, and symmetric as `checked_mirror` asks.
ROUTH_ENGINE
Sparse checked_symmetric(const char* name, Sparse matrix, Index size);

/// The argument `name`, which must be finite, and skew as `checked_mirror` asks.
ROUTH_ENGINE
Sparse checked_skew(const char* name, Sparse matrix, const Sparse& mass);

/// A coordinate that takes part in a direction of a symmetric matrix that is more negative than
/// 1e-10 of its diagonal, if there is one.
ROUTH_ENGINE
std::optional<Index> negative_coordinate(const Sparse& matrix);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/symmetric_checks.ipp>
#endif
