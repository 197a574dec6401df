#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/entry_list.hpp>

#include <algorithm>
#include <tuple>
#include <vector>

namespace routh::detail {

/// Notices a Matrix Market array that was typed row by row, although the format goes down the
/// columns. The sign of that is a line break at the end of every row.
class TypedRows {
public:
    /// `mirror` is 1 for a symmetric matrix and −1 for a skew one, whose rows in the lower triangle
    /// have 1, 2, 3, … values; otherwise it is 0.
    TypedRows(Index columns, int mirror)
        : row_length_(mirror == 0 ? columns : 1), is_triangle_(mirror != 0) {}

    /// Takes the number of values in the next line.
    void note(Index count) {
        are_lines_even_ = are_lines_even_ && (line_length_ == 0 || count == line_length_);
        line_length_ = count;
        filled_ += count;
        is_wrapped_ = is_wrapped_ || filled_ < row_length_;
        if (filled_ == row_length_) {
            filled_ = 0;
            row_length_ += is_triangle_ ? 1 : 0;
        }
    }

    /// Whether the lines were rows, and mean another matrix than the one read down the columns.
    bool differ_from(const MatrixEntries& matrix) const {
        // A writer that puts a fixed number of values in each line ends the rows only by chance.
        if (filled_ != 0 || (is_wrapped_ && are_lines_even_)) {
            return false;
        }
        if (is_triangle_) {
            // The three values of the first two rows are in the same order as those of the columns.
            return row_length_ > 3;
        }
        return matrix.rows > 1 && matrix.columns > 1 && !is_symmetric(matrix);
    }

private:
    /// The entries must be in the order of the columns.
    static bool is_symmetric(const MatrixEntries& matrix) {
        using Entry = MatrixEntries::Entry;
        const auto comes_first = [](const Entry& a, const Entry& b) {
            return std::tie(a.j, a.i, a.number) < std::tie(b.j, b.i, b.number);
        };
        const std::vector<Entry>& entries = matrix.entries;
        return matrix.rows == matrix.columns &&
               std::all_of(entries.begin(), entries.end(), [&](const Entry& entry) {
                   return std::binary_search(entries.begin(), entries.end(),
                                             Entry{entry.j, entry.i, entry.number}, comes_first);
               });
    }

    Index row_length_ = 0;
    bool is_triangle_ = false;
    /// The values of the present row so far. Once a line runs past a row's end, it is never reset.
    Index filled_ = 0;
    Index line_length_ = 0;
    bool are_lines_even_ = true;
    /// Whether some row takes several lines.
    bool is_wrapped_ = false;
};

} // namespace routh::detail
