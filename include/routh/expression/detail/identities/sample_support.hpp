#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities/evidence.hpp>
#include <routh/expression/detail/identities/leaves.hpp>
#include <routh/expression/detail/identities/sampler.hpp>
#include <routh/expression/detail/identities/working_ranges.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <vector>

namespace routh::detail {

/// An expression's algebraic skeleton: a polynomial in the variables, their sines and cosines, and
/// a new unknown for each other function. It tells how the expression depends on each of those.
template <class...>
struct Skeleton {
    Skeleton(Graph& graph, Id output, const Leaves& leaves) {
        const std::size_t first = leaves.multipliers + leaves.outcomes;
        const auto unknown = [&](Id function) {
            functions.push_back(function);
            return graph.leaf(Op::multiplier, first + functions.size() - 1);
        };
        std::vector<Id> copies(graph.size());
        for (const Id id : graph.needed_by({output})) {
            const Node node = graph[id];
            const auto [a, b, c] = node.operands;
            if (!moves(node) || operand_count(node.op) == 0) {
                copies[id] = id;
            } else if (node.op == Op::scale) {
                copies[id] = graph.scale(node.number, copies[a]);
            } else if (node.op == Op::quotient) {
                copies[id] = graph.multiply(copies[a], unknown(graph.reciprocal(b)));
            } else if (is_polynomial(node) || node.op == Op::sin || node.op == Op::cos) {
                copies[id] = graph.make(node.op, {copies[a], copies[b], copies[c]});
            } else {
                copies[id] = unknown(id);
            }
        }
        const std::vector<Id> all = gradient(graph, {copies[output]}, {Graph::one}, Op::multiplier,
                                             first + functions.size());
        slopes = Evaluator(graph, {all.data() + first, all.data() + all.size()});
    }

    /// The nodes that the unknowns stand for.
    std::vector<Id> functions;
    /// The derivatives by the unknowns, which are the multipliers after the outcomes.
    Evaluator slopes;
};

/// Whether test points support that an output is zero. It must be zero at each. And each function
/// on which its skeleton depends must be at work at one of them, with an effect that is well above
/// the output's rounding. So a bump that the points miss, or that is too weak for them, fails.
template <class...>
bool samples_support(Graph graph, Id output, const Leaves& leaves) {
    // The first rounds try to refute, and all of them to see the functions at work.
    constexpr std::size_t first_points = 2 * Sampler<>::round;
    constexpr std::size_t all_points = 12 * Sampler<>::round;
    const Skeleton<> skeleton(graph, output, leaves);
    const std::vector<Id>& functions = skeleton.functions;
    Sampler<> sampler(graph, concatenated(functions, {output}), leaves);
    WorkingRanges<> ranges(graph, sampler.order());
    std::set<std::size_t> unseen;
    std::vector<double> unknowns(functions.size());
    bool is_defined = false;
    for (std::size_t k = 0; k < all_points; ++k) {
        const std::vector<Measured>& values = sampler.next();
        const Measured result = values[output];
        if (!std::isnan(result.value) && !is_noise(result)) {
            return false;
        }
        is_defined = is_defined || is_noise(result);
        const bool is_first = k < first_points;
        if (!is_first && is_defined && unseen.empty()) {
            return true;
        }
        std::transform(functions.begin(), functions.end(), unknowns.begin(),
                       [&](Id id) { return is_first ? 0.5 + sampler.share() : values[id].value; });
        const std::vector<Measured> slopes = sampler.at_this_point(skeleton.slopes, unknowns);
        ranges.observe(values);
        if (is_first) {
            for (std::size_t i = 0; i < slopes.size(); ++i) {
                // A slope that overflows even at the first point, of size 1, is not known to be
                // zero.
                if ((k == 0 || is_finite(slopes[i].value)) && !is_noise(slopes[i])) {
                    unseen.insert(i);
                }
            }
        } else if (is_noise(result)) {
            const std::vector<char> works = ranges.at(values);
            std::erase_if(unseen, [&](std::size_t i) {
                const double effect = tolerance::distinct * slopes[i].value * unknowns[i];
                return works[functions[i]] != 0 && is_finite(effect) &&
                       !is_noise({effect, result.magnitude});
            });
        }
    }
    return false;
}

} // namespace routh::detail
