#pragma once

#include <routh/core/detail/names.hpp>

#include <cstddef>
#include <iomanip>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
std::vector<std::string> default_names(Index size) {
    std::vector<std::string> names(static_cast<std::size_t>(size), "q");
    for (std::size_t i = 0; i < names.size(); ++i) {
        names[i] += std::to_string(i);
    }
    return names;
}

ROUTH_ENGINE
void require_names(const std::vector<std::string>& names, Index size) {
    if (std::ssize(names) != size) {
        fail("names has ", names.size(), " entries; give one for each of the ", size,
             " coordinates");
    }
    // A hash table with linear probing, which is at most half full. A few names are compared in
    // pairs, without one.
    constexpr std::size_t few = 8;
    std::vector<const std::string*> seen(names.size() > few ? 2 * names.size() : 0);
    const auto is_repeated = [&](const std::string& name) {
        if (seen.empty()) {
            const std::string* other = names.data();
            while (other != &name && (other->back() != name.back() || *other != name)) {
                ++other;
            }
            return other != &name;
        }
        std::size_t slot = std::hash<std::string>{}(name) % seen.size();
        while (seen[slot] != nullptr && *seen[slot] != name) {
            slot = (slot + 1) % seen.size();
        }
        return std::exchange(seen[slot], &name) != nullptr;
    };
    for (const std::string& name : names) {
        if (name.empty()) {
            fail("names[", &name - names.data(), "] is empty; give every coordinate a name");
        }
        if (is_repeated(name)) {
            fail("names has \"", name, "\" twice; give every coordinate a name of its own");
        }
    }
}

ROUTH_ENGINE
Index index_of_coordinate(const std::vector<std::string>& names, const std::string& name) {
    constexpr std::size_t most_shown = 40;
    std::string list;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) {
            return static_cast<Index>(i);
        }
        list += i > most_shown ? "" : " " + (i < most_shown ? names[i] : "...");
    }
    fail("there is no coordinate \"", name, "\"; ",
         names.empty() ? "add its joint first" : "use one of:", list);
}

ROUTH_ENGINE
void append_term(std::string& sum, double factor, const std::string& name) {
    if (factor == 0) {
        return;
    }
    if (!sum.empty()) {
        sum += factor < 0 ? " - " : " + ";
    } else if (factor < 0) {
        sum += "-";
    }
    const std::string size = text(std::setprecision(6), abs(factor));
    if (size != "1") {
        sum += size + " ";
    }
    sum += name;
}

} // namespace routh::detail
