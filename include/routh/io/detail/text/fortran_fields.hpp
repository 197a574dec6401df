#pragma once

#include <routh/core/scalar.hpp>
#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace routh::detail {

/// A block of numbers under one Fortran format, such as (16I5), (1P,4D20.12) or (4(1X,E19.12)).
/// It begins on a new line.
template <class...>
class FortranFields {
public:
    /// `count` numbers are to follow. The format is in the line that `file` has read last.
    FortranFields(TextFile& file, std::string_view format, Index count, const char* contents)
        : file_(&file), format_(format), contents_(contents), left_(count) {
        std::string_view rest = format;
        Index repeat = 1;
        for (Index number = -1; !rest.empty() && kind_ == 0;) {
            if (is_digit(rest[0]) || rest[0] == '-') {
                number = take_number(rest);
                continue;
            }
            const char letter = lower_case(rest.substr(0, 1))[0];
            rest.remove_prefix(1);
            if (letter == 'p') {
                scale_ = std::clamp<Index>(number, -99, 99);
            } else if (letter == 'x') {
                width_ += std::max<Index>(number, 1);
            } else if (letter == '(' || (letter >= 'a' && letter <= 'z')) {
                repeat = number > 0 ? std::min<Index>(repeat * number, 9999) : repeat;
                kind_ = letter == '(' ? kind_ : letter;
            }
            number = letter == ' ' ? number : -1;
        }
        rest.remove_prefix(std::min(rest.find_first_not_of("sSnN "), rest.size()));
        const Index width = take_number(rest);
        if (rest.starts_with('.')) {
            rest.remove_prefix(1);
            decimals_ = take_number(rest);
        }
        if (std::string_view("iedfg").find(kind_) == std::string_view::npos || width <= 0 ||
            rest.find(',') != std::string_view::npos) {
            file.refuse_here("the format ", excerpt(format),
                             " is not understood; write one such as (16I5) or (1P,4E20.12)");
        }
        width_ += width;
        per_line_ = repeat;
    }

    Index whole_number() {
        const std::string_view field = next();
        const std::optional<Index> value = to_whole_number(field);
        if (!value) {
            file_->refuse_here(excerpt(field), " is not one of the ", contents_,
                               "; write a whole number, in the format ", format_);
        }
        return *value;
    }

    double number() {
        const std::string_view field = next();
        widths_.note(field);
        const std::string plain = with_exponent_letter(field);
        const std::optional<double> value = to_number(plain, false);
        if (!value) {
            file_->refuse_here(number_fault(field));
        }
        if (kind_ != 'i' && decimals_ > 0 && *value != 0 && plain.find('.') == std::string::npos) {
            file_->refuse_here(excerpt(field),
                               " has no decimal point, and Fortran would put one "
                               "in by the format ",
                               format_, "; write it with its point");
        }
        // Under F, a scale factor kP has multiplied what is written by 10^k.
        const bool is_scaled = kind_ == 'f' && plain.find_first_of("eEdD") == std::string::npos;
        return is_scaled ? *value / std::pow(10.0, static_cast<double>(scale_)) : *value;
    }

    void require_whole() const { widths_.require_whole(*file_); }

private:
    /// Takes a number of up to four digits from the front, and gives 0 if there is none.
    static Index take_number(std::string_view& rest) {
        const std::size_t length = std::min(
            rest.find_first_not_of("0123456789", rest.starts_with('-') ? 1 : 0), rest.size());
        const Index number = length > 4 ? 0 : to_whole_number(rest.substr(0, length)).value_or(0);
        rest.remove_prefix(length);
        return number;
    }

    /// Fortran also reads 1.5+03, and old programs wrote 1.5E 03.
    static std::string with_exponent_letter(std::string_view field) {
        std::string plain(field);
        if (const std::size_t blank = plain.find(' ');
            blank != std::string::npos && blank > 0 && plain[blank - 1] >= 'A') {
            plain[blank] = '+';
        }
        if (const std::size_t sign = plain.find_last_of("+-");
            sign != std::string::npos && sign > 0 && is_digit(plain[sign - 1])) {
            plain.insert(sign, 1, 'e');
        }
        return plain;
    }

    std::string_view next() {
        if (taken_ == fields_.size()) {
            read_line();
        }
        --left_;
        return fields_[taken_++];
    }

    /// Blanks part the fields if they give the right count, since not every writer keeps to its
    /// format's width. Fields that touch are cut by that width. SciPy writes one column fewer.
    void read_line() {
        const std::optional<Line> line = file_->next();
        if (!line) {
            file_->refuse_here("the file ends ", left_, " short of its ", contents_,
                               ", so it is cut off; export it again");
        }
        const auto count = static_cast<std::size_t>(std::min(per_line_, left_));
        const std::string_view text = line->text.substr(0, line->text.find_last_not_of(" \t") + 1);
        const auto width = static_cast<std::size_t>(width_);
        taken_ = 0;
        split(text, ' ', fields_);
        if (fields_.size() == count &&
            std::all_of(fields_.begin(), fields_.end(),
                        [](std::string_view field) { return field.back() < 'A'; })) {
            return;
        }
        const std::size_t used = text.size() / count;
        if (text.size() % count != 0 || (used != width && (used + 1 != width || kind_ == 'i'))) {
            file_->refuse_here("this line does not hold ", count, " ", contents_, " in the format ",
                               format_, "; the file is cut off, or its columns have been moved");
        }
        fields_.clear();
        for (std::size_t k = 0; k < count; ++k) {
            fields_.push_back(trimmed(text.substr(k * used, used)));
        }
    }

    TextFile* file_;
    std::string_view format_;
    const char* contents_;
    Index left_;
    /// The edit descriptor's letter, in lower case.
    char kind_ = 0;
    Index per_line_ = 1;
    Index width_ = 0;
    Index decimals_ = 0;
    Index scale_ = 0;
    Cells fields_;
    std::size_t taken_ = 0;
    NumberWidths widths_;
};

} // namespace routh::detail
