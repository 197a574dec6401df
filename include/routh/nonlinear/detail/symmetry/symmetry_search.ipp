#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/symmetry/null_directions.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/nonlinear/detail/symmetry/test_benches.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

/// The directions z with c·z = 0 at all test points, for each row c of `size` expressions in
/// `entries`, and with z = 0 at the `still` coordinates.
ROUTH_ENGINE
Directions directions_across(const TestBench& bench, const std::vector<Id>& entries,
                             std::size_t size, const std::vector<Index>& still) {
    std::vector<NullDirections::Row> rows;
    const auto forbid = [&](std::size_t coordinate) {
        rows.emplace_back(size)[coordinate] = {1, 1};
    };
    for (const Index coordinate : still) {
        forbid(static_cast<std::size_t>(coordinate));
    }
    const auto samples = bench.sample(entries, 24 + 2 * size);
    for (std::size_t first = 0; first < entries.size(); first += size) {
        std::size_t seen = 0;
        for (const std::vector<Measured>& values : samples) {
            NullDirections::Row row(&values[first], &values[first] + size);
            if (std::all_of(row.begin(), row.end(),
                            [](const Measured& x) { return is_finite(x.value + x.magnitude); })) {
                ++seen;
                if (!std::all_of(row.begin(), row.end(), is_noise)) {
                    rows.push_back(std::move(row));
                }
            }
        }
        // A row that is finite at too few points excludes all its structurally nonzero coordinates.
        for (std::size_t j = 0; j < size && seen <= size; ++j) {
            if (entries[first + j] != Graph::zero) {
                forbid(j);
            }
        }
    }
    return NullDirections(std::move(rows), size).directions();
}

/// Appends ∂output/∂leaf for each output.
ROUTH_ENGINE
void add_gradients(Graph& g, const std::vector<Id>& outputs, Op leaf, std::size_t size,
                   std::vector<Id>& entries) {
    for (const Id output : outputs) {
        if ((g[output].inputs & input_bit(leaf)) != 0) {
            entries =
                concatenated(std::move(entries), gradient(g, {output}, {Graph::one}, leaf, size));
        }
    }
}

ROUTH_ENGINE
Directions symmetries_of(const BoundModel& dynamics, const std::vector<Index>& still) {
    const Model& model = *dynamics.model;
    const std::size_t size = model.description.size;
    if (!dynamics.callbacks.empty()) {
        return {Eigen::MatrixXd(size, 0), {}};
    }
    const ConstraintModel& constraints = model.constraints;
    // The loads' speeds and forces and the constraints' speeds, then the terms that need only be
    // invariant: the gaps, the limits of friction and L.
    std::vector<Id> given = concatenated(model.load_speeds, model.load_forces);
    given = concatenated(concatenated(given, constraints.speeds), constraints.gaps);
    given.insert(given.end(), constraints.laws.begin() + static_cast<Index>(size),
                 constraints.laws.end());
    given.push_back(model.lagrangian);
    TestBench bench = bench_for(dynamics, model.recording.graph, given);
    const auto part = [&bench](std::size_t first, std::size_t end) {
        return std::vector<Id>(bench.outputs.data() + first, bench.outputs.data() + end);
    };
    const std::size_t loads = model.load_speeds.size();
    Graph& g = bench.graph;
    const std::vector<Id> applied =
        gradient(g, part(0, loads), part(loads, 2 * loads), Op::velocity, size);
    std::vector<Id> entries = applied;
    add_gradients(g, part(2 * loads, 2 * loads + constraints.kinds.size()), Op::velocity, size,
                  entries);
    add_gradients(g,
                  concatenated(concatenated(applied, part(2 * loads, given.size())),
                               bench.hidden_arguments()),
                  Op::position, size, entries);
    return directions_across(bench, entries, size, still);
}

ROUTH_ENGINE
Directions shifts_of(const BoundModel& dynamics, const std::vector<Index>& still) {
    const std::size_t size = dynamics.model->description.size;
    if (!dynamics.callbacks.empty()) {
        return {Eigen::MatrixXd(size, 0), {}};
    }
    TestBench bench = bench_of_equations(dynamics);
    std::vector<Id> entries;
    add_gradients(bench.graph, concatenated(bench.outputs, bench.hidden_arguments()), Op::position,
                  size, entries);
    return directions_across(bench, entries, size, still);
}

} // namespace routh::detail
