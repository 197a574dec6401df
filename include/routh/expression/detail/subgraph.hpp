#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/numerics/heap.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace routh::detail {

/// The nodes that some outputs need, numbered afresh in their order. It costs in proportion to
/// their number, however large the graph. Place 0 is `Graph::zero`.
struct Subgraph {
    Subgraph(const Graph& graph, const std::vector<Id>& given)
        : ids(graph.needed_by(given)), nodes(ids.size()), outputs(given) {
        // A table of all ids would take longer to clear than a small part takes to search.
        const bool is_small = ids.empty() || ids.size() < ids.back() / 16;
        std::vector<Id> places(is_small ? 0 : ids.back() + 1);
        const auto renumber = [&](Id& id) { id = is_small ? place_of(id) : places[id]; };
        for (Id place = 0; place < ids.size(); ++place) {
            if (!is_small) {
                places[ids[place]] = place;
            }
            nodes[place] = graph[ids[place]];
            for (Id& operand : nodes[place].operands) {
                renumber(operand);
            }
        }
        for (Id& output : outputs) {
            renumber(output);
        }
    }

    /// The place of a node that is among the `ids`.
    Id place_of(Id id) const {
        return static_cast<Id>(std::lower_bound(ids.begin(), ids.end(), id) - ids.begin());
    }

    /// The places of the leaves of one kind, by ascending index.
    std::vector<Id> leaves(Op kind) const {
        Heap found;
        for (Id place = 0; place < nodes.size(); ++place) {
            if (nodes[place].op == kind) {
                found.push(~(std::uint64_t{nodes[place].index()} << 32U | place));
            }
        }
        std::vector<Id> places;
        while (!found.is_empty()) {
            places.push_back(static_cast<Id>(~found.pop()));
        }
        return places;
    }

    /// For each place, the node's id in the graph.
    std::vector<Id> ids;
    /// The nodes, whose operands are places, and the places of the outputs.
    std::vector<Node> nodes;
    std::vector<Id> outputs;
};

} // namespace routh::detail
