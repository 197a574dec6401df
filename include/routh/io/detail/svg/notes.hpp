#pragma once

#include <routh/core/error.hpp>
#include <routh/io/detail/svg/svg_text.hpp>
#include <routh/io/figures.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

// A note as a heading, a paragraph, a table or plain lines, whichever its text is.

namespace routh::detail {

/// A separator at the very end begins no piece.
inline std::vector<std::string> pieces_of(const std::string& words, char separator) {
    std::vector<std::string> pieces;
    for (std::size_t first = 0; first < words.size();) {
        const std::size_t end = std::min(words.find(separator, first), words.size());
        pieces.push_back(words.substr(first, end - first));
        first = end + 1;
    }
    return pieces;
}

inline bool is_table(const Note& note) {
    return note.text.find('\t') < note.text.find('\n');
}

inline bool is_paragraph(const Note& note) {
    return note.text.find_first_of("\t\n") == std::string::npos;
}

inline std::size_t letter_count(const std::string& words) {
    std::size_t count = 0;
    for (const char byte : words) {
        count += width_of(byte) > 0 ? 1U : 0U;
    }
    return count;
}

/// Puts blanks for tabs, so that the cells stand under each other in a fixed width.
inline void align_cells(std::vector<std::string>& lines) {
    for (bool has_tab = true; has_tab;) {
        std::size_t widest = 0;
        has_tab = false;
        for (const std::string& line : lines) {
            if (const std::size_t tab = line.find('\t'); tab != std::string::npos) {
                widest = std::max(widest, letter_count(line.substr(0, tab)));
                has_tab = true;
            }
        }
        for (std::string& line : lines) {
            if (const std::size_t tab = line.find('\t'); tab != std::string::npos) {
                line.replace(tab, 1, widest + 2 - letter_count(line.substr(0, tab)), ' ');
            }
        }
    }
}

inline std::string svg_of(const Note& note) {
    const bool is_prose = is_paragraph(note);
    std::vector<std::string> lines =
        is_prose ? lines_within(note.text, figure_width - 24, note.text.size())
                 : pieces_of(note.text, '\n');
    if (is_table(note)) {
        align_cells(lines);
    }
    double width = figure_width;
    for (const std::string& line : lines) {
        width = std::max(width, is_prose ? 0 : 24 + 8 * static_cast<double>(letter_count(line)));
    }
    const double top = heading_height(note.title, width);
    return svg_document(
        note.title, width, top + height_of(lines) + 14,
        svg_lines("12", top + line_height, lines, "start",
                  is_prose ? ""
                           : R"( font-family="monospace" font-size="13" xml:space="preserve")"));
}

inline std::string html_table(const std::string& rows) {
    std::string html;
    for (const std::string& row : pieces_of(rows, '\n')) {
        const char* const tag = html.empty() ? "th>" : "td>";
        html += "<tr>";
        for (const std::string& cell : pieces_of(row + '\t', '\t')) {
            html += text('<', tag, escaped(cell), "</", tag);
        }
        html += "</tr>\n";
    }
    return R"(<div class="table" tabindex="0"><table>)" + html + "</table></div>";
}

/// One of a page's figures, under its title.
inline std::string html_figure(const std::string& title, const std::string& content,
                               const std::string& attributes = "") {
    return "<figure" + attributes + '>' + (title.empty() ? "" : "<h2>" + escaped(title) + "</h2>") +
           content + "</figure>\n";
}

inline std::string html_of(const Note& note) {
    if (note.text.empty()) {
        return "<h2>" + escaped(note.title) + "</h2>\n";
    }
    if (is_paragraph(note)) {
        return html_figure(note.title, "<p>" + escaped(note.text) + "</p>", R"( class="words")");
    }
    return html_figure(note.title, is_table(note) ? html_table(note.text)
                                                  : "<pre>" + escaped(note.text) + "</pre>");
}

} // namespace routh::detail
