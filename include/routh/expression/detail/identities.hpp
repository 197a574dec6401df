#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

// Randomised identity testing: an expression is evaluated at many points, and each value compared
// with the rounding of its own terms. That recognises sin² + cos² = 1 and the like, which no
// simplifier does in every case.

namespace routh::detail {

inline bool is_noise(const Measured& number) {
    return is_finite(number.value) && is_rounding(number.value, 2 * number.magnitude);
}

/// A copy of some expressions, prepared for testing at random points. Constants become parameters,
/// so that none is folded before its rounding is measured. So do the outcomes of comparisons, which
/// each point draws at random, so that both branches are tested wherever the switch lies.
class TestBench {
public:
    TestBench(const Graph& source, const std::vector<Id>& given, std::size_t size,
              std::size_t multipliers, std::vector<double> parameters)
        : size_(size), multipliers_(multipliers), parameters_(std::move(parameters)) {
        std::vector<Id> copies(source.size());
        for (const Id id : source.needed_by(given)) {
            const auto [a, b, c] = source[id].operands;
            copies[id] = copy(source[id], {copies[a], copies[b], copies[c]});
        }
        for (const Id id : given) {
            outputs.push_back(copies[id]);
        }
    }

    /// The values of some of `graph`'s nodes, at each of the points.
    std::vector<std::vector<Measured>> sample(const std::vector<Id>& ids,
                                              std::size_t count = 24) const {
        constexpr std::array scales{1.0,  -1.0, 0.3, -3.0, -0.1, 30.0,
                                    1e-3, -1.0, 1e4, 3.0,  1e8,  -1e-6};
        const Evaluator evaluate(graph, ids);
        std::minstd_rand random;
        const auto share = [&random] {
            return static_cast<double>(random() % 1'000'003) / 1'000'003;
        };
        std::vector<double> values(3 * size_ + 1 + multipliers_);
        std::vector<double> parameters = parameters_;
        std::vector<std::vector<Measured>> samples;
        for (std::size_t k = 0; k < count; ++k) {
            // A negative scale draws values of either sign. Alternate passes keep all but q small,
            // since L may be defined only for bounded rates, as in relativity.
            const double scale = scales[k % scales.size()];
            for (std::size_t i = 0; i < values.size(); ++i) {
                const double reach = i >= size_ && k / scales.size() % 2 == 1
                                         ? 0.1 / std::max(1.0, std::abs(scale))
                                         : scale;
                values[i] = reach * (scale < 0 ? 2 * share() - 1 : 0.1 + 0.9 * share());
            }
            for (const std::size_t outcome : outcomes_) {
                parameters[outcome] = share() < 0.5 ? 0 : 1;
            }
            const double* const x = values.data();
            samples.push_back(evaluate(
                {x, x + size_, x[3 * size_], x + 2 * size_, parameters.data(), x + 3 * size_ + 1}));
        }
        return samples;
    }

    /// Whether the nodes are zero wherever they are defined, and are defined somewhere.
    bool vanish(const std::vector<Id>& ids) const {
        std::vector<char> is_seen(ids.size());
        for (const std::vector<Measured>& values : sample(ids)) {
            for (std::size_t i = 0; i < ids.size(); ++i) {
                if (is_finite(values[i].value + values[i].magnitude)) {
                    is_seen[i] = 1;
                    if (!is_noise(values[i])) {
                        return false;
                    }
                }
            }
        }
        return std::count(is_seen.begin(), is_seen.end(), 0) == 0;
    }

    /// The subexpressions whose effect sampling cannot see, and which a symmetry must therefore
    /// leave unchanged: the arguments of comparisons, and those of exp, tanh, sech and erf that are
    /// never below 3 in size at a test point.
    std::vector<Id> hidden_arguments() const {
        std::vector<Id> found = switches_;
        const auto samples = sample(fading_);
        for (std::size_t i = 0; i < fading_.size(); ++i) {
            if (std::none_of(samples.begin(), samples.end(),
                             [i](const auto& values) { return std::abs(values[i].value) < 3; })) {
                found.push_back(fading_[i]);
            }
        }
        return found;
    }

    Graph graph;
    std::vector<Id> outputs;

private:
    Id number(double value) {
        parameters_.push_back(value);
        return graph.leaf(Op::parameter, parameters_.size() - 1);
    }

    /// The parameter, 0 or 1, that stands for the sign of an argument. Equal arguments share it.
    Id outcome(Id argument) {
        const auto place = static_cast<std::size_t>(
            std::find(switches_.begin(), switches_.end(), argument) - switches_.begin());
        if (place == switches_.size()) {
            switches_.push_back(argument);
            outcomes_.push_back(parameters_.size());
            parameters_.push_back(0);
        }
        return graph.leaf(Op::parameter, outcomes_[place]);
    }

    Id copy(const Node& node, const std::array<Id, 3>& operands) {
        const auto [a, b, c] = operands;
        if (node.op == Op::constant) {
            return node.number == 0 ? Graph::zero : number(node.number);
        }
        if (operand_count(node.op) == 0) {
            return graph.leaf(node.op, node.index());
        }
        if (node.op == Op::scale) {
            return graph.multiply(number(node.number), a);
        }
        if ((node.inputs & moving_inputs) != 0) {
            if (node.op == Op::abs || node.op == Op::sign) {
                const Id sign = graph.subtract(graph.scale(2, outcome(a)), Graph::one);
                return node.op == Op::abs ? graph.multiply(sign, a) : sign;
            }
            if (is_stepwise(node.op)) {
                return outcome(graph.subtract(b, a));
            }
            if (node.op == Op::exp || node.op == Op::tanh || node.op == Op::sech ||
                node.op == Op::erf) {
                fading_.push_back(a);
            }
        }
        return graph.make(node.op, operands);
    }

    std::size_t size_;
    std::size_t multipliers_;
    std::vector<double> parameters_;
    /// The arguments of the comparisons, and the indices of the parameters for their outcomes.
    std::vector<Id> switches_;
    std::vector<std::size_t> outcomes_;
    /// The arguments of the functions that saturate: exp, tanh, sech and erf.
    std::vector<Id> fading_;
};

} // namespace routh::detail
