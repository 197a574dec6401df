#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/text/any_matrix.hpp>
#include <routh/io/detail/text/delimited.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/read_matrix.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <concepts>
#include <filesystem>
#include <istream>
#include <string>
#include <utility>

namespace routh {
namespace detail {

template <ReadableMatrix Matrix>
NamedMatrix<Matrix> matrix_in(TextFile file) {
    MatrixEntries found{std::same_as<Matrix, Eigen::MatrixXd>};
    if (!read_declared_matrix(file, found)) {
        DelimitedReader(file, file.next(), found).read();
    }
    NamedMatrix<Matrix> result{Matrix(), std::move(found.names)};
    if (!fill_matrix(result.values, found)) {
        file.refuse_here(infinite_sum);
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
