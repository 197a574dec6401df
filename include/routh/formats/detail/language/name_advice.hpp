#pragma once

#include <routh/core/error.hpp>
#include <routh/formats/detail/language/caller.hpp>
#include <routh/formats/detail/language/cursor.hpp>
#include <routh/formats/detail/language/draft.hpp>
#include <routh/formats/detail/near_names.hpp>

#include <cstddef>
#include <string>
#include <string_view>

// Messages for the commonest slips in an expression.

namespace routh::detail {

/// Why a name has no value.
template <class... None>
std::string why_undefined(const std::string& name, const TokenCursor<None...>& cursor,
                          const FileDraft<None...>& draft) {
    const std::string lead = in_quotes(name) + " is not defined";
    const auto& all = cursor.tokens().all;
    for (std::size_t i = cursor.position; i + 2 < all.size(); ++i) {
        const bool is_declared = all[i].is("parameter") || all[i].is("coordinate") ||
                                 (all[i].ends_statement() && all[i + 2].is("="));
        if (is_declared && all[i + 1].is(name)) {
            return text(lead, " until line ", cursor.source().line(all[i + 1].span),
                        "; define a name before it is used");
        }
    }
    if (draft.labels.contains(name)) {
        return text(in_quotes(name), " labels a part and has no value, but multiplier(", name,
                    ") or reaction(", name, ") may");
    }
    if (FileCaller<None...>::exists(name, CallSite::expression)) {
        return text(lead, "; as a function it takes its arguments in brackets: ", name, "(...)");
    }
    for (const std::string& coordinate : draft.mechanism.names()) {
        if (name == coordinate + "_dot" || name == coordinate + "dot" || name == 'd' + coordinate) {
            return text(lead, "; a rate is written ", coordinate, '\'');
        }
    }
    const std::string near_names = draft.nearest(name, draft.names);
    for (std::size_t cut = 1; cut < name.size() && cut <= 2; ++cut) {
        if (draft.names.contains(name.substr(0, cut)) && draft.names.contains(name.substr(cut))) {
            return text(lead, "; for a product write ", name.substr(0, cut), '*', name.substr(cut),
                        near_names);
        }
    }
    if (name == "e" || name == "g") {
        return lead +
               (name == "e" ? "; write exp(x) for e^x" : "; write parameter g = 9.81 before it") +
               near_names;
    }
    return lead + near_names;
}

/// Refuses a value that follows another with no operator between them.
template <class... None>
void require_operator(const TokenCursor<None...>& cursor) {
    const auto is_among = [](std::string_view words, const std::string& word) {
        return words.find(' ' + word + ' ') != std::string_view::npos;
    };
    const auto& last = cursor.last();
    const auto& next = cursor.peek();
    const bool is_word =
        next.kind == TokenKind::name && !is_among(" and or in near then stop ", next.text);
    if (!is_word && next.kind != TokenKind::number && !next.is("(") && !next.is("[")) {
        return;
    }
    const std::string left = cursor.source().words(last.span);
    const std::string right = cursor.source().words(next.span);
    if (cursor.source().line(last.span) != cursor.source().line(next.span)) {
        cursor.refuse(last.span, "a comma, an operator or a closing bracket is missing after ",
                      in_quotes(left));
    }
    if (last.kind == TokenKind::number && next.kind == TokenKind::number) {
        cursor.refuse(next.span, "a comma or an operator is missing between ", left, " and ", right,
                      "; a number has no spaces, and one point at most");
    }
    const char* advice = ", or a comma or another operator";
    if (last.kind == TokenKind::number && right.starts_with("degree")) {
        advice = "; for degrees write deg";
    } else if (last.kind == TokenKind::number &&
               is_among(" m cm mm km kg g s ms N Nm J W Hz rad rpm ", right)) {
        advice = "; if that is a unit, convert the number to SI units and write it alone";
    }
    cursor.refuse(next.span, "a * is missing between ", in_quotes(left), " and ", in_quotes(right),
                  advice);
}

} // namespace routh::detail
