#pragma once

// The measurements in a table, as a spreadsheet or a logger saves it.

#include "request.hpp"

#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/delimited.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace program {

/// The SI units or radians in one of a unit such as "mm", "deg/s" or "(m/s²)", if it is known.
inline std::optional<double> size_of_unit(std::string_view unit) {
    constexpr double degree = std::numbers::pi / 180;
    static constexpr auto sizes =
        std::to_array<std::pair<std::string_view, double>>({{"", 1},         {"-", 1},
                                                            {"1", 1},        {"s", 1},
                                                            {"sec", 1},      {"seconds", 1},
                                                            {"ms", 1e-3},    {"µs", 1e-6},
                                                            {"μs", 1e-6},    {"us", 1e-6},
                                                            {"min", 60},     {"m", 1},
                                                            {"cm", 1e-2},    {"mm", 1e-3},
                                                            {"µm", 1e-6},    {"μm", 1e-6},
                                                            {"um", 1e-6},    {"rad", 1},
                                                            {"mrad", 1e-3},  {"radians", 1},
                                                            {"deg", degree}, {"degrees", degree},
                                                            {"°", degree},   {"N", 1},
                                                            {"kN", 1e3},     {"N m", 1},
                                                            {"Nm", 1},       {"J", 1},
                                                            {"W", 1}});
    if (unit.starts_with('(') || unit.starts_with('[')) {
        unit = routh::detail::trimmed(unit.substr(1, unit.size() - 2));
    }
    for (const std::string_view rate : {"/s", "/s^2", "/s²", "/s2"}) {
        unit.remove_suffix(unit.ends_with(rate) ? rate.size() : 0);
    }
    for (const auto& [name, size] : sizes) {
        if (name == unit || name == routh::detail::lower_case(unit)) {
            return size;
        }
    }
    return std::nullopt;
}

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
            const double unit = unit_of(column);
            routh::detail::NumberWidths widths;
            for (Index i = 0; const auto& [cells, line] : rows_) {
                const std::string_view cell = column < cells.size() ? cells[column] : "";
                table(i, j) = cell.empty() && j > 0 ? std::numeric_limits<double>::quiet_NaN()
                                                    : unit * number_at(cell, column, line);
                if (j == 0 && i > 0 && table(i, 0) < table(i - 1, 0)) {
                    file_.refuse(line, "the time ", cell,
                                 " is before that of the row above; sort the rows by the time");
                }
                marks.note(cell, line);
                widths.note(cell);
                ++i;
            }
            if (column + 1 == headings_.size()) {
                widths.require_whole(file_);
            }
            ++j;
        }
        marks.require_clear(file_, delimiter_);
        return table;
    }

private:
    using Line = routh::detail::Line;

    void try_as_header(const Line& line, const std::string& time_name) {
        // NumPy writes its header as a comment.
        const std::size_t first = line.text.find_first_not_of("#% ");
        for (const char delimiter : {'\t', ';', ',', ' '}) {
            routh::detail::Cells cells;
            routh::detail::split(
                routh::detail::without_comment(line.text.substr(std::min(first, line.text.size()))),
                delimiter, cells);
            Names names;
            Names units;
            for (const std::string_view cell : cells) {
                const bool has_unit = cell.ends_with(')') || cell.ends_with(']');
                std::size_t mark = has_unit ? cell.find_last_of("([") : std::string_view::npos;
                // The brackets of q[3] hold an index.
                if (mark == std::string_view::npos || (mark > 0 && cell[mark - 1] != ' ' &&
                                                       routh::detail::is_digit(cell[mark + 1]))) {
                    mark = cell.size();
                }
                if (mark > 0 || delimiter != ' ' || names.empty()) {
                    names.push_back(trimmed(routh::detail::name_in(cell.substr(0, mark))));
                    units.emplace_back();
                }
                units.back() = cell.substr(mark);
            }
            const auto time = std::find_if(names.begin(), names.end(), [&](const auto& name) {
                const std::string lower = routh::detail::lower_case(name);
                return time_name.empty() ? lower == "t" || lower == "time" : name == time_name;
            });
            if (time != names.end() && names.size() > 1 && is_above_rows(line, delimiter)) {
                time_ = static_cast<std::size_t>(time - names.begin());
                headings_ = names;
                units_ = units;
                delimiter_ = delimiter;
                header_line_ = line.number;
                return;
            }
        }
    }

    /// Tells a header from a title with the word "time" in it: the next line has the same
    /// delimiter, and it or the one after it has a number.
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
            const auto is_time = [](std::string_view cell) {
                const std::string lower = routh::detail::lower_case(cell);
                return lower == "t" || lower == "time";
            };
            count += cells.empty() ? 0 : std::any_of(cells.begin(), cells.end(), is_time) ? 2 : 1;
        }
        return rest.empty();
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
