#pragma once

#include <routh/core/detail/stop.hpp>

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
std::string describe_state(const State<double>& state, const std::vector<std::string>& names,
                           const std::vector<Index>& culprits) {
    constexpr Index most = 6;
    std::string values;
    Index shown = 0;
    for (Index i = 0; i < state.q.size() && shown < most; ++i) {
        if (state.q.size() <= most || std::count(culprits.begin(), culprits.end(), i) > 0) {
            const char* const name = name_of(names, i).c_str();
            values += text(shown++ == 0 ? "" : ", ", name, " = ", state.q[i], ", ", name,
                           "' = ", state.v[i]);
        }
    }
    return values;
}

ROUTH_ENGINE
std::string list_names(const std::vector<std::string>& names,
                       const std::vector<Index>& coordinates) {
    std::string list;
    for (const Index coordinate : coordinates) {
        list += list.empty() ? "" : ", ";
        // A user's own system may name fewer coordinates than it has.
        list += coordinate < std::ssize(names) ? name_of(names, coordinate)
                                               : text("coordinate ", coordinate);
    }
    return list;
}

} // namespace routh::detail
