#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/expression/detail/printing/atoms.hpp>
#include <routh/expression/detail/printing/polynomial.hpp>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// Outputs of a graph multiplied out into polynomials, or, if that is too long, into short ones
/// that contain brackets.
class Expansion {
public:
    /// Parameters, then coordinates, come first among the atoms, which fixes the order of factors.
    Expansion(const Graph& graph, const std::vector<Id>& outputs, std::size_t size,
              std::size_t parameter_count) {
        for (const bool in_full : {true, false}) {
            atoms = {};
            for (std::size_t i = 0; i < parameter_count; ++i) {
                atoms.number(Op::parameter, i, {});
            }
            for (const Op kind : {Op::position, Op::velocity, Op::acceleration}) {
                for (std::size_t i = 0; i < size; ++i) {
                    atoms.number(kind, i, {});
                }
            }
            is_full = in_full;
            if (expand(graph, outputs)) {
                return;
            }
        }
    }

    Atoms atoms;
    std::vector<Polynomial> polynomials;
    bool is_full = true;

private:
    /// Limits on an expansion in full: the terms of one output, and those formed on the way.
    static constexpr std::size_t most_terms = 80;
    static constexpr std::size_t most_work = 200'000;
    /// In a partial expansion, a sum of more terms than this becomes a bracket.
    static constexpr std::size_t loose_terms = 3;

    bool expand(const Graph& graph, const std::vector<Id>& outputs) {
        std::vector<Polynomial> values(graph.size());
        std::size_t work = 0;
        for (const Id id : graph.needed_by(outputs, true)) {
            const Node node = graph[id];
            const auto [a, b, c] = node.operands;
            work += node.op == Op::multiply ? values[a].size() * values[b].size()
                                            : values[a].size() + values[b].size();
            if (is_full && work > most_work) {
                return false;
            }
            values[id] = value_of(node, values[a], values[b], values[c]);
            if (!is_full && values[id].size() > loose_terms) {
                values[id] = atoms.make(Op::add, {values[id]});
            }
        }
        polynomials.clear();
        for (const Id output : outputs) {
            polynomials.push_back(atoms.folded(values[output]));
            if (is_full && polynomials.back().size() > most_terms) {
                return false;
            }
        }
        return true;
    }

    Polynomial value_of(const Node& node, const Polynomial& a, const Polynomial& b,
                        const Polynomial& c) {
        switch (node.op) {
        case Op::constant: return term({}, node.number);
        case Op::scale: return sum_of({}, a, node.number);
        case Op::add: return sum_of(a, b);
        case Op::multiply: return product_of(a, b);
        case Op::reciprocal: return reciprocal(a);
        case Op::quotient: return product_of(a, reciprocal(b));
        case Op::sin:
        case Op::cos: return atoms.circular(node.op, a);
        default: break;
        }
        if (operand_count(node.op) == 0) {
            return term({{atoms.number(node.op, node.index(), {}), 1}});
        }
        std::vector<Polynomial> arguments{atoms.folded(a), b, c};
        arguments.resize(operand_count(node.op));
        return atoms.make(node.op, arguments);
    }

    Polynomial reciprocal(const Polynomial& denominator) {
        const Polynomial folded = atoms.folded(denominator);
        if (folded.size() != 1) {
            return atoms.make(Op::add, {folded}, -1);
        }
        return term(times({}, folded.begin()->first, -1), 1 / folded.begin()->second);
    }
};

} // namespace routh::detail
