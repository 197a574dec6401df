#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/subgraph.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// √(a² + b²). `std::hypot` takes many times as long, and is needed only near the ends of the
/// range.
inline double in_quadrature(double a, double b) {
    const double square = a * a + b * b;
    return square > 1e-290 && square < 1e290 ? std::sqrt(square) : std::hypot(a, b);
}

/// One operation with a running error estimate. The operands' errors are propagated by finite
/// differences.
inline Measured measure(const Node& node, const std::array<Measured, 3>& operands) {
    const auto [a, b, c] = operands;
    if (node.op == Op::scale) {
        return {node.number * a.value, std::abs(node.number) * a.magnitude};
    }
    const double value = apply(node.op, a.value, b.value, c.value);
    // Keep a decaying force from underflowing to zero, which would pass for an equilibrium.
    if ((node.op == Op::exp || node.op == Op::sech) && value < 1e-100) {
        return {1e-100, 1e-100};
    }
    if (node.op == Op::select) {
        return {value, a.value != 0 ? b.magnitude : c.magnitude};
    }
    // Errors add in quadrature; their plain sum would grow without bound along a chain of
    // rotations.
    constexpr double nudge = 0x1p-44;
    double magnitude = std::abs(value);
    for (const double moved : {apply(node.op, a.value + nudge * a.magnitude, b.value, 0),
                               apply(node.op, a.value, b.value + nudge * b.magnitude, 0)}) {
        const double jump = std::abs(moved - value);
        if (std::isfinite(jump) && !is_stepwise(node.op) && (node.op != Op::atan2 || jump < 1)) {
            magnitude = in_quadrature(magnitude, jump / nudge);
        }
    }
    return {value, magnitude};
}

/// Whether a node is c + Σ a_i q_i, given which of the nodes before it are.
inline bool is_linear_in_positions(const Node& node, const std::vector<Node>& nodes,
                                   const std::vector<char>& is_linear) {
    const auto [a, b, unused] = node.operands;
    const auto is_fixed = [&nodes](Id id) { return (nodes[id].inputs & moving_inputs) == 0; };
    const bool has_one = (is_linear[a] != 0 && is_fixed(b)) || (is_linear[b] != 0 && is_fixed(a));
    switch (node.op) {
    case Op::position: return true;
    case Op::scale: return is_linear[a] != 0;
    case Op::multiply: return has_one;
    case Op::add: return has_one || (is_linear[a] != 0 && is_linear[b] != 0);
    default: return false;
    }
}

ROUTH_ENGINE
Evaluator::Evaluator(const Graph& graph, const std::vector<Id>& outputs) {
    Subgraph part(graph, outputs);
    nodes_.swap(part.nodes);
    outputs_.swap(part.outputs);
}

ROUTH_ENGINE
std::vector<Measured> Evaluator::values_of_nodes(const Point& point, Positions positions) const {
    std::vector<Measured> values(nodes_.size());
    std::vector<char> is_linear(positions == Positions::exact ? nodes_.size() : 0);
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Node& node = nodes_[i];
        const auto [a, b, c] = node.operands;
        if (operand_count(node.op) == 0) {
            values[i] = {point.value_of(node), std::abs(point.value_of(node))};
        } else {
            values[i] = measure(node, {values[a], values[b], values[c]});
        }
        if (!is_linear.empty() && is_linear_in_positions(node, nodes_, is_linear)) {
            is_linear[i] = 1;
            values[i].magnitude = std::abs(values[i].value);
        }
    }
    return values;
}

ROUTH_ENGINE
std::vector<Measured> Evaluator::operator()(const Point& point, Positions positions) const {
    const std::vector<Measured> values = values_of_nodes(point, positions);
    std::vector<Measured> results(outputs_.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
        results[i] = values[outputs_[i]];
    }
    return results;
}

} // namespace routh::detail
