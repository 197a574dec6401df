#pragma once

#include <routh/detail/config.hpp>
#include <routh/io/detail/text/line_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Suggestions for a name that is not known.

namespace routh::detail {

/// A name in quotes, for a message.
inline std::string in_quotes(std::string_view name) {
    constexpr std::size_t longest = 120;
    return '"' + std::string(name.substr(0, longest)) + (name.size() > longest ? "...\"" : "\"");
}

/// Levenshtein's distance.
template <class...>
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    for (std::size_t j = 0; j < row.size(); ++j) {
        row[j] = j;
    }
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min(replaced, std::min(row[j], row[j - 1]) + 1));
        }
    }
    return row.back();
}

/// `the nearest names are "a", "b" and "c"`, from things that have a `name`. Case does not count,
/// and a name that contains the wanted one is as near as one with two wrong letters.
template <class Named>
std::string nearest_names(std::string_view wanted, const std::vector<Named>& known) {
    constexpr std::size_t most_shown = 3;
    constexpr std::size_t most_compared = 64;
    const std::string word = lower_case(wanted.substr(0, most_compared));
    std::vector<std::size_t> distances;
    distances.reserve(known.size());
    for (const Named& each : known) {
        const std::string other = lower_case(std::string_view(each.name).substr(0, most_compared));
        const std::size_t distance = edit_distance(word, other);
        distances.push_back(other.find(word) == std::string::npos || distance < 2 ? distance : 2);
    }
    const std::size_t count = std::min(most_shown, known.size());
    std::string words = count == 1 ? "the only one is " : "the nearest names are ";
    for (std::size_t shown = 0; shown < count; ++shown) {
        const auto best = std::min_element(distances.begin(), distances.end());
        const char* const separator = shown + 1 < count ? ", " : " and ";
        words += shown == 0 ? "" : separator;
        words += in_quotes(known[static_cast<std::size_t>(best - distances.begin())].name);
        *best = std::string::npos;
    }
    return count == 0 ? "there are none" : words;
}

} // namespace routh::detail
