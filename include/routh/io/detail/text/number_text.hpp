#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/line_reader.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace routh::detail {

inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/// A whole number in decimal digits, perhaps after a minus.
inline std::optional<Index> to_whole_number(std::string_view word) {
    Index value = 0;
    const char* const first = word.data();
    const auto [end, error] = std::from_chars(first, first + word.size(), value);
    return error == std::errc{} && end == first + word.size() ? std::optional(value) : std::nullopt;
}

/// A finite number of the form -1.5e3, correctly rounded. libc++ before 20 has no `from_chars` for
/// that. `strtod` would look for the locale's decimal mark, so it is given -15e2 instead.
inline std::optional<double> to_plain_number(std::string_view word) {
    const std::size_t letter = std::min(word.find_first_of("eE"), word.size());
    std::string_view power = letter < word.size() ? word.substr(letter + 1) : "0";
    power.remove_prefix(power.size() > 1 && power[0] == '+' && is_digit(power[1]) ? 1 : 0);
    const std::optional<Index> exponent = to_whole_number(power);
    std::string digits(word.substr(0, letter));
    const std::size_t point = std::min(digits.find('.'), digits.size());
    const Index decimals = std::ssize(digits.erase(point, 1)) - static_cast<Index>(point);
    const auto first = digits.begin() + (word.starts_with('-') ? 1 : 0);
    if (!exponent || *exponent < -std::numeric_limits<int>::max() || first == digits.end() ||
        !std::all_of(first, digits.end(), is_digit)) {
        return std::nullopt;
    }
    const double value =
        std::strtod((digits + 'e' + std::to_string(*exponent - decimals)).c_str(), nullptr);
    const bool vanishes = value == 0 && digits.find_first_not_of("-0") != std::string::npos;
    return std::isfinite(value) && !vanishes ? std::optional(value) : std::nullopt;
}

/// A finite number. It may have a plus or a typeset minus, a decimal comma if that is allowed, and
/// Fortran's exponents: 1.5D3, and 1.5-100 where three digits leave no room for the letter.
inline std::optional<double> to_number(std::string_view word, bool allow_comma = true) {
    std::optional<double> value = to_plain_number(word);
    if (!value && word.size() > 1 && word.back() != ',') {
        std::string plain(word);
        if (plain.starts_with("\xE2\x88\x92")) {
            plain.replace(0, 3, 1, '-');
        } else if (plain[0] == '+' && plain[1] != '-') {
            plain.erase(0, 1);
        }
        for (char& c : plain) {
            c = c == 'D' || c == 'd' ? 'e' : c;
            c = c == ',' && allow_comma ? '.' : c;
        }
        const std::size_t sign = plain.find_last_of("+-");
        if (sign != std::string::npos && sign + 4 == plain.size() && plain.find('.') < sign &&
            is_digit(plain[sign - 1]) && plain[sign + 1] != '0') {
            plain.insert(sign, 1, 'e');
        }
        value = to_plain_number(plain);
    }
    return value;
}

/// Whether a spreadsheet has written this in place of a value.
inline bool is_error_value(std::string_view word) {
    const std::string_view cell = word.substr(0, word.find_first_of(",; \t"));
    const bool is_shouted = cell.size() > 3 && cell[0] == '#' && cell[1] >= 'A' && cell[1] <= 'Z';
    return cell == "#N/A" || cell == "#NV" ||
           (is_shouted && (cell.back() == '!' || cell.back() == '?'));
}

/// Whether a word has digits, and otherwise only what is mistyped for them, as l0 and 1OOO have.
inline bool resembles_number(std::string_view word) {
    return word.find_first_not_of("0123456789OolI") == std::string_view::npos &&
           std::any_of(word.begin(), word.end(), is_digit);
}

/// Whether a word that does not parse was probably meant as a number: 1.O, l.5, 2kg, --1 or NaN.
inline bool is_spoilt_number(std::string_view word) {
    const std::string lower =
        lower_case(word.substr(std::min(word.find_first_not_of("+-"), word.size())));
    if (lower.empty() || lower == "nan" || lower == "inf" || lower == "infinity" || lower == "na" ||
        lower == "n/a" || is_error_value(word)) {
        return !word.empty();
    }
    const auto letters =
        std::count_if(lower.begin(), lower.end(), [](char c) { return c >= 'a' && c <= 'z'; });
    const auto digits = std::count_if(lower.begin(), lower.end(), is_digit);
    // In UTF-8 these bytes begin the letters of other scripts, but no sign or wide digit.
    const auto first = static_cast<unsigned char>(lower[0]);
    const bool begins_as_name =
        (first >= 'a' && first <= 'z') || (first >= 0xC3 && first < 0xEF && first != 0xE2);
    const bool is_misread = lower.find_first_not_of("0123456789.,eol+-") == std::string::npos &&
                            (lower.find_first_of(".,") != std::string::npos || word[0] == '-');
    // The full-width digits are U+FF10 to U+FF19.
    const bool is_wide =
        lower.compare(0, 3, "\xEF\xBC\x90") >= 0 && lower.compare(0, 3, "\xEF\xBC\x99") <= 0 &&
        lower.find_first_not_of("\xEF\xBC\x8E\x90\x91\x92\x93\x94\x95\x96\x97\x98\x99.,") ==
            std::string::npos;
    return is_wide || lower == "o" || (is_digit(lower[0]) && resembles_number(word)) ||
           (digits > 0 && letters <= 2 && (!begins_as_name || is_misread));
}

/// Whether a word is a number but for being too small for a `double`.
inline bool underflows(std::string_view word) {
    const std::size_t sign = word.rfind('-');
    if (sign == std::string_view::npos || sign == 0 || sign + 3 >= word.size() ||
        !std::all_of(word.begin() + sign + 1, word.end(), is_digit)) {
        return false;
    }
    return to_number(std::string(word.substr(0, sign)) + "-100") && !to_number(word) &&
           to_whole_number(word.substr(sign)).value_or(-1000) < -300;
}

/// Why a word is no number, with the remedy.
inline std::string number_fault(std::string_view word) {
    if (word.empty()) {
        return "a cell is empty; write 0 for a zero";
    }
    if (underflows(word)) {
        return excerpt(word) + " is too small for a double, and would underflow to zero; write 0, "
                               "or choose other units";
    }
    const bool is_grouped =
        word.find_first_not_of("0123456789+-.,' \xC2\xA0\xE2\x80\xAF") == std::string_view::npos &&
        word.find_first_of(",' \xA0\xAF") != std::string_view::npos;
    return excerpt(word) + " is not a finite number; " +
           (is_grouped ? "write one as 1234.5, without separators of thousands"
                       : "write one as 0.25 or 2e-3");
}

/// Detects a file that is truncated within its last number, if all earlier ones have equal width.
class NumberWidths {
public:
    void note(std::string_view word) {
        are_even_ = are_even_ && (count_ < 2 || last_ == usual_);
        usual_ = last_;
        last_ = word.size() - (word.starts_with('-') ? 1 : 0);
        ++count_;
    }

    void require_whole(const TextFile& file) const {
        if (file.ends_abruptly() && are_even_ && count_ > 2 && usual_ >= 8 && last_ < usual_) {
            file.refuse_here("the last number is shorter than all others, so the file seems cut "
                             "off; if it is whole, end it with a line break");
        }
    }

private:
    std::size_t usual_ = 0;
    std::size_t last_ = 0;
    std::size_t count_ = 0;
    bool are_even_ = true;
};

} // namespace routh::detail
