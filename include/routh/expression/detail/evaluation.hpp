#pragma once

#include <routh/detail/config.hpp>
#include <routh/expression/detail/node.hpp>
#include <routh/expression/detail/operation.hpp>

#include <vector>

namespace routh::detail {

class Graph;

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

/// Whether a magnitude includes the rounding of the positions.
enum class Positions {
    rounded,
    /// Each linear function of them, such as x − x₀, counts as exact. The magnitudes then do not
    /// depend on the origin.
    exact,
};

/// Evaluates chosen outputs node by node, as they were written. For speed there is `Tape`.
class Evaluator {
public:
    Evaluator() = default;

    ROUTH_ENGINE
    Evaluator(const Graph& graph, const std::vector<Id>& outputs);

    ROUTH_ENGINE
    std::vector<Measured> operator()(const Point& point,
                                     Positions positions = Positions::rounded) const;

    /// The value of each of the `nodes`.
    ROUTH_ENGINE
    std::vector<Measured> values_of_nodes(const Point& point,
                                          Positions positions = Positions::rounded) const;

    /// The nodes that the outputs need, numbered afresh, and the outputs' places among them.
    const std::vector<Node>& nodes() const { return nodes_; }
    const std::vector<Id>& outputs() const { return outputs_; }

private:
    std::vector<Node> nodes_;
    std::vector<Id> outputs_;
};

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/expression/detail/evaluation.ipp>
#endif
