#pragma once

#include <routh/core/detail/names.hpp>

#include <cstddef>
#include <iomanip>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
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
    std::set<std::string_view> seen;
    for (auto name = names.begin(); name != names.end(); ++name) {
        if (name->empty()) {
            fail("names[", name - names.begin(), "] is empty; give every coordinate a name");
        }
        if (!seen.insert(*name).second) {
            fail("names has \"", *name, "\" twice; give every coordinate a name of its own");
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
