#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>
#include <routh/io/detail/text/time_unit.hpp>
#include <routh/io/detail/text/titles.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// What the lines above a record's numbers say of them.
template <class... None>
class RecordTitles {
public:
    RecordTitles(const TextFile& file, const std::vector<Line>& lines) {
        for (const Line& line : lines) {
            const std::string text = with_plain_brackets(line.text.substr(0, 1000));
            const std::string lower = lower_case(text);
            const Cells words = words_in<None...>(lower, ",;:= \t\"()[]#%");
            const auto has = [&](std::string_view word) {
                return std::find(words.begin(), words.end(), word) != words.end();
            };
            if (has("npts") && has("dt")) {
                read_sampling(file, line.number, words);
            }
            read_stated_unit(words);
            read_headings(text);
            if (const Cells found = units_in_brackets(lower); !found.empty()) {
                bracketed_.assign(found.begin(), found.end());
            }
        }
    }

    /// Of the values in a column, counted from 0. `width` is the number of columns.
    std::string unit(std::size_t column, std::size_t width) const {
        if (bracketed_.size() == width) {
            return bracketed_[column];
        }
        // Brackets that do not go with the columns may hold anything, so only g and g²/Hz count.
        const std::string last = bracketed_.empty() || width > 2 ? "" : bracketed_.back();
        const bool is_g = last == "g" || (last.starts_with('g') && last.ends_with("/hz"));
        if (!stated_.empty() || is_g) {
            return stated_.empty() ? last : stated_;
        }
        return ends_with_g_ && column + 1 == width ? "g" : "";
    }

    /// That of the first column, if its brackets name one of frequency.
    std::string frequency_unit() const {
        const bool is_stated =
            !bracketed_.empty() && is_one_of(bracketed_[0], {"hz", "khz", "rad/s", "rpm"});
        return is_stated ? bracketed_[0] : "";
    }

    /// That of the first column, from the lowest line that states one.
    TimeUnit time_unit;

    /// PEER's NPTS and DT, or 0 without them.
    Index count = 0;
    double step = 0;

private:
    /// East Asian keyboards type the full-width U+FF08 and U+FF09.
    static std::string with_plain_brackets(std::string_view line) {
        std::string text(line);
        for (std::size_t at = 0; (at = text.find("\xEF\xBC", at)) != std::string::npos; ++at) {
            if (const char last = text[at + 2]; last == '\x88' || last == '\x89') {
                text.replace(at, 3, 1, last == '\x88' ? '(' : ')');
            }
        }
        return text;
    }

    /// "NPTS= 3930, DT= .005 SEC" or "3930 .005 NPTS, DT".
    void read_sampling(const TextFile& file, std::size_t line, const Cells& words) {
        const auto place_for = [&](std::string_view key, std::size_t place) {
            const auto found = std::find(words.begin(), words.end(), key);
            return is_digit(words[0][0]) ? place
                                         : static_cast<std::size_t>(found - words.begin()) + 1;
        };
        const auto word = [&](std::size_t k) {
            return k < words.size() ? words[k] : std::string_view();
        };
        count = to_whole_number(word(place_for("npts", 0))).value_or(0);
        const std::string_view spacing = word(place_for("dt", 1));
        const std::size_t digits = spacing.find_last_of("0123456789") + 1;
        const bool has_suffix = digits < spacing.size() && spacing.substr(digits) != ".";
        const std::optional<TimeUnit> unit =
            time_unit_named(has_suffix ? spacing.substr(digits) : word(place_for("dt", 1) + 1));
        step =
            unit.value_or(TimeUnit{}).in_seconds(to_number(spacing.substr(0, digits)).value_or(0));
        if (count <= 0 || step <= 0 || (has_suffix && !unit)) {
            file.refuse(line, "the number of samples or their spacing is not understood; write "
                              "them as NPTS= 3930, DT= .0050 SEC");
        }
    }

    /// The unit of time, and a g that is not in brackets: "time_ms, accel_g", or "ms, g".
    void read_headings(std::string_view line) {
        const std::optional<TimeUnit> unit = time_unit_in<None...>(line);
        time_unit = unit.value_or(time_unit);
        const std::string lower = lower_case(line);
        const Cells words = words_in<None...>(lower, heading_delimiters);
        ends_with_g_ = ends_with_g_ || (words.size() > 1 && words.back() == "g" &&
                                        std::none_of(words.begin(), words.end(), is_number) &&
                                        (unit || lower.find("_g") != std::string::npos));
    }

    /// "in units of G", "Units are g", "unit: cm/s2", or "in g".
    void read_stated_unit(const Cells& words) {
        for (std::size_t k = 0; k + 1 < words.size(); ++k) {
            const bool is_key = words[k] == "unit" || words[k] == "units";
            std::size_t next = k + 1;
            while (is_key && next + 1 < words.size() &&
                   is_one_of(words[next], {"of", "are", "is", "in"})) {
                ++next;
            }
            const std::string_view word = words[next].substr(0, words[next].find_first_of(".'"));
            if (stated_ != "g" && (is_key || (words[k] == "in" && word == "g")) && !word.empty() &&
                !is_digit(word[0]) && !time_unit_named(word)) {
                stated_ = word;
            }
        }
    }

    /// Those of a header such as "time (s), acceleration [g]".
    static Cells units_in_brackets(std::string_view line) {
        Cells found;
        for (std::size_t open = line.find_first_of("(["); open != std::string_view::npos;) {
            const std::size_t close = line.find_first_of(")]", open);
            if (close != std::string_view::npos && close - open <= 12) {
                found.push_back(trimmed(line.substr(open + 1, close - open - 1)));
            }
            open = line.find_first_of("([", close);
        }
        return found;
    }

    std::string stated_;
    bool ends_with_g_ = false;
    /// From the lowest line that has any.
    std::vector<std::string> bracketed_;
};

} // namespace routh::detail
