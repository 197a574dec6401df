#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/sparse/detail/sparse_cholesky.hpp>
#include <routh/sparse/detail/supernodal_tree.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

namespace routh::detail {

ROUTH_ENGINE
Sparse sparse_diagonal(const Eigen::VectorXd& entries);

/// The argument `name`, which must be finite, and symmetric as `checked_mirror` asks.
ROUTH_ENGINE
Sparse checked_symmetric(const char* name, Sparse matrix, Index size);

/// Whether a symmetric matrix has no direction more negative than 1e-10 of its diagonal.
ROUTH_ENGINE
bool is_semidefinite(const Sparse& matrix);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/symmetric_checks.ipp>
#endif
