#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/io/detail/text/delimited.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/matrix_market.hpp>
#include <routh/io/read_matrix.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <concepts>
#include <filesystem>
#include <istream>
#include <optional>
#include <string>
#include <utility>

namespace routh {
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

template <ReadableMatrix Matrix>
NamedMatrix<Matrix> read_named_matrix(const std::filesystem::path& file) {
    return detail::matrix_in<Matrix>(detail::TextFile(file));
}

template <ReadableMatrix Matrix>
NamedMatrix<Matrix> read_named_matrix(std::istream& stream, const std::string& name) {
    return detail::matrix_in<Matrix>(detail::TextFile(stream, name));
}

ROUTH_DECL Eigen::MatrixXd read_matrix(const std::filesystem::path& file) {
    return read_named_matrix(file).values;
}

ROUTH_DECL Eigen::VectorXd read_vector(const std::filesystem::path& file) {
    const Eigen::MatrixXd matrix = read_matrix(file);
    if (matrix.rows() > 1 && matrix.cols() > 1) {
        detail::fail(file.string(), " is ", matrix.rows(), " x ", matrix.cols(),
                     "; give one row or one column, and in a column write decimal points");
    }
    return Eigen::Map<const Eigen::VectorXd>(matrix.data(), matrix.size());
}

} // namespace routh
