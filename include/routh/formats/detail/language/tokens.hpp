#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/formats/detail/language/characters.hpp>
#include <routh/formats/detail/language/limits.hpp>
#include <routh/formats/detail/language/source_text.hpp>
#include <routh/formats/detail/near_names.hpp>
#include <routh/io/detail/text/number_text.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ios>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

/// A `fault` is what cannot be read, and its text is the reason. It is raised only when the reader
/// comes to it, so that the first error in a file is reported, and a newer format as that.
enum class TokenKind { name, number, symbol, line_end, file_end, fault };

template <class...>
struct Token {
    bool is(std::string_view word) const { return text == word; }
    bool ends_statement() const {
        return kind == TokenKind::line_end || kind == TokenKind::file_end;
    }

    TokenKind kind;
    std::string text;
    TextSpan span;
};

/// A comma with a digit on each side, as in 9,81, that has been taken to separate two numbers.
struct TightComma {
    TextSpan numbers;
    /// Whether a decimal comma would explain it as well.
    bool is_doubtful;
};

/// Splits a mechanism's file into tokens. Lines do not end inside brackets.
template <class... None>
class Tokens {
public:
    explicit Tokens(const SourceText<None...>& source) : source_(&source) {
        while (next_ < source.letters().size()) {
            read();
        }
        for (const Bracket& bracket : open_) {
            spoil(bracket.token, "this " + all[bracket.token].text + " is never closed");
        }
        add(TokenKind::file_end, "", 0);
    }

    /// What to say of two numbers that may be one.
    std::string decimal_advice(TextSpan numbers) const {
        const std::string given = source_->words(numbers);
        const std::size_t comma = given.find(',');
        const auto joined_by = [&](const char* mark) {
            return in_quotes(given.substr(0, comma) + mark + given.substr(comma + 1));
        };
        const bool may_group =
            given[0] != '0' && given.substr(comma, given.find('.') - comma).size() == 4;
        return in_quotes(given) + " may have a decimal comma; write " + joined_by(".") +
               (may_group ? " or, for thousands, " + joined_by("") : "");
    }

    /// The same as the end of a message about a span, or nothing if that has no such comma.
    std::string decimal_advice_within(TextSpan span) const {
        for (const TightComma& comma : tight_commas) {
            if (comma.numbers.begin >= span.begin && comma.numbers.end <= span.end) {
                return ". Also, " + decimal_advice(comma.numbers);
            }
        }
        return {};
    }

    std::vector<Token<None...>> all;
    /// By the number of their line.
    Deferred<std::map<int, TextSpan>, None...> comments;
    Deferred<std::vector<TightComma>, None...> tight_commas;

private:
    /// An open bracket, and the commas directly inside it that are between digits.
    struct Bracket {
        std::size_t token;
        std::vector<std::size_t> tight = {};
        bool has_spaced_comma = false;
    };

    char32_t ahead(std::size_t count = 0) const {
        return next_ + count < source_->letters().size() ? source_->letters()[next_ + count]
                                                         : U'\n';
    }

    bool is_digit_ahead(std::size_t count) const { return is_between(ahead(count), '0', '9'); }

    std::size_t after_digits(std::size_t count) const {
        while (is_digit_ahead(count)) {
            ++count;
        }
        return count;
    }

    void add(TokenKind kind, std::string words, std::size_t length) {
        all.push_back({kind, std::move(words), {next_, next_ + length}});
        next_ += length;
    }

    void spoil(std::size_t token, std::string reason) {
        all[token].kind = TokenKind::fault;
        all[token].text = std::move(reason);
    }

    void read() {
        if (is_blank_letter(ahead()) || (ahead() == '\n' && !open_.empty())) {
            ++next_;
        } else if (ahead() == '\n') {
            add(TokenKind::line_end, "", 1);
        } else if (ahead() == '#') {
            const TextSpan comment{next_, source_->line_of({next_}).end};
            comments[source_->line(comment)] = comment;
            next_ = comment.end;
        } else if (is_digit_ahead(0) || (ahead() == '.' && is_digit_ahead(1))) {
            read_number();
        } else if (is_name_letter(ahead())) {
            read_name();
        } else if (superscripts.find(ahead()) != std::u32string_view::npos) {
            read_power();
        } else {
            read_symbol();
        }
    }

    void read_number() {
        std::size_t length = after_digits(0);
        if (ahead(length) == '.' && ahead(length + 1) != '.') {
            length = after_digits(length + 1);
        }
        const char32_t sign = ahead(length + 1);
        const std::size_t power = length + (sign == '+' || sign == '-' || sign == 0x2212 ? 2 : 1);
        if ((ahead(length) == 'e' || ahead(length) == 'E') && is_digit_ahead(power)) {
            length = after_digits(power);
        }
        std::string digits;
        for (std::size_t i = 0; i < length; ++i) {
            digits += ahead(i) == 0x2212 ? '-' : static_cast<char>(ahead(i));
        }
        add(TokenKind::number, digits, length);
        if (!to_plain_number(digits)) {
            spoil(all.size() - 1, "this number is beyond the range from 1e-308 to 1e308");
        }
    }

    void read_name() {
        std::size_t length = 0;
        std::string name;
        for (; is_name_letter(ahead(length)) || is_digit_ahead(length); ++length) {
            // The signs for micro and ohm look like the Greek letters, so they are those.
            const char32_t letter = ahead(length) == 0xB5 ? U'\u03BC' : ahead(length);
            boost::locale::utf::utf_traits<char>::encode(letter == 0x2126 ? U'\u03A9' : letter,
                                                         std::back_inserter(name));
        }
        add(TokenKind::name, name == "\xCF\x80" ? "pi" : name, length);
        if (name.size() > file_limit::name_bytes) {
            spoil(all.size() - 1,
                  text("this name has more than ", file_limit::name_bytes, " bytes"));
        }
    }

    /// Superscripts, as ^ and a number.
    void read_power() {
        add(TokenKind::symbol, "^", 0);
        if (ahead() == superscripts.back()) {
            add(TokenKind::symbol, "-", 1);
        }
        std::string digits;
        while (superscripts.find(ahead(digits.size())) < 10 && digits.size() < 9) {
            digits += "0123456789"[superscripts.find(ahead(digits.size()))];
        }
        if (!digits.empty()) {
            add(TokenKind::number, digits, digits.size());
        }
    }

    void read_symbol() {
        const std::u32string_view rest = source_->letters().substr(next_);
        for (const auto& [letters, reason] : foreign_symbols) {
            if (rest.starts_with(letters) && !rest.starts_with(U"||")) {
                return add(TokenKind::fault, reason, std::u32string_view(letters).size());
            }
        }
        for (const auto& [letters, symbol] : long_symbols) {
            if (rest.starts_with(letters)) {
                return add(TokenKind::symbol, symbol, 2);
            }
        }
        for (const auto& [letters, symbol] : typeset_symbols) {
            if (std::u32string_view(letters).find(rest[0]) != std::u32string_view::npos) {
                return add(TokenKind::symbol, symbol, 1);
            }
        }
        const std::string symbol = source_->words({next_, next_ + 1});
        if (symbol.find_first_of("+-*/^()[],.:='\"<>!") != 0) {
            return add(TokenKind::fault,
                       text("the character ", symbol, " (U+", std::hex, std::uppercase,
                            static_cast<std::uint32_t>(rest[0]), ") has no meaning here"),
                       1);
        }
        add(TokenKind::symbol, symbol, 1);
        if (symbol == "(" || symbol == "[") {
            open_.push_back({all.size() - 1});
        } else if (symbol == ")" || symbol == "]") {
            close_bracket();
        } else if (symbol == ",") {
            note_comma();
        }
    }

    void note_comma() {
        const std::size_t comma = all.size() - 1;
        const bool is_tight = comma > 0 && all[comma - 1].kind == TokenKind::number &&
                              all[comma - 1].span.end == all[comma].span.begin && is_digit_ahead(0);
        if (is_tight) {
            read_number();
        }
        if (open_.empty() && is_tight) {
            refuse_comma(comma, "");
        } else if (is_tight) {
            open_.back().tight.push_back(comma);
        } else if (!open_.empty() && is_blank_letter(ahead())) {
            open_.back().has_spaced_comma = true;
        }
    }

    TextSpan around(std::size_t comma) const {
        return {all[comma - 1].span.begin, all[comma + 1].span.end};
    }

    void refuse_comma(std::size_t comma, const char* alternative) {
        all[comma - 1].span = around(comma);
        spoil(comma - 1, decimal_advice(all[comma - 1].span) + alternative);
    }

    void close_bracket() {
        const std::size_t last = all.size() - 1;
        if (open_.empty()) {
            return spoil(last, "this " + all[last].text + " closes no bracket");
        }
        const Bracket bracket = std::move(open_.back());
        open_.pop_back();
        const Token<None...>& opener = all[bracket.token];
        if (opener.is("(") != all[last].is(")")) {
            spoil(last,
                  text("this ", all[last].text, " does not close the ", opener.text, " in line ",
                       source_->line(opener.span), ", column ", source_->column(opener.span)));
            open_.clear(); // They are not to blame for staying open.
        }
        // A range's ends and indices are mostly whole numbers.
        const Token<None...>& before = all[std::max<std::size_t>(bracket.token, 1) - 1];
        for (const std::size_t comma : bracket.tight) {
            judge_comma(bracket, comma, opener.is("[") && before.kind == TokenKind::name);
        }
    }

    /// A comma between digits is refused where its list puts a space after other commas, and where
    /// the digits give it away. In a run such as 0,1,0 it separates numbers.
    void judge_comma(const Bracket& bracket, std::size_t comma, bool expects_whole) {
        const std::string& left = all[comma - 1].text;
        const std::string& right = all[comma + 1].text;
        const auto is_tight = [&](std::size_t token) {
            return std::binary_search(bracket.tight.begin(), bracket.tight.end(), token);
        };
        if (left.find('.') != std::string::npos || (left == "0" && right == "0")) {
            return;
        }
        const bool has_point = right.find('.') != std::string::npos;
        const bool is_alone = !has_point && !is_tight(comma - 2) && !is_tight(comma + 2);
        const bool has_leading_zero = right.size() > 1 && right[0] == '0' && is_digit(right[1]);
        const bool is_gravity = !has_point && left == "9" && right.size() > 1 && right[0] == '8';
        if (has_leading_zero || is_gravity || (is_alone && bracket.has_spaced_comma)) {
            refuse_comma(comma, ", or a space after the comma if these are two numbers");
        } else if (!has_point && right != "0" && (right != "1" || (left != "0" && left != "1"))) {
            tight_commas.push_back({around(comma), is_alone && !expects_whole});
        }
    }

    const SourceText<None...>* source_;
    std::size_t next_ = 0;
    std::vector<Bracket> open_;
};

} // namespace routh::detail
