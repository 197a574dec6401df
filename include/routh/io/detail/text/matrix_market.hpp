#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>
#include <routh/io/detail/text/typed_rows.hpp>

#include <cstddef>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace routh::detail {

/// Reads NIST's Matrix Market format, after its first line.
class MatrixMarketReader {
public:
    static bool is_banner(const Line& line) {
        const std::string start = lower_case(trimmed(line.text).substr(0, 14));
        return start == "%%matrixmarket" || start.starts_with("%matrixmarket");
    }

    MatrixMarketReader(TextFile& file, MatrixEntries& matrix) : file_(&file), matrix_(&matrix) {}

    void read(const Line& banner) {
        read_banner(lower_case(banner.text));
        const Index count = read_sizes();
        const std::size_t sizes_line = file_->line();
        TypedRows rows(matrix_->columns, mirror_);
        Index seen = 0;
        while (next_words()) {
            seen += is_array_ ? std::ssize(words_) : 1;
            if (seen > count) {
                file_->refuse_here("there are more entries than the ", count,
                                   " that the header promises; correct its sizes or its symmetry");
            }
            if (is_array_) {
                rows.note(std::ssize(words_));
                read_values();
            } else {
                read_entry();
            }
        }
        if (seen < count) {
            file_->refuse_here("the file ends after ", seen, " of its ", count,
                               " entries, so it is cut off; export it again");
        }
        if (is_array_ && rows.differ_from(*matrix_)) {
            file_->refuse(sizes_line, "the values below are laid out as rows, but an array in "
                                      "Matrix Market goes down the columns; write one value to a "
                                      "line, column by column, or remove the lines up to this one");
        }
        widths_.require_whole(*file_);
    }

private:
    bool next_words() {
        while (const std::optional<Line> line = file_->next()) {
            split(line->text.substr(0, line->text.find('%')), ' ', words_);
            if (!words_.empty()) {
                return true;
            }
        }
        return false;
    }

    void read_banner(const std::string& banner) {
        split(banner, ' ', words_);
        if (words_.size() != 5 || words_[1] != "matrix" ||
            (words_[2] != "array" && words_[2] != "coordinate")) {
            file_->refuse_here("the first line is not understood; write it as "
                               "\"%%MatrixMarket matrix coordinate real general\", or with array");
        }
        is_array_ = words_[2] == "array";
        const std::string_view field = words_[3];
        if (field == "pattern") {
            file_->refuse_here(
                "a pattern file has no values, only their places; export the numbers");
        }
        if (field != "real" && field != "integer" && field != "double") {
            file_->refuse_here("the entries are ", excerpt(field), "; export a real matrix");
        }
        if (words_[4] == "symmetric" || words_[4] == "hermitian") {
            mirror_ = 1;
        } else if (words_[4] == "skew-symmetric") {
            mirror_ = -1;
        } else if (words_[4] != "general") {
            file_->refuse_here("the symmetry is ", excerpt(words_[4]),
                               "; write general, symmetric or skew-symmetric");
        }
    }

    Index whole_number(std::string_view word) const {
        const std::optional<Index> value =
            to_whole_number(word.substr(word.starts_with('+') ? 1 : 0));
        if (!value || *value < 0) {
            file_->refuse_here(excerpt(word),
                               " is no size or index; write a whole number within the limit");
        }
        return *value;
    }

    /// Returns the number of entries that are to follow.
    Index read_sizes() {
        if (!next_words() || words_.size() != (is_array_ ? 2 : 3)) {
            file_->refuse_here("the line of sizes is missing or cut off; it gives the rows",
                               is_array_ ? " and the columns" : ", the columns and the entries");
        }
        const Index rows = whole_number(words_[0]);
        const Index columns = whole_number(words_[1]);
        matrix_->resize(rows, columns, *file_, file_->line());
        if (mirror_ != 0 && rows != columns) {
            file_->refuse_here("the matrix is ", rows, " x ", columns,
                               ", and so has no symmetry; write general");
        }
        Index count = mirror_ == 0 ? rows * columns : rows * (rows + mirror_) / 2;
        count = is_array_ ? count : whole_number(words_[2]);
        // The shortest entries are "1" and "1 1 1", with a line break between them.
        if (count > static_cast<Index>(file_->bytes_left() + 1) / (is_array_ ? 2 : 6)) {
            file_->refuse_here("the header promises ", count, " entries, more than the ",
                               file_->bytes_left(),
                               " bytes after it can hold, so the file is cut off; export it again");
        }
        row_ = mirror_ < 0 ? 1 : 0;
        return count;
    }

    void add(Index row, Index column, std::string_view word) {
        const std::optional<double> value = to_number(word, false);
        if (!value) {
            file_->refuse_here(number_fault(word));
        }
        if (mirror_ < 0 && row == column && *value != 0) {
            file_->refuse_here("a skew-symmetric matrix has only zeros on its diagonal; remove "
                               "this entry, or export the matrix as general");
        }
        widths_.note(word);
        matrix_->add(row, column, *value);
        if (mirror_ != 0 && row != column) {
            matrix_->add(column, row, mirror_ * *value);
        }
    }

    /// Down the columns; of a symmetric matrix, the lower triangle only.
    void read_values() {
        for (const std::string_view word : words_) {
            add(row_, column_, word);
            if (++row_ == matrix_->rows) {
                ++column_;
                row_ = mirror_ == 0 ? 0 : column_ + (mirror_ < 0 ? 1 : 0);
            }
        }
    }

    void read_entry() {
        if (words_.size() != 3) {
            file_->refuse_here("an entry has ", words_.size(),
                               " parts, so it is cut off or mistyped; give "
                               "its row, its column and its value");
        }
        const Index row = whole_number(words_[0]) - 1;
        const Index column = whole_number(words_[1]) - 1;
        if (row < 0 || column < 0 || row >= matrix_->rows || column >= matrix_->columns) {
            file_->refuse_here("entry (", row + 1, ", ", column + 1, ") is outside the ",
                               matrix_->rows, " x ", matrix_->columns,
                               " matrix; rows and columns count from 1");
        }
        if (mirror_ != 0 && row != column) {
            require_unmirrored(row, column);
        }
        add(row, column, words_[2]);
    }

    /// Either triangle will do, but an entry in both would count twice.
    void require_unmirrored(Index row, Index column) {
        const int side = row > column ? 1 : -1;
        is_mixed_ = is_mixed_ || side == -side_;
        side_ = side;
        // Each entry off the diagonal is followed by its mirror image.
        const auto& entries = matrix_->entries;
        while (is_mixed_ && listed_ < entries.size()) {
            given_.emplace(entries[listed_].i, entries[listed_].j);
            listed_ += entries[listed_].i == entries[listed_].j ? 1U : 2U;
        }
        if (given_.contains({column, row})) {
            file_->refuse_here(
                "entry (", row + 1, ", ", column + 1,
                ") and its mirror image are both given; give one triangle, or write general");
        }
    }

    TextFile* file_;
    MatrixEntries* matrix_;
    Cells words_;
    NumberWidths widths_;
    bool is_array_ = false;
    /// 1 if symmetric, and −1 if skew.
    int mirror_ = 0;
    /// The next place of an array.
    Index row_ = 0;
    Index column_ = 0;
    /// The triangle of the last entry (1 lower, −1 upper). Once both have occurred, `given_` holds
    /// the places of the first `listed_` entries, without their mirror images.
    int side_ = 0;
    bool is_mixed_ = false;
    std::set<std::pair<Index, Index>> given_;
    std::size_t listed_ = 0;
};

} // namespace routh::detail
