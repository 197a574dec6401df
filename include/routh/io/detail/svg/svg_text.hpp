#pragma once

#include <routh/core/error.hpp>

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string>

// The pieces of which every figure is written.

namespace routh::detail {

inline constexpr double figure_width = 680;
inline constexpr double letter_width = 8;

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

inline double width_of(const std::string& words) {
    const auto is_first_byte = [](char c) {
        return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U;
    };
    return letter_width *
           static_cast<double>(std::count_if(words.begin(), words.end(), is_first_byte));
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

/// `anchor` is start, middle or end. Words that are wider than the room are squeezed into it.
inline std::string svg_label(double x, double y, const std::string& words, const char* anchor,
                             const std::string& style = "", double room = figure_width - 20) {
    const std::string squeeze =
        width_of(words) > room
            ? text(R"( lengthAdjust="spacingAndGlyphs" textLength=")", pixels(room), '"')
            : "";
    return "<text x=\"" + pixels(x) + "\" y=\"" + pixels(y) + "\" text-anchor=\"" + anchor + '"' +
           style + squeeze + '>' + escaped(words) + "</text>\n";
}

inline std::string svg_document(const std::string& title, double width, double height,
                                const std::string& body) {
    return R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 )" +
           pixels(width, height) + "\" width=\"" + pixels(width) + "\" height=\"" + pixels(height) +
           R"(" font-family="system-ui,Helvetica,Arial,sans-serif" font-size="14" fill="#222" )"
           R"(stroke-linejoin="round"><title>)" +
           escaped(title) + "</title>\n" +
           svg_path(rectangle(0, 0, width, height), R"(fill="#fff")") +
           svg_label(12, 24, title, "start", R"( font-size="16" font-weight="600")", width - 24) +
           body + "</svg>\n";
}

/// Okabe and Ito's colours, which stay apart under colour blindness. Their yellow is too pale for a
/// line.
inline std::string palette(std::size_t place) {
    constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                 "#e69f00", "#56b4e9", "#000000"};
    return colours[place % colours.size()];
}

/// Entries in rows under the title.
class Legend {
public:
    /// `sample(x, y)` draws 26 pixels to the right of a point.
    template <class Sample>
    void add(const std::string& name, const Sample& sample) {
        constexpr int most = 24;
        if (name.empty() || ++count_ > most + 1) {
            return;
        }
        const std::string words = count_ > most ? "and more" : name;
        const double width = 52 + 0.95 * width_of(words);
        if (count_ == 1 || x_ + width > figure_width) {
            x_ = 12;
            bottom += 21;
        }
        body += (count_ > most ? "" : sample(x_, bottom - 7)) +
                svg_label(x_ + 32, bottom - 2, words, "start", "", figure_width - 56);
        x_ += width;
    }

    std::string body;
    double bottom = 30;

private:
    double x_ = 0;
    int count_ = 0;
};

} // namespace routh::detail
