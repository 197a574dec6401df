#pragma once

#include <routh/expression/detail/graph.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>

// Arithmetic on the nodes of a graph, with the operators of numbers.

namespace routh::detail {

/// A node together with its graph. By default it is zero, which needs no graph.
struct Symbol {
    bool is_zero() const { return id == Graph::zero; }
    bool moves() const { return !is_zero() && ((*graph)[id].inputs & moving_inputs) != 0; }

    /// The number, if this is a constant.
    std::optional<double> constant() const {
        return base() == Graph::one ? std::optional(factor()) : std::nullopt;
    }

    /// The node is `factor` times the node `base`.
    double factor() const {
        if (is_zero()) {
            return 0;
        }
        return base() == id && id != Graph::one ? 1 : (*graph)[id].number;
    }
    Id base() const {
        if (is_zero() || (*graph)[id].op == Op::constant) {
            return Graph::one;
        }
        return (*graph)[id].op == Op::scale ? (*graph)[id].operands[0] : id;
    }

    Graph* graph = nullptr;
    Id id = Graph::zero;
};

template <class...>
Symbol operator*(double factor, Symbol a) {
    return a.is_zero() ? a : Symbol{a.graph, a.graph->scale(factor, a.id)};
}

template <class...>
Symbol operator*(Symbol a, Symbol b) {
    return a.is_zero() || b.is_zero() ? Symbol{} : Symbol{a.graph, a.graph->multiply(a.id, b.id)};
}

template <class...>
Symbol operator-(Symbol a) {
    return -1 * a;
}

/// The sign is taken out of the sum, so that a + b and −a − b share their node.
template <class...>
Symbol operator+(Symbol a, Symbol b) {
    if (a.is_zero() || b.is_zero()) {
        return a.is_zero() ? b : a;
    }
    const double sign = (a.base() < b.base() ? a : b).factor() < 0 ? -1 : 1;
    return sign * Symbol{a.graph, a.graph->add((sign * a).id, (sign * b).id)};
}

template <class...>
Symbol operator-(Symbol a, Symbol b) {
    return a + -b;
}

using SymbolVector = std::array<Symbol, 3>;
/// Row after row.
using SymbolMatrix = std::array<SymbolVector, 3>;

/// The two axes that follow an axis, in the cycle x, y, z.
constexpr std::array<std::size_t, 2> axes_after(std::size_t axis) {
    return {(axis + 1) % 3, (axis + 2) % 3};
}

template <class Entry>
std::array<Entry, 3>
operator+(const std::array<Entry, 3>& a,
          const std::array<Entry, 3>& b) requires(std::is_same_v<Entry, Symbol> ||
                                                  std::is_same_v<Entry, SymbolVector>) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

template <class...>
SymbolVector operator*(Symbol factor, const SymbolVector& a) {
    return {factor * a[0], factor * a[1], factor * a[2]};
}

template <class...>
SymbolVector operator*(double factor, const SymbolVector& a) {
    return {factor * a[0], factor * a[1], factor * a[2]};
}

template <class...>
SymbolVector operator-(const SymbolVector& a, const SymbolVector& b) {
    return a + -1 * b;
}

template <class...>
Symbol inner(const SymbolVector& a, const SymbolVector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class...>
SymbolVector cross(const SymbolVector& a, const SymbolVector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <class...>
bool moves(const SymbolVector& a) {
    return a[0].moves() || a[1].moves() || a[2].moves();
}

template <class...>
SymbolVector column(const SymbolMatrix& a, std::size_t j) {
    return {a[0][j], a[1][j], a[2][j]};
}

template <class...>
SymbolMatrix transpose(const SymbolMatrix& a) {
    return {column(a, 0), column(a, 1), column(a, 2)};
}

template <class...>
SymbolVector operator*(const SymbolMatrix& a, const SymbolVector& b) {
    return {inner(a[0], b), inner(a[1], b), inner(a[2], b)};
}

template <class...>
SymbolMatrix operator*(const SymbolMatrix& a, const SymbolMatrix& b) {
    const SymbolMatrix columns = transpose(b);
    return {columns * a[0], columns * a[1], columns * a[2]};
}

/// A matrix with its upper triangle mirrored into the lower.
template <class...>
SymbolMatrix mirrored(SymbolMatrix a) {
    a[1][0] = a[0][1];
    a[2][0] = a[0][2];
    a[2][1] = a[1][2];
    return a;
}

/// A number times the identity.
inline SymbolMatrix isotropic(Symbol value) {
    return {{{value, {}, {}}, {{{}, value, {}}}, {{{}, {}, value}}}};
}

} // namespace routh::detail
