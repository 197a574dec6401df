#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <vector>

namespace routh::detail {

/// A `TestBench`, which tests identities, for outputs at a system's parameter values.
template <class...>
TestBench bench_for(const BoundModel& dynamics, const Graph& graph,
                    const std::vector<Id>& outputs) {
    return {graph, outputs, dynamics.model->description.size,
            dynamics.model->recording.multiplier_count, dynamics.parameters};
}

/// A `TestBench` of the equations of motion and the constraints, without any numeric force.
template <class...>
TestBench bench_of_equations(const BoundModel& dynamics) {
    const Model& model = *dynamics.model;
    Graph graph = model.recording.graph;
    const std::vector<Id> equations =
        concatenated(model.whole_residuals(graph), model.constraints.gaps);
    return bench_for(dynamics, graph, equations);
}

} // namespace routh::detail
