#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities/leaves.hpp>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// The values, by `Id`, of the nodes that the outputs need and that do not change along a motion.
template <class...>
std::vector<Measured> constants_in(const Graph& graph, const std::vector<Id>& outputs,
                                   const Leaves& leaves) {
    std::vector<Id> fixed = graph.needed_by(outputs);
    std::erase_if(fixed, [&graph](Id id) { return moves(graph[id]); });
    const std::vector<Measured> values =
        Evaluator(graph, fixed)({.parameters = leaves.parameters.data()});
    std::vector<Measured> by_id(graph.size());
    for (std::size_t i = 0; i < fixed.size(); ++i) {
        by_id[fixed[i]] = values[i];
    }
    return by_id;
}

} // namespace routh::detail
