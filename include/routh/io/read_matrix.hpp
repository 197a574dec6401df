#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/io/matrix_entries.hpp>
#include <routh/io/text_file.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <concepts>
#include <filesystem>
#include <istream>
#include <string>
#include <vector>

// Each function reads Matrix Market, Harwell-Boeing or delimited text, whichever the file holds. It
// throws `Error` with the file, the line and the cause if the file is unreadable, ambiguous, cut
// off or beyond `max_file_bytes`, `max_matrix_size` or `max_dense_entries`.

namespace routh {

/// `Eigen::MatrixXd` or `Eigen::SparseMatrix<double>`.
template <class Matrix>
concept ReadableMatrix =
    std::same_as<Matrix, Eigen::MatrixXd> || std::same_as<Matrix, Eigen::SparseMatrix<double>>;

/// A matrix with the names of its coordinates.
template <ReadableMatrix Matrix = Eigen::MatrixXd>
struct NamedMatrix {
    Matrix values;
    /// From the header, or else the rows' labels. Empty if the file has neither.
    std::vector<std::string> names;
};

/// The matrix in a file, with its names.
template <ReadableMatrix Matrix = Eigen::MatrixXd>
NamedMatrix<Matrix> read_named_matrix(const std::filesystem::path& file);

/// The same from a stream, which messages call by `name`.
template <ReadableMatrix Matrix = Eigen::MatrixXd>
NamedMatrix<Matrix> read_named_matrix(std::istream& stream, const std::string& name = "the stream");

/// The matrix in a file.
ROUTH_DECL Eigen::MatrixXd read_matrix(const std::filesystem::path& file);

/// The same without its zeros.
template <std::same_as<double> Scalar = double>
Eigen::SparseMatrix<Scalar> read_sparse_matrix(const std::filesystem::path& file) {
    return read_named_matrix<Eigen::SparseMatrix<Scalar>>(file).values;
}

/// The one row or the one column in a file. Also throws `Error` if it has more.
ROUTH_DECL Eigen::VectorXd read_vector(const std::filesystem::path& file);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/text/read_matrix.ipp>
#endif

#include <routh/detail/epilogue.hpp>
