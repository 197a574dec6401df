#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/operation.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// The values of a graph's leaves. An array that is not needed may be null.
struct Point {
    const double* q = nullptr;
    const double* v = nullptr;
    double time = 0;
    const double* a = nullptr;
    const double* parameters = nullptr;
    const double* multipliers = nullptr;

    double value_of(const Node& leaf) const {
        switch (leaf.op) {
        case Op::position: return q[leaf.index()];
        case Op::velocity: return v[leaf.index()];
        case Op::acceleration: return a[leaf.index()];
        case Op::parameter: return parameters[leaf.index()];
        case Op::multiplier: return multipliers[leaf.index()];
        case Op::time: return time;
        default: return leaf.number;
        }
    }
};

/// A value, and the size of the terms behind it: its rounding error is about ε · magnitude.
struct Measured {
    double value = 0;
    double magnitude = 0;
};

inline Measured measure(const Node& node, const std::array<Measured, 3>& operands) {
    const auto [a, b, c] = operands;
    if (node.op == Op::scale) {
        return {node.number * a.value, std::abs(node.number) * a.magnitude};
    }
    const double value = apply(node.op, a.value, b.value, c.value);
    // A force that has only faded out of the range of numbers must not pass for a balance.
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
            magnitude = std::hypot(magnitude, jump / nudge);
        }
    }
    return {value, magnitude};
}

/// Evaluates chosen outputs node by node, as they were written. For speed there is `Tape`.
class Evaluator {
public:
    Evaluator() = default;

    Evaluator(const Graph& graph, const std::vector<Id>& outputs) {
        std::vector<Id> places(graph.size());
        for (const Id id : graph.needed_by(outputs)) {
            places[id] = static_cast<Id>(nodes_.size());
            nodes_.push_back(graph[id]);
            for (Id& operand : nodes_.back().operands) {
                operand = places[operand];
            }
        }
        for (const Id output : outputs) {
            outputs_.push_back(places[output]);
        }
    }

    std::vector<Measured> operator()(const Point& point) const {
        std::vector<Measured> values(nodes_.size());
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            const Node& node = nodes_[i];
            const auto [a, b, c] = node.operands;
            if (operand_count(node.op) == 0) {
                values[i] = {point.value_of(node), std::abs(point.value_of(node))};
            } else {
                values[i] = measure(node, {values[a], values[b], values[c]});
            }
        }
        std::vector<Measured> results(outputs_.size());
        for (std::size_t i = 0; i < results.size(); ++i) {
            results[i] = values[outputs_[i]];
        }
        return results;
    }

private:
    std::vector<Node> nodes_;
    std::vector<Id> outputs_;
};

} // namespace routh::detail
