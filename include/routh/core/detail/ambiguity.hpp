#pragma once

#include <routh/core/detail/notation.hpp>
#include <routh/numerics/heap.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// The pieces of a text between blanks, control characters and any of the `signs`.
inline std::vector<std::string> words_in(const std::string& line, const std::string& signs) {
    std::vector<std::string> words(1);
    for (const char letter : line) {
        if (!Notation::is_invisible(letter) && signs.find(letter) == std::string::npos) {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    words.resize(words.size() - (words.back().empty() ? 1 : 0));
    return words;
}

/// The words of a name, as a reader of a formula would split it.
inline std::vector<std::string> words_in(const std::string& name) {
    return words_in(name, "+-*/^()<>=,|'`");
}

/// The names that must be spelled out, because their usual symbols could be read as something else:
/// as a shorter name's symbol or its derivative, as one of the `reserved` symbols, or as a formula.
template <class...>
std::vector<std::string> ambiguous_names(const std::vector<std::string>& names,
                                         const std::vector<std::string>& reserved, bool is_latex) {
    // Symbols look the same if they differ only in blanks, or in text also in signs.
    const auto look_of = [is_latex](const std::string& symbol) {
        return Notation::list(is_latex ? words_in(symbol, "") : words_in(symbol),
                              is_latex ? "" : " ");
    };
    const auto is_number = [](const std::string& word) {
        return word[0] != 'e' && word.find_first_not_of("0123456789.e") == std::string::npos;
    };
    std::vector<std::string> taken = reserved;
    std::transform(taken.begin(), taken.end(), taken.begin(), look_of);
    std::vector<std::string> looks = names;
    std::transform(looks.begin(), looks.end(), looks.begin(), [&](const std::string& name) {
        return look_of(Notation{is_latex}.symbol(name));
    });
    using Words = std::set<std::string_view>;
    const auto set_of = [](const std::vector<std::string>& list) {
        Words all;
        for (const std::string& word : list) {
            all.insert(std::string_view(word));
        }
        return all;
    };
    const Words all_names = set_of(names);
    const Words all_taken = set_of(taken);
    // Of names that look the same, the shortest and then the first keeps its symbol.
    Heap by_length;
    for (std::size_t i = 0; i < names.size(); ++i) {
        by_length.push(~(std::uint64_t{names[i].size()} << 32U | i));
    }
    std::vector<char> is_repeated(names.size());
    for (Words seen = set_of(taken); !by_length.is_empty();) {
        const auto i = static_cast<std::uint32_t>(~by_length.pop());
        is_repeated[i] = seen.insert(std::string_view(looks[i])).second ? 0 : 1;
    }

    std::vector<std::string> ambiguous;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::vector<std::string> words = words_in(names[i]);
        const bool is_formula =
            std::all_of(words.begin(), words.end(), [&](const std::string& word) {
                return is_number(word) || (!is_latex && word != names[i] &&
                                           (all_names.contains(word) || all_taken.contains(word)));
            });
        if (is_formula || is_repeated[i] != 0) {
            ambiguous.push_back(names[i]);
        }
    }
    return ambiguous;
}

} // namespace routh::detail
