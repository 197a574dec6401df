#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/io/csv.hpp>
#include <routh/io/detail/text/matrix_writers.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <filesystem>
#include <string>
#include <vector>

// Numbers read back exactly. Each function throws `Error` if an entry is not finite or the file
// cannot be written, and then leaves an earlier file whole.

namespace routh {

/// Writes a Matrix Market array if the file ends in .mtx. Otherwise it writes CSV, under the names
/// of the columns if there are any; bad names, or names for an .mtx file, throw `Error`.
template <class Derived>
void write_matrix(const std::filesystem::path& file, const Eigen::MatrixBase<Derived>& matrix,
                  const std::vector<std::string>& names = {}) {
    detail::write_dense(file, matrix, names);
}

/// Writes a sparse matrix in Matrix Market's coordinate format.
template <class Derived>
void write_matrix(const std::filesystem::path& file,
                  const Eigen::SparseMatrixBase<Derived>& matrix) {
    detail::write_sparse(file, matrix.template cast<double>());
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
