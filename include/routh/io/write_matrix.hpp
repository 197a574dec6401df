#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/io/csv.hpp>
#include <routh/io/detail/text/delimited_layout.hpp>
#include <routh/io/detail/text/output_file.hpp>
#include <routh/io/text_file.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

// Numbers read back exactly. Each function throws `Error` if an entry is not finite or the file
// cannot be written, and then leaves an earlier file whole.

namespace routh {
namespace detail {

inline void append_entry(std::string& line, double value, char end) {
    require_finite("an entry of the matrix", value);
    append_number(line, value);
    line.back() = end;
}

inline std::string header_of(const std::vector<std::string>& names) {
    std::string line;
    for (const std::string& name : names) {
        if (!is_words(name) || name.find_first_of("\r\n") != std::string::npos) {
            fail("the name ", excerpt(name),
                 " would not read back; begin it with a letter, and keep it to one line");
        }
        const bool is_comment = without_comment(name).empty();
        line += (is_comment ? text(std::quoted(name, '"', '"')) : csv_text(name)) + ',';
    }
    return line.empty() ? line : line.replace(line.size() - 1, 1, 1, '\n');
}

} // namespace detail

/// Writes a Matrix Market array if the file ends in .mtx. Otherwise it writes CSV, under the names
/// of the columns if there are any; bad names, or names for an .mtx file, throw `Error`.
template <class Derived>
void write_matrix(const std::filesystem::path& file, const Eigen::MatrixBase<Derived>& matrix,
                  const std::vector<std::string>& names = {}) {
    const Eigen::MatrixXd values = matrix;
    const bool is_market = detail::lower_case(file.extension().string()) == ".mtx";
    if (!names.empty()) {
        detail::require_names(names, values.cols());
        if (is_market) {
            detail::fail("Matrix Market has no place for names; write a .csv file");
        }
    }
    detail::write_file(file, [&](std::ostream& stream) {
        stream << (is_market ? detail::text("%%MatrixMarket matrix array real general\n",
                                            values.rows(), ' ', values.cols(), '\n')
                             : detail::header_of(names));
        std::string cell;
        for (Eigen::Index k = 0; k < values.size(); ++k) {
            const Eigen::Index j = k % values.cols();
            cell.clear();
            detail::append_entry(cell, is_market ? values(k) : values(k / values.cols(), j),
                                 is_market || j + 1 == values.cols() ? '\n' : ',');
            stream << cell;
        }
    });
}

/// Writes a sparse matrix in Matrix Market's coordinate format.
template <class Derived>
void write_matrix(const std::filesystem::path& file,
                  const Eigen::SparseMatrixBase<Derived>& matrix) {
    using Sparse = Eigen::SparseMatrix<typename Derived::Scalar>;
    const Sparse values = matrix;
    detail::write_file(file, [&](std::ostream& stream) {
        stream << detail::text("%%MatrixMarket matrix coordinate real general\n", values.rows(),
                               ' ', values.cols(), ' ', values.nonZeros(), '\n');
        for (Eigen::Index j = 0; j < values.cols(); ++j) {
            for (typename Sparse::InnerIterator entry(values, j); entry; ++entry) {
                std::string line =
                    std::to_string(entry.row() + 1) + ' ' + std::to_string(j + 1) + ' ';
                detail::append_entry(line, entry.value(), '\n');
                stream << line;
            }
        }
    });
}

} // namespace routh
