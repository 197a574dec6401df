#pragma once

#include <routh/expression/detail/feature_search.hpp>
#include <routh/expression/detail/features.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_hints.hpp>

#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

/// What a model's graph shows of its equations, for any values of the parameters.
struct ModelHints {
    /// `g` is a copy of the recording's graph.
    ModelHints(const Model& model, Graph g)
        : is_tree(model.route == Route::recursion),
          terms(g, is_tree ? model.residuals(g)
                           : concatenated(model.quick_forces, values_of(model.mass))),
          features(g, concatenated(
                          concatenated(model.quick_forces,
                                       is_tree ? model.momenta : values_of(model.mass)),
                          concatenated(concatenated(model.constraints.laws, model.constraints.gaps),
                                       model.constraints.speeds))) {
        const std::size_t size = model.description.size;
        // The vertices are the coordinates, and then the nodes.
        Partition partition(size + g.size());
        const auto is_moved = [&g](Id id) {
            return (g[id].inputs & (input_bit(Op::position) | input_bit(Op::velocity))) != 0;
        };
        const auto join_operands = [&](const std::vector<Id>& outputs) {
            for (const Id id : g.needed_by(outputs)) {
                if (g[id].op == Op::position || g[id].op == Op::velocity) {
                    partition.join(size + id, g[id].index());
                }
                for (const Id operand : g[id].operands) {
                    partition.join(size + id, size + (is_moved(operand) ? operand : id));
                }
            }
        };
        const auto join_equations = [&](const std::vector<Id>& sides) {
            join_operands(sides);
            for (std::size_t i = 0; i < size; ++i) {
                partition.join(i, is_moved(sides[i]) ? size + sides[i] : i);
            }
        };
        join_operands(model.constraints.speeds);
        if (is_tree) {
            join_equations(model.momenta);
        }
        for (const SparseEntry& entry : model.mass) {
            partition.join(static_cast<std::size_t>(entry.row),
                           static_cast<std::size_t>(entry.column));
        }
        solved_together = partition.groups(size);
        join_equations(model.forces);
        coupled = partition.groups(size);
    }

    /// A tree's M is full, and is not derived. Its momenta show the same couplings and features.
    bool is_tree;
    /// F and the nonzeros of M, or a tree's F − M a, with their rounding.
    Evaluator terms;
    Features features;
    /// The groups of coordinates that M and the constraints join, and those that forces join too.
    std::vector<std::size_t> solved_together;
    std::vector<std::size_t> coupled;
};

ROUTH_ENGINE
const ModelHints& hints_of(const Model& model) {
    return *model.hints.get(
        [&model] { return std::make_shared<const ModelHints>(model, model.recording.graph); });
}

ROUTH_ENGINE
Coupling<double> coupling_at(const Dynamics& dynamics, const Point& point) {
    const ModelHints& hints = hints_of(*dynamics.model);
    Coupling<double> coupling{hints.coupled, {}};
    if (!dynamics.callbacks.empty()) {
        coupling.groups.assign(coupling.groups.size(), 0);
    }
    const Index size = dynamics.size();
    if (hints.is_tree) {
        coupling.weights = dynamics.description().articulation->weights(dynamics, point);
        return coupling;
    }
    const bool is_dense = dynamics.model->route == Route::dense;
    const double* const mass =
        dynamics.run(is_dense ? Outputs::dense_terms : Outputs::sparse_terms, point) + size;
    Index place = 0;
    for (const auto& [i, j, unused] : dynamics.model->mass) {
        if (i == j) {
            const double diagonal = mass[is_dense ? j * size - triangle_size(j) + j : place];
            coupling.weights.push_back(std::sqrt(std::abs(diagonal)));
        }
        ++place;
    }
    return coupling;
}

ROUTH_ENGINE
void add_rounding_at(const Dynamics& dynamics, const Point& point, double* sum) {
    const ModelHints& hints = hints_of(*dynamics.model);
    Coupling<double> solve{hints.solved_together, coupling_at(dynamics, point).weights};
    const std::size_t size = solve.groups.size();
    const std::vector<Measured> terms =
        hints.terms({point.q, point.v, point.time, point.a, dynamics.parameters.data()});
    // The sizes of the terms of F − M a, and then those over M_ii.
    std::vector<double> sizes(size);
    const Measured* next = terms.data() + size;
    for (const auto& [i, j, unused] : dynamics.model->mass) {
        const double magnitude = next++->magnitude;
        sizes[static_cast<std::size_t>(i)] += magnitude * std::abs(point.a[j]);
        sizes[static_cast<std::size_t>(j)] += i == j ? 0 : magnitude * std::abs(point.a[i]);
    }
    for (std::size_t j = 0; j < size; ++j) {
        const double weight = solve.weights[j];
        sizes[j] = weight > 0 ? (sizes[j] + terms[j].magnitude) / (weight * weight) : 0;
    }
    // M and the constraints' forces pass the rounding on to each coordinate that they couple.
    solve.spread(sizes);
    const double unit = dynamics.is_constrained() ? rounding<double>() : epsilon<double>();
    for (std::size_t i = 0; i < size; ++i) {
        sum[i] += unit * sizes[i];
    }
}

ROUTH_ENGINE
FeatureCheck feature_check_of(const Dynamics& dynamics) {
    const Features& features = hints_of(*dynamics.model).features;
    if (features.watches.empty()) {
        return {};
    }
    // The model owns the features.
    return [model = dynamics.model, search = FeatureSearch(features, dynamics.parameters)](
               const StepEnd& from, const StepEnd& to) mutable {
        return search({from.q, from.v, from.time}, {to.q, to.v, to.time});
    };
}

} // namespace routh::detail
