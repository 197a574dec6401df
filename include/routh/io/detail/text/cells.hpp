#pragma once

#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

using Cells = std::vector<std::string_view>;

/// The position after the closing quote of a text that begins with a quote, or 0 if there is none.
/// A doubled quote does not close it.
inline std::size_t end_of_quotes(std::string_view text) {
    if (!text.starts_with('"')) {
        return 0;
    }
    std::size_t end = text.find('"', 1);
    while (end != std::string_view::npos && text.substr(end).starts_with("\"\"")) {
        end = text.find('"', end + 2);
    }
    return end == std::string_view::npos ? 0 : end + 1;
}

/// The cells of a line, without their quotes, and without empty ones at the end. A space as the
/// delimiter stands for any run of spaces and tabs.
inline void split(std::string_view line, char delimiter, Cells& cells) {
    const auto is_delimiter = [delimiter](char c) {
        return c == delimiter || (delimiter == ' ' && c == '\t');
    };
    cells.clear();
    while (!line.empty()) {
        line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
        const std::size_t quoted = end_of_quotes(line);
        const auto length = static_cast<std::size_t>(
            std::find_if(line.data() + quoted, line.data() + line.size(), is_delimiter) -
            line.data());
        const std::string_view cell = trimmed(line.substr(0, length));
        if (!cell.empty() || delimiter != ' ') {
            cells.push_back(
                quoted > 0 && quoted == cell.size() ? trimmed(cell.substr(1, quoted - 2)) : cell);
        }
        line.remove_prefix(std::min(length + 1, line.size()));
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
}

/// A cell as a name. This undoes `csv_text`, and makes each line break a "\n".
inline std::string name_in(std::string_view cell) {
    if (cell.starts_with('\'') && cell.find_first_of("=+-@") == 1) {
        cell.remove_prefix(1);
    }
    std::string name;
    for (std::size_t i = 0; i < cell.size(); i += cell.substr(i).starts_with("\"\"") ? 2U : 1U) {
        if (!cell.substr(i).starts_with("\r\n")) {
            name += cell[i] == '\r' ? '\n' : cell[i];
        }
    }
    return name;
}

/// A line up to its comment, which begins with #, % or //.
inline std::string_view without_comment(std::string_view line) {
    bool is_quoted = false;
    bool is_first = true;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string_view rest = line.substr(i);
        is_quoted = is_quoted != (line[i] == '"');
        if (!is_quoted && (is_first || line[i - 1] == ' ' || line[i - 1] == '\t')) {
            // The % in "5 %" and the # in "Mass #1" do not begin comments.
            const bool has_words = rest.size() > 2 && rest[1] == ' ' && rest[2] >= 'A';
            const bool is_numbering = !is_first && rest.size() > 1 && is_digit(rest[1]);
            if ((line[i] == '#' && !is_error_value(rest) && !is_numbering) ||
                rest.starts_with("//") || (line[i] == '%' && (is_first || has_words))) {
                return line.substr(0, i);
            }
        }
        is_first = is_first && (line[i] == ' ' || line[i] == '\t');
    }
    return line;
}

/// Lengthens the file's last line over the line breaks within its quoted cells (RFC 4180). A quote
/// opens a cell only after a delimiter and closes it only before one, so a stray one joins nothing.
inline void join_quoted_lines(TextFile& file, Line& line) {
    const auto is_boundary = [](char c) {
        return std::string_view(",; \t\r\n").find(c) != std::string_view::npos;
    };
    // `start` follows the last quoted cell, and `end` is where a comment begins after that.
    std::size_t end = 0;
    for (std::size_t start = 0, quote = line.text.find('"'); quote != std::string_view::npos;
         quote = line.text.find('"', start)) {
        end = quote < end ? end : start + without_comment(line.text.substr(start)).size();
        if (quote >= end) {
            return;
        }
        const std::string_view rest = file.text_from(line.text.data() + quote);
        const std::size_t length =
            quote == 0 || is_boundary(line.text[quote - 1]) ? end_of_quotes(rest) : 0;
        const bool is_cell = length > 0 && (length == rest.size() || is_boundary(rest[length]));
        if (is_cell) {
            file.extend(line, &rest[length - 1]);
        }
        start = quote + (is_cell ? length : 1);
    }
}

} // namespace routh::detail
