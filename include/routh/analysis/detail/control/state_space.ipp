#pragma once

#include <routh/analysis/detail/control/plant_maker.hpp>
#include <routh/analysis/state_space.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/control/input_model.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// The outputs' default names. Throws if one is no expression of this system.
ROUTH_ENGINE
std::vector<std::string> default_output_names(const Dynamics& dynamics,
                                              const std::vector<Expr>& outputs) {
    Recording recording = dynamics.model->recording;
    Importer import_expr(recording);
    std::vector<std::string> names;
    for (const Expr& output : outputs) {
        const Id id = import_expr(output);
        const Node node = recording.graph[id];
        std::string name;
        if (node.op == Op::position || node.op == Op::velocity) {
            name = dynamics.names[node.index()] + (node.op == Op::velocity ? "'" : "");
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
    std::vector<std::string> names = default_output_names(dynamics, outputs);
    if (!ports.output_names.empty()) {
        if (ports.output_names.size() != names.size()) {
            fail("there are ", ports.output_names.size(), " output names and ", names.size(),
                 " outputs; give a name for each, or none");
        }
        names = ports.output_names;
    }
    Plant plant = PlantMaker<>(dynamics, balance, state, inputs, outputs, names).plant();
    plant.input_names = ports.inputs;
    plant.output_names = names;
    if (outputs.empty()) {
        plant.c = identity<double>(plant.a.rows());
        plant.d = zeros<double>(plant.b.rows(), plant.b.cols());
        plant.output_names = plant.state_names;
    }
    plant.deviation = [system, deviation = std::move(plant.deviation)](const State<double>& now,
                                                                       double time) {
        return deviation(dynamic_state(system, now), time);
    };
    return plant;
}

} // namespace routh::detail
