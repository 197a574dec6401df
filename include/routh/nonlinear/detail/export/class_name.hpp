#pragma once

#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/export/taken_names.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace routh::detail {

inline constexpr std::string_view capitals_and_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

inline bool is_identifier(std::string_view word) {
    return !word.empty() && !(word[0] >= '0' && word[0] <= '9') &&
           std::all_of(word.begin(), word.end(), [](char c) {
               return (c >= 'a' && c <= 'z') ||
                      capitals_and_digits.find(c) != std::string_view::npos;
           });
}

/// For one entry of `taken_names`.
inline bool matches(std::string_view word, std::string_view pattern) {
    if (pattern.ends_with('?')) {
        pattern.remove_suffix(1);
        if (word != pattern && (word.ends_with('f') || word.ends_with('l'))) {
            word.remove_suffix(1);
        }
    }
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return word == pattern;
    }
    return word.size() + 1 >= pattern.size() && word.starts_with(pattern.substr(0, star)) &&
           word.ends_with(pattern.substr(star + 1)) &&
           word.substr(star, word.size() + 1 - pattern.size())
                   .find_first_not_of(capitals_and_digits) == std::string_view::npos;
}

inline bool is_listed(std::string_view word, std::string_view list) {
    for (; !list.empty(); list.remove_prefix(list.find(' ') + 1)) {
        if (matches(word, list.substr(0, list.find(' ')))) {
            return true;
        }
    }
    return false;
}

/// What else an identifier in a class's full name means, or null if it is free.
inline const char* other_meaning(std::string_view word, bool is_outermost, bool is_class) {
    if (word.starts_with("__") || is_listed(word, taken_names::keywords)) {
        return "a keyword, or reserved for the compiler";
    }
    if (is_listed(word, taken_names::macros)) {
        return "a macro of the standard library or the compiler";
    }
    if (word == "std" || (is_outermost && is_listed(word, taken_names::globals))) {
        return "a name in the standard library";
    }
    return is_class && is_listed(word, taken_names::members) ? "in use within the generated class"
                                                             : nullptr;
}

/// Throws `Error` unless a generated class of that name, with its namespaces, can compile.
template <class...>
void require_class_name(const std::string& name) {
    for (std::size_t first = 0; first <= name.size();) {
        const std::string word = name.substr(first, name.find("::", first) - first);
        if (!is_identifier(word)) {
            fail("\"", name,
                 "\" is no name for a class; give one such as Pendulum or lab::Pendulum");
        }
        if (const char* const meaning =
                other_meaning(word, first == 0, first + word.size() == name.size())) {
            fail("\"", name, "\" is no name for a class, because ", word, " is ", meaning,
                 "; give one such as Pendulum or lab::Pendulum");
        }
        first += word.size() + 2;
    }
}

} // namespace routh::detail
