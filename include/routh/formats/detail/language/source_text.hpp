#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/formats/detail/language/limits.hpp>
#include <routh/formats/mechanism_file_types.hpp>

#include <boost/locale/utf.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

/// The characters of a `SourceText` from `begin` up to `end`.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// A mechanism's file as code points, with '\n' for each line end, and the messages that point
/// into it.
template <class... None>
class SourceText {
public:
    /// From UTF-8, or from UTF-16 with a byte-order mark.
    SourceText(std::string_view bytes, std::string name) : name_(std::move(name)) {
        if (bytes.size() > file_limit::bytes) {
            refuse({}, text("the file is larger than ", file_limit::bytes >> 10U,
                            " KiB, the most that is read; write what repeats as a loop"));
        }
        if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) {
            decode(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
            return;
        }
        const std::size_t high = bytes[0] == '\xFF' ? 1 : 0;
        const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(bytes[i]); };
        Deferred<std::u16string, None...> units;
        for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
            units += static_cast<char16_t>(256 * byte(i + high) + byte(i + 1 - high));
        }
        decode(units);
    }

    const std::string& name() const { return name_; }
    std::u32string_view letters() const { return letters_; }

    /// From 1.
    int line(TextSpan span) const {
        return static_cast<int>(std::upper_bound(starts_.begin(), starts_.end(), span.begin) -
                                starts_.begin());
    }
    int column(TextSpan span) const {
        return static_cast<int>(span.begin - line_of(span).begin) + 1;
    }

    /// The whole line in which a span begins.
    TextSpan line_of(TextSpan span) const {
        const auto next = static_cast<std::size_t>(line(span));
        const std::size_t begin = starts_[next - 1];
        return {begin, next < starts_.size() ? starts_[next] - 1 : letters_.size()};
    }

    /// In UTF-8, with spaces for tabs and line ends.
    std::string words(TextSpan span) const {
        std::string bytes;
        for (const char32_t letter : letters().substr(span.begin, span.end - span.begin)) {
            boost::locale::utf::utf_traits<char>::encode(std::max(letter, U' '),
                                                         std::back_inserter(bytes));
        }
        return bytes;
    }

    std::string placed(TextSpan span, const std::string& reason) const {
        return text(name_, ':', line(span), ':', column(span), ": ", reason);
    }

    [[noreturn]] void refuse(TextSpan span, const std::string& reason) const {
        constexpr std::size_t margin = 80;
        const TextSpan whole = line_of(span);
        const TextSpan shown{span.begin - std::min(margin, span.begin - whole.begin),
                             std::min(whole.end, span.begin + margin)};
        const std::size_t length =
            std::max(std::min(span.end, whole.end), span.begin + 1) - span.begin;
        std::string message = placed(span, reason);
        if (shown.end > shown.begin) {
            message += "\n    " + words(shown) + "\n    " +
                       std::string(span.begin - shown.begin, ' ') + '^' +
                       std::string(std::min(length, margin) - 1, '~');
        }
        throw MechanismFileError(message, reason, line(span), column(span),
                                 static_cast<int>(length));
    }

private:
    template <class Units>
    void decode(const Units& units) {
        namespace utf = boost::locale::utf;
        Deferred<bool, None...> follows_return = false;
        for (auto next = units.begin(); next != units.end();) {
            const char32_t letter =
                utf::utf_traits<typename Units::value_type>::decode(next, units.end());
            const TextSpan here{letters_.size(), letters_.size()};
            if (!utf::is_valid_codepoint(letter)) {
                refuse(here, "the next character is not UTF-8, so the file is in Latin-1, in "
                             "Windows-1252 or binary; save it as text in UTF-8");
            }
            // Tabs, line ends and form feeds are 9 to 13, and DOS ended a file with 26.
            if (letter < '\t' || (letter > '\r' && letter < ' ' && letter != 26)) {
                refuse(here, "the next character is a control code, so the file is binary, or in "
                             "UTF-16 without a byte-order mark; save it as text in UTF-8");
            }
            if (std::exchange(follows_return, letter == '\r') && letter == '\n') {
                continue;
            }
            letters_ += letter == '\r' ? U'\n' : letter;
            if (letters_.back() == '\n') {
                starts_.push_back(letters_.size());
            }
        }
    }

    std::string name_;
    Deferred<std::u32string, None...> letters_;
    /// Where each line begins.
    Deferred<std::vector<std::size_t>, None...> starts_{0};
};

} // namespace routh::detail
