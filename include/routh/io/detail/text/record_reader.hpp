#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/delimited.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>
#include <routh/io/detail/text/numbered_titles.hpp>
#include <routh/io/detail/text/record_titles.hpp>
#include <routh/io/detail/text/titles.hpp>
#include <routh/io/record.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

/// Reads a record: values at an even spacing, any number to a line, or a table whose first column
/// has the times.
template <class... None>
class RecordReader {
public:
    RecordReader(TextFile file, const RecordOptions& options)
        : file_(std::move(file)), options_(options),
          titles_(skip_record_titles<None...>(file_, options.step == 0)),
          stated_(file_, titles_.lines) {}

    Record read() {
        if (!(options_.step >= 0) || !is_finite(options_.step) || options_.column < 0) {
            fail("RecordOptions::step is ", options_.step, " and RecordOptions::column is ",
                 options_.column, "; give positive numbers");
        }
        if (!titles_.first) {
            file_.refuse_here("the file holds no numbers; give a time and a value in each line");
        }
        if (stated_.step > 0 && options_.step > 0 && stated_.step != options_.step) {
            fail(file_.name(), " states a spacing of ", stated_.step,
                 " s; leave out RecordOptions::step");
        }
        const double step = std::max(stated_.step, options_.step);
        const std::size_t width = words_in<None...>(without_comment(titles_.first->text)).size();
        const bool has_commas = titles_.first->text.find_first_of(",;\"") != std::string_view::npos;
        // Converted records often keep PEER's header above their times and values.
        if (step > 0 && !has_commas && options_.column == 0 && !(width == 2 && has_times(step))) {
            read_samples();
            space_evenly(step);
        } else {
            read_table(step);
        }
        return checked();
    }

private:
    /// Whether the first column of two goes up by the step.
    bool has_times(double step) {
        const auto first_number = [](const std::optional<Line>& line) {
            const Cells words = words_in<None...>(line ? line->text : "");
            return words.empty() ? 0 : to_number(words[0]).value_or(0);
        };
        const double rise =
            stated_.time_unit.in_seconds(first_number(file_.next()) - first_number(titles_.first));
        titles_ = titles_of_length(file_, titles_.lines.size());
        return rise > 0.99 * step && rise < 1.01 * step;
    }

    /// Fortran's fields touch where a minus fills the blank between them.
    static std::size_t length_of_number(std::string_view word) {
        for (std::size_t k = 1; k < word.size(); ++k) {
            if (word[k] == '-' && is_digit(word[k - 1]) &&
                word.find('.', k) != std::string_view::npos) {
                return k;
            }
        }
        return word.size();
    }

    void read_samples() {
        NumberWidths widths;
        Cells words;
        for (std::optional<Line> line = titles_.first; line; line = file_.next()) {
            // Some records close with a line such as "*** End Data ***".
            split(line->text.starts_with("**") ? "" : without_comment(line->text), ' ', words);
            for (std::string_view rest : words) {
                while (!rest.empty()) {
                    const std::string_view word = rest.substr(0, length_of_number(rest));
                    const std::optional<double> value = to_number(word, false);
                    if (!value) {
                        file_.refuse_here(number_fault(word));
                    }
                    if (std::ssize(values_) == max_matrix_size) {
                        file_.refuse_here("there are more samples than the limit of ",
                                          max_matrix_size);
                    }
                    widths.note(word);
                    values_.push_back(*value);
                    rest.remove_prefix(word.size());
                }
            }
        }
        widths.require_whole(file_);
        unit_ = stated_.unit(0, 1);
        // Zeros may fill the last line.
        const Index spare =
            stated_.count > 0 ? static_cast<Index>(values_.size()) - stated_.count : 0;
        if (spare > 0 && spare < 8 &&
            std::count(values_.end() - spare, values_.end(), 0.0) == spare) {
            values_.resize(static_cast<std::size_t>(stated_.count));
        }
    }

    void space_evenly(double step) {
        times_.resize(values_.size());
        for (std::size_t k = 0; k < times_.size(); ++k) {
            times_[k] = static_cast<double>(k) * step;
        }
    }

    static std::vector<double> column_of(const MatrixEntries& table, Index column) {
        std::vector<double> values(static_cast<std::size_t>(table.rows));
        for (const auto& [i, j, value] : table.entries) {
            values[static_cast<std::size_t>(i)] += j == column ? value : 0;
        }
        return values;
    }

    /// pandas leaves the header's first cell empty, above the numbers of the rows.
    bool has_row_numbers(const MatrixEntries& table) const {
        if (table.columns < 3 || titles_.lines.empty() ||
            titles_.lines.back().text.find_first_of(",;\t") != 0) {
            return false;
        }
        const std::vector<double> first = column_of(table, 0);
        return first[0] == 0 && first.back() == static_cast<double>(table.rows - 1);
    }

    void read_table(double step) {
        MatrixEntries table{false};
        DelimitedReader(file_, titles_.first, table).read();
        const Index first = has_row_numbers(table) ? 1 : 0;
        const Index width = table.columns - first;
        if (width == 1 && step == 0) {
            fail(file_.name(), " has one column, and so no times; give their spacing by "
                               "RecordOptions::step");
        }
        if (options_.column == 0 && width > 2) {
            fail(file_.name(), " has ", width,
                 " columns; say which has the values by "
                 "RecordOptions::column",
                 step > 0 ? ""
                          : ", or give RecordOptions::step if all are "
                            "samples, parted by spaces");
        }
        // With a spacing and a column from the user, no column has times.
        const bool is_timed = width > 1 && !(options_.step > 0 && options_.column > 0);
        const Index column = options_.column > 0 ? options_.column - 1 : width - 1;
        if (column >= width || (is_timed && column == 0)) {
            fail(file_.name(), " has values in columns ", is_timed ? 2 : 1, " to ", width,
                 "; give one of these as RecordOptions::column");
        }
        if (is_timed && options_.step > 0) {
            fail(file_.name(), " has two columns, of times and values; leave out "
                               "RecordOptions::step, or in a single column write decimal points");
        }
        values_ = column_of(table, first + column);
        unit_ = stated_.unit(static_cast<std::size_t>(column), static_cast<std::size_t>(width));
        if (!is_timed) {
            space_evenly(step);
            return;
        }
        times_ = column_of(table, first);
        for (double& time : times_) {
            time = stated_.time_unit.in_seconds(time);
        }
        // pandas heads columns that have no names with their numbers.
        if (titles_.first->text.starts_with("0,1") && values_[0] == static_cast<double>(column) &&
            times_.size() > 2 && times_[1] <= 0) {
            times_.erase(times_.begin());
            values_.erase(values_.begin());
        }
    }

    Record checked() const {
        const auto count = static_cast<Index>(values_.size());
        if (stated_.count > 0 && count != stated_.count) {
            file_.refuse_here("there are ", count, " samples, and the header promises ",
                              stated_.count,
                              count < stated_.count ? ", so the file is cut off; fetch it again"
                                                    : "; correct its NPTS");
        }
        Record record{Eigen::VectorXd(count), Eigen::VectorXd(count), unit_,
                      stated_.frequency_unit()};
        for (std::size_t k = 1; k < times_.size(); ++k) {
            if (times_[k] < times_[k - 1] || (k > 1 && times_[k] == times_[k - 2])) {
                fail(file_.name(), ": sample ", k + 1, " is at ", times_[k], ", after one at ",
                     times_[k - 1],
                     "; the first column must rise, with enough digits to tell its "
                     "rows apart. ",
                     k == 1 ? "If the first row is a title, begin it with #. " : "",
                     "If the file has only values, give RecordOptions::step");
            }
        }
        if (count < 2 || times_.back() == times_[0] || !is_finite(times_.back())) {
            fail(file_.name(), " does not last a finite time; give two samples or more, a time "
                               "and a value in each line");
        }
        std::copy(times_.begin(), times_.end(), record.times.data());
        std::copy(values_.begin(), values_.end(), record.values.data());
        return record;
    }

    TextFile file_;
    RecordOptions options_;
    Titles titles_;
    RecordTitles<None...> stated_;
    std::vector<double> times_;
    std::vector<double> values_;
    std::string unit_;
};

} // namespace routh::detail
