#pragma once

#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/term_sizes.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <vector>

namespace routh::detail {

/// One constraint's equation G a + b = 0, as nodes of a graph.
struct SymbolicRow {
    /// The row of G, and b.
    std::vector<Id> slopes;
    Id bias = Graph::zero;
    /// For each coordinate, the square of the slope's size: G_j² plus |∂G_j/∂q_j| times the size of
    /// the constraint's curved terms. Unlike G_j it does not vanish at a dead centre.
    std::vector<Id> sizes;
};

/// The `real_entries` at the system's or at unrelated values of the parameters.
template <class...>
std::vector<char> entries_ever_real(const Dynamics& dynamics) {
    std::vector<double> others = dynamics.parameters;
    double phase = 0;
    for (double& value : others) {
        phase += std::numbers::phi;
        value = (value == 0 ? 1 : value) * (1 + std::sin(phase * phase) / 4);
    }
    const Model& model = *dynamics.model;
    std::vector<char> real =
        model.constraints.real_entries(model.recording.graph, model.description.size, others);
    for (std::size_t k = 0; k < real.size(); ++k) {
        real[k] = real[k] != 0 ? real[k] : dynamics.real_entries()[k];
    }
    return real;
}

/// A system's constraints, in a copy of its graph. What is only rounding is made zero.
template <class...>
std::vector<SymbolicRow> symbolic_rows(const Dynamics& dynamics, Graph& g) {
    if (!dynamics.is_constrained()) {
        return {};
    }
    const ConstraintModel& constraints = dynamics.constraints();
    const std::vector<char> real = entries_ever_real(dynamics);
    const std::size_t entry_count = constraints.entries.size();
    const std::vector<Id> zeros(dynamics.description().size);
    std::vector<SymbolicRow> rows;
    std::vector<Id> lengths;
    for (std::size_t i = 0; i < constraints.kinds.size(); ++i) {
        rows.push_back(
            {zeros, real[entry_count + i] != 0 ? constraints.biases[i] : Graph::zero, zeros});
        lengths.push_back(sizes_of_terms(g, constraints.gaps[i])[1]);
    }
    for (std::size_t k = 0; k < entry_count; ++k) {
        const auto i = static_cast<std::size_t>(constraints.entries[k].row);
        const auto j = static_cast<std::size_t>(constraints.entries[k].column);
        if (real[entry_count + i] != 0) {
            const Id entry = constraints.entries[k].value;
            const Id slope = real[k] != 0 ? entry : Graph::zero;
            const Id bend = g.function(Op::abs, ForwardSweeps(g, {entry}).by(Op::position, j)[0]);
            rows[i].slopes[j] = slope;
            rows[i].sizes[j] = g.add(g.multiply(slope, slope), g.multiply(bend, lengths[i]));
        }
    }
    return rows;
}

/// For each coordinate, Σ (∂θ/∂q)² over the angles θ that it turns evenly in the constraints. It is
/// zero for one that turns none.
template <class...>
std::vector<Id> squared_turns(const Model& model, Graph& g) {
    std::vector<Id> angles;
    for (const Id id : g.needed_by(model.constraints.gaps)) {
        if (g[id].op == Op::sin || g[id].op == Op::cos) {
            angles.push_back(g[id].operands[0]);
        }
    }
    std::vector<Id> turns(model.description.size);
    for (const SparseEntry& entry : ForwardSweeps(g, angles).nonzeros(Op::position)) {
        if (g[entry.value].op == Op::constant) {
            Id& turn = turns[static_cast<std::size_t>(entry.column)];
            turn = g.add(turn, g.multiply(entry.value, entry.value));
        }
    }
    for (const Attitude& attitude : model.description.attitudes) {
        std::fill_n(turns.begin() + attitude.first, 4, g.constant(4));
    }
    return turns;
}

/// The squares of a row's slopes as shares of their sizes, added up. It vanishes at a dead centre.
/// Without masses to weigh them, only the angles can be taken together.
template <class...>
Id slope_share(const SymbolicRow& row, const std::vector<Id>& turns, Graph& g) {
    const Id smallest = g.constant((std::numeric_limits<double>::min)());
    Id shares = Graph::zero;
    Id of_angles = Graph::zero;
    Id size_of_angles = Graph::zero;
    for (std::size_t j = 0; j < turns.size(); ++j) {
        const Id square = g.multiply(row.slopes[j], row.slopes[j]);
        if (square != Graph::zero && g[square].op == Op::constant) {
            return Graph::one;
        }
        if (turns[j] == Graph::zero) {
            shares = g.add(shares, g.divide(square, g.add(row.sizes[j], smallest)));
        } else {
            of_angles = g.add(of_angles, g.divide(square, turns[j]));
            size_of_angles = g.add(size_of_angles, g.divide(row.sizes[j], turns[j]));
        }
    }
    return g.add(shares, g.divide(of_angles, g.add(size_of_angles, smallest)));
}

} // namespace routh::detail
