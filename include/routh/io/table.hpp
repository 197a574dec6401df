#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/io/csv.hpp>

#include <filesystem>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

namespace routh {

/// Results under named columns, for `write_csv`.
struct Table {
    using Cell = std::variant<double, std::string>;

    std::vector<std::string> columns;
    std::vector<std::vector<Cell>> rows = {};
};

/// Writes the names and then the rows. Numbers read back exactly, and text is never a spreadsheet's
/// formula. Throws `Error` if a row has the wrong length, or the stream fails.
ROUTH_DECL void write_csv(std::ostream& stream, const Table& table);

/// The same into a file, which a failure leaves as it was.
ROUTH_DECL void write_csv(const std::filesystem::path& file, const Table& table);

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/io/detail/text/table.ipp>
#endif

#include <routh/detail/epilogue.hpp>
