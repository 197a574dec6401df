#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/matrix_entries.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// What a file holds. Entries in one place add up.
struct MatrixEntries {
    /// With the members that Eigen asks of a triplet.
    struct Entry {
        int row() const { return i; }
        int col() const { return j; }
        double value() const { return number; }

        int i;
        int j;
        double number;
    };

    /// Throws if that is beyond a limit.
    void resize(Index row_count, Index column_count, const TextFile& file, std::size_t line) {
        if (row_count > max_matrix_size || column_count > max_matrix_size) {
            file.refuse(line, "the matrix is ", row_count, " x ", column_count,
                        ", and the limit is ", max_matrix_size, " rows or columns");
        }
        if (is_dense && row_count * column_count > max_dense_entries) {
            file.refuse(line, "the matrix is ", row_count, " x ", column_count,
                        ", and the limit for a dense one is ", max_dense_entries,
                        " entries; use read_sparse_matrix");
        }
        rows = row_count;
        columns = column_count;
    }

    void add(Index row, Index column, double value) {
        if (value != 0) {
            entries.push_back({static_cast<int>(row), static_cast<int>(column), value});
        }
    }

    void drop_zeros() {
        std::erase_if(entries, [](const Entry& entry) { return entry.number == 0; });
    }

    bool is_dense = true;
    Index rows = 0;
    Index columns = 0;
    std::vector<Entry> entries = {};
    std::vector<std::string> names = {};
};

} // namespace routh::detail
