#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/chain_rule.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/expression/detail/subgraph.hpp>
#include <routh/numerics/heap.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace routh::detail {

/// An entry of a sparse matrix of expressions.
struct SparseEntry {
    Index row;
    Index column;
    Id value;
};

inline std::vector<Id> values_of(const std::vector<SparseEntry>& entries) {
    std::vector<Id> values(entries.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
        values[k] = entries[k].value;
    }
    return values;
}

/// The edges of a subgraph, from each node to those that use it. Output i counts as a user, at the
/// i-th place after the nodes.
struct Users {
    /// In a sum of more terms than this, the deeper ones add their changes to the sum directly.
    /// Each would otherwise pass through all the additions after it.
    static constexpr Id deepest_term = 32;
    static constexpr Id none = ~Id{0};

    /// Only for the nodes that depend on a kind of leaf.
    Users(const Subgraph& part, Op kind)
        : first(part.nodes.size(), none), receivers(part.nodes.size() + part.outputs.size()) {
        std::vector<Id> depths(receivers.size());
        const auto link = [&](Id operand, Id user) {
            if ((part.nodes[operand].inputs & input_bit(kind)) != 0) {
                next.push_back(first[operand]);
                first[operand] = static_cast<Id>(users.size());
                users.push_back(user);
            }
        };
        const auto is_sum = [&](Id place) {
            return place < first.size() && part.nodes[place].op == Op::add;
        };
        for (auto place = static_cast<Id>(receivers.size()); place-- > 0;) {
            receivers[place] = place;
            if (place >= first.size()) {
                link(part.outputs[place - first.size()], place);
                continue;
            }
            if (const Id edge = first[place];
                edge != none && next[edge] == none && is_sum(place) && is_sum(users[edge])) {
                depths[place] = depths[users[edge]] + 1;
                receivers[place] = depths[place] > deepest_term ? receivers[users[edge]] : place;
            }
            for (const Id operand : part.nodes[place].operands) {
                link(operand, place);
            }
        }
    }

    /// Linked lists: each node's first edge, and each edge's successor and user.
    std::vector<Id> first;
    std::vector<Id> next;
    std::vector<Id> users;
    /// For each place, itself, or the later part of a long sum that takes its operands' changes.
    std::vector<Id> receivers;
};

/// Forward-mode differentiation of fixed outputs, by one sweep for each direction.
class ForwardSweeps {
public:
    ForwardSweeps(Graph& graph, const std::vector<Id>& outputs)
        : graph_(&graph), part_(graph, outputs) {}

    /// The outputs' changes when each leaf changes by `seed(leaf)`.
    template <class Seed>
    std::vector<Id> along(const Seed& seed) {
        std::vector<Id> changes(part_.nodes.size());
        for (Id place = 0; place < changes.size(); ++place) {
            const Node& node = part_.nodes[place];
            changes[place] = operand_count(node.op) == 0 ? seed(node) : change_of(place, changes);
        }
        std::vector<Id> result = part_.outputs;
        for (Id& id : result) {
            id = changes[id];
        }
        return result;
    }

    /// The partial derivatives by one leaf.
    std::vector<Id> by(Op kind, std::size_t index = 0) {
        return along([=](const Node& leaf) {
            return leaf.op == kind && leaf.index() == index ? Graph::one : Graph::zero;
        });
    }

    /// The Jacobian by all the leaves of one kind, by columns and with the rows ascending. A
    /// column's sweep visits only the nodes that its leaf changes.
    std::vector<SparseEntry> nonzeros(Op kind) {
        const Users edges(part_, kind);
        std::vector<SparseEntry> entries;
        std::vector<Id> changes(part_.nodes.size());
        std::vector<Id> visited;
        Heap waiting;
        for (const Id leaf : part_.leaves(kind)) {
            const auto column = static_cast<Index>(part_.nodes[leaf].index());
            for (waiting.push(~std::uint64_t{leaf}); !waiting.is_empty();) {
                const auto place = static_cast<Id>(~waiting.pop());
                if (place >= changes.size()) {
                    const std::size_t row = place - changes.size();
                    entries.push_back(
                        {static_cast<Index>(row), column, changes[part_.outputs[row]]});
                    continue;
                }
                changes[place] = place == leaf
                                     ? Graph::one
                                     : graph_->add(changes[place], change_of(place, changes));
                visited.push_back(place);
                pass_on(place, edges, changes, waiting);
            }
            for (; !visited.empty(); visited.pop_back()) {
                changes[visited.back()] = Graph::zero;
            }
        }
        return entries;
    }

private:
    Id change_of(Id place, const std::vector<Id>& changes) {
        return tangent(*graph_, part_.ids[place], part_.nodes[place].operands, changes);
    }

    /// Queues the users of a node, if it has changed.
    void pass_on(Id place, const Users& edges, std::vector<Id>& changes, Heap& waiting) {
        for (Id edge = edges.first[place]; edge != Users::none && changes[place] != Graph::zero;
             edge = edges.next[edge]) {
            const Id receiver = edges.receivers[edges.users[edge]];
            if (receiver != edges.users[edge]) {
                changes[receiver] = graph_->add(changes[receiver], changes[place]);
            }
            waiting.push(~std::uint64_t{receiver});
        }
    }

    Graph* graph_;
    Subgraph part_;
};

/// Reverse-mode differentiation: the nonzeros of Σ weight · ∂output/∂leaf for the leaves of one
/// kind, as a row. The weights are not differentiated, so with velocities as the outputs and forces
/// as the weights, the gradient by v is the generalized force.
inline std::vector<SparseEntry> sparse_gradient(Graph& g, const std::vector<Id>& outputs,
                                                const std::vector<Id>& weights, Op kind) {
    const Subgraph part(g, outputs);
    std::vector<Id> pulls(part.nodes.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        pulls[part.outputs[i]] = g.add(pulls[part.outputs[i]], weights[i]);
    }
    const auto is_affected = [&](std::size_t place) {
        return (part.nodes[place].inputs & input_bit(kind)) != 0;
    };
    std::vector<Id> branches;
    for (std::size_t place = pulls.size(); place-- > 0;) {
        const Node& node = part.nodes[place];
        if (pulls[place] == Graph::zero || !is_affected(place)) {
            continue;
        }
        if (node.op == Op::select) {
            branches.push_back(part.ids[place]);
            continue;
        }
        for (std::size_t k = 0; k < operand_count(node.op); ++k) {
            if (const Id operand = node.operands[k]; is_affected(operand)) {
                pulls[operand] = g.add(pulls[operand], chain(g, part.ids[place], k, pulls[place]));
            }
        }
    }
    // Reverse mode would multiply a NaN in the branch not taken by zero, so each `select` is
    // differentiated in forward mode.
    const std::vector<SparseEntry> slopes = ForwardSweeps(g, branches).nonzeros(kind);
    auto slope = slopes.begin();
    std::vector<SparseEntry> result;
    for (const Id leaf : part.leaves(kind)) {
        SparseEntry entry{0, static_cast<Index>(part.nodes[leaf].index()), pulls[leaf]};
        for (; slope != slopes.end() && slope->column == entry.column; ++slope) {
            const Id pull = pulls[part.place_of(branches[static_cast<std::size_t>(slope->row)])];
            entry.value = g.add(entry.value, g.multiply(pull, slope->value));
        }
        if (entry.value != Graph::zero) {
            result.push_back(entry);
        }
    }
    return result;
}

/// The same with its zeros, for `count` leaves.
inline std::vector<Id> gradient(Graph& g, const std::vector<Id>& outputs,
                                const std::vector<Id>& weights, Op kind, std::size_t count) {
    std::vector<Id> result(count);
    for (const SparseEntry& entry : sparse_gradient(g, outputs, weights, kind)) {
        result[static_cast<std::size_t>(entry.column)] = entry.value;
    }
    return result;
}

} // namespace routh::detail
