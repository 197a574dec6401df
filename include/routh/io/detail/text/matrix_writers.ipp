#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/io/csv.hpp>
#include <routh/io/detail/text/delimited_layout.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/matrix_writers.hpp>
#include <routh/io/detail/text/output_file.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <filesystem>
#include <iomanip>
#include <ostream>
#include <string>
#include <vector>

namespace routh::detail {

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

ROUTH_ENGINE
void write_dense(const std::filesystem::path& file, const Eigen::MatrixXd& values,
                 const std::vector<std::string>& names) {

    const bool is_market = lower_case(file.extension().string()) == ".mtx";
    if (!names.empty()) {
        require_names(names, values.cols());
        if (is_market) {
            fail("Matrix Market has no place for names; write a .csv file");
        }
    }
    write_file(file, [&](std::ostream& stream) {
        stream << (is_market ? text("%%MatrixMarket matrix array real general\n", values.rows(),
                                    ' ', values.cols(), '\n')
                             : header_of(names));
        std::string cell;
        for (Eigen::Index k = 0; k < values.size(); ++k) {
            const Eigen::Index j = k % values.cols();
            cell.clear();
            append_entry(cell, is_market ? values(k) : values(k / values.cols(), j),
                         is_market || j + 1 == values.cols() ? '\n' : ',');
            stream << cell;
        }
    });
}

ROUTH_ENGINE
void write_sparse(const std::filesystem::path& file, const Eigen::SparseMatrix<double>& values) {

    write_file(file, [&](std::ostream& stream) {
        stream << text("%%MatrixMarket matrix coordinate real general\n", values.rows(), ' ',
                       values.cols(), ' ', values.nonZeros(), '\n');
        for (Eigen::Index j = 0; j < values.cols(); ++j) {
            for (Eigen::SparseMatrix<double>::InnerIterator entry(values, j); entry; ++entry) {
                std::string line =
                    std::to_string(entry.row() + 1) + ' ' + std::to_string(j + 1) + ' ';
                append_entry(line, entry.value(), '\n');
                stream << line;
            }
        }
    });
}

} // namespace routh::detail
