#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/operation.hpp>

#include <cstddef>
#include <numbers>
#include <utility>
#include <vector>

namespace routh::detail {

/// f'(x) for the functions of one operand that `chain` does not treat itself.
inline Id slope(Graph& g, Id f) {
    const Id x = g[f].operands[0];
    const auto square = [&g](Id a) { return g.multiply(a, a); };
    const auto over_root = [&g](Id a) { return g.reciprocal(g.function(Op::sqrt, a)); };
    const auto one_less_square = [&] {
        return g.multiply(g.subtract(Graph::one, x), g.add(Graph::one, x));
    };
    switch (g[f].op) {
    case Op::reciprocal: return g.scale(-1, square(f));
    case Op::abs: return g.function(Op::sign, x);
    case Op::exp: return f;
    case Op::expm1: return g.function(Op::exp, x);
    case Op::log: return g.reciprocal(x);
    case Op::log1p: return g.reciprocal(g.add(Graph::one, x));
    case Op::erf:
        return g.scale(2 * std::numbers::inv_sqrtpi, g.function(Op::exp, g.scale(-1, square(x))));
    case Op::sin: return g.function(Op::cos, x);
    case Op::cos: return g.scale(-1, g.function(Op::sin, x));
    case Op::tan: return g.add(Graph::one, square(f));
    case Op::asin: return over_root(one_less_square());
    case Op::acos: return g.scale(-1, over_root(one_less_square()));
    case Op::atan: return g.reciprocal(g.add(Graph::one, square(x)));
    case Op::sinh: return g.function(Op::cosh, x);
    case Op::cosh: return g.function(Op::sinh, x);
    case Op::tanh: return square(g.function(Op::sech, x));
    case Op::sech: return g.scale(-1, g.multiply(f, g.function(Op::tanh, x)));
    case Op::asinh: return over_root(g.add(Graph::one, square(x)));
    case Op::acosh: return over_root(g.scale(-1, one_less_square()));
    case Op::atanh: return g.reciprocal(one_less_square());
    default: return Graph::zero;
    }
}

/// change × ∂f/∂(operand k): the chain rule, for both forward and reverse mode.
inline Id chain(Graph& g, Id f, std::size_t k, Id change) {
    const Node node = g[f];
    const auto [a, b, c] = node.operands;
    if (change == Graph::zero || is_stepwise(node.op)) {
        return Graph::zero;
    }
    switch (node.op) {
    case Op::scale: return g.scale(node.number, change);
    case Op::add: return change;
    case Op::multiply: return g.multiply(change, k == 0 ? b : a);
    case Op::sqrt: return g.scale(0.5, g.function(Op::quotient, change, f));
    case Op::cbrt: return g.scale(1.0 / 3, g.function(Op::quotient, change, g.multiply(f, f)));
    case Op::quotient:
        return k == 0 ? g.function(Op::quotient, change, b)
                      : g.scale(-1, g.function(Op::quotient, g.multiply(change, f), b));
    case Op::pow:
        // As a quotient, x^y log x is 0 at x = 0.
        return g.multiply(
            change, k == 0 ? g.multiply(b, g.power(a, g.subtract(b, Graph::one)))
                           : g.function(Op::quotient, f, g.reciprocal(g.function(Op::log, a))));
    case Op::atan2:
        return g.divide(g.multiply(change, k == 0 ? b : g.scale(-1, a)),
                        g.add(g.multiply(a, a), g.multiply(b, b)));
    default: return g.multiply(change, slope(g, f));
    }
}

/// The change of a node that is no leaf, from those of its operands.
inline Id tangent(Graph& g, Id f, const std::vector<Id>& changes) {
    const Node node = g[f];
    const auto [a, b, c] = node.operands;
    if (node.op == Op::select) {
        return g.function(Op::select, a, changes[b], changes[c]);
    }
    const Id first = chain(g, f, 0, changes[a]);
    return g.add(first, chain(g, f, 1, changes[b]));
}

/// Forward-mode differentiation of fixed outputs, by one sweep for each direction.
class ForwardSweeps {
public:
    ForwardSweeps(Graph& graph, std::vector<Id> outputs)
        : graph_(&graph), outputs_(std::move(outputs)), order_(graph.needed_by(outputs_)),
          changes_(graph.size()) {}

    /// The outputs' changes when each leaf changes by `seed(leaf)`.
    template <class Seed>
    std::vector<Id> along(const Seed& seed) {
        for (const Id id : order_) {
            const Node node = (*graph_)[id];
            changes_[id] =
                operand_count(node.op) == 0 ? seed(node) : tangent(*graph_, id, changes_);
        }
        std::vector<Id> result = outputs_;
        for (Id& id : result) {
            id = changes_[id];
        }
        return result;
    }

    /// The partial derivatives by one leaf.
    std::vector<Id> by(Op kind, std::size_t index = 0) {
        return along([=](const Node& leaf) {
            return leaf.op == kind && leaf.index() == index ? Graph::one : Graph::zero;
        });
    }

private:
    Graph* graph_;
    std::vector<Id> outputs_;
    std::vector<Id> order_;
    std::vector<Id> changes_;
};

/// A leaf's total time derivative, with the accelerations left out.
inline Id drift_of(Graph& g, const Node& leaf) {
    if (leaf.op == Op::position) {
        return g.leaf(Op::velocity, leaf.index());
    }
    return leaf.op == Op::time ? Graph::one : Graph::zero;
}

/// The same with the accelerations.
inline Id rate_of_leaf(Graph& g, const Node& leaf) {
    return leaf.op == Op::velocity ? g.leaf(Op::acceleration, leaf.index()) : drift_of(g, leaf);
}

/// Reverse-mode differentiation: Σ weight · ∂output/∂leaf for the `count` leaves of one kind. The
/// weights are not differentiated, so with velocities as the outputs and forces as the weights, the
/// gradient by v is the generalized force.
inline std::vector<Id> gradient(Graph& g, const std::vector<Id>& outputs,
                                const std::vector<Id>& weights, Op kind, std::size_t count) {
    const std::vector<Id> order = g.needed_by(outputs);
    std::vector<Id> pulls(g.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        pulls[outputs[i]] = g.add(pulls[outputs[i]], weights[i]);
    }
    const auto is_affected = [&](Id id) { return (g[id].inputs & input_bit(kind)) != 0; };
    std::vector<Id> result(count);
    std::vector<Id> branches;
    for (std::size_t place = order.size(); place-- > 0;) {
        const Id id = order[place];
        const Node node = g[id];
        if (pulls[id] == Graph::zero || !is_affected(id)) {
            continue;
        }
        if (node.op == kind) {
            result[node.index()] = pulls[id];
        } else if (node.op == Op::select) {
            branches.push_back(id);
            continue;
        }
        for (std::size_t k = 0; k < operand_count(node.op); ++k) {
            if (const Id operand = node.operands[k]; is_affected(operand)) {
                pulls[operand] = g.add(pulls[operand], chain(g, id, k, pulls[id]));
            }
        }
    }
    // Reverse mode would multiply a NaN in the branch not taken by zero, so each `select` is
    // differentiated in forward mode.
    ForwardSweeps sweeps(g, branches);
    for (std::size_t i = 0; i < count && !branches.empty(); ++i) {
        const std::vector<Id> slopes = sweeps.by(kind, i);
        for (std::size_t k = 0; k < branches.size(); ++k) {
            result[i] = g.add(result[i], g.multiply(pulls[branches[k]], slopes[k]));
        }
    }
    return result;
}

} // namespace routh::detail
