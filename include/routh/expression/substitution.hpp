#pragma once

#include <routh/expression/expr.hpp>
#include <routh/expression/graph.hpp>
#include <routh/expression/recording.hpp>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// A function of q and t at given positions and t = 0. Its parameters stay parameters.
inline Expr at_positions(const Expr& expr, const std::vector<double>& q) {
    Recording recording;
    recording.size = q.size();
    const Id output = Importer(recording)(expr);
    std::vector<Expr> values(recording.graph.size());
    for (const Id id : recording.graph.needed_by({output})) {
        const Node node = recording.graph[id];
        const auto [a, b, c] = node.operands;
        if (node.op == Op::parameter) {
            values[id] = parameter(recording.parameter_names[node.index()],
                                   recording.parameter_values[node.index()]);
        } else if (node.op == Op::position) {
            values[id] = q[node.index()];
        } else if (node.op == Op::constant || node.op == Op::scale) {
            values[id] = node.op == Op::scale ? node.number * values[a] : Expr(node.number);
        } else if (operand_count(node.op) > 0) {
            values[id] = operation(node.op, values[a], values[b], values[c]);
        }
    }
    return values[output];
}

} // namespace routh::detail
