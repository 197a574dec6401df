#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>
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
            const std::string lower = lower_case(line.text.substr(0, 1000));
            const Cells words = words_in<None...>(lower, ",;:= \t\"()[]#%");
            const auto has = [&](std::string_view word) {
                return std::find(words.begin(), words.end(), word) != words.end();
            };
            if (has("npts") && has("dt")) {
                read_sampling(file, line.number, words);
            }
            read_stated_unit(words);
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
        return stated_.empty() && is_g ? last : stated_;
    }

    /// What turns the first column into seconds.
    double times_in_a_second() const {
        return !bracketed_.empty() && (bracketed_[0] == "ms" || bracketed_[0] == "msec") ? 1000 : 1;
    }

    /// PEER's NPTS and DT, or 0 without them.
    Index count = 0;
    double step = 0;

private:
    /// "NPTS= 3930, DT= .005 SEC" or "3930 .005 NPTS, DT".
    void read_sampling(const TextFile& file, std::size_t line, const Cells& words) {
        const auto word_for = [&](std::string_view key, std::size_t place) {
            const auto found = std::find(words.begin(), words.end(), key);
            if (is_digit(words[0][0])) {
                return words[place];
            }
            return found + 1 == words.end() ? std::string_view() : found[1];
        };
        const std::string_view spacing = word_for("dt", 1);
        count = to_whole_number(word_for("npts", 0)).value_or(0);
        step = to_number(spacing.substr(0, spacing.find('s'))).value_or(0);
        if (count <= 0 || step <= 0) {
            file.refuse(line, "the number of samples or their spacing is not understood; write "
                              "them as NPTS= 3930, DT= .0050 SEC");
        }
    }

    /// "in units of G", "Units are g", "unit: cm/s2", or "in g".
    void read_stated_unit(const Cells& words) {
        for (std::size_t k = 0; k + 1 < words.size(); ++k) {
            const bool is_key = words[k] == "unit" || words[k] == "units";
            std::size_t next = k + 1;
            while (is_key && next + 1 < words.size() &&
                   (words[next] == "of" || words[next] == "are" || words[next] == "is" ||
                    words[next] == "in")) {
                ++next;
            }
            const std::string_view word = words[next].substr(0, words[next].find_first_of(".'"));
            if (stated_ != "g" && (is_key || (words[k] == "in" && word == "g")) && !word.empty() &&
                !is_digit(word[0])) {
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
    /// From the lowest line that has any.
    std::vector<std::string> bracketed_;
};

} // namespace routh::detail
