#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/entry_list.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string_view>
#include <vector>

namespace routh::detail {

inline bool is_number(std::string_view cell) {
    return to_number(cell).has_value();
}

inline bool is_words(std::string_view cell) {
    return !cell.empty() && !is_number(cell) && !is_spoilt_number(cell);
}

/// Finds the layout of a delimited text: its delimiter, header and row labels. The last row of
/// numbers sets the delimiter and the width, since it cannot be a title or a header.
class DelimitedLayout {
public:
    DelimitedLayout(TextFile& file, std::optional<Line> line) {
        for (; line; line = file.next()) {
            join_quoted_lines(file, *line);
            const std::string_view text = without_comment(line->text);
            if (text.find_first_not_of(",; \t\r\n\"") != std::string_view::npos) {
                lines.push_back({text, line->number});
            }
            if (std::ssize(lines) > max_matrix_size + 100) {
                file.refuse_here("there are more rows than the limit of ", max_matrix_size);
            }
        }
        if (lines.empty()) {
            file.refuse_here(
                "the file holds no numbers; give a matrix as delimited text or Matrix Market");
        }
        find_delimiter();
        delimiter = delimiter == '\t' && is_aligned_by_tabs() ? ' ' : delimiter;
        find_margin();
        const Cells last = cells(typical);
        width = last.size();
        has_labels = width > 1 && !last[0].empty() && !is_number(last[0]) &&
                     (is_words(last[0]) || is_named_above(last[0]));
        has_labels = has_labels && !(typical == 0 && resembles_number(last[0]));
        while (body < typical && is_preamble(cells(body))) {
            ++body;
        }
        if (has_labels && body > 1 && cells(body - 2).size() == width &&
            is_label_without_values(cells(body - 1))) {
            --body;
        }
    }

    /// The cells of a line, from the table's first column on.
    Cells cells(std::size_t line) const {
        Cells found;
        split(lines[line].text, delimiter, found);
        const auto filled =
            std::find_if(found.begin(), found.end(), [](auto cell) { return !cell.empty(); });
        found.erase(found.begin(),
                    std::min(filled, found.begin() + std::min(margin_, std::ssize(found))));
        return found;
    }

    /// Without comments and blank lines.
    std::vector<Line> lines;
    char delimiter = ' ';
    /// The last line that parses as a row of numbers.
    std::size_t typical = 0;
    /// The cells in a row, with its label.
    std::size_t width = 0;
    bool has_labels = false;
    /// The first line after any title and header.
    std::size_t body = 0;

private:
    /// Whether a line is numbers, perhaps after a label.
    static bool fits(std::string_view line, char candidate) {
        Cells found;
        split(line, candidate, found);
        std::erase(found, "");
        if (found.empty() || (candidate != ' ' && line.find(candidate) == std::string_view::npos)) {
            return false;
        }
        const bool is_label =
            found.size() > 1 &&
            found[0].find_first_not_of("0123456789eEdD+-.,; \t") != std::string_view::npos;
        return (is_label || is_number(found[0]) || (found.size() > 1 && is_words(found[0]))) &&
               std::all_of(found.begin() + 1, found.end(), is_number);
    }

    void find_delimiter() {
        for (typical = lines.size(); typical-- > 0;) {
            for (const char candidate : {';', '\t', ',', ' '}) {
                if (fits(lines[typical].text, candidate)) {
                    delimiter = candidate;
                    return;
                }
            }
        }
        // No line parses. Guess a delimiter, only so that the error can point at the fault.
        typical = lines.size() - 1;
        for (const char candidate : {',', '\t', ';'}) {
            delimiter =
                lines.back().text.find(candidate) != std::string_view::npos ? candidate : delimiter;
        }
    }

    /// Whether tabs and spaces are mixed only to line up a square matrix, and mark no empty cells.
    bool is_aligned_by_tabs() const {
        std::vector<std::size_t> widths;
        bool is_uneven = false;
        Cells words;
        for (std::size_t line = 0; line < lines.size(); ++line) {
            split(lines[line].text, ' ', words);
            if (std::all_of(words.begin(), words.end(), is_number)) {
                widths.push_back(words.size());
                is_uneven = is_uneven || cells(line).size() != words.size();
            }
        }
        return is_uneven &&
               std::count(widths.begin(), widths.end(), widths.size()) == std::ssize(widths);
    }

    /// The columns on the left that are empty in every row of numbers.
    void find_margin() {
        std::optional<std::ptrdiff_t> least;
        for (std::size_t line = 0; line < lines.size() && least != 0; ++line) {
            const Cells found = cells(line);
            if (std::any_of(found.begin(), found.end(), is_number)) {
                const auto blank = std::find_if(found.begin(), found.end(),
                                                [](auto cell) { return !cell.empty(); }) -
                                   found.begin();
                least = std::min(least.value_or(blank), blank);
            }
        }
        margin_ = least.value_or(0);
    }

    /// Whether the header ends with this label, which tells one such as 1x from a mistyped number.
    bool is_named_above(std::string_view label) const {
        for (std::size_t line = 0; line < typical; ++line) {
            const Cells found = cells(line);
            if (std::any_of(found.begin(), found.end(), is_number)) {
                return false;
            }
            if (found.size() > 1 && found.back() == label) {
                return true;
            }
        }
        return false;
    }

    /// Whether a row is a title or a header. A row of numbers with a typo is not, so that it is
    /// refused and not skipped.
    bool is_preamble(const Cells& row) const {
        if (width == 1 && row.size() == 1 && resembles_number(row[0])) {
            return false;
        }
        const auto numbers =
            static_cast<std::size_t>(std::count_if(row.begin(), row.end(), is_number));
        const auto words =
            static_cast<std::size_t>(std::count_if(row.begin(), row.end(), is_words));
        const auto blanks = static_cast<std::size_t>(std::count(row.begin(), row.end(), ""));
        if (words + blanks == row.size() ||
            (has_labels && numbers == 0 && row.back() == cells(typical)[0])) {
            return true;
        }
        // A title may hold a date or a number, if it does not look like a row.
        return is_words(row[0]) && row.size() != width && 2 * words >= row.size() - blanks &&
               (!has_labels || words > 1 || row[0].ends_with(':'));
    }

    /// Under a header, "roof," and "roof,about 5" are faulty rows, and no row of units.
    static bool is_label_without_values(const Cells& row) {
        return row.size() == 1 ||
               (row.size() == 2 && std::any_of(row[1].begin(), row[1].end(), is_digit) &&
                row[1].find_first_of("/^([") == std::string_view::npos);
    }

    std::ptrdiff_t margin_ = 0;
};

} // namespace routh::detail
