#pragma once

#include <routh/core/error.hpp>
#include <routh/io/csv.hpp>
#include <routh/io/detail/text/output_file.hpp>
#include <routh/io/table.hpp>

#include <filesystem>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

namespace routh {
namespace detail {

inline void write_cells(std::ostream& stream, const std::vector<Table::Cell>& cells) {
    std::string line;
    for (const Table::Cell& cell : cells) {
        if (const auto* const number = std::get_if<double>(&cell)) {
            append_number(line, *number);
        } else {
            line += csv_text(std::get<std::string>(cell)) + ",";
        }
    }
    // Readers skip an empty line, so a lone empty cell is quoted.
    stream << (line == "," ? "\"\"" : line.substr(0, line.size() - 1)) << '\n';
}

inline void write_table(std::ostream& stream, const Table& table) {
    for (const std::vector<Table::Cell>& row : table.rows) {
        if (row.size() != table.columns.size()) {
            fail("row ", &row - table.rows.data(), " has ", row.size(),
                 " cells; give one for each of the ", table.columns.size(), " columns");
        }
    }
    write_cells(stream, {table.columns.begin(), table.columns.end()});
    for (const std::vector<Table::Cell>& row : table.rows) {
        write_cells(stream, row);
    }
}

} // namespace detail

ROUTH_DECL void write_csv(std::ostream& stream, const Table& table) {
    detail::write_table(stream, table);
    detail::require_written(stream);
}

ROUTH_DECL void write_csv(const std::filesystem::path& file, const Table& table) {
    detail::write_file(file, [&](std::ostream& stream) { detail::write_table(stream, table); });
}

} // namespace routh
