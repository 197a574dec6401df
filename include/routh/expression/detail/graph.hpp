#pragma once

#include <routh/expression/detail/node.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/numerics/heap.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace routh::detail {

/// An expression graph with hash-consing: equal subexpressions are one node. Constants are folded,
/// and numerical factors are moved outward, so that they merge and like terms are collected.
class Graph {
public:
    static constexpr Id zero = 0;
    static constexpr Id one = 1;

    Graph() {
        constant(0);
        constant(1);
    }

    std::size_t size() const { return nodes_.size(); }
    /// By value, because making a node moves the others.
    Node operator[](Id id) const { return nodes_[id]; }

    Id constant(double value) { return insert({Op::constant, {}, value == 0 ? 0 : value}); }

    [[gnu::noinline]] Id leaf(Op kind, std::size_t index = 0) {
        return insert({kind, {}, static_cast<double>(index), input_bit(kind)});
    }

    Id scale(double factor, Id a) {
        const auto [own, rest] = split(a);
        if (factor == 0 || own == 0 || rest == one) {
            return constant(factor == 0 ? 0 : factor * own);
        }
        return factor * own == 1 ? rest : insert({Op::scale, {rest}, factor * own});
    }

    Id add(Id a, Id b) {
        if (a == zero || b == zero) {
            return a == zero ? b : a;
        }
        if (split(b).second < split(a).second) {
            std::swap(a, b);
        }
        const auto [p, x] = split(a);
        const auto [q, y] = split(b);
        if (x == y) {
            // Coefficients that cancel to rounding give exactly zero, as for two weights in
            // balance.
            return std::abs(p + q) < 0x1p-51 * std::abs(p) ? zero : scale(p + q, x);
        }
        if (p == q && (is_pythagorean(x, y) || is_pythagorean(y, x))) {
            return constant(p);
        }
        if (std::abs(p) == std::abs(q) && std::isfinite(p)) {
            return scale(p, insert({Op::add, {x, scale(q / p, y)}}));
        }
        return insert({Op::add, {a, b}});
    }

    Id subtract(Id a, Id b) { return add(a, scale(-1, b)); }

    Id multiply(Id a, Id b) {
        const auto [p, x] = split(a);
        const auto [q, y] = split(b);
        if (p == 0 || q == 0) {
            return zero;
        }
        // Simplify √x · √x to x and |x| · |x| to x², or a squared norm would have no second
        // derivative at zero.
        for (const auto& [root, other] : {std::pair(x, y), std::pair(y, x)}) {
            const Id rest = is_root(root) ? cofactor(other, root) : zero;
            if (rest != zero) {
                return scale(p * q, plain_product(rest, square_of_root(root)));
            }
        }
        return scale(p * q, plain_product(x, y));
    }

    Id divide(Id a, Id b) { return multiply(a, reciprocal(b)); }

    Id reciprocal(Id a) {
        const auto [factor, rest] = split(a);
        return scale(1 / factor, rest == one ? one : insert({Op::reciprocal, {rest}}));
    }

    Id power(Id base, Id exponent) {
        const Node given = nodes_[exponent];
        const double twice = 2 * std::abs(given.number);
        if (given.op != Op::constant || twice > 128 || twice != std::floor(twice)) {
            return function(Op::pow, base, exponent);
        }
        const auto halves = static_cast<unsigned>(twice);
        Id result = halves % 2 == 1 ? function(Op::sqrt, base) : one;
        for (unsigned bits = halves / 2; bits != 0; bits /= 2) {
            result = bits % 2 == 1 ? multiply(result, base) : result;
            base = bits > 1 ? multiply(base, base) : base;
        }
        return given.number < 0 ? reciprocal(result) : result;
    }

    /// Any operation that has no member of its own.
    Id function(Op op, Id a, Id b = zero, Id c = zero) {
        if (op == Op::select && (b == c || a == zero || a == one)) {
            return a == zero ? c : b;
        }
        if (op == Op::quotient && a == zero) {
            return zero;
        }
        if ((nodes_[a].inputs | nodes_[b].inputs | nodes_[c].inputs) == 0) {
            return constant(apply(op, nodes_[a].number, nodes_[b].number, nodes_[c].number));
        }
        return insert({op, {a, b, c}});
    }

    /// Any operation but the leaves, `scale` and `rate`.
    Id make(Op op, const std::array<Id, 3>& operands) {
        const auto [a, b, c] = operands;
        switch (op) {
        case Op::add: return add(a, b);
        case Op::multiply: return multiply(a, b);
        case Op::reciprocal: return reciprocal(a);
        case Op::pow: return power(a, b);
        default: return function(op, a, b, c);
        }
    }

    /// Whether a node is select(c, 0, NaN) or select(c, NaN, 0). It is zero wherever it is defined,
    /// and so only bounds the domain of a sum, as the length of a string's strand does.
    bool is_domain_bound(Id id) const {
        const auto [a, b, c] = nodes_[id].operands;
        const Node& other = nodes_[b == zero ? c : b];
        return nodes_[id].op == Op::select && (b == zero || c == zero) &&
               other.op == Op::constant && std::isnan(other.number);
    }

    /// The nodes that the outputs need, in ascending order. If `are_bounds_zero`, those leave out
    /// each domain bound and what only it needs.
    std::vector<Id> needed_by(const std::vector<Id>& outputs, bool are_bounds_zero = false) const {
        // A node comes after its operands, so the search goes down from the last output. A heap
        // finds the next node while few are needed, and then a scan of all the rest is faster.
        std::vector<Id> order;
        Heap waiting;
        for (const Id output : outputs) {
            waiting.push(output);
        }
        std::vector<char> needed;
        while (!waiting.is_empty()) {
            const auto id = static_cast<Id>(waiting.pop());
            if (!needed.empty() || order.size() >= id / 64) {
                needed.resize(std::max(needed.size(), std::size_t{id} + 1));
                needed[id] = 1;
            } else if (!(are_bounds_zero && is_domain_bound(id))) {
                order.push_back(id);
                for (const Id operand : nodes_[id].operands) {
                    waiting.push(operand);
                }
            }
        }
        for (auto id = static_cast<Id>(needed.size()); id-- > 0;) {
            if (needed[id] != 0 && !(are_bounds_zero && is_domain_bound(id))) {
                order.push_back(id);
                for (const Id operand : nodes_[id].operands) {
                    needed[operand] = 1;
                }
            }
        }
        std::reverse(order.begin(), order.end());
        return order;
    }

    /// The kinds of leaf on which any of the outputs depends.
    unsigned inputs_of(const std::vector<Id>& outputs) const {
        unsigned inputs = 0;
        for (const Id output : outputs) {
            inputs |= nodes_[output].inputs;
        }
        return inputs;
    }

private:
    static constexpr Id vacant = ~Id{0};
    static constexpr std::size_t kept_users = 4;

    /// Splits a node into its numerical factor and the rest.
    std::pair<double, Id> split(Id id) const {
        const Node& node = nodes_[id];
        if (node.op == Op::constant || node.op == Op::scale) {
            return {node.number, node.op == Op::scale ? node.operands[0] : one};
        }
        return {1, id};
    }

    Id plain_product(Id a, Id b) {
        const auto [p, x] = split(a);
        const auto [q, y] = split(b);
        const auto [low, high] = std::minmax(x, y);
        return scale(p * q, low == one ? high : insert({Op::multiply, {low, high}}));
    }

    bool is_root(Id id) const { return nodes_[id].op == Op::sqrt || nodes_[id].op == Op::abs; }

    Id square_of_root(Id root) {
        const Id inner = nodes_[root].operands[0];
        return nodes_[root].op == Op::sqrt ? inner : plain_product(inner, inner);
    }

    /// `product` without `factor`, if it is that or a product of that and one other; else zero.
    Id cofactor(Id product, Id factor) const {
        const auto [a, b, unused] = nodes_[product].operands;
        if (nodes_[product].op == Op::multiply && (a == factor || b == factor)) {
            return a == factor ? b : a;
        }
        return product == factor ? one : zero;
    }

    /// Whether x is sin² and y is cos² of one angle.
    bool is_pythagorean(Id x, Id y) const {
        const Node& sine = nodes_[nodes_[x].operands[0]];
        const Node& cosine = nodes_[nodes_[y].operands[0]];
        const auto is_square = [](const Node& node) {
            return node.op == Op::multiply && node.operands[0] == node.operands[1];
        };
        return is_square(nodes_[x]) && is_square(nodes_[y]) && sine.op == Op::sin &&
               cosine.op == Op::cos && sine.operands == cosine.operands;
    }

    /// Whether an entry is vacant or has the node.
    bool ends_search(Id entry, const Node& node) const {
        return entry == vacant ||
               (nodes_[entry].op == node.op && nodes_[entry].operands == node.operands &&
                std::bit_cast<std::uint64_t>(nodes_[entry].number) ==
                    std::bit_cast<std::uint64_t>(node.number));
    }

    Id& hashed_entry_for(const Node& node) {
        const auto bits = std::bit_cast<std::uint64_t>(node.number);
        std::uint64_t hash = bits ^ (bits >> 32U) ^ static_cast<std::uint64_t>(node.op);
        for (const Id operand : node.operands) {
            hash = (hash * 0x9E3779B97F4A7C15ULL) + operand;
        }
        for (hash = (hash * 0x9E3779B97F4A7C15ULL) >> 32U;; ++hash) {
            if (Id& entry = table_[hash & (table_.size() - 1)]; ends_search(entry, node)) {
                return entry;
            }
        }
    }

    /// The entry that holds the node, or the vacant one that it must then take.
    Id& entry_for(const Node& node) {
        const auto [a, b, c] = node.operands;
        const std::size_t newest = std::max({a, b, c});
        for (std::size_t k = 0; k < kept_users && newest != zero; ++k) {
            if (Id& entry = users_[kept_users * newest + k]; ends_search(entry, node)) {
                return entry;
            }
        }
        if (2 * hashed_count_ >= table_.size()) {
            std::vector<Id> old(std::max<std::size_t>(64, 2 * table_.size()), vacant);
            old.swap(table_);
            for (const Id id : old) {
                if (id != vacant) {
                    hashed_entry_for(nodes_[id]) = id;
                }
            }
        }
        Id& entry = hashed_entry_for(node);
        hashed_count_ += entry == vacant ? 1 : 0;
        return entry;
    }

    Id insert(Node node) {
        Id& entry = entry_for(node);
        if (entry != vacant) {
            return entry;
        }
        for (std::size_t k = 0; k < operand_count(node.op); ++k) {
            node.inputs |= nodes_[node.operands[k]].inputs;
        }
        const Id id = entry = static_cast<Id>(nodes_.size());
        nodes_.push_back(node);
        for (std::size_t k = 0; k < kept_users; ++k) {
            users_.push_back(vacant);
        }
        return id;
    }

    std::vector<Node> nodes_;
    /// For each node, the first `kept_users` of which it is the newest operand. They are near each
    /// other in memory, whereas in a large graph each hashed lookup misses the cache.
    std::vector<Id> users_;
    /// The hash table of the other nodes, with open addressing and linear probing.
    std::vector<Id> table_;
    std::size_t hashed_count_ = 0;
};

inline std::vector<Id> concatenated(std::vector<Id> first, const std::vector<Id>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace routh::detail
