#pragma once

#include <array>
#include <string_view>

// What the characters of a mechanism's file mean, with those that are pasted from typeset text.

namespace routh::detail {

/// Some characters, and the symbol that they stand for or the reason why they are refused.
struct Spelling {
    const char32_t* letters;
    const char* meaning;
};

/// Symbols of several characters.
inline constexpr std::array<Spelling, 7> long_symbols{{{U"..", ".."},
                                                       {U"<=", "<="},
                                                       {U">=", ">="},
                                                       {U"==", "=="},
                                                       {U"!=", "!="},
                                                       {U"&&", "and"},
                                                       {U"||", "or"}}};

/// The symbol that any one of some characters stands for.
inline constexpr std::array<Spelling, 10> typeset_symbols{
    {{U"\u2212\u2010\u2011\u2012\u2013\u2014", "-"},
     {U"\u00D7\u00B7\u22C5\u2219\u2217", "*"},
     {U"\u00F7\u2215\u2044", "/"},
     {U"\u2032\u2019\u2018\u00B4\u02B9\u02BC", "'"},
     {U"\u2033", "''"},
     {U"\u201C\u201D\u201E", "\""},
     {U"\u00B0\u00BA\u02DA", "deg"},
     {U"\u2264", "<="},
     {U"\u2265", ">="},
     {U"\u2260", "!="}}};

/// What other languages write.
inline constexpr std::array<Spelling, 15> foreign_symbols{
    {{U"**", "** is no operator; write a power with ^, as in x^2"},
     {U"//", "// begins no comment; begin it with #"},
     {U"/*", "/* begins no comment; begin each of its lines with #"},
     {U"%", "% is no operator and begins no comment; begin a comment with #"},
     {U";",
      "a semicolon is not used; end a statement with its line, and separate entries by commas"},
     {U"{", "braces are not used; write a vector as [x, y], and end a loop with a line \"end\""},
     {U"}", "braces are not used; write a vector as [x, y], and end a loop with a line \"end\""},
     {U"+=", "+= is no operator; write a = a + b"},
     {U"-=", "-= is no operator; write a = a - b"},
     {U":=", ":= is no operator; write ="},
     {U"::", ":: is not used; write a function's name alone"},
     {U"...", "... continues no line; a statement continues inside brackets, and a range is 1..n"},
     {U"\\", "\\ continues no line and begins no name; a statement continues inside brackets"},
     {U"|", "| is no operator; write abs(x), or norm(v)"},
     {U"\u221A", "a root sign is no operator; write sqrt(x)"}}};

/// The digits 0 to 9, and a minus.
inline constexpr std::u32string_view superscripts =
    U"\u2070\u00B9\u00B2\u00B3\u2074\u2075\u2076\u2077\u2078\u2079\u207B";

constexpr bool is_between(char32_t letter, char32_t first, char32_t last) {
    return letter >= first && letter <= last;
}

/// Any space but a line's end, with the no-break and the invisible ones.
constexpr bool is_blank_letter(char32_t c) {
    return (c <= ' ' && c != '\n') || c == 0xA0 || is_between(c, 0x2000, 0x200F) || c == 0x202F ||
           c == 0x205F || c == 0x2060 || c == 0x3000 || c == 0xFEFF;
}

/// Whether a name may begin with it: Latin letters with any accents, Greek, Cyrillic, subscripts,
/// the letters of physics, and Japanese, Chinese and Korean script.
constexpr bool is_name_letter(char32_t c) {
    return is_between(c, 'a', 'z') || is_between(c, 'A', 'Z') || c == '_' || c == 0xB5 ||
           (is_between(c, 0xC0, 0x24F) && c != 0xD7 && c != 0xF7) || is_between(c, 0x300, 0x52F) ||
           is_between(c, 0x1D62, 0x1D6A) || is_between(c, 0x1E00, 0x1FFF) ||
           is_between(c, 0x2080, 0x2089) || is_between(c, 0x2090, 0x209C) || c == 0x210F ||
           c == 0x2113 || c == 0x2126 || is_between(c, 0x3041, 0x9FFF) ||
           is_between(c, 0xAC00, 0xD7A3);
}

} // namespace routh::detail
