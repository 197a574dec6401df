#pragma once

#include <routh/formats/detail/language/characters.hpp>
#include <routh/formats/detail/language/source_text.hpp>
#include <routh/formats/detail/language/tokens.hpp>

#include <cstddef>
#include <string>

// The comments of a mechanism's file that describe it and its parameters.

namespace routh::detail {

/// The comment in the line where a span begins, without its # and outer spaces.
template <class... None>
std::string comment_in_line(const SourceText<None...>& source, const Tokens<None...>& tokens,
                            TextSpan span) {
    const auto found = tokens.comments.find(source.line(span));
    if (found == tokens.comments.end()) {
        return {};
    }
    TextSpan inner = found->second;
    const auto letters = source.letters();
    while (inner.begin < inner.end &&
           (letters[inner.begin] == '#' || is_blank_letter(letters[inner.begin]))) {
        ++inner.begin;
    }
    while (inner.begin < inner.end && is_blank_letter(letters[inner.end - 1])) {
        --inner.end;
    }
    return source.words(inner);
}

/// From the first run of comment lines, if it comes before all statements but `format`.
template <class... None>
void read_heading(const SourceText<None...>& source, const Tokens<None...>& tokens,
                  std::string& title, std::string& description) {
    const auto& all = tokens.all;
    std::size_t first = 0;
    while (all[first].kind == TokenKind::line_end ||
           (all[first].is("format") && all[first + 1].kind == TokenKind::number)) {
        first += all[first].is("format") ? 2U : 1U;
    }
    int previous = 0;
    for (const auto& [line, span] : tokens.comments) {
        if (span.begin > all[first].span.begin || (previous > 0 && line > previous + 1)) {
            break;
        }
        previous = line;
        std::string& target = title.empty() ? title : description;
        target += (target.empty() ? "" : "\n") + comment_in_line(source, tokens, span);
    }
    description.erase(description.find_last_not_of('\n') + 1);
}

} // namespace routh::detail
