#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/operation.hpp>

#include <array>
#include <cstddef>
#include <numbers>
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

/// The change of a node that is no leaf, from those of its operands, which are at the given places.
inline Id tangent(Graph& g, Id f, const std::array<Id, 3>& places, const std::vector<Id>& changes) {
    const auto [a, b, c] = places;
    if (g[f].op == Op::select) {
        return g.function(Op::select, g[f].operands[0], changes[b], changes[c]);
    }
    const Id first = chain(g, f, 0, changes[a]);
    return g.add(first, chain(g, f, 1, changes[b]));
}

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

} // namespace routh::detail
