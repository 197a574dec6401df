#pragma once

// The measurements in a table, as a spreadsheet or a logger saves it.

#include "data_headings.hpp"
#include "request.hpp"

#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/delimited.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace program {

/// A table with a header, perhaps below a title and above a row of units. Only the columns that are
/// asked for need hold numbers. Each member throws `routh::Error` with the file and the line.
class DataFile {
public:
    /// The header is the first line with a column of that name, or with none given of "t" or
    /// "time".
    DataFile(routh::detail::TextFile file, const std::string& time_name) : file_(std::move(file)) {
        while (std::optional<Line> line = file_.next()) {
            routh::detail::join_quoted_lines(file_, *line);
            if (headings_.empty()) {
                try_as_header(*line, time_name);
            } else {
                add_row(*line);
            }
        }
        if (headings_.empty()) {
            file_.refuse(1, "no line has a heading ",
                         time_name.empty() ? "t or time" : in_quotes(time_name),
                         " beside others; put a line of names above the numbers, or name the "
                         "time's column by --column t=HEADING");
        }
        read_units();
        if (rows_.empty()) {
            file_.refuse_here("there are no rows below the header");
        }
    }

    // The cells point into the file's text.
    DataFile(const DataFile&) = delete;
    DataFile& operator=(const DataFile&) = delete;
    ~DataFile() = default;

    /// Without their units.
    const Names& headings() const { return headings_; }
    std::size_t time_column() const { return time_; }

    /// The times, and then some columns, in SI units and with NaN for an empty cell.
    Eigen::MatrixXd numbers(std::vector<std::size_t> columns) const {
        columns.insert(columns.begin(), time_);
        Eigen::MatrixXd table(rows_.size(), columns.size());
        routh::detail::DecimalMarks marks;
        for (Index j = 0; const std::size_t column : columns) {
            read_column(column, marks, routh::detail::column_of(table, j++));
        }
        marks.require_clear(file_, delimiter_);
        return table;
    }

private:
    using Line = routh::detail::Line;

    /// The header sets the delimiter, since rows with remarks and gaps may not show it.
    void try_as_header(const Line& line, const std::string& time_name) {
        for (const char delimiter : {'\t', ';', ',', ' '}) {
            const Headings found(line.text, delimiter);
            const Names& names = found.names;
            const auto time = std::find_if(names.begin(), names.end(), [&](const auto& name) {
                return time_name.empty() ? is_time_heading(name) : name == time_name;
            });
            if (time != names.end() && names.size() > 1 && is_above_rows(line, delimiter)) {
                time_ = static_cast<std::size_t>(time - names.begin());
                headings_ = names;
                units_ = found.units;
                delimiter_ = delimiter;
                header_line_ = line.number;
                return;
            }
        }
    }

    /// Tells a header from a title with the word "time" in it: one of the next two lines has a
    /// number under the same delimiter, and no other header comes first.
    bool is_above_rows(const Line& line, char delimiter) const {
        std::string_view rest = file_.text_from(line.text.data() + line.text.size());
        for (int count = 0; count < 2 && !rest.empty();) {
            const std::string_view next = rest.substr(0, rest.find_first_of("\r\n"));
            rest.remove_prefix(std::min(next.size() + 1, rest.size()));
            routh::detail::Cells cells;
            routh::detail::split(routh::detail::without_comment(next), delimiter, cells);
            if (std::any_of(cells.begin(), cells.end(), [&](std::string_view cell) {
                    return routh::detail::to_number(cell, delimiter != ' ' || cells.size() > 1);
                })) {
                return true;
            }
            if (std::any_of(cells.begin(), cells.end(), is_time_heading)) {
                return false;
            }
            count += cells.empty() ? 0 : 1;
        }
        return rest.empty();
    }

    void read_column(std::size_t column, routh::detail::DecimalMarks& marks, double* values) const {
        const double unit = unit_of(column);
        routh::detail::NumberWidths widths;
        std::optional<double> last;
        for (const auto& [cells, line] : rows_) {
            const std::string_view cell = column < cells.size() ? cells[column] : "";
            if (cell.empty() && column != time_) {
                *values++ = std::numeric_limits<double>::quiet_NaN();
                continue;
            }
            const double value = unit * number_at(cell, column, line);
            if (column == time_ && value < last.value_or(value)) {
                file_.refuse(line, "the time ", cell,
                             " is before that of the row above; sort the rows by the time");
            }
            last = *values++ = value;
            marks.note(cell, line);
            widths.note(cell);
        }
        if (!last) {
            file_.refuse(header_line_, "the column ", in_quotes(headings_[column]),
                         " is empty; fill it in, or list the others by --column");
        }
        if (column + 1 == headings_.size()) {
            widths.require_whole(file_);
        }
    }

    void add_row(const Line& line) {
        routh::detail::Cells cells;
        routh::detail::split(routh::detail::without_comment(line.text), delimiter_, cells);
        if (cells.size() > headings_.size() ||
            (delimiter_ == ' ' && !cells.empty() && cells.size() < headings_.size())) {
            file_.refuse(line.number, "this row has ", cells.size(),
                         " cells, and the header in line ", header_line_, " has ", headings_.size(),
                         delimiter_ == ' ' ? "; for gaps, part the cells by commas or tabs"
                                           : "; name every column, and beside commas that part "
                                             "the cells write decimal points");
        }
        if (!cells.empty()) {
            rows_.emplace_back(cells, line.number);
        }
    }

    void read_units() {
        if (rows_.empty() || time_ >= rows_[0].first.size()) {
            return;
        }
        const routh::detail::Cells& cells = rows_[0].first;
        if (std::none_of(cells.begin(), cells.end(), routh::detail::is_number) &&
            size_of_unit(cells[time_])) {
            for (std::size_t k = 0; k < cells.size(); ++k) {
                if (units_[k].empty()) {
                    units_[k] = cells[k];
                } else if (!cells[k].empty() && size_of_unit(cells[k]) != size_of_unit(units_[k])) {
                    file_.refuse(rows_[0].second, "the unit ", cells[k], " of ",
                                 in_quotes(headings_[k]), " is not its heading's; keep one");
                }
            }
            rows_.erase(rows_.begin());
        }
    }

    double unit_of(std::size_t column) const {
        if (std::count(headings_.begin(), headings_.end(), headings_[column]) > 1) {
            file_.refuse(header_line_, "two columns have the heading ",
                         in_quotes(headings_[column]), "; rename one");
        }
        const std::optional<double> size = size_of_unit(units_[column]);
        if (!size) {
            file_.refuse(header_line_, "the unit ", units_[column], " of ",
                         in_quotes(headings_[column]),
                         " is not known; give the values in SI units or radians, without a unit");
        }
        return *size;
    }

    double number_at(std::string_view cell, std::size_t column, std::size_t line) const {
        const std::optional<double> value = routh::detail::to_number(cell);
        if (!value) {
            file_.refuse(line, "under ", in_quotes(headings_[column]), ", ",
                         cell.empty() ? "the cell is empty; give each row its time"
                                      : routh::detail::number_fault(cell),
                         column == time_ ? "" : ", or leave the cell empty for a gap");
        }
        return *value;
    }

    routh::detail::TextFile file_;
    Names headings_;
    Names units_;
    char delimiter_ = ',';
    std::size_t header_line_ = 0;
    std::size_t time_ = 0;
    /// Each with the number of its line.
    std::vector<std::pair<routh::detail::Cells, std::size_t>> rows_;
};

} // namespace program
