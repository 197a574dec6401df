#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities.hpp>
#include <routh/expression/detail/identities/algebra.hpp>
#include <routh/expression/detail/identities/expanded_form.hpp>
#include <routh/expression/detail/identities/factored_form.hpp>
#include <routh/expression/detail/identities/sample_support.hpp>
#include <routh/expression/detail/identities/sampler.hpp>
#include <routh/numerics/lexicographic.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
TestBench::TestBench(const Graph& source, const std::vector<Id>& given, std::size_t size,
                     std::size_t multipliers, std::vector<double> parameters)
    : leaves_{size, multipliers, std::move(parameters)} {
    std::vector<Id> copies(source.size());
    for (const Id id : source.needed_by(given, true)) {
        const auto [a, b, c] = source[id].operands;
        copies[id] = copy(source[id], {copies[a], copies[b], copies[c]});
        // √(k x²) switches where x is zero, as |x| does.
        const Node radicand = source[source[a].op == Op::scale ? source[a].operands[0] : a];
        if (source[id].op == Op::sqrt && moves(radicand) && radicand.op == Op::multiply &&
            radicand.operands[0] == radicand.operands[1]) {
            outcomes(copies[radicand.operands[0]]);
        }
    }
    for (const Id id : given) {
        outputs.push_back(copies[id]);
    }
}

ROUTH_ENGINE
Evidence TestBench::evidence(const std::vector<Id>& ids) const {
    Algebra<> algebra;
    FactoredForm<> factored(algebra, graph, ids, leaves_);
    std::vector<Id> open = ids;
    std::erase_if(open, [&](Id id) { return factored(id).empty(); });
    if (!open.empty()) {
        for (const std::vector<Measured>& values : sample(open, Sampler<>::round)) {
            if (std::any_of(values.begin(), values.end(), [](const Measured& value) {
                    return !std::isnan(value.value) && !is_noise(value);
                })) {
                return Evidence::none;
            }
        }
    }

    const bool was_in_doubt = algebra.is_in_doubt();
    ExpandedForm<> expanded(algebra);
    std::vector<Id> unproved;
    for (const Id id : open) {
        const Terms rest = expanded.numerator(expanded(factored(id)));
        if (expanded.is_surely_nonzero(rest)) {
            return Evidence::none;
        }
        if (!expanded.is_surely_zero(rest)) {
            unproved.push_back(id);
        }
    }
    for (const Id id : was_in_doubt ? ids : unproved) {
        if (id != Graph::zero && !samples_support(graph, id, leaves_)) {
            return Evidence::none;
        }
    }
    return was_in_doubt || !unproved.empty() ? Evidence::sampled : Evidence::proved;
}

ROUTH_ENGINE
TestBench::Rows TestBench::sample(const std::vector<Id>& ids, std::size_t count) const {
    Sampler<> sampler(graph, ids, leaves_);
    Rows rows(count, std::vector<Measured>(ids.size()));
    for (std::vector<Measured>& row : rows) {
        const std::vector<Measured>& values = sampler.next();
        std::transform(ids.begin(), ids.end(), row.begin(), [&](Id id) { return values[id]; });
    }
    return rows;
}

ROUTH_ENGINE
TestBench::Rows TestBench::coefficients(const std::vector<std::vector<Id>>& lists,
                                        bool multiplies_out) const {
    std::vector<Id> all;
    for (const std::vector<Id>& list : lists) {
        all = concatenated(std::move(all), list);
    }
    Algebra<> algebra;
    FactoredForm<> factored(algebra, graph, all, leaves_);
    std::vector<Terms> forms(all.size());
    std::transform(all.begin(), all.end(), forms.begin(), [&](Id id) { return factored(id); });
    if (multiplies_out) {
        ExpandedForm<> expanded(algebra);
        std::transform(forms.begin(), forms.end(), forms.begin(),
                       [&](const Terms& form) { return expanded(form); });
        if (algebra.has_failed()) {
            return {};
        }
    }
    // Each product in each place of the lists has two rows, for its real and imaginary parts.
    Rows rows;
    std::map<std::pair<std::size_t, Powers>, std::size_t, Lexicographic> first_rows;
    for (std::size_t i = 0; i < forms.size(); ++i) {
        const std::size_t k = i / lists[0].size();
        for (const auto& [powers, coefficient] : forms[i]) {
            const std::size_t row =
                first_rows.try_emplace({i % lists[0].size(), powers}, rows.size()).first->second;
            rows.resize(std::max(rows.size(), row + 2), std::vector<Measured>(lists.size()));
            rows[row][k] = {coefficient.value.real(), coefficient.magnitude};
            rows[row + 1][k] = {coefficient.value.imag(), coefficient.magnitude};
        }
    }
    return rows;
}

ROUTH_ENGINE
Id TestBench::number(double value) {
    leaves_.parameters.push_back(value);
    return graph.leaf(Op::parameter, leaves_.parameters.size() - 1);
}

ROUTH_ENGINE
std::array<Id, 2> TestBench::outcomes(Id argument) {
    const auto place = static_cast<std::size_t>(
        std::find(switches_.begin(), switches_.end(), argument) - switches_.begin());
    if (place == switches_.size()) {
        switches_.push_back(argument);
        leaves_.outcomes += 2;
    }
    const std::size_t first = leaves_.multipliers + 2 * place;
    return {graph.leaf(Op::multiplier, first), graph.leaf(Op::multiplier, first + 1)};
}

ROUTH_ENGINE
Id TestBench::copy(const Node& node, const std::array<Id, 3>& operands) {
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
    if (!moves(node) || (node.op != Op::abs && !is_stepwise(node.op))) {
        return graph.make(node.op, operands);
    }
    const auto [positive, tie] = outcomes(operand_count(node.op) == 1 ? a : graph.subtract(b, a));
    const Id side = graph.subtract(graph.scale(2, positive), Graph::one);
    switch (node.op) {
    case Op::abs: return graph.multiply(side, a);
    case Op::sign: return side;
    case Op::less: return positive;
    case Op::less_equal: return graph.function(Op::select, positive, Graph::one, tie);
    default: return graph.function(Op::select, positive, Graph::zero, tie);
    }
}

} // namespace routh::detail
