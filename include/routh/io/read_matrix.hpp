#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/io/detail/text/delimited.hpp>
#include <routh/io/matrix_entries.hpp>
#include <routh/io/detail/text/matrix_market.hpp>
#include <routh/io/text_file.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <concepts>
#include <filesystem>
#include <istream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// Each function reads Matrix Market or delimited text, whichever the file holds. It throws `Error`
// with the file, the line and the cause if the file is unreadable, ambiguous, cut off or beyond
// `max_file_bytes`, `max_matrix_size` or `max_dense_entries`.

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

namespace detail {

template <ReadableMatrix Matrix>
NamedMatrix<Matrix> matrix_in(TextFile file) {
    MatrixEntries found{std::same_as<Matrix, Eigen::MatrixXd>};
    std::optional<Line> first = file.next();
    // An exporter may have put a comment above the banner.
    while (first && !MatrixMarketReader::is_banner(*first) &&
           trimmed(without_comment(first->text)).empty()) {
        first = file.next();
    }
    if (first && MatrixMarketReader::is_banner(*first)) {
        MatrixMarketReader(file, found).read(*first);
    } else {
        DelimitedReader(file, first, found).read();
    }
    NamedMatrix<Matrix> result{Matrix(found.rows, found.columns), std::move(found.names)};
    bool is_sound = true;
    if constexpr (std::same_as<Matrix, Eigen::MatrixXd>) {
        result.values.setZero();
        for (const auto& [i, j, value] : found.entries) {
            is_sound = is_finite(result.values(i, j) += value) && is_sound;
        }
    } else {
        result.values.setFromTriplets(found.entries.begin(), found.entries.end());
        is_sound = all_finite(result.values.coeffs());
    }
    if (!is_sound) {
        file.refuse_here("entries in one place add up to infinity; choose other units");
    }
    return result;
}

} // namespace detail

/// The matrix in a file, with its names.
template <ReadableMatrix Matrix = Eigen::MatrixXd>
NamedMatrix<Matrix> read_named_matrix(const std::filesystem::path& file) {
    return detail::matrix_in<Matrix>(detail::TextFile(file));
}

/// The same from a stream, which messages call by `name`.
template <ReadableMatrix Matrix = Eigen::MatrixXd>
NamedMatrix<Matrix> read_named_matrix(std::istream& stream,
                                      const std::string& name = "the stream") {
    return detail::matrix_in<Matrix>(detail::TextFile(stream, name));
}

/// The matrix in a file.
inline Eigen::MatrixXd read_matrix(const std::filesystem::path& file) {
    return read_named_matrix(file).values;
}

/// The same without its zeros.
template <std::same_as<double> Scalar = double>
Eigen::SparseMatrix<Scalar> read_sparse_matrix(const std::filesystem::path& file) {
    return read_named_matrix<Eigen::SparseMatrix<Scalar>>(file).values;
}

/// The one row or the one column in a file. Also throws `Error` if it has more.
inline Eigen::VectorXd read_vector(const std::filesystem::path& file) {
    const Eigen::MatrixXd matrix = read_matrix(file);
    if (matrix.rows() > 1 && matrix.cols() > 1) {
        detail::fail(file.string(), " is ", matrix.rows(), " x ", matrix.cols(),
                     "; give one row or one column, and in a column write decimal points");
    }
    return Eigen::Map<const Eigen::VectorXd>(matrix.data(), matrix.size());
}

} // namespace routh
