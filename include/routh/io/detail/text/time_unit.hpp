#pragma once

#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/delimited_layout.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/titles.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

// The unit of a record's times, as a line above them states it.

namespace routh::detail {

/// `parts` of this unit last `seconds`. Both are whole, so that 20 ms is the same number as 0.02 s.
struct TimeUnit {
    double seconds = 1;
    double parts = 1;

    double in_seconds(double time) const { return time * seconds / parts; }
};

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

/// The unit that a word in lower case names.
inline std::optional<TimeUnit> time_unit_named(std::string_view word) {
    word.remove_suffix(word.ends_with('.') ? 1 : 0);
    word.remove_suffix(word.size() > 3 && word.ends_with('s') ? 1 : 0);
    if (is_one_of(word, {"s", "sec", "second"})) {
        return TimeUnit{};
    }
    if (is_one_of(word, {"ms", "msec", "millisec", "millisecond"})) {
        return TimeUnit{1, 1e3};
    }
    // The micro sign, and the Greek letter.
    if (is_one_of(word, {"us", "usec", "\xC2\xB5s", "\xC2\xB5sec", "\xCE\xBCs", "\xCE\xBCsec",
                         "microsec", "microsecond"})) {
        return TimeUnit{1, 1e6};
    }
    if (is_one_of(word, {"ns", "nsec", "nanosecond"})) {
        return TimeUnit{1, 1e9};
    }
    if (is_one_of(word, {"min", "minute"})) {
        return TimeUnit{60, 1};
    }
    return is_one_of(word, {"h", "hr", "hour"}) ? std::optional(TimeUnit{3600, 1}) : std::nullopt;
}

inline constexpr std::string_view heading_delimiters = ",;:= \t\"()[]{}<>#%_/";

/// The first of the words that lead up to the unit at k, as in "in units of ms".
inline std::size_t start_of_phrase(const Cells& words, std::size_t k) {
    while (k > 0 && is_one_of(words[k - 1], {"in", "unit", "units", "of", "is", "are"})) {
        --k;
    }
    return k;
}

/// The unit in "time (ms)", "t/ms", "time_ms" or "Times are in milliseconds"; in the first of some
/// headings, as "X [ms], Y [g]"; or at the head of a row of units, as "ms, g".
template <class... None>
std::optional<TimeUnit> time_unit_in(std::string_view line) {
    const std::string lower = lower_case(line);
    const Cells words = words_in<None...>(lower, heading_delimiters);
    const auto place_of = [&](std::size_t k) {
        return static_cast<std::size_t>(words[k].data() - lower.data());
    };
    const bool has_numbers = std::any_of(words.begin(), words.end(), is_number);
    for (std::size_t k = 0; k < words.size(); ++k) {
        const std::optional<TimeUnit> unit = time_unit_named(words[k]);
        // In "Rise time (ms): 3" the unit is that of one number.
        if (!unit || (k + 1 < words.size() && is_number(words[k + 1]))) {
            continue;
        }
        const std::size_t start = start_of_phrase(words, k);
        const std::string_view before = trimmed(line.substr(0, place_of(k)));
        const char mark = before.empty() ? ' ' : before.back();
        const bool is_marked =
            start < k || std::string_view("([{<_/").find(mark) != std::string_view::npos;
        // These also head columns: north-south, a height, a minimum.
        const bool is_ambiguous = is_one_of(words[k], {"ns", "h", "min"});
        if (start > 0 &&
            is_one_of(words[start - 1], {"t", "time", "times", "timestamp", "period"})) {
            if (is_marked || !is_ambiguous) {
                return unit;
            }
            continue;
        }
        // With a capital it may be a title's word: "US Survey", "Second run".
        const bool is_lower = line.substr(place_of(k)).starts_with(words[k]);
        const bool is_unit =
            is_marked ? is_lower || words[k].size() > 2 : is_lower && !is_ambiguous;
        const bool ends_first_heading =
            k == 1 && k + 1 < words.size() && is_marked && mark != '/' && !is_ambiguous;
        if (is_unit && !has_numbers && (start == 0 || ends_first_heading)) {
            return unit;
        }
    }
    return std::nullopt;
}

} // namespace routh::detail
