#pragma once

// What goes to the terminal beside the report: notes, progress and small tables.

#include "../progress.hpp"

#include <routh/io/table.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <iostream>
#include <numbers>
#include <string>
#include <variant>
#include <vector>

namespace linear_mechanism {

using Sparse = Eigen::SparseMatrix<double>;
using Names = std::vector<std::string>;

inline constexpr double two_pi = 2 * std::numbers::pi;

struct Progress : command_line::Progress {
    explicit Progress(const std::string& task) : command_line::Progress("linear_mechanism", task) {}
};

/// A warning, or what has been assumed. It never mixes with a table on standard output.
inline void note(const std::string& sentence) {
    std::fflush(stdout);
    std::cerr << sentence << '\n';
}

/// On one line, and a number with eight digits.
inline std::string cell_text(const routh::Table::Cell& cell) {
    if (const auto* const number = std::get_if<double>(&cell)) {
        std::array<char, 32> digits{};
        std::snprintf(digits.data(), digits.size(), "%.8g", *number + 0.0);
        return digits.data();
    }
    std::string text = std::get<std::string>(cell);
    std::replace_if(
        text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, ' ');
    return text;
}

/// The heading and the rows, with tabs between the cells or else in aligned columns.
inline std::string table_text(const routh::Table& table, bool has_tabs) {
    std::vector<Names> lines(1);
    std::vector<std::size_t> widths;
    widths.reserve(table.columns.size());
    for (const std::string& column : table.columns) {
        widths.push_back(lines[0].emplace_back(cell_text(column)).size());
    }
    for (const auto& row : table.rows) {
        Names& line = lines.emplace_back();
        for (std::size_t j = 0; j < row.size(); ++j) {
            widths[j] = std::max(widths[j], line.emplace_back(cell_text(row[j])).size());
        }
    }
    std::string text;
    for (const Names& line : lines) {
        for (std::size_t j = 0; j < line.size(); ++j) {
            const std::string tab = j == 0 ? "" : "\t";
            text += (has_tabs ? tab : std::string(widths[j] + 2 - line[j].size(), ' ')) + line[j];
        }
        text += '\n';
    }
    return text;
}

/// A first column, and those of a matrix.
template <class First>
routh::Table table_of(const std::string& heading, const First& first, const Names& names,
                      const Eigen::MatrixXd& values) {
    routh::Table table{{heading}};
    table.columns.insert(table.columns.end(), names.begin(), names.end());
    for (const auto& cell : first) {
        const auto i = std::ssize(table.rows);
        auto& row = table.rows.emplace_back(1, routh::Table::Cell(cell));
        for (Eigen::Index j = 0; j < values.cols(); ++j) {
            row.emplace_back(values(i, j));
        }
    }
    return table;
}

} // namespace linear_mechanism
