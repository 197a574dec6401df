#pragma once

#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/delimited_layout.hpp>
#include <routh/io/detail/text/line_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace routh::detail {

/// The words of a line, whichever of `delimiters` part them.
template <class...>
Cells words_in(std::string_view line, std::string_view delimiters = ",; \t\"") {
    Cells words;
    while (!line.empty()) {
        const std::size_t length = std::min(line.find_first_of(delimiters), line.size());
        if (const std::string_view word = trimmed(line.substr(0, length)); !word.empty()) {
            words.push_back(word);
        }
        line.remove_prefix(std::min(length + 1, line.size()));
    }
    return words;
}

/// The lines of text above a file's numbers, and the first line after them.
struct Titles {
    std::vector<Line> lines;
    std::optional<Line> first;
};

/// The first `count` lines of a file as its titles. The file is left after the line that follows.
inline Titles titles_of_length(TextFile& file, std::size_t count) {
    Titles titles;
    file.rewind();
    for (titles.first = file.next(); titles.lines.size() < count; titles.first = file.next()) {
        titles.lines.push_back(titles.first.value());
    }
    return titles;
}

/// Whether a line is words, a rule or a comment. A row of numbers with a typo is not.
template <class... None>
bool is_title(std::string_view line) {
    // Fortran's numbers may touch, and are no word then.
    const auto is_text = [](std::string_view cell) {
        return is_words(cell) && (cell.size() < 8 || cell.find_first_not_of("0123456789.+-eEdD") !=
                                                         std::string_view::npos);
    };
    const std::string_view text = without_comment(line);
    const Cells cells = words_in<None...>(text.substr(0, 1000));
    const auto numbers = std::count_if(cells.begin(), cells.end(), is_number);
    const auto words = std::count_if(cells.begin(), cells.end(), is_text);
    const bool is_rule = text.find_first_not_of("-=*_+,; \t\"") == std::string_view::npos;
    return is_rule || cells.empty() || words > 1 ||
           (is_text(cells[0]) && (numbers == 0 || (numbers == 1 && cells[0].size() > 1)));
}

inline constexpr std::size_t most_title_lines = 200;

/// The titles end with the last one above the first row of numbers, so that a row with a typo is
/// refused and not skipped.
template <class... None>
Titles skip_titles(TextFile& file) {
    std::size_t count = 0;
    for (std::size_t seen = 1; seen <= most_title_lines; ++seen) {
        const std::optional<Line> line = file.next();
        if (!line) {
            break;
        }
        const Cells cells = words_in<None...>(without_comment(line->text).substr(0, 1000));
        if (!cells.empty() && std::all_of(cells.begin(), cells.end(), is_number)) {
            break;
        }
        count = is_title<None...>(line->text) ? seen : count;
    }
    return titles_of_length(file, count);
}

} // namespace routh::detail
