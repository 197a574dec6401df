#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/expr.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace routh::detail {

/// Expressions to put in place of q, v and t.
struct Substitutes {
    std::vector<Expr> q;
    std::vector<Expr> v;
    Expr t;
    /// The coordinates that lose their own values, so that a domain bound on one is dropped.
    std::vector<std::size_t> unbounded = {};
};

/// Nodes of a recording as expressions again. Parameters and multipliers stay what they are.
inline std::vector<Expr> substituted(const Recording& recording, const std::vector<Id>& outputs,
                                     const Substitutes& with) {
    std::vector<Expr> values(recording.graph.size());
    std::vector<bool> is_unbounded(values.size());
    for (const Id id : recording.graph.needed_by(outputs)) {
        const Node node = recording.graph[id];
        const auto [a, b, c] = node.operands;
        is_unbounded[id] =
            node.op == Op::position
                ? std::count(with.unbounded.begin(), with.unbounded.end(), node.index()) > 0
                : is_unbounded[a] || is_unbounded[b] || is_unbounded[c];
        if (is_unbounded[id] && recording.graph.is_domain_bound(id)) {
            values[id] = 0;
            continue;
        }
        switch (node.op) {
        case Op::constant: values[id] = node.number; break;
        case Op::position: values[id] = with.q[node.index()]; break;
        case Op::velocity: values[id] = with.v[node.index()]; break;
        case Op::time: values[id] = with.t; break;
        case Op::multiplier:
            values[id] = variable(node.op, static_cast<Index>(node.index()));
            break;
        case Op::parameter:
            values[id] = parameter(recording.parameter_names[node.index()],
                                   recording.parameter_values[node.index()]);
            break;
        case Op::scale: values[id] = node.number * values[a]; break;
        default: values[id] = operation(node.op, values[a], values[b], values[c]);
        }
    }
    std::vector<Expr> results;
    results.reserve(outputs.size());
    for (const Id output : outputs) {
        results.push_back(values[output]);
    }
    return results;
}

inline Expr substituted(const Expr& expr, const Substitutes& with) {
    Recording recording;
    recording.size = with.q.size();
    recording.multiplier_count = std::numeric_limits<std::size_t>::max();
    const Id output = Importer(recording)(expr);
    return substituted(recording, {output}, with)[0];
}

/// An expression at rest at given positions, at t = 0.
inline Expr at_positions(const Expr& expr, const Eigen::VectorXd& q) {
    const std::vector<Expr> positions(q.data(), q.data() + q.size());
    return substituted(expr, {positions, std::vector<Expr>(positions.size()), 0});
}

} // namespace routh::detail
