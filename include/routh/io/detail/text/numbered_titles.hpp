#pragma once

#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>
#include <routh/io/detail/text/titles.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A record's titles may be numbers: a year, a date, the number of samples and their spacing. Since
// times rise, a line that begins with a later number than the first time is no sample.

namespace routh::detail {

/// Whether a line is PEER's, with NPTS and DT.
inline bool states_sampling(const Line& line) {
    return lower_case(line.text.substr(0, 1000)).find("npts") != std::string::npos;
}

/// The numbers of a line, with decimal points or commas. There are none if it has anything else.
template <class... None>
std::vector<double> numbers_in_row(std::string_view line) {
    const std::string_view text = without_comment(line).substr(0, 1000);
    for (const std::string_view delimiters : {"; \t\"", ",; \t\""}) {
        const Cells cells = words_in<None...>(text, delimiters);
        if (std::all_of(cells.begin(), cells.end(), is_number) &&
            (cells.size() > 1 || delimiters[0] == ',')) {
            std::vector<double> numbers;
            for (const std::string_view cell : cells) {
                numbers.push_back(to_number(cell).value_or(0));
            }
            return numbers;
        }
    }
    return {};
}

/// The lines after a file's titles of words, among which it finds those that are titles too.
template <class... None>
class NumberedTitles {
public:
    NumberedTitles(TextFile& file, std::optional<Line> line) : file_(&file) {
        for (; line && lines_.size() < most_title_lines; line = file.next()) {
            lines_.push_back(*line);
            rows_.push_back(numbers_in_row<None...>(line->text));
        }
        further_ = line ? 1 : 0;
    }

    /// How many there are down to PEER's line of NPTS and DT, or 0 without one.
    std::size_t above_sampling() const {
        const auto found = std::find_if(lines_.begin(), lines_.end(), states_sampling);
        // It is PEER's fourth line. Further down, it would follow the samples of another record.
        const auto count = static_cast<std::size_t>(found - lines_.begin());
        return found != lines_.end() && count < 4 ? count + 1 : 0;
    }

    /// How many there are above a table whose times rise, or 0 if one of them may be a sample.
    std::size_t above_table() {
        std::size_t body = 0;
        while (body < rows_.size() && !begins_table(body)) {
            ++body;
        }
        bool is_above_words = false;
        for (std::size_t k = body < rows_.size() ? body : 0; k-- > 0;) {
            if (rows_[k].empty() && is_title<None...>(lines_[k].text)) {
                is_above_words = is_above_words || has_letters(without_comment(lines_[k].text));
            } else if (!(leading_number(lines_[k].text) > rows_[body][0]) ||
                       (rows_[k].size() == rows_[body].size() && !is_above_words &&
                        !describes_table(rows_[k], body))) {
                return 0;
            }
        }
        return body < rows_.size() ? body : 0;
    }

private:
    static bool has_letters(std::string_view text) {
        return std::any_of(text.begin(), text.end(), [](char c) { return c >= 'A' && c != '_'; });
    }

    /// The number that a line begins with, as 2024 in "2024-01-05".
    static std::optional<double> leading_number(std::string_view line) {
        const Cells words = words_in<None...>(line.substr(0, 1000));
        const std::string_view word = words.empty() ? std::string_view() : words[0];
        const std::optional<double> whole = to_number(word);
        return whole ? whole : to_number(word.substr(0, word.find_first_not_of("0123456789")));
    }

    /// Whether three rows, or the last two, have one width and rising times.
    bool begins_table(std::size_t first) const {
        const std::size_t end = std::min(first + 3, rows_.size());
        for (std::size_t k = first + 1; k < end; ++k) {
            if (rows_[k].size() < 2 || rows_[k].size() != rows_[first].size() ||
                rows_[k][0] <= rows_[k - 1][0]) {
                return false;
            }
        }
        return first + 1 < end;
    }

    /// Whether a row holds the number of the table's rows, and their spacing.
    bool describes_table(const std::vector<double>& row, std::size_t body) {
        while (const std::optional<Line> line = file_->next()) {
            further_ += numbers_in_row<None...>(line->text).empty() ? 0U : 1U;
        }
        const auto listed =
            std::count_if(rows_.begin() + static_cast<std::ptrdiff_t>(body), rows_.end(),
                          [](const auto& numbers) { return !numbers.empty(); });
        const double count = static_cast<double>(listed) + static_cast<double>(further_);
        const double step = rows_[body + 1][0] - rows_[body][0];
        const auto is_step = [step](double x) { return x > 0.99 * step && x < 1.01 * step; };
        return std::find(row.begin(), row.end(), count) != row.end() &&
               std::any_of(row.begin(), row.end(), is_step);
    }

    TextFile* file_;
    std::vector<Line> lines_;
    std::vector<std::vector<double>> rows_;
    /// The rows that have been read after those.
    std::size_t further_ = 0;
};

/// `skip_titles` for a record. If it `may_have_times`, they tell which numbers are titles.
template <class... None>
Titles skip_record_titles(TextFile& file, bool may_have_times) {
    const Titles worded = skip_titles<None...>(file);
    const bool has_sampling =
        std::any_of(worded.lines.begin(), worded.lines.end(), states_sampling);
    std::size_t count = 0;
    if (!has_sampling) {
        NumberedTitles<None...> numbered(file, worded.first);
        count = numbered.above_sampling();
        count = count == 0 && may_have_times ? numbered.above_table() : count;
    }
    return titles_of_length(file, worded.lines.size() + count);
}

} // namespace routh::detail
