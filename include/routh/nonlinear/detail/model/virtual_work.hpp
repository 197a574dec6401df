#pragma once

#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/expr.hpp>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// Substitutes each held rate for the acceleration leaf that was its placeholder in the outputs.
inline std::vector<Id> with_real_rates(Graph& g, std::vector<Id> outputs,
                                       const std::vector<HeldRate>& held) {
    std::vector<Id> real(g.size());
    for (const Id id : g.needed_by(outputs)) {
        const Node node = g[id];
        const auto [a, b, c] = node.operands;
        if ((node.inputs & input_bit(Op::acceleration)) == 0) {
            real[id] = id;
        } else if (node.op == Op::acceleration) {
            real[id] = held[node.index()].rate;
        } else {
            real[id] = node.op == Op::scale ? g.scale(node.number, real[a])
                                            : g.make(node.op, {real[a], real[b], real[c]});
        }
    }
    for (Id& output : outputs) {
        output = real[output];
    }
    return outputs;
}

/// ∂L/∂q − d/dt ∂L/∂v without its accelerations, in d'Alembert's form.
///
/// Where L holds the rate u of a position r(q, t), two of Lagrange's terms cancel, and what is left
/// is −(d/dt ∂L/∂u) ∂r/∂q. The graph cannot see that, and would work out both.
/// Gives nothing if L has no such rate, or a `select` has one, since its position may be NaN where
/// it is not chosen.
inline std::vector<Id> forces_by_virtual_work(Recording& recording, const Expr& lagrangian) {
    Graph& g = recording.graph;
    std::vector<HeldRate> held;
    const Id value = Importer(recording, &held)(lagrangian);
    if (held.empty()) {
        return {};
    }
    for (const Id id : g.needed_by({value})) {
        if (g[id].op == Op::select && (g[id].inputs & input_bit(Op::acceleration)) != 0) {
            return {};
        }
    }
    const auto slopes = [&](Op leaf, std::size_t count) {
        return with_real_rates(g, gradient(g, {value}, {Graph::one}, leaf, count), held);
    };
    std::vector<Id> forces = slopes(Op::position, recording.size);
    std::vector<Id> momenta = slopes(Op::acceleration, held.size());
    momenta = concatenated(momenta, slopes(Op::velocity, recording.size));
    const std::vector<Id> changes =
        ForwardSweeps(g, momenta).along([&g](const Node& leaf) { return drift_of(g, leaf); });
    std::vector<Id> positions;
    positions.reserve(held.size());
    for (const HeldRate& one : held) {
        positions.push_back(one.position);
    }
    const std::vector<Id> inertial = gradient(g, positions, changes, Op::position, recording.size);
    for (std::size_t i = 0; i < forces.size(); ++i) {
        forces[i] = g.subtract(forces[i], g.add(inertial[i], changes[held.size() + i]));
    }
    return forces;
}

} // namespace routh::detail
