#pragma once

#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/nonlinear/detail/model/articulation.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The recursion over a model's tree of joints with its constraints cut.
struct OpenTree {
    /// q'' without the constraints.
    TreeSolution free;
    /// q'' under a further force, for which the acceleration leaves stand. It is linear in those,
    /// so its derivative along a force f is M⁻¹ f.
    std::vector<Id> pushed;
};

/// Nodes of one graph in another. The acceleration leaves become zero, unless they `are_kept`.
template <class...>
std::vector<Id> carried_over(const Graph& from, std::vector<Id> outputs, Graph& to, bool are_kept) {
    std::vector<Id> copies(from.size());
    for (const Id id : from.needed_by(outputs)) {
        const Node node = from[id];
        const auto [a, b, c] = node.operands;
        if (node.op == Op::constant || node.op == Op::scale) {
            copies[id] = to.scale(node.number, node.op == Op::scale ? copies[a] : Graph::one);
        } else if (operand_count(node.op) > 0) {
            copies[id] = to.make(node.op, {copies[a], copies[b], copies[c]});
        } else if (node.op != Op::acceleration || are_kept) {
            copies[id] = to.leaf(node.op, node.index());
        }
    }
    for (Id& output : outputs) {
        output = copies[output];
    }
    return outputs;
}

/// In a copy of the model's graph. Nothing if the recursion cannot represent the model.
template <class...>
std::optional<OpenTree> open_tree(const Model& model, Graph& g) {
    if (!model.description.articulation) {
        return std::nullopt;
    }
    Description cut = model.description;
    cut.constraints.clear();
    cut.engine = nullptr;
    Model open(std::move(cut), model.recording);
    Graph& own = open.recording.graph;
    for (std::size_t k = 0; k < open.applied.size(); ++k) {
        open.applied[k] = own.add(open.applied[k], own.leaf(Op::acceleration, k));
    }
    const std::optional<TreeSolution> tree = solve_tree(open.description, open, own);
    if (!tree) {
        return std::nullopt;
    }
    return OpenTree{{carried_over(own, tree->solution, g, false),
                     carried_over(own, tree->pivots, g, false),
                     carried_over(own, tree->diagonal, g, false)},
                    carried_over(own, tree->solution, g, true)};
}

} // namespace routh::detail
