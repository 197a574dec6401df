#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/fortran_fields.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/mirror_images.hpp>
#include <routh/io/detail/text/number_text.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// Reads the Harwell-Boeing format and its successor, Rutherford-Boeing: a title, the numbers of
/// lines, the type and sizes, the Fortran formats, and then the matrix in compressed columns.
template <class... None>
class HarwellBoeingReader {
public:
    HarwellBoeingReader(TextFile& file, MatrixEntries& matrix) : file_(&file), matrix_(&matrix) {}

    /// Whether the file has this header. If not, it is left at its start.
    bool finds_header() {
        Cells words;
        for (int seen = 0; seen < 8; ++seen) {
            const std::optional<Line> line = file_->next();
            split(line ? line->text : "", ' ', words);
            type_ = words.empty() ? "" : lower_case(words[0].substr(0, 4));
            const bool is_type = type_.size() == 3 && type_.find_first_of("rcipq") == 0 &&
                                 type_.find_first_of("suhzr", 1) == 1 &&
                                 type_.find_first_of("ae", 2) == 2;
            sizes_ = counts_in(words, 1);
            if (is_type && line_counts_.size() >= 3 && sizes_.size() >= 3) {
                sizes_line_ = line->number;
                const std::optional<Line> formats = file_->next();
                if (!formats || trimmed(formats->text).starts_with('(')) {
                    formats_ = formats ? formats->text : "";
                    return true;
                }
            }
            line_counts_ = counts_in(words, 0);
        }
        file_->rewind();
        return false;
    }

    void read() {
        check_header();
        const Index count = sizes_[2];
        FortranFields<None...> pointers(*file_, next_format(), matrix_->columns + 1, "pointers");
        FortranFields<None...> rows(*file_, next_format(), count, "row indices");
        FortranFields<None...> values(*file_, next_format(), count, "values");
        // Right-hand sides have a fifth line of the header, and follow the matrix.
        const bool has_loads = line_counts_.size() > 4 && line_counts_[4] > 0;
        if (has_loads) {
            file_->next();
        }
        const std::vector<Index> starts = read_pointers(pointers, count);
        for (std::size_t j = 0; j + 1 < starts.size(); ++j) {
            for (Index k = starts[j]; k < starts[j + 1]; ++k) {
                const Index row = rows.whole_number();
                if (row < 1 || row > matrix_->rows) {
                    file_->refuse_here("row ", row, " is outside the ", matrix_->rows, " x ",
                                       matrix_->columns, " matrix; rows count from 1");
                }
                matrix_->entries.push_back({static_cast<int>(row - 1), static_cast<int>(j), 0});
            }
        }
        for (MatrixEntries::Entry& entry : matrix_->entries) {
            entry.number = values.number();
            if (type_[1] == 'z' && entry.i == entry.j && entry.number != 0) {
                file_->refuse_here("a skew-symmetric matrix has only zeros on its diagonal; remove "
                                   "this entry, or export the matrix as RUA");
            }
        }
        if (!has_loads) {
            values.require_whole();
            require_end();
        }
        matrix_->drop_zeros();
        complete();
    }

private:
    /// The words from `first` on, if all are counts.
    static std::vector<Index> counts_in(const Cells& words, std::size_t first) {
        std::vector<Index> counts;
        for (std::size_t k = first; k < words.size(); ++k) {
            counts.push_back(to_whole_number(words[k]).value_or(-1));
            if (counts.back() < 0 || counts.size() > 5) {
                return {};
            }
        }
        return counts;
    }

    bool has_one_triangle() const { return type_[1] != 'u' && type_[1] != 'r'; }

    void check_header() {
        if (type_[0] == 'c') {
            file_->refuse(sizes_line_, "the entries are complex; export a real matrix");
        }
        if (type_[0] == 'p' || type_[0] == 'q') {
            file_->refuse(sizes_line_,
                          "a pattern file has no values, only their places; export the numbers");
        }
        if (type_[2] == 'e') {
            file_->refuse(sizes_line_,
                          "the file holds the elements' own matrices; export the assembled one");
        }
        matrix_->resize(sizes_[0], sizes_[1], *file_, sizes_line_);
        if (has_one_triangle() && sizes_[0] != sizes_[1]) {
            file_->refuse(sizes_line_, "the matrix is ", sizes_[0], " x ", sizes_[1],
                          ", and so has no symmetry; write RRA");
        }
        if (static_cast<std::size_t>(sizes_[2]) > file_->bytes_left() / 2) {
            file_->refuse(sizes_line_, "the header promises ", sizes_[2],
                          " entries, more than the ", file_->bytes_left(),
                          " bytes after it can hold, so the file is cut off; export it again");
        }
    }

    /// The next format in brackets, which may hold brackets itself.
    std::string_view next_format() {
        formats_ = trimmed(formats_);
        int depth = 0;
        for (std::size_t k = 0; k < formats_.size() && formats_[0] == '('; ++k) {
            depth += (formats_[k] == '(' ? 1 : 0) - (formats_[k] == ')' ? 1 : 0);
            if (depth == 0) {
                const std::string_view format = formats_.substr(0, k + 1);
                formats_.remove_prefix(k + 1);
                return format;
            }
        }
        file_->refuse_here("a format is missing or cut off; give those of the pointers, the row "
                           "indices and the values, as (16I5) (16I5) (4E20.12)");
    }

    std::vector<Index> read_pointers(FortranFields<None...>& fields, Index count) const {
        std::vector<Index> starts;
        for (Index j = 0; j <= matrix_->columns; ++j) {
            const Index start = fields.whole_number();
            if ((j == 0 ? start != 1 : start < starts.back()) || start > count + 1 ||
                (j == matrix_->columns && start != count + 1)) {
                file_->refuse_here("pointer ", j + 1, " is ", start,
                                   "; the pointers rise from 1 to ", count + 1,
                                   ", one more than the header's number of entries");
            }
            starts.push_back(start);
        }
        return starts;
    }

    void require_end() const {
        while (const std::optional<Line> line = file_->next()) {
            if (!trimmed(without_comment(line->text)).empty()) {
                file_->refuse_here("there is more than the ", sizes_[2],
                                   " entries that the header promises; give one matrix to a file");
            }
        }
    }

    void complete() const {
        if (!has_one_triangle()) {
            return;
        }
        if (const auto* const twice = entry_with_mirror_image<None...>(*matrix_)) {
            file_->refuse(sizes_line_, "entry (", twice->i + 1, ", ", twice->j + 1,
                          ") and its mirror image are both given; give one triangle, or write RUA");
        }
        add_mirror_images<None...>(*matrix_, type_[1] == 'z' ? -1 : 1);
    }

    TextFile* file_;
    MatrixEntries* matrix_;
    /// As "rsa": the kind of number, the symmetry, and whether it is assembled.
    std::string type_;
    std::vector<Index> line_counts_;
    /// Rows, columns and entries.
    std::vector<Index> sizes_;
    std::size_t sizes_line_ = 0;
    std::string_view formats_;
};

} // namespace routh::detail
