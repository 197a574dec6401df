#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/delimited_layout.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

namespace routh::detail {

/// Checks that a file's commas or points are decimal marks, and cannot be separators of thousands.
class DecimalMarks {
public:
    void note(std::string_view number, std::size_t line) {
        if (const std::size_t mark = number.find_first_of(".,"); mark != std::string_view::npos) {
            const std::size_t first = number.find_first_of("0123456789");
            (number[mark] == '.' ? point_ : comma_) = {number, line};
            may_be_thousands_ = may_be_thousands_ && mark + 4 == number.size() && first < mark &&
                                mark - first <= 3 && number[first] != '0' &&
                                std::all_of(&number[mark + 1], &number[mark] + 4, is_digit);
        }
    }

    void require_clear(const TextFile& file, char delimiter) const {
        if (comma_ && point_) {
            file.refuse(comma_->number, excerpt(comma_->text), " has a comma, and ",
                        excerpt(point_->text), " in line ", point_->number,
                        " a point; use one decimal mark, and no separators of thousands");
        }
        // Where semicolons part the cells, the comma is the decimal mark.
        const std::optional<Line>& foreign = delimiter == ';' ? point_ : comma_;
        if (foreign && may_be_thousands_) {
            file.refuse(foreign->number, "the mark in ", excerpt(foreign->text),
                        " may be decimal or separate thousands; write a decimal ",
                        delimiter == ';' ? "comma" : "point", ", or leave it out");
        }
    }

private:
    std::optional<Line> point_;
    std::optional<Line> comma_;
    bool may_be_thousands_ = true;
};

/// Reads a matrix as a spreadsheet, NumPy or a person writes it.
class DelimitedReader {
public:
    DelimitedReader(TextFile& file, const std::optional<Line>& first, MatrixEntries& matrix)
        : file_(&file), matrix_(&matrix), layout_(file, first) {}

    void read() {
        find_numbered_labels();
        const std::size_t skipped = layout_.has_labels ? 1 : 0;
        matrix_->resize(static_cast<Index>(layout_.lines.size() - layout_.body),
                        static_cast<Index>(layout_.width - skipped), *file_,
                        number_of(layout_.body));
        DecimalMarks marks;
        NumberWidths widths;
        for (std::size_t line = layout_.body; line < layout_.lines.size(); ++line) {
            const Cells row = layout_.cells(line);
            if (layout_.has_labels) {
                read_label(row, line);
            }
            for (std::size_t j = skipped; j < row.size(); ++j) {
                const std::optional<double> value = to_number(row[j]);
                if (!value) {
                    file_->refuse(number_of(line), number_fault(row[j]));
                }
                marks.note(row[j], number_of(line));
                widths.note(row[j]);
                matrix_->add(static_cast<Index>(line - layout_.body),
                             static_cast<Index>(j - skipped), *value);
            }
            if (row.size() != layout_.width || row.empty()) {
                file_->refuse(
                    number_of(line), "this row has ", row.size(), " cells, and line ",
                    number_of(layout_.typical), " has ", layout_.width,
                    "; the file is cut off, or a value is missing or has a stray delimiter",
                    layout_.width == 2 && layout_.delimiter == ',' ? column_remedy : "");
            }
        }
        require_no_cut_pair();
        marks.require_clear(*file_, layout_.delimiter);
        widths.require_whole(*file_);
        find_names();
    }

private:
    static constexpr const char* column_remedy = "; in a single column write decimal points";

    /// A column with a comma in every row but the last may be two columns that are cut off.
    void require_no_cut_pair() const {
        const auto first = layout_.lines.begin() + static_cast<std::ptrdiff_t>(layout_.body);
        const auto bare = std::find_if(first, layout_.lines.end(), [](const Line& line) {
            return line.text.find(',') == std::string_view::npos;
        });
        if (layout_.width == 1 && layout_.delimiter == ' ' && bare != first &&
            layout_.lines.end() - bare == 1) {
            file_->refuse(bare->number, "only this row has no comma, so the file seems cut off",
                          column_remedy);
        }
    }

    std::size_t number_of(std::size_t line) const { return layout_.lines[line].number; }

    /// Whether `count` cells count up from 0 or 1.
    template <class Cell>
    static bool count_up(std::size_t count, const Cell& cell) {
        const std::size_t first = count > 0 && cell(0) == "1" ? 1 : 0;
        std::size_t i = 0;
        while (i < count && cell(i) == std::to_string(first + i)) {
            ++i;
        }
        return i == count && count > 0;
    }

    /// Detects a first column of numeric row labels, as pandas or R write: 0, 1, … or 1, 2, …, or
    /// the same as the column labels. The header must confirm it.
    void find_numbered_labels() {
        const Cells top = layout_.cells(layout_.body);
        const std::size_t width = layout_.width;
        bool mirrors =
            layout_.lines.size() - layout_.body == width && top.size() == width && width > 2;
        for (std::size_t j = 1; j < width && mirrors; ++j) {
            const Cells row = layout_.cells(layout_.body + j);
            mirrors = top[0].empty() && !row.empty() && row[0] == top[j];
        }
        const bool is_header =
            mirrors || (width > 1 && top.size() == width && top[0].empty() &&
                        count_up(width - 1, [&](std::size_t j) { return top[j + 1]; }));
        const std::size_t body = layout_.body + (is_header ? 1 : 0);
        const std::size_t rows = layout_.lines.size() - body;
        if (body == 0 || rows == 0 || width < 2) {
            return;
        }
        const Cells header = layout_.cells(body - 1);
        const bool has_corner =
            header.size() == width && (header[0].empty() || (rows + 1 == width && rows > 1));
        const auto label = [&](std::size_t i) {
            const Cells row = layout_.cells(body + i);
            return row.empty() ? std::string_view() : row[0];
        };
        are_numbered_ = !layout_.has_labels &&
                        (has_corner || (header.size() == rows && rows + 1 == width && rows > 1)) &&
                        (mirrors || count_up(rows, label));
        if (are_numbered_ || layout_.has_labels) {
            layout_.has_labels = true;
            layout_.body = body;
        }
    }

    void read_label(const Cells& row, std::size_t line) {
        if (!are_numbered_ && !row.empty()) {
            if (is_number(row[0])) {
                file_->refuse(number_of(layout_.typical),
                              number_fault(layout_.cells(layout_.typical)[0]), ", or give line ",
                              number_of(line), " a label too");
            }
            labels_.push_back(row[0]);
        }
    }

    /// The lowest line above the numbers that names each column, and is no row of units.
    Cells header() const {
        const auto columns = static_cast<std::size_t>(matrix_->columns);
        for (std::size_t line = layout_.body; line-- > 0;) {
            Cells row = layout_.cells(line);
            if (matrix_->rows == 1 && row.size() > layout_.width && layout_.delimiter != ' ' &&
                line + 1 == layout_.body) {
                file_->refuse(number_of(layout_.body),
                              "the row is shorter than its header, so the file is cut off");
            }
            if (row.size() > layout_.width && std::ssize(row) == matrix_->rows &&
                trimmed(layout_.lines.back().text).ends_with(layout_.delimiter)) {
                file_->refuse(number_of(layout_.body), "the column ", excerpt(row.back()),
                              " is empty; write 0 for a zero");
            }
            if (layout_.has_labels && row.size() == columns + 1) {
                row.erase(row.begin());
            }
            Cells sorted = row;
            std::sort(sorted.begin(), sorted.end());
            const auto is_no_name = [](std::string_view cell) {
                return cell.empty() || cell[0] == '(' || cell[0] == '[' || is_number(cell) ||
                       lower_case(cell) == "matrix";
            };
            if (row.size() == columns && std::none_of(row.begin(), row.end(), is_no_name) &&
                std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end()) {
                return row;
            }
        }
        return {};
    }

    void find_names() {
        Cells names = header();
        names.resize(matrix_->columns == 1 ? 0 : names.size());
        if (labels_.size() > 1 && names.size() > labels_.size() &&
            std::equal(labels_.begin(), labels_.end(), names.begin())) {
            file_->refuse_here("the row of ", excerpt(names[labels_.size()]),
                               " is missing, so the file is cut off");
        }
        if (names != labels_ && names.size() == labels_.size()) {
            Cells columns = names;
            Cells rows = labels_;
            std::sort(columns.begin(), columns.end());
            std::sort(rows.begin(), rows.end());
            if (rows == columns) {
                file_->refuse(number_of(layout_.body),
                              "the rows are in another order than the columns; put both in one");
            }
        }
        if (names.empty() && (matrix_->columns == 1 || matrix_->columns == matrix_->rows)) {
            names = labels_;
        }
        for (const std::string_view name : names) {
            matrix_->names.push_back(name_in(name));
        }
    }

    TextFile* file_;
    MatrixEntries* matrix_;
    DelimitedLayout layout_;
    bool are_numbered_ = false;
    Cells labels_;
};

} // namespace routh::detail
