#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/nonlinear/detail/recursion/symbols.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

/// Rewrites sums of sums as chains, ((a + b c) + d e) + …, in which each product fuses with one
/// addition, and collects their like terms.
template <class...>
class SumChains {
public:
    /// The nodes before `first` stay as they are, since the order of a user's sum may matter.
    SumChains(Graph& graph, const std::vector<Id>& outputs, Id first)
        : graph_(&graph), first_(first), uses_(graph.size()), is_inner_(graph.size()),
          results_(graph.size()) {
        const std::vector<Id> order = graph.needed_by(outputs);
        for (const Id output : outputs) {
            uses_[base_of(output)] += 2;
        }
        for (const Id id : order) {
            count_operands(graph[id], id);
        }
        for (const Id id : order) {
            const Node node = graph[id];
            const auto [a, b, c] = node.operands;
            if (id < first || operand_count(node.op) == 0) {
                results_[id] = id;
            } else if (node.op == Op::scale) {
                results_[id] = graph.scale(node.number, results_[a]);
            } else if (node.op != Op::add) {
                results_[id] = graph.make(node.op, {results_[a], results_[b], results_[c]});
            } else if (!is_absorbed(id)) {
                results_[id] = chain(id);
            }
        }
    }

    /// The new form of an output.
    Id operator()(Id output) const { return results_[output]; }

private:
    Id base_of(Id id) const { return Symbol{graph_, id}.base(); }

    void count_operands(const Node& node, Id id) {
        for (std::size_t k = 0; k < operand_count(node.op) && node.op != Op::scale; ++k) {
            const Symbol operand{graph_, node.operands[k]};
            ++uses_[operand.base()];
            is_inner_[operand.base()] =
                node.op == Op::add && id >= first_ && std::abs(operand.factor()) == 1 ? 1 : 0;
        }
    }

    /// Whether a node is a sum that only one other sum needs.
    bool is_absorbed(Id id) const {
        return id >= first_ && (*graph_)[id].op == Op::add && uses_[id] == 1 && is_inner_[id] != 0;
    }

    /// Whether a term costs no multiplication of its own at the start of a chain.
    bool is_plain(Symbol term) const {
        return !term.moves() ||
               (std::abs(term.factor()) == 1 &&
                ((*graph_)[term.base()].op != Op::multiply || uses_[term.base()] > 1));
    }

    Id chain(Id root) {
        std::vector<Symbol> terms;
        std::vector<Symbol> sums{{graph_, root}};
        while (!sums.empty()) {
            const Symbol sum = sums.back();
            sums.pop_back();
            for (std::size_t k = 0; k < 2; ++k) {
                const Symbol term =
                    sum.factor() * Symbol{graph_, (*graph_)[sum.base()].operands[k]};
                (is_absorbed(term.base()) ? sums : terms).push_back(term);
            }
        }
        // What is fixed comes first, so that it is added up once. The rest is in the order of its
        // making, and so roughly in that in which it is known.
        std::sort(terms.begin(), terms.end(), [](Symbol a, Symbol b) {
            return std::pair(a.moves(), a.base()) < std::pair(b.moves(), b.base());
        });
        std::vector<Symbol> collected;
        for (const Symbol term : terms) {
            if (!collected.empty() && collected.back().base() == term.base()) {
                collected.back() = collected.back() + term;
            } else {
                collected.push_back(term);
            }
        }
        const auto plain = std::find_if(collected.begin(), collected.end(),
                                        [this](Symbol term) { return is_plain(term); });
        if (plain != collected.end()) {
            std::rotate(collected.begin(), plain, plain + 1);
        }
        Symbol sum;
        for (const Symbol term : collected) {
            sum = sum + term.factor() *
                            Symbol{graph_, term.constant() ? Graph::one : results_[term.base()]};
        }
        return sum.id;
    }

    Graph* graph_;
    Id first_;
    /// For each node, how many others use it or a multiple of it.
    std::vector<unsigned> uses_;
    /// Whether its last user adds or subtracts it.
    std::vector<char> is_inner_;
    std::vector<Id> results_;
};

} // namespace routh::detail
