#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/subgraph.hpp>

#include <array>
#include <cmath>
#include <vector>

// The sizes of a constraint's terms, as expressions, against which its residual is measured.

namespace routh::detail {

/// The size of a term that is not linear. A sine or a cosine counts as 1, also as a factor.
inline Id size_of_curved_term(Graph& g, Id term) {
    const auto is_wave = [&g](Id id) { return g[id].op == Op::sin || g[id].op == Op::cos; };
    const auto [a, b, unused] = g[term].operands;
    if (g[term].op == Op::multiply && (is_wave(a) || is_wave(b))) {
        term = is_wave(a) ? b : a;
    }
    return is_wave(term) ? Graph::one : g.function(Op::abs, term);
}

/// The sizes of a sum's terms: first of those that are constant or linear in q and t, which depend
/// on the origin, and then of the others. Constant factors and divisors are multiplied out.
inline std::array<Id, 2> sizes_of_terms(Graph& g, Id sum) {
    const Subgraph part(g, {sum});
    std::vector<std::array<Id, 2>> sizes(part.nodes.size());
    const auto is_fixed = [&part](Id id) { return (part.nodes[id].inputs & moving_inputs) == 0; };
    const auto is_factor = [&](Id id) {
        return is_fixed(id) || part.nodes[id].op == Op::reciprocal;
    };
    for (Id id = 0; id < sizes.size(); ++id) {
        const Node& node = part.nodes[id];
        const auto [a, b, c] = node.operands;
        if (node.op == Op::add) {
            sizes[id] = {g.add(sizes[a][0], sizes[b][0]), g.add(sizes[a][1], sizes[b][1])};
        } else if (node.op == Op::scale) {
            const double factor = std::abs(node.number);
            sizes[id] = {g.scale(factor, sizes[a][0]), g.scale(factor, sizes[a][1])};
        } else if (node.op == Op::multiply && (is_factor(a) || is_factor(b))) {
            const bool is_first = is_fixed(a) || !is_factor(b);
            const Id factor = g.add(sizes[is_first ? a : b][0], sizes[is_first ? a : b][1]);
            const auto [linear, curved] = sizes[is_first ? b : a];
            sizes[id] = {g.multiply(factor, linear), g.multiply(factor, curved)};
        } else if (is_fixed(id) || operand_count(node.op) == 0) {
            sizes[id] = {g.function(Op::abs, part.ids[id]), Graph::zero};
        } else {
            sizes[id] = {Graph::zero, size_of_curved_term(g, part.ids[id])};
        }
    }
    return sizes[part.outputs[0]];
}

} // namespace routh::detail
