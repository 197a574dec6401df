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
    for (std::size_t cut = 1; cut < name.size(); ++cut) {
        const std::string first = name.substr(0, cut);
        const std::string second = name.substr(cut);
        if (cut <= 2 && draft.names.contains(first) && draft.names.contains(second)) {
            return text(lead, "; for a product write ", first, '*', second, ", or else ",
                        draft.nearest(name, draft.names));
        }
    }
    return lead + (name == "e" ? "; write exp(x) for e^x, or else " : "; ") +
           draft.nearest(name, draft.names);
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
    const bool is_unit =
        last.kind == TokenKind::number &&
        is_among(" m cm mm km kg g s ms N Nm J W Hz rad rpm degree degrees ", right);
    cursor.refuse(
        next.span, "a * is missing between ", in_quotes(left), " and ", in_quotes(right),
        is_unit
            ? "; if that is a unit, leave it out: numbers are in SI units, and angles in rad or deg"
            : ", or a comma or another operator");
}

} // namespace routh::detail
