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

/// The titles end with the last line of words or comment above the first row of numbers. A row with
/// a typo is no such line, so that it is refused and not skipped. At most 200 lines are searched.
template <class... None>
Titles skip_titles(TextFile& file) {
    // Fortran's numbers may touch, and are no word then.
    const auto is_text = [](std::string_view cell) {
        return is_words(cell) && (cell.size() < 8 || cell.find_first_not_of("0123456789.+-eEdD") !=
                                                         std::string_view::npos);
    };
    Titles titles;
    std::size_t count = 0;
    while (titles.lines.size() < 200) {
        const std::optional<Line> line = file.next();
        if (!line) {
            break;
        }
        const std::string_view text = without_comment(line->text);
        const Cells cells = words_in<None...>(text.substr(0, 1000));
        const auto numbers = std::count_if(cells.begin(), cells.end(), is_number);
        if (numbers > 0 && numbers == std::ssize(cells)) {
            break;
        }
        titles.lines.push_back(*line);
        const auto words = std::count_if(cells.begin(), cells.end(), is_text);
        const bool is_rule = text.find_first_not_of("-=*_+,; \t\"") == std::string_view::npos;
        if (is_rule || cells.empty() || words > 1 ||
            (is_text(cells[0]) && (numbers == 0 || (numbers == 1 && cells[0].size() > 1)))) {
            count = titles.lines.size();
        }
    }
    titles.lines.resize(count);
    file.rewind();
    for (std::size_t k = 0; k <= count; ++k) {
        titles.first = file.next();
    }
    return titles;
}

} // namespace routh::detail
