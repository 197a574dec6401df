#pragma once

#include <routh/analysis/detail/balance/in_chart.hpp>
#include <routh/analysis/detail/balance/resting_tree.hpp>
#include <routh/analysis/detail/control/deviation.hpp>
#include <routh/analysis/detail/control/plant_maker.hpp>
#include <routh/analysis/detail/control/resting_outputs.hpp>
#include <routh/analysis/detail/control/resting_plant.hpp>
#include <routh/analysis/state_space.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/control/input_model.hpp>
#include <routh/nonlinear/detail/outputs/side_recording.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace routh::detail {

/// The default names of outputs that have been entered on the side.
ROUTH_ENGINE
std::vector<std::string> default_output_names(const SideRecording<>& side,
                                              const std::vector<Id>& outputs) {
    std::vector<std::string> names;
    for (const Id id : outputs) {
        const Node node = side.recording.graph[id];
        std::string name;
        if (node.op == Op::position || node.op == Op::velocity) {
            name = side.names[node.index()] + (node.op == Op::velocity ? "'" : "");
        }
        const bool is_taken = std::count(names.begin(), names.end(), name) > 0;
        names.push_back(name.empty() || is_taken ? text("y", names.size()) : name);
    }
    return names;
}

ROUTH_ENGINE
Plant plant_of(const Lagrangian<>& system, const State<double>& state, const Ports& ports,
               const Balance& balance) {
    const Dynamics& dynamics = dynamics_of(system);
    const std::vector<std::size_t> inputs = input_places(dynamics, ports.inputs);
    std::vector<Expr> outputs = ports.outputs;
    if (ports.outputs.record) {
        outputs = ports.outputs.record(dynamics.size(), dynamics.constraint_count());
    }
    std::optional<SideRecording<>> side;
    std::vector<Id> entered;
    std::vector<std::string> names;
    if (!outputs.empty()) {
        entered = side.emplace(dynamics).enter(dynamics.description(), outputs);
        names = default_output_names(*side, entered);
    }
    if (!ports.output_names.empty()) {
        if (ports.output_names.size() != names.size()) {
            fail("there are ", ports.output_names.size(), " output names and ", names.size(),
                 " outputs; give a name for each, or none");
        }
        names = ports.output_names;
    }
    Plant plant;
    RestTerms rest{false, inputs};
    if (Dense<double> c;
        linearize_resting_tree(dynamics, balance, state.q, state.v, rest) &&
        (!side || find_resting_outputs(dynamics.description(), *side, entered, inputs, state, c))) {
        plant = resting_plant(system, state, rest);
        plant.c.swap(c);
        plant.d = zeros<double>(plant.c.rows(), plant.b.cols());
    } else {
        in_chart(dynamics, balance, state, Given::balance, ChartStyle::body_axes,
                 [&](const Chart& chart, const Balance& own) {
                     std::vector<Expr> rewritten = outputs;
                     for (Expr& output : rewritten) {
                         output = chart.rewritten(output);
                     }
                     PlantMaker<> maker(*chart.dynamics, own, chart.state, inputs, rewritten,
                                        names);
                     plant = maker.plant();
                     plant.deviation = Deviation<>(system, chart, maker.operating_point());
                 });
    }
    plant.input_names = ports.inputs;
    plant.output_names = names;
    if (outputs.empty()) {
        plant.c = identity<double>(plant.a.rows());
        plant.d = zeros<double>(plant.b.rows(), plant.b.cols());
        plant.output_names = plant.state_names;
    }
    return plant;
}

} // namespace routh::detail
