#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/symmetry/shift_search.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/nonlinear/detail/symmetry/test_benches.hpp>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

/// The search for shifts that change neither L nor any force or constraint, and on which, if that
/// is asked for, none of those does work.
ROUTH_ENGINE
ShiftSearch<> search_of_description(const BoundModel& dynamics, bool forbids_work) {
    const Model& model = *dynamics.model;
    const std::size_t size = model.description.size;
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
    std::vector<Work> works{{part(0, loads), part(loads, 2 * loads)}};
    for (const Id speed : part(2 * loads, 2 * loads + constraints.kinds.size())) {
        works.push_back({{speed}, {Graph::one}});
    }
    const std::vector<Id> invariants =
        concatenated(gradient(bench.graph, works[0].speeds, works[0].forces, Op::velocity, size),
                     part(2 * loads, given.size()));
    works.resize(forbids_work ? works.size() : 0);
    return {std::move(bench), static_cast<Index>(size), invariants, std::move(works)};
}

ROUTH_ENGINE
Directions symmetries_of(const BoundModel& dynamics, const std::vector<Index>& still) {
    if (!dynamics.callbacks.empty()) {
        return {Eigen::MatrixXd(dynamics.model->description.size, 0), {}};
    }
    return search_of_description(dynamics, true).directions(still);
}

ROUTH_ENGINE
const Directions& cyclic_directions_of(const Dynamics& dynamics) {
    return *dynamics.cyclic_directions.get(
        [&dynamics] { return std::make_shared<const Directions>(symmetries_of(dynamics, {})); });
}

ROUTH_ENGINE
Directions shifts_of(const BoundModel& dynamics, const std::vector<Index>& still) {
    const std::size_t size = dynamics.model->description.size;
    if (!dynamics.callbacks.empty()) {
        return {Eigen::MatrixXd(size, 0), {}};
    }
    const TestBench bench = bench_of_equations(dynamics);
    ShiftSearch<> search(bench, static_cast<Index>(size), bench.outputs);
    // What leaves the description unchanged leaves the equations so, and is quicker to prove.
    const ShiftSearch<> shorter = search_of_description(dynamics, false);
    search.accept_evidence_of(shorter);
    return search.directions(still);
}

ROUTH_ENGINE
std::vector<Id> works_along(const Model& model, Graph& g, const std::vector<Id>& fixed,
                            double delay) {
    const ConstraintModel& constraints = model.constraints;
    std::vector<Id> result(1 + constraints.kinds.size());
    for (std::size_t j = 0; j < fixed.size(); ++j) {
        result[0] =
            g.add(result[0], g.multiply(g.add(model.applied[j], constraints.laws[j]), fixed[j]));
    }
    for (const auto& [row, column, value] : constraints.entries) {
        Id& sum = result[static_cast<std::size_t>(row) + 1];
        sum = g.add(sum, g.multiply(value, fixed[static_cast<std::size_t>(column)]));
    }
    // A constraint's own speed is zero while it acts, but a slip's is not.
    for (std::size_t i = 0; i < constraints.kinds.size(); ++i) {
        if (constraints.kinds[i] != ConstraintKind::slip) {
            result[i + 1] = g.add(result[i + 1], g.scale(delay, constraints.speeds[i]));
        }
    }
    return result;
}

} // namespace routh::detail
