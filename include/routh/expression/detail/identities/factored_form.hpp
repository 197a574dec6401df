#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities/algebra.hpp>
#include <routh/expression/detail/identities/constants.hpp>
#include <routh/expression/detail/identities/leaves.hpp>

#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Nodes of a graph as sums of products, in which no sum is multiplied out: it becomes a bracket.
///
/// That takes a time in proportion to the graph, and proves most symmetries of a mechanism of any
/// size. A rotation takes each vector (x, y) to (−y, x), so x x' + y y' becomes −[x][y] + [y][x].
template <class...>
class FactoredForm {
public:
    FactoredForm(Algebra<>& algebra, const Graph& graph, const std::vector<Id>& outputs,
                 const Leaves& leaves)
        : algebra_(&algebra), graph_(&graph), leaves_(&leaves),
          constants_(constants_in(graph, outputs, leaves)) {}

    /// One of the outputs.
    const Terms& operator()(Id output) {
        std::vector<Id> pending{output};
        while (!known_.contains(output)) {
            const Id id = pending.back();
            if (const std::optional<Id> operand = missing_operand((*graph_)[id])) {
                pending.push_back(*operand);
            } else {
                known_[id] = value_of(id);
                pending.pop_back();
            }
        }
        return known_[output];
    }

private:
    using Kind = Generator::Kind;

    /// A longer sum becomes a bracket, or the partial sums of n terms would take n² of memory.
    static constexpr std::size_t most_terms = 256;

    static bool is_constant(const Terms& terms) {
        return terms.size() == 1 && terms.begin()->first.empty();
    }

    bool is_zero(Id id) const { return known_.contains(id) && known_.at(id).empty(); }

    /// The operands that a node needs, as far as is known yet. What multiplies a zero is skipped.
    std::vector<Id> needs(const Node& node) const {
        const auto [a, b, c] = node.operands;
        if ((node.op == Op::multiply && (is_zero(a) || is_zero(b))) ||
            (node.op == Op::quotient && is_zero(a)) || (!moves(node) && !is_polynomial(node))) {
            return {};
        }
        if (node.op == Op::multiply && moves((*graph_)[a])) {
            // In a derivative, the constant or the later factor is the one that may be zero.
            return {b, a};
        }
        if (node.op == Op::select && !moves((*graph_)[a])) {
            return {constants_[a].value != 0 ? b : c};
        }
        return {node.operands.data(), node.operands.data() + operand_count(node.op)};
    }

    std::optional<Id> missing_operand(const Node& node) const {
        for (const Id operand : needs(node)) {
            if (!known_.contains(operand)) {
                return operand;
            }
        }
        return std::nullopt;
    }

    Terms value_of(Id id) {
        const Node node = (*graph_)[id];
        const std::vector<Id> operands = needs(node);
        if (operands.empty() && !moves(node) && node.op != Op::multiply) {
            const auto [value, magnitude] = constants_[id];
            return algebra_->constant({value, magnitude, std::abs(value)});
        }
        if (operand_count(node.op) == 0) {
            return algebra_->make({leaves_->is_outcome(node) ? Kind::outcome : Kind::variable,
                                   node.op, node.index()});
        }
        if (operands.empty()) {
            return {};
        }
        const Terms& a = known_[operands.front()];
        const Terms& b = known_[operands.back()];
        switch (node.op) {
        case Op::scale: return times(algebra_->constant(node.number), a);
        case Op::add: return sum(a, b);
        case Op::multiply: return times(a, b);
        case Op::quotient: return times(a, algebra_->power(b, -1));
        case Op::select: return operands.size() == 1 ? a : selected(a, known_[operands[1]], b);
        case Op::pow:
            if (!moves((*graph_)[node.operands[1]])) {
                return algebra_->power(a, algebra_->known_exponent(constants_[node.operands[1]]));
            }
            [[fallthrough]];
        case Op::atan2: return algebra_->make({.kind = Kind::node, .index = id});
        default: return function(node.op, a);
        }
    }

    Terms function(Op op, const Terms& a) {
        const auto call = [&](Op own, double exponent = 1) {
            return algebra_->make({Kind::function, own, 0, a}, exponent);
        };
        switch (op) {
        case Op::reciprocal: return algebra_->power(a, -1);
        case Op::sqrt: return algebra_->power(a, 0.5);
        case Op::cbrt: return algebra_->power(a, 1.0 / 3);
        case Op::expm1: return sum(call(Op::exp), algebra_->constant(-1));
        case Op::tan: return times(call(Op::sin), call(Op::cos, -1));
        case Op::tanh: return times(call(Op::sinh), call(Op::cosh, -1));
        case Op::sech: return call(Op::cosh, -1);
        default: return call(op);
        }
    }

    Terms sum(const Terms& a, const Terms& b) {
        Terms all = algebra_->sum(a, b);
        return all.size() > most_terms ? algebra_->power(all, 1) : all;
    }

    Terms times(const Terms& a, const Terms& b) {
        if (is_constant(a) || is_constant(b)) {
            return algebra_->product(a, b);
        }
        return algebra_->product(algebra_->power(a, 1), algebra_->power(b, 1));
    }

    /// For a condition that is 0 or 1.
    Terms selected(const Terms& condition, const Terms& when, const Terms& otherwise) {
        const Terms opposite = algebra_->difference(algebra_->constant(1), condition);
        return sum(times(condition, when), times(opposite, otherwise));
    }

    Algebra<>* algebra_;
    const Graph* graph_;
    const Leaves* leaves_;
    std::vector<Measured> constants_;
    std::map<Id, Terms> known_;
};

} // namespace routh::detail
