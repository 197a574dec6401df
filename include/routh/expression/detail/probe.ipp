#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/probe.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/expr.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace routh::detail {

ROUTH_ENGINE
double probe(const Expr& expr) {
    Recording recording;
    recording.size = recording.multiplier_count = std::numeric_limits<std::size_t>::max();
    const Id output = Importer(recording)(expr);
    std::vector<double> values;
    for (const Id id : recording.graph.needed_by({output})) {
        const Node node = recording.graph[id];
        while ((node.op == Op::position || node.op == Op::velocity || node.op == Op::multiplier) &&
               values.size() <= node.index()) {
            values.push_back(0.1 + std::fmod(0.1618 * static_cast<double>(values.size() + 1), 0.3));
        }
    }
    const Point point{
        values.data(), values.data(), 0.37, nullptr, recording.parameter_values.data(),
        values.data()};
    return Evaluator(recording.graph, {output})(point)[0].value;
}

ROUTH_ENGINE
bool folds_to_number(const Expr& expr) {
    Recording recording;
    recording.size = recording.multiplier_count = std::numeric_limits<std::size_t>::max();
    const Id output = Importer(recording)(expr);
    return recording.graph[output].op == Op::constant;
}

} // namespace routh::detail
