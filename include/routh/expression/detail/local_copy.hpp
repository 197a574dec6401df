#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/local_form.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

namespace routh::detail {

/// Copies of expressions that hold next to a point. Parameters and the time become numbers, and a
/// switch that is not at the point becomes its outcome. Sums that differ only by a factor, or in
/// the order of their terms, are one node, so that a product shows when it is a square.
template <class...>
class LocalCopy {
public:
    /// The coefficient of each term. That of `Graph::one` is the constant.
    using Sum = std::map<Id, double>;

    /// The outputs, with `rate(leaf)` in place of each velocity and acceleration. Every comparison
    /// that is left has zero as its first operand.
    template <class Rate>
    std::vector<Id> operator()(const Evaluator& source, const Point& point, const Rate& rate) {
        const std::vector<Node>& nodes = source.nodes();
        const std::vector<Measured> values = source.values_of_nodes(point);
        const std::vector<char> is_analytic = analytic_nodes(nodes, values);
        std::vector<Id> copies(nodes.size());
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            const Node& node = nodes[i];
            const auto [a, b, c] = node.operands;
            if (node.op == Op::velocity || node.op == Op::acceleration) {
                copies[i] = rate(node);
            } else if (node.op == Op::position) {
                copies[i] = graph.leaf(node.op, node.index());
            } else if (operand_count(node.op) == 0 ||
                       (is_stepwise(node.op) && is_analytic[i] != 0)) {
                copies[i] = graph.constant(values[i].value);
            } else {
                copies[i] = copy(node, {copies[a], copies[b], copies[c]});
            }
        }
        std::vector<Id> outputs = source.outputs();
        std::transform(outputs.begin(), outputs.end(), outputs.begin(),
                       [&copies](Id id) { return copies[id]; });
        return outputs;
    }

    /// a + factor · b.
    Id add(Id a, Id b, double factor = 1) {
        Sum sum = terms_of(a);
        collect(b, factor, sum);
        return node_of(std::move(sum));
    }

    Sum terms_of(Id id) const {
        Sum sum;
        collect(id, 1, sum);
        return sum;
    }

    Graph graph;

private:
    Id copy(const Node& node, const std::array<Id, 3>& operands) {
        const auto [a, b, c] = operands;
        switch (node.op) {
        case Op::scale: return graph.scale(node.number, a);
        case Op::add: return add(a, b);
        case Op::less:
        case Op::less_equal:
        case Op::equal: return graph.function(node.op, Graph::zero, add(b, a, -1));
        case Op::abs: return graph.function(node.op, graph.scale(sign_of_factor(a), a));
        case Op::sign:
        case Op::cbrt:
        case Op::erf:
        case Op::sin:
        case Op::atan:
        case Op::tanh:
            // These are odd, and show it, so that a force and its reaction share their term.
            return graph.scale(sign_of_factor(a),
                               graph.function(node.op, graph.scale(sign_of_factor(a), a)));
        default: return graph.make(node.op, operands);
        }
    }

    double sign_of_factor(Id id) const {
        return graph[id].op == Op::scale && graph[id].number < 0 ? -1 : 1;
    }

    void collect(Id first, double first_factor, Sum& sum) const {
        std::vector<std::pair<Id, double>> pending{{first, first_factor}};
        while (!pending.empty()) {
            const auto [id, factor] = pending.back();
            pending.pop_back();
            const Node node = graph[id];
            if (node.op == Op::add) {
                pending.emplace_back(node.operands[0], factor);
                pending.emplace_back(node.operands[1], factor);
            } else if (node.op == Op::scale) {
                pending.emplace_back(node.operands[0], factor * node.number);
            } else {
                const bool is_number = node.op == Op::constant;
                const double share = is_number ? factor * node.number : factor;
                double& total = sum[is_number ? Graph::one : id];
                total = unless_rounding(total + share, std::abs(total) + std::abs(share));
            }
        }
        std::erase_if(sum, [](const auto& term) { return term.second == 0; });
    }

    Id node_of(Sum sum) {
        if (sum.empty()) {
            return Graph::zero;
        }
        const auto [last, factor] = *std::prev(sum.end());
        for (auto& term : sum) {
            term.second /= factor;
        }
        const auto is_same = [](const auto& x, const auto& y) {
            return x.first == y.first && is_rounding(x.second - y.second, std::abs(x.second));
        };
        std::vector<std::pair<Sum, Id>>& known = sums_[last];
        for (const auto& [other, id] : known) {
            if (std::equal(sum.begin(), sum.end(), other.begin(), other.end(), is_same)) {
                return graph.scale(factor, id);
            }
        }
        Id id = Graph::zero;
        for (const auto& [term, coefficient] : sum) {
            id = graph.add(id, graph.scale(coefficient, term));
        }
        known.emplace_back(std::move(sum), id);
        return graph.scale(factor, id);
    }

    /// The sums that have a node, by their last term, whose coefficient is 1.
    std::map<Id, std::vector<std::pair<Sum, Id>>> sums_;
};

} // namespace routh::detail
