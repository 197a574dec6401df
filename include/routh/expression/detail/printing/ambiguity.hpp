#pragma once

#include <routh/expression/detail/printing/notation.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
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
    const auto is_in = [](const std::vector<std::string>& list, const std::string& entry) {
        return std::find(list.begin(), list.end(), entry) != list.end();
    };

    std::vector<std::string> ambiguous;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::vector<std::string> words = words_in(names[i]);
        bool is_ambiguous = std::all_of(words.begin(), words.end(), [&](const std::string& word) {
            return is_number(word) ||
                   (!is_latex && word != names[i] && (is_in(names, word) || is_in(taken, word)));
        });
        for (std::size_t j = 0; j < names.size(); ++j) {
            const bool is_prior = names[j].size() < names[i].size() + (j < i ? 1 : 0);
            is_ambiguous = is_ambiguous || (is_prior && looks[j] == looks[i]);
        }
        if (is_ambiguous || is_in(taken, looks[i])) {
            ambiguous.push_back(names[i]);
        }
    }
    return ambiguous;
}

} // namespace routh::detail
