#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/lazy.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/detail/tape.hpp>
#include <routh/expression/detail/tape_compiler.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/model/articulation.hpp>
#include <routh/nonlinear/detail/model/constraint_engine.hpp>
#include <routh/nonlinear/detail/model/constraint_model.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/nonlinear/detail/model/outputs.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/nonlinear/detail/model/virtual_work.hpp>
#include <routh/numerics/packed_ldlt.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

namespace routh::detail {

struct ModelHints;
struct RestTapes;
struct SparseJacobian;
template <class...>
class PatternLdlt;

/// The equations M(q, v, t) q'' = F(q, v, t) + Gᵀλ of a description, for any values of its
/// parameters.
class Model {
public:
    /// The parameters of an `earlier` recording keep their indices.
    explicit Model(Description given, const Recording& earlier = {})
        : description(std::move(given)), recording{description.size,
                                                   description.constraints.size(),
                                                   {},
                                                   earlier.parameter_names,
                                                   earlier.parameter_values} {
        const std::size_t size = description.size;
        Graph& g = recording.graph;
        Importer import_expr(recording);
        lagrangian = import_expr(description.lagrangian);
        if ((g[lagrangian].inputs & input_bit(Op::multiplier)) != 0) {
            fail("the Lagrangian contains a multiplier; use those in forces only");
        }
        // The loads without a multiplier, and those with one.
        std::array<std::vector<Id>, 2> speeds;
        std::array<std::vector<Id>, 2> pushes;
        for (const Load& load : description.loads) {
            const Id speed = import_expr(load.speed);
            const Id push = import_expr(load.force);
            const std::size_t side =
                (g.inputs_of({speed, push}) & input_bit(Op::multiplier)) != 0 ? 1 : 0;
            speeds[side].push_back(speed);
            pushes[side].push_back(push);
        }
        constraints.laws = gradient(g, speeds[1], pushes[1], Op::velocity, size);
        if (description.engine != nullptr) {
            description.engine->record(description, recording, import_expr, constraints);
        }
        for (const NonNegative& limit : description.limits) {
            const Id value = import_expr(limit.value);
            limited.push_back((g[value].inputs & moving_inputs) == 0 ? value : Graph::zero);
        }
        limits_ = Evaluator(g, limited);
        load_speeds = concatenated(speeds[0], speeds[1]);
        load_forces = concatenated(pushes[0], pushes[1]);
        applied = gradient(g, speeds[0], pushes[0], Op::velocity, size);
        momenta = gradient(g, {lagrangian}, {Graph::one}, Op::velocity, size);
        canonical_forces = gradient(g, {lagrangian}, {Graph::one}, Op::position, size);

        forces =
            ForwardSweeps(g, momenta).along([&g](const Node& leaf) { return drift_of(g, leaf); });
        for (std::size_t j = 0; j < size; ++j) {
            canonical_forces[j] = g.add(canonical_forces[j], applied[j]);
            forces[j] = g.subtract(canonical_forces[j], forces[j]);
        }
        inputs = g.inputs_of(forces) | g.inputs_of(constraints.laws) |
                 g.inputs_of(constraints.gaps) | g.inputs_of(constraints.speeds);
        quick_forces = forces_by_virtual_work(recording, description.lagrangian);
        for (std::size_t j = 0; j < quick_forces.size(); ++j) {
            quick_forces[j] = g.add(quick_forces[j], applied[j]);
        }
        if (quick_forces.empty() ||
            g.needed_by(quick_forces).size() >= g.needed_by(forces).size()) {
            quick_forces = forces;
        }
        if (!description.articulation || !description.articulation->take_route(*this)) {
            derive_mass();
        }
    }

    /// The nonzeros of the lower triangle of M, by columns, in a copy of the recording's graph.
    /// Each column begins with its diagonal entry, even if that is zero.
    std::vector<SparseEntry> mass_entries(Graph& g) const {
        if (!mass.empty()) {
            return mass;
        }
        const std::vector<SparseEntry> whole = ForwardSweeps(g, momenta).nonzeros(Op::velocity);
        std::vector<SparseEntry> lower;
        auto entry = whole.begin();
        for (Index j = 0; j < std::ssize(momenta); ++j) {
            lower.push_back({j, j, Graph::zero});
            for (; entry != whole.end() && entry->column == j; ++entry) {
                if (entry->row == j) {
                    lower.back() = *entry;
                } else if (entry->row > j) {
                    lower.push_back(*entry);
                }
            }
        }
        return lower;
    }

    /// The whole of that triangle, column after column.
    std::vector<Id> mass_triangle(Graph& g) const {
        const Index size = std::ssize(momenta);
        std::vector<Id> triangle(static_cast<std::size_t>(triangle_size(size)));
        for (const auto& [row, column, value] : mass_entries(g)) {
            triangle[static_cast<std::size_t>(column * size - triangle_size(column) + row)] = value;
        }
        return triangle;
    }

    std::vector<Id> dense_terms(Graph& g) const {
        return concatenated(quick_forces, mass_triangle(g));
    }

    std::vector<Id> sparse_terms(Graph& g) const {
        return concatenated(quick_forces, values_of(mass_entries(g)));
    }

    /// Throws if these values make a mass or the like negative, or change one that is pinned.
    void check(const std::vector<double>& parameters, const std::vector<std::string>& names) const {
        for (const auto& [index, value] : description.pinned) {
            if (parameters[index] != value) {
                fail("the symmetry that was removed holds only for ",
                     recording.parameter_names[index], " = ", value,
                     "; change that in the full system, and reduce it again");
            }
        }
        const std::vector<Measured> values = limits_({.parameters = parameters.data()});
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!(values[i].value >= 0 && is_finite(values[i].value))) {
                require_non_negative(describe_limit(description, i, names).c_str(),
                                     values[i].value);
            }
        }
    }

    const Tape& tape(Outputs kind) const {
        return tapes_[static_cast<std::size_t>(kind)].get([&] {
            Graph g = recording.graph;
            const std::vector<Id> outputs = derive(g, kind);
            return compile(g, outputs, description.size);
        });
    }

    /// Evaluates F + Gᵀλ − M a, the whole of M and `Outputs::by_state`, each with a rounding
    /// estimate.
    const Evaluator& measured() const {
        return measured_.get([this] {
            Graph g = recording.graph;
            std::vector<Id> outputs = residuals(g);
            ForwardSweeps of_momenta(g, momenta);
            for (std::size_t j = 0; j < description.size; ++j) {
                outputs = concatenated(std::move(outputs), of_momenta.by(Op::velocity, j));
            }
            outputs = concatenated(std::move(outputs), derive(g, Outputs::by_state));
            return Evaluator(g, outputs);
        });
    }

    /// F + Gᵀλ − M a, in a copy of the recording's graph.
    std::vector<Id> residuals(Graph& g) const {
        std::vector<Id> result = ForwardSweeps(g, momenta).along([&g](const Node& leaf) {
            return leaf.op == Op::velocity ? g.leaf(Op::acceleration, leaf.index()) : Graph::zero;
        });
        for (std::size_t i = 0; i < result.size(); ++i) {
            result[i] = g.subtract(forces[i], result[i]);
        }
        constraints.add_forces(g, result);
        return result;
    }

    /// The `residuals`, the limits of friction, each constraint's s' and each one's s.
    std::vector<Id> whole_residuals(Graph& g) const {
        std::vector<Id> result = residuals(g);
        result.insert(result.end(), constraints.laws.begin() + std::ssize(result),
                      constraints.laws.end());
        return concatenated(concatenated(result, constraints.accelerations(g)), constraints.speeds);
    }

    Index whole_size() const { return std::ssize(constraints.laws) + 2 * constraints.size(); }

    /// Builds the expressions of one kind of `Outputs`, in a copy of the recording's graph.
    std::vector<Id> derive(Graph& g, Outputs kind) const {
        if (kind == Outputs::canonical || kind == Outputs::sparse_canonical) {
            return concatenated(concatenated(momenta, canonical_forces),
                                kind == Outputs::canonical ? mass_triangle(g) : values_of(mass));
        }
        if (kind == Outputs::dense_terms || kind == Outputs::sparse_terms) {
            return kind == Outputs::dense_terms ? dense_terms(g) : sparse_terms(g);
        }
        if (kind == Outputs::tree_slopes) {
            return description.articulation->slopes(*this, g);
        }
        if (kind == Outputs::energies) {
            return concatenated(
                concatenated({lagrangian, ForwardSweeps(g, {lagrangian}).by(Op::time)[0]}, momenta),
                applied);
        }
        if (kind != Outputs::by_state && kind != Outputs::by_parameter) {
            // Without constraints the solver, if it is asked at all, reads only F and M.
            return description.engine == nullptr ? sparse_terms(g)
                                                 : description.engine->derive(*this, g, kind);
        }
        ForwardSweeps sweeps(g, whole_residuals(g));
        std::vector<Id> columns;
        const auto add_columns = [&](Op leaf, std::size_t count) {
            for (std::size_t j = 0; j < count; ++j) {
                columns = concatenated(std::move(columns), sweeps.by(leaf, j));
            }
        };
        if (kind == Outputs::by_state) {
            add_columns(Op::position, description.size);
            add_columns(Op::velocity, description.size);
            add_columns(Op::time, 1);
        } else {
            add_columns(Op::parameter, recording.parameter_names.size());
        }
        return columns;
    }

    Description description;
    Recording recording;
    ConstraintModel constraints;
    /// L.
    Id lagrangian = Graph::zero;
    std::vector<Id> load_speeds;
    std::vector<Id> load_forces;
    /// Q, without what depends on multipliers.
    std::vector<Id> applied;
    /// p = ∂L/∂v.
    std::vector<Id> momenta;
    /// p' = ∂L/∂q + Q.
    std::vector<Id> canonical_forces;
    /// F.
    std::vector<Id> forces;
    /// The `mass_entries` in the recording's own graph. Empty if the route does not need them.
    std::vector<SparseEntry> mass;
    /// For each of the description's `limits`, what must not be negative.
    std::vector<Id> limited;
    /// The kinds of leaf on which the equations depend.
    unsigned inputs = 0;
    /// F in whichever form takes fewer operations.
    std::vector<Id> quick_forces;
    Route route = Route::dense;
    /// The tape of the route.
    Tape dynamics;
    /// Made by `hints_of`, when the model is first simulated.
    Lazy<std::shared_ptr<const ModelHints>> hints;
    /// Made by `bind_rest_tapes`.
    Lazy<std::shared_ptr<const RestTapes>> rest_tapes;
    /// Made by `sparse_mass_of`.
    Lazy<std::shared_ptr<const PatternLdlt<>>> sparse_mass;
    /// Made when `Stiff` first asks for it.
    Lazy<std::shared_ptr<const SparseJacobian>> sparse_jacobian;

private:
    /// Derives M, and compiles it with F in the form that its pattern calls for.
    void derive_mass() {
        Graph& g = recording.graph;
        mass = mass_entries(g);
        inputs |= g.inputs_of(values_of(mass));
        const Index size = std::ssize(momenta);
        const bool is_sparse =
            size > most_unrolled_coordinates && 2 * std::ssize(mass) <= triangle_size(size);
        route = is_sparse ? Route::sparse : Route::dense;
        dynamics = compile(g, is_sparse ? sparse_terms(g) : dense_terms(g), description.size);
    }

    Evaluator limits_;
    std::array<Lazy<Tape>, output_kinds> tapes_;
    Lazy<Evaluator> measured_;
};

} // namespace routh::detail
