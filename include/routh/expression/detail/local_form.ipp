#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/local_form.hpp>
#include <routh/expression/detail/series_arithmetic.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

namespace routh::detail {

/// The series of every node, given their `values` at the point.
ROUTH_ENGINE
std::vector<Series> series_of_nodes(const std::vector<Node>& nodes,
                                    const std::vector<Measured>& values, const Departure& curve,
                                    std::size_t depth) {
    const auto change_of = [&curve](const Node& leaf) {
        const auto entry = [&leaf](const std::vector<Series>& changes) {
            return changes.empty() ? Series{} : changes[leaf.index()];
        };
        switch (leaf.op) {
        case Op::position: return entry(curve.q);
        case Op::velocity: return entry(curve.v);
        case Op::multiplier: return entry(curve.multipliers);
        case Op::time: return curve.time;
        default: return Series{};
        }
    };
    const SeriesArithmetic<> arithmetic(depth);
    std::vector<Series> series(nodes.size());
    std::vector<char> moves(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto [a, b, c] = nodes[i].operands;
        if (operand_count(nodes[i].op) > 0 && moves[a] + moves[b] + moves[c] > 0) {
            series[i] = arithmetic(nodes[i], series[a], series[b], series[c]);
            moves[i] = 1;
        } else {
            const Series change = change_of(nodes[i]);
            series[i] = arithmetic.sum(arithmetic.constant(values[i]), change);
            moves[i] = change.is_zero() ? 0 : 1;
        }
    }
    return series;
}

ROUTH_ENGINE
std::vector<Series> series_along(const Evaluator& outputs, const Point& point,
                                 const Departure& curve, std::size_t depth) {
    const std::vector<Series> all =
        series_of_nodes(outputs.nodes(), outputs.values_of_nodes(point), curve, depth);
    std::vector<Series> chosen(outputs.outputs().size());
    for (std::size_t k = 0; k < chosen.size(); ++k) {
        chosen[k] = all[outputs.outputs()[k]];
    }
    return chosen;
}

ROUTH_ENGINE
std::vector<Measured> limits_along(const Evaluator& outputs, const Point& point,
                                   const Departure& curve) {
    // Most limits show in the first terms. One of 0/0 needs a term for each power that cancels.
    constexpr std::size_t few_terms = 2;
    constexpr std::size_t many_terms = 8;
    std::vector<Series> series = series_along(outputs, point, curve, few_terms);
    if (std::any_of(series.begin(), series.end(), [](const Series& x) { return x.order <= 0; })) {
        series = series_along(outputs, point, curve, many_terms);
    }
    std::vector<Measured> limits = outputs(point);
    for (std::size_t k = 0; k < limits.size(); ++k) {
        // A series forgets the size of terms that have cancelled.
        const double cancelled = is_finite(limits[k].magnitude) ? limits[k].magnitude : 0;
        limits[k] = series[k].limit();
        limits[k].magnitude = limits[k].value == 0 ? cancelled : limits[k].magnitude;
    }
    return limits;
}

ROUTH_ENGINE
std::vector<char> analytic_nodes(const std::vector<Node>& nodes,
                                 const std::vector<Measured>& values) {
    std::vector<char> is_analytic(nodes.size(), 1);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto [a, b, c] = nodes[i].operands;
        if (operand_count(nodes[i].op) > 0 &&
            (nodes[i].inputs & (input_bit(Op::position) | input_bit(Op::velocity))) != 0 &&
            (is_singular(nodes[i].op, values[a], values[b]) || is_analytic[a] == 0 ||
             is_analytic[b] == 0 || is_analytic[c] == 0)) {
            is_analytic[i] = 0;
        }
    }
    return is_analytic;
}

ROUTH_ENGINE
bool is_singular_at(const Evaluator& outputs, const Point& point) {
    const std::vector<char> is_analytic =
        analytic_nodes(outputs.nodes(), outputs.values_of_nodes(point));
    return std::count(is_analytic.begin(), is_analytic.end(), 0) > 0;
}

/// The s at which a series has changed by `size`. It is infinite if the change is within the digits
/// that a user gives of the rates.
inline double distance_to_change(const Series& series, double size) {
    for (const auto& [power, coefficient] : series.terms) {
        if (power > 0 && size > 0 &&
            std::abs(coefficient.value) > tolerance::negligible * coefficient.magnitude) {
            return std::pow(size / std::abs(coefficient.value), 1 / power);
        }
    }
    return Series::infinity;
}

ROUTH_ENGINE
Scales scales_along(const Evaluator& outputs, const Point& point, const Departure& curve) {
    const std::vector<Measured> values = outputs.values_of_nodes(point);
    const std::vector<Series> series = series_of_nodes(outputs.nodes(), values, curve, 2);
    std::vector<double> scales;
    const auto add = [&scales](double scale) {
        const auto is_near = [scale](double other) {
            return scale < 10 * other && other < 10 * scale;
        };
        if (is_finite(scale) && std::none_of(scales.begin(), scales.end(), is_near)) {
            scales.push_back(scale);
        }
    };
    const auto changes = [&series](Id id) { return is_finite(distance_to_change(series[id], 1)); };
    bool may_switch = false;
    for (const Node& node : outputs.nodes()) {
        const auto [a, b, unused] = node.operands;
        // The argument of a transcendental function is a pure number.
        if (node.op >= Op::exp && node.op <= Op::atanh && node.op != Op::log) {
            add(distance_to_change(series[a], 1));
        }
        may_switch = may_switch || ((is_stepwise(node.op) || node.op == Op::abs) &&
                                    (changes(a) || (operand_count(node.op) > 1 && changes(b))));
    }
    double shortest = Series::infinity;
    for (const Id output : outputs.outputs()) {
        shortest = std::min(shortest, distance_to_change(series[output], values[output].magnitude));
    }
    add(shortest);
    return {scales, may_switch};
}

ROUTH_ENGINE
std::vector<Index> coupled_groups(const Evaluator& equations, Index size) {
    // A disjoint-set forest of the coordinates and then the nodes, in which the least is the root.
    const std::vector<Node>& nodes = equations.nodes();
    const auto count = static_cast<std::size_t>(size);
    std::vector<std::size_t> parents(count + nodes.size());
    std::iota(parents.begin(), parents.end(), std::size_t{0});
    const auto root_of = [&parents](std::size_t k) {
        while (parents[k] != k) {
            k = parents[k] = parents[parents[k]];
        }
        return k;
    };
    const auto join = [&](std::size_t member, std::size_t node) {
        if ((nodes[node].inputs & moving_inputs & ~input_bit(Op::time)) != 0) {
            const std::size_t a = root_of(member);
            const std::size_t b = root_of(count + node);
            parents[std::max(a, b)] = std::min(a, b);
        }
    };
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].op >= Op::position && nodes[i].op <= Op::acceleration) {
            join(nodes[i].index(), i);
        }
        for (std::size_t k = 0; k < operand_count(nodes[i].op); ++k) {
            join(count + i, nodes[i].operands[k]);
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        join(i, equations.outputs()[i]);
    }
    std::vector<Index> groups(count);
    for (std::size_t i = 0; i < count; ++i) {
        groups[i] = static_cast<Index>(root_of(i));
    }
    return groups;
}

} // namespace routh::detail
