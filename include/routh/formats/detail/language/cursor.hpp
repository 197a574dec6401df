#pragma once

#include <routh/core/error.hpp>
#include <routh/formats/detail/language/source_text.hpp>
#include <routh/formats/detail/language/tokens.hpp>
#include <routh/formats/detail/near_names.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace routh::detail {

/// A place among the tokens of a mechanism's file.
template <class... None>
class TokenCursor {
public:
    TokenCursor(const SourceText<None...>& source, const Tokens<None...>& tokens)
        : source_(&source), tokens_(&tokens) {}

    const SourceText<None...>& source() const { return *source_; }
    const Tokens<None...>& tokens() const { return *tokens_; }

    /// The next token. Raises it if it is a fault.
    const Token<None...>& peek() const {
        const Token<None...>& token = ahead(0);
        if (token.kind == TokenKind::fault) {
            refuse(token.span, token.text);
        }
        return token;
    }

    const Token<None...>& ahead(std::size_t count) const {
        return tokens_->all[std::min(position + count, tokens_->all.size() - 1)];
    }

    const Token<None...>& last() const {
        return tokens_->all[std::max<std::size_t>(position, 1) - 1];
    }

    /// From the beginning of a span to the end of the last token.
    TextSpan since(TextSpan first) const { return {first.begin, last().span.end}; }

    /// Whether a [ follows the last token with no space between.
    bool is_at_index() const { return peek().is("[") && peek().span.begin == last().span.end; }

    const Token<None...>& take() {
        const Token<None...>& token = peek();
        position += token.kind == TokenKind::file_end ? 0 : 1;
        ++taken;
        return token;
    }

    bool accept(std::string_view word) {
        if (!peek().is(word)) {
            return false;
        }
        take();
        return true;
    }

    /// `wanted` says what belongs here.
    void expect(std::string_view word, const char* wanted) {
        if (!accept(word)) {
            refuse_next(wanted);
        }
    }

    const Token<None...>& take_name(const char* wanted) {
        if (peek().kind != TokenKind::name) {
            refuse_next(wanted);
        }
        return take();
    }

    [[noreturn]] void refuse_next(const char* wanted) const {
        const Token<None...>& token = peek();
        if (token.ends_statement()) {
            refuse({last().span.end, last().span.end}, "the line ends too soon; it needs ", wanted);
        }
        const char* advice = "";
        if (token.is("==")) {
            advice = "; == only compares, so write a single =";
        } else if (token.is("=") && std::string_view(wanted).starts_with("a comma")) {
            advice = "; give a constraint a = b as a - b";
        } else if (token.is("\"")) {
            advice = "; a second rate has two apostrophes, as in x''";
        }
        refuse(token.span, "found ", in_quotes(source_->words(token.span)), " in place of ", wanted,
               advice);
    }

    template <class... Parts>
    [[noreturn]] void refuse(TextSpan span, const Parts&... parts) const {
        source_->refuse(span, text(parts...));
    }

    /// The index of the next token.
    std::size_t position = 0;
    /// The number of tokens taken so far, which a loop takes again at each turn.
    std::size_t taken = 0;
    /// The place to which a plain `Error` belongs if one is thrown now.
    TextSpan blame;

private:
    const SourceText<None...>* source_;
    const Tokens<None...>* tokens_;
};

} // namespace routh::detail
