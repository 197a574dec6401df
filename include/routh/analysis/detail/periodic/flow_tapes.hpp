#pragma once

#include <routh/analysis/detail/periodic/stage_sinusoids.hpp>
#include <routh/analysis/detail/periodic/tangent_tape.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/detail/symbolic_ldlt.hpp>
#include <routh/nonlinear/detail/model/articulation.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/coupling.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace routh::detail {

/// What the variational equations differentiate.
enum class Varied {
    /// q'' itself, for a small model or a tree without constraints. It holds if its checks pass.
    solution,
    /// The same and then its whole Jacobian by q, v and the parameters, without directions. Its
    /// multipliers stand for the `FlowTapes::sinusoids`.
    jacobian,
    /// `Model::whole_residuals`.
    residuals,
    /// Each constraint's c, then each one's s, then each one's restitution.
    constraints,
    /// The `FlowTapes::switches`.
    switches,
    /// The same without derivatives.
    sides,
};

inline constexpr std::size_t varied_kinds = static_cast<std::size_t>(Varied::sides) + 1;

/// The tangent tapes of a model for some of its parameters, each compiled on first use.
template <class... None>
class FlowTapes {
public:
    using Shared = std::shared_ptr<const TangentTape<None...>>;

    /// Each thread keeps the last few, since orbits and fits ask for the same again and again.
    static std::shared_ptr<FlowTapes> of(const std::shared_ptr<const Model>& model,
                                         const std::vector<std::size_t>& parameters) {
        thread_local std::array<std::shared_ptr<FlowTapes>, 8> recent;
        const auto found = std::find_if(recent.begin(), recent.end() - 1, [&](const auto& tapes) {
            return tapes && tapes->model_.lock() == model && tapes->parameters_ == parameters;
        });
        if (found == recent.end() - 1) {
            *found = std::make_shared<FlowTapes>(model, parameters);
        }
        std::rotate(recent.begin(), found, found + 1);
        return recent[0];
    }

    FlowTapes(const std::shared_ptr<const Model>& model, std::vector<std::size_t> parameters)
        : model_(model), parameters_(std::move(parameters)), recording_(model->recording) {
        find_switches(*model);
        find_law_groups(*model);
    }

    /// The tape for so many directions.
    Shared get(Varied kind, std::size_t directions) {
        const std::size_t width = kind == Varied::sides || kind == Varied::jacobian
                                      ? 0
                                      : TangentTape<None...>::width_for(directions);
        Shared& tape = tapes_[static_cast<std::size_t>(kind)][width];
        if (!tape) {
            Recording copy = recording_;
            std::vector<Id> checks;
            std::vector<Id> outputs = derive(*model_.lock(), kind, copy, checks);
            if (kind == Varied::jacobian) {
                sinusoids = extract_sinusoids<None...>(copy.graph, outputs);
            }
            tape = std::make_shared<const TangentTape<None...>>(
                std::move(copy.graph), outputs, copy.size, 2 * copy.size, parameters_, width,
                kind != Varied::solution, checks);
        }
        return tape;
    }

    /// Evaluates each constraint's c and s by each entry of x in turn, with their rounding.
    const Evaluator& gradients() {
        if (gradients_.outputs().empty()) {
            const ConstraintModel& constraints = model_.lock()->constraints;
            Graph g = recording_.graph;
            ForwardSweeps sweeps(g, concatenated(constraints.gaps, constraints.speeds));
            gradients_ = Evaluator(g, by_state(sweeps));
        }
        return gradients_;
    }

    /// Evaluates the `Model::residuals` by each chosen parameter in turn, with their rounding.
    const Evaluator& sources() {
        if (sources_.outputs().empty()) {
            Graph g = recording_.graph;
            ForwardSweeps sweeps(g, model_.lock()->residuals(g));
            sources_ = Evaluator(g, by_parameters(sweeps));
        }
        return sources_;
    }

    /// Those of the time alone, once the tape of `Varied::jacobian` has been made.
    Tape sinusoids;
    /// The switching functions: where one changes its sign, a force may jump or have a kink.
    std::vector<Id> switches;
    /// For each, a coordinate on which it depends, or the number of coordinates if there is none.
    std::vector<std::size_t> switched;
    /// Evaluates them with their rounding.
    Evaluator measured_switches;
    /// For each coordinate, the first of those to which friction or another law of multipliers
    /// couples it. Empty if there is no such law.
    std::vector<std::size_t> law_groups;
    /// Whether a force jumps with a multiplier, which is no function of the state alone.
    bool jumps_with_multiplier = false;

private:
    std::vector<Id> by_state(ForwardSweeps& sweeps) const {
        std::vector<Id> all;
        for (std::size_t j = 0, n = recording_.size; j < 2 * n; ++j) {
            all =
                concatenated(std::move(all), sweeps.by(j < n ? Op::position : Op::velocity, j % n));
        }
        return all;
    }

    std::vector<Id> by_parameters(ForwardSweeps& sweeps) const {
        std::vector<Id> all;
        for (const std::size_t k : parameters_) {
            all = concatenated(std::move(all), sweeps.by(Op::parameter, k));
        }
        return all;
    }

    /// The least of what moves a node smoothly: a coordinate, n for the time, or n + 1 for nothing.
    std::size_t mover_of(const Node& node, const std::vector<std::size_t>& movers) const {
        const auto [a, b, c] = node.operands;
        if (node.op == Op::position || node.op == Op::velocity) {
            return node.index();
        }
        if (node.op == Op::time) {
            return recording_.size;
        }
        if (is_stepwise(node.op)) {
            return recording_.size + 1;
        }
        return std::min({movers[node.op == Op::select ? b : a], movers[b], movers[c]});
    }

    void find_switches(const Model& model) {
        Graph& g = recording_.graph;
        const std::vector<Id> roots =
            concatenated(concatenated(model.forces, model.momenta),
                         concatenated(model.constraints.laws, model.constraints.biases));
        const std::size_t n = recording_.size;
        std::vector<std::size_t> movers(g.size(), n + 1);
        for (const Id id : g.needed_by(roots, true)) {
            const Node node = g[id];
            const Id a = node.operands[0];
            const Id b = node.operands[1];
            movers[id] = mover_of(node, movers);
            const bool compares = node.op == Op::less || node.op == Op::less_equal;
            if ((node.inputs & input_bit(Op::multiplier)) != 0) {
                jumps_with_multiplier = jumps_with_multiplier || node.op == Op::sign ||
                                        (node.op == Op::select && !is_extreme(g, node));
            } else if (compares || node.op == Op::sign || node.op == Op::abs ||
                       node.op == Op::atan2) {
                const std::size_t mover = std::min(movers[a], movers[compares ? b : a]);
                const Id function = compares ? g.subtract(a, b) : a;
                if (mover <= n && std::count(switches.begin(), switches.end(), function) == 0) {
                    switches.push_back(function);
                    switched.push_back(mover);
                }
            }
        }
        measured_switches = Evaluator(g, switches);
    }

    void find_law_groups(const Model& model) {
        const ConstraintModel& constraints = model.constraints;
        const std::vector<FrictionLaw>& frictions = model.description.frictions;
        if (constraints.used.empty() && frictions.empty()) {
            return;
        }
        // The vertices are the coordinates, and then the rows.
        const std::size_t n = recording_.size;
        const auto vertex = [n](Index row) { return n + static_cast<std::size_t>(row); };
        Partition partition(vertex(constraints.size()));
        for (const SparseEntry& entry : constraints.entries) {
            partition.join(vertex(entry.row), static_cast<std::size_t>(entry.column));
        }
        for (const FrictionLaw& friction : frictions) {
            for (Index k = 1; k < friction.count; ++k) {
                partition.join(vertex(friction.first), vertex(friction.first + k));
            }
        }
        const Graph& g = recording_.graph;
        for (std::size_t k = 0; k < constraints.laws.size(); ++k) {
            const std::size_t own = k < n ? k : vertex(frictions[(k - n) % frictions.size()].first);
            for (const Id id : g.needed_by({constraints.laws[k]})) {
                if (const Op op = g[id].op;
                    op == Op::position || op == Op::velocity || op == Op::multiplier) {
                    partition.join(own, g[id].index() + (op == Op::multiplier ? n : 0));
                }
            }
        }
        law_groups = partition.groups(n);
    }

    /// Whether a `select` is a maximum or a minimum, or its condition holds no multiplier.
    static bool is_extreme(const Graph& g, const Node& node) {
        const auto [condition, first, second] = node.operands;
        const auto [a, b, unused] = g[condition].operands;
        return (g[condition].inputs & input_bit(Op::multiplier)) == 0 ||
               (a == first && b == second) || (a == second && b == first);
    }

    std::vector<Id> derive(const Model& model, Varied kind, Recording& copy,
                           std::vector<Id>& checks) const {
        Graph& g = copy.graph;
        if (kind == Varied::residuals) {
            return model.whole_residuals(g);
        }
        if (kind == Varied::constraints) {
            std::vector<Id> all = concatenated(model.constraints.gaps, model.constraints.speeds);
            Importer import_expr(copy);
            for (const Constraint& constraint : model.description.constraints) {
                all.push_back(import_expr(constraint.restitution));
            }
            return all;
        }
        if (kind == Varied::jacobian) {
            std::vector<Id> all = accelerations(model, copy, checks);
            ForwardSweeps sweeps(g, all);
            return concatenated(concatenated(std::move(all), by_state(sweeps)),
                                by_parameters(sweeps));
        }
        return kind == Varied::solution ? accelerations(model, copy, checks) : switches;
    }

    /// q'' in closed form. It holds where all the `checks` that this adds are positive.
    static std::vector<Id> accelerations(const Model& model, Recording& copy,
                                         std::vector<Id>& checks) {
        Graph& g = copy.graph;
        const auto checked = [&](const auto& found) {
            for (std::size_t k = 0; k < found.pivots.size(); ++k) {
                const Id margin =
                    g.add(found.pivots[k], g.scale(-rounding<double>(), found.diagonal[k]));
                if (g[margin].op != Op::constant || !(g[margin].number > 0)) {
                    checks.push_back(margin);
                }
            }
            return found.solution;
        };
        if (model.route == Route::recursion) {
            g = model.recording.graph;
            if (const auto found = solve_tree(model.description, model, g)) {
                return checked(*found);
            }
            checks.push_back(Graph::zero);
            return std::vector<Id>(copy.size);
        }
        return checked(SymbolicLdlt(g, model.mass_triangle(g), model.quick_forces));
    }

    std::weak_ptr<const Model> model_;
    std::vector<std::size_t> parameters_;
    Recording recording_;
    Evaluator gradients_;
    Evaluator sources_;
    std::array<std::array<Shared, TangentTape<None...>::widest + 1>, varied_kinds> tapes_;
};

} // namespace routh::detail
