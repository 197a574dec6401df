#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/model/arguments.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/nonlinear/detail/symmetry/test_benches.hpp>
#include <routh/nonlinear/energy.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/symmetries.hpp>
#include <routh/nonlinear/variables.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// The changes, under the generator, of the switching functions in L (a − b for each comparison
/// without velocities). L may jump there, so a symmetry must keep them.
ROUTH_ENGINE
std::vector<Id> switch_changes(const Model& model, Graph& g, const std::vector<Id>& changes,
                               double delay) {
    std::vector<Id> switches;
    for (const Id id : g.needed_by({model.lagrangian})) {
        if (const Node node = g[id];
            is_stepwise(node.op) && (node.inputs & input_bit(Op::velocity)) == 0) {
            switches.push_back(g.subtract(node.operands[0], node.operands[1]));
        }
    }
    return ForwardSweeps(g, switches).along([&](const Node& leaf) {
        if (leaf.op == Op::position) {
            return changes[leaf.index()];
        }
        return leaf.op == Op::time ? g.constant(delay) : Graph::zero;
    });
}

/// Throws unless the outputs vanish. `fault` says what they are: 0 the change of L, 1 the work of
/// the applied forces, and i + 2 that of constraint i.
ROUTH_ENGINE
Evidence require_no_fault(const Dynamics& dynamics, const TestBench& bench, std::size_t fault) {
    if (const Evidence evidence = bench.evidence(bench.outputs); evidence != Evidence::none) {
        return evidence;
    }
    if (fault == 0) {
        fail("this is no symmetry: it changes the Lagrangian; if the change is a total time "
             "derivative, give that function as the gauge");
    }
    fail("this is no symmetry: ",
         fault == 1
             ? "an applied force"
             : text("for ", describe_constraint(dynamics.description(), fault - 2, dynamics.names),
                    ", constraint ", fault - 2),
         " does work along it; remove that, or take another generator");
}

ROUTH_ENGINE
Charge ChargeAccess::make(const Dynamics& dynamics, const std::vector<Expr>& shift, double delay,
                          const Expr& gauge) {
    const Model& model = *dynamics.model;
    const std::size_t size = model.description.size;
    if (shift.size() != size) {
        fail("the generator has ", shift.size(), " entries; return ", size,
             ", one for each coordinate");
    }
    if (!dynamics.callbacks.empty()) {
        fail("a numeric force may break any symmetry; record it by with_force");
    }
    Recording recording = model.recording;
    Importer import_expr(recording);
    Graph& g = recording.graph;
    std::vector<Id> changes;
    std::vector<Id> rates;
    std::vector<Expr> kept_alive{rate(gauge)};
    for (const Expr& entry : shift) {
        changes.push_back(import_expr(entry));
        rates.push_back(import_expr(kept_alive.emplace_back(rate(entry))));
    }
    const Id change = ForwardSweeps(g, {model.lagrangian}).along([&](const Node& leaf) {
        if (leaf.op == Op::position || leaf.op == Op::velocity) {
            return (leaf.op == Op::position ? changes : rates)[leaf.index()];
        }
        return leaf.op == Op::time ? g.constant(delay) : Graph::zero;
    })[0];
    // The displacement at a fixed time is ξ − τ v.
    std::vector<Id> fixed = changes;
    Id charge = g.subtract(g.scale(delay, model.lagrangian), import_expr(gauge));
    for (std::size_t j = 0; j < size; ++j) {
        fixed[j] = g.subtract(changes[j], g.scale(delay, g.leaf(Op::velocity, j)));
        charge = g.add(charge, g.multiply(model.momenta[j], fixed[j]));
    }
    const std::vector<Id> faults = concatenated({g.subtract(change, import_expr(kept_alive[0]))},
                                                works_along(model, g, fixed, delay));

    Charge result;
    result.size_ = dynamics.size();
    result.value_ = Evaluator(g, {charge});
    result.parameters_ = recording.parameter_values;
    std::copy(dynamics.parameters.begin(), dynamics.parameters.end(), result.parameters_.begin());
    for (std::size_t k = 0; k < faults.size(); ++k) {
        const std::vector<Id> outputs = concatenated(
            {faults[k]}, k == 0 ? switch_changes(model, g, changes, delay) : std::vector<Id>{});
        const TestBench bench(g, outputs, size, recording.multiplier_count, result.parameters_);
        result.is_proved_ =
            require_no_fault(dynamics, bench, k) == Evidence::proved && result.is_proved_;
    }
    return result;
}

} // namespace routh::detail
