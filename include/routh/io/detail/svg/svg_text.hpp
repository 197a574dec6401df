#pragma once

#include <routh/core/error.hpp>

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

// The pieces of which every figure is written.

namespace routh::detail {

inline constexpr double figure_width = 680;
inline constexpr double line_height = 18;

/// Whether XML or HTML forbids a character: a control character, or one of Unicode's noncharacters.
inline bool is_forbidden(char32_t letter) {
    return (letter < ' ' && letter != '\n') || (letter >= 0x7F && letter <= 0x9F) ||
           (letter >= 0xFDD0 && letter <= 0xFDEF) || (letter & 0xFFFEU) == 0xFFFEU;
}

/// Escapes text for XML, so that nothing in it is read as markup. Bytes that are not UTF-8 are
/// dropped, and forbidden characters become blanks.
inline std::string escaped(const std::string& words) {
    std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(words);
    std::replace_if(letters.begin(), letters.end(), is_forbidden, U' ');
    std::string safe;
    for (const char letter : boost::locale::conv::utf_to_utf<char>(letters)) {
        if (letter == '&' || letter == '<' || letter == '>' || letter == '"' || letter == '\'') {
            safe += "&#" + std::to_string(int{letter}) + ';';
        } else {
            safe += letter;
        }
    }
    return safe;
}

/// The width in pixels, at most, of the letter that a byte of UTF-8 begins; zero if it begins none.
/// The widths are those of DejaVu Sans, which is wider than other systems' fonts.
inline double width_of(char byte) {
    constexpr double em = 14;
    const auto is_among = [byte](std::string_view some) {
        return some.find(byte) != std::string_view::npos;
    };
    const auto code = static_cast<unsigned char>(byte);
    if ((code & 0xC0U) == 0x80U) {
        return 0;
    }
    if (code >= 0xE0 || is_among("#%&+<=>@MW^mw~")) {
        return code >= 0xF0 ? 1.3 * em : em;
    }
    if (is_among(" !'(),-./:;I[]fijlrt|")) {
        return 0.42 * em;
    }
    return (code >= 0x80 || (byte >= 'A' && byte <= 'Z') ? 0.8 : 0.64) * em;
}

inline double width_of(std::string_view words) {
    double width = 0;
    for (const char byte : words) {
        width += width_of(byte);
    }
    return width;
}

/// Up to `most` lines that are no wider than the room, broken at blanks where there are any. An
/// ellipsis stands for what is left over.
inline std::vector<std::string> lines_within(std::string_view words, double room,
                                             std::size_t most) {
    std::vector<std::string> lines;
    while (!words.empty() && lines.size() < most) {
        const bool is_cut = lines.size() + 1 == most && width_of(words) > room;
        double left = room - (is_cut ? 14 : 0) - width_of(words[0]);
        std::size_t end = 1;
        while (end < words.size() && width_of(words[end]) <= std::max(left, 0.0)) {
            left -= width_of(words[end++]);
        }
        const std::size_t blank = words.rfind(' ', end);
        const bool is_at_blank = end < words.size() && !is_cut && blank <= end;
        lines.push_back(std::string(words.substr(0, is_at_blank ? blank : end)) +
                        (is_cut ? "\xE2\x80\xA6" : ""));
        words.remove_prefix(is_at_blank ? blank + 1 : end);
    }
    return lines;
}

inline double height_of(const std::vector<std::string>& lines) {
    return line_height * static_cast<double>(lines.size());
}

/// To a tenth of a pixel, in any locale.
inline std::string pixels(double value) {
    const long tenths = std::lround(10 * value);
    const std::string whole = (tenths < 0 ? "-" : "") + std::to_string(std::labs(tenths) / 10);
    return tenths % 10 == 0 ? whole : whole + '.' + std::to_string(std::labs(tenths) % 10);
}

inline std::string pixels(double x, double y) {
    return pixels(x) + ' ' + pixels(y);
}

inline std::string rectangle(double left, double top, double right, double bottom) {
    return "M" + pixels(left, top) + 'H' + pixels(right) + 'V' + pixels(bottom) + 'H' +
           pixels(left) + 'z';
}

inline std::string svg_path(const std::string& outline, const std::string& style,
                            const std::string& content = "") {
    return "<path d=\"" + outline + "\" " + style +
           (content.empty() ? "/>\n" : '>' + content + "</path>\n");
}

/// `x` is in pixels or a percentage, y is the baseline, and `anchor` is start, middle or end.
/// `content` is any elements within the label's own.
inline std::string svg_label(const std::string& x, double y, const std::string& words,
                             const char* anchor, const std::string& style = "",
                             const std::string& content = "") {
    return text("<text x=\"", x, "\" y=\"", pixels(y), "\" text-anchor=\"", anchor, '"', style, '>',
                escaped(words), content, "</text>\n");
}

/// The same for lines under each other.
inline std::string svg_lines(const std::string& x, double y, const std::vector<std::string>& lines,
                             const char* anchor, const std::string& style = "",
                             const std::string& content = "") {
    std::string labels;
    for (const std::string& line : lines) {
        labels += svg_label(x, y, line, anchor, style, content);
        y += line_height;
    }
    return labels;
}

/// An outermost element, whose `size` is some attributes. Its title is not drawn.
inline std::string svg_element(const std::string& title, const std::string& size,
                               const std::string& body) {
    return text(R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" )", size,
                R"( font-family="system-ui,Helvetica,Arial,sans-serif" font-size="14" fill="#222")",
                R"( stroke-linejoin="round"><title>)", escaped(title), "</title>\n") +
           body + "</svg>\n";
}

/// The lines of a document's heading, whose bold letters are 1.3 times as wide as others.
inline std::vector<std::string> heading_lines(const std::string& title, double width) {
    return lines_within(title, (width - 24) / 1.3, 6);
}

inline double heading_height(const std::string& title, double width) {
    return 10 + 20 * std::max(1.0, static_cast<double>(heading_lines(title, width).size()));
}

/// The body leaves `heading_height` free at the top.
inline std::string svg_document(const std::string& title, double width, double height,
                                const std::string& body) {
    std::string backdrop = svg_path(rectangle(0, 0, width, height), R"(fill="#fff")");
    double y = 4;
    for (const std::string& line : heading_lines(title, width)) {
        backdrop += svg_label("12", y += 20, line, "start", R"( font-size="16" font-weight="600")");
    }
    return svg_element(title,
                       text("viewBox=\"0 0 ", pixels(width, height), "\" width=\"", pixels(width),
                            "\" height=\"", pixels(height), '"'),
                       backdrop + body);
}

/// Okabe and Ito's colours, which stay apart under colour blindness. Their yellow is too pale for a
/// line.
inline std::string palette(std::size_t place) {
    constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#000000"};
    return colours[place % colours.size()];
}

} // namespace routh::detail
