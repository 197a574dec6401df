#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/articulation.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/recursion/articulated_bodies.hpp>
#include <routh/nonlinear/detail/recursion/link_frames.hpp>
#include <routh/nonlinear/detail/recursion/link_reader.hpp>
#include <routh/nonlinear/detail/recursion/newton_euler.hpp>
#include <routh/nonlinear/detail/recursion/sum_chains.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Records the accelerations of a tree of joints. The particles and bodies go through the
/// recursion, and the rest of L, such as springs and rotors, through Lagrange's equations.
template <class...>
class TreeRecorder {
public:
    /// Works in a copy of the model's graph. The model must outlive it.
    TreeRecorder(const Model& model, Graph graph)
        : recording{model.description.size, 0, std::move(graph), model.recording.parameter_names,
                    model.recording.parameter_values},
          model_(&model), is_replaced_(recording.size) {}

    TreeRecorder(const TreeRecorder&) = delete;
    TreeRecorder& operator=(const TreeRecorder&) = delete;

    /// Finds the links and their equations, or returns false if the recursion cannot represent the
    /// model.
    bool read() {
        const Description& description = model_->description;
        const Articulation& articulation = *description.articulation;
        if (!description.constraints.empty() || description.lagrangian.constant() ||
            ExprAccess::term(description.lagrangian) != ExprAccess::term(articulation.lagrangian)) {
            return false;
        }
        Importer importer(recording);
        std::optional<std::vector<TreeLink>> found;
        try {
            found = LinkReader<>(description, recording, importer).read();
        } catch (const Error&) {
            // The fault is in a frame that L does not use.
            return false;
        }
        if (!found || recording.parameter_names != model_->recording.parameter_names) {
            return false;
        }
        links = std::move(*found);
        for (std::size_t i = 0; i < 3; ++i) {
            gravity[i] = symbol(importer(description.gravity[i]));
        }
        prepare_links(recording.graph, links);
        add_remainder(importer(articulation.remainder));
        first_own = static_cast<Id>(recording.graph.size());
        return list_freedoms();
    }

    /// After `read`. If there is a further force, the acceleration leaves stand for it.
    std::optional<TreeSolution> solve(bool has_further_force) {
        Graph& g = recording.graph;
        for (std::size_t k = 0; k < recording.size && has_further_force; ++k) {
            equations.forces[k] = equations.forces[k] + symbol(g.leaf(Op::acceleration, k));
        }
        for (const TreeLink& link : links) {
            if (link.attitude) {
                take_to_own_axes(*link.attitude);
            }
        }
        equations.biases = bias_forces(links, gravity);
        const Graph start = g;
        std::size_t best = 0;
        std::size_t fewest = std::numeric_limits<std::size_t>::max();
        for (const std::size_t patience : {1U, 2U, 3U, 4U, 6U, 8U}) {
            const std::optional<TreeSolution> trial = solve_with(patience);
            if (!trial) {
                return std::nullopt;
            }
            if (const std::size_t count = operations_of(trial->solution); count < fewest) {
                best = patience;
                fewest = count;
            }
            g = start;
        }
        return solve_with(best);
    }

    Recording recording;
    std::vector<TreeLink> links;
    SymbolVector gravity = {};
    /// Its forces are those on the coordinates, until `solve`.
    TreeEquations equations;
    /// The nodes before this one have the user's expressions.
    Id first_own = 0;

private:
    Symbol symbol(Id id) { return {&recording.graph, id}; }

    /// The number of products and sums. A product that fuses with a sum counts once.
    std::size_t operations_of(const std::vector<Id>& outputs) const {
        const Graph& g = recording.graph;
        std::size_t count = 0;
        for (const Id id : g.needed_by(outputs)) {
            if ((g[id].inputs & moving_inputs) != 0) {
                count += g[id].op == Op::scale ? 0U : 1U;
            }
        }
        return count;
    }

    void add_remainder(Id remainder) {
        Graph& g = recording.graph;
        const std::size_t size = recording.size;
        const std::vector<Id> slopes = gradient(g, {remainder}, {Graph::one}, Op::position, size);
        ForwardSweeps momenta(g, gradient(g, {remainder}, {Graph::one}, Op::velocity, size));
        const std::vector<Id> changes =
            momenta.along([&g](const Node& leaf) { return drift_of(g, leaf); });
        equations.mass.resize(size);
        for (std::size_t k = 0; k < size; ++k) {
            equations.forces.push_back(
                symbol(g.subtract(g.add(slopes[k], model_->applied[k]), changes[k])));
        }
        for (const auto& [row, column, value] : momenta.nonzeros(Op::velocity)) {
            const auto i = static_cast<std::size_t>(row);
            const auto j = static_cast<std::size_t>(column);
            if (i >= j) {
                equations.mass[i][j] = equations.mass[j][i] = symbol(value);
            }
        }
    }

    /// The first coordinate of a ball or free joint.
    static std::size_t first_of(const LinkAttitude& attitude) {
        return attitude.first - (attitude.is_free ? 3 : 0);
    }

    /// False if the coordinates of a ball or free joint move another link, or have a further mass.
    bool list_freedoms() {
        std::vector<char> is_unused(recording.size);
        for (const TreeLink& link : links) {
            if (link.attitude) {
                is_unused[link.attitude->first] = 1;
                for (std::size_t k = first_of(*link.attitude); k < link.attitude->first + 4; ++k) {
                    is_replaced_[k] = 1;
                }
            }
        }
        for (std::size_t k = 0; k < recording.size; ++k) {
            if (is_replaced_[k] != 0 && !equations.mass[k].empty()) {
                return false;
            }
            if (is_unused[k] == 0) {
                equations.unknowns.push_back(k);
            }
        }
        return std::all_of(links.begin(), links.end(),
                           [this](const TreeLink& link) { return add_freedoms(link); });
    }

    bool add_freedoms(const TreeLink& link) {
        std::vector<Freedom>& travels = equations.travels.emplace_back();
        std::vector<Freedom>& turns = equations.turns.emplace_back();
        std::map<std::size_t, SymbolVector> directions = directions_of(link);
        for (const auto& [k, slope] : link.rotation.slopes) {
            turns.push_back({k, {{{{}, {}, slope}}}});
        }
        const auto is_replaced = [this](const Freedom& one) {
            return is_replaced_[one.unknown] != 0;
        };
        if (std::any_of(turns.begin(), turns.end(), is_replaced)) {
            return false;
        }
        if (link.attitude) {
            const std::size_t first = link.attitude->first;
            for (std::size_t i = 0; i < (link.attitude->is_free ? 6U : 3U); ++i) {
                Freedom& freedom =
                    turns.emplace_back(Freedom{i < 3 ? first + 1 + i : first + i - 6, {}});
                freedom.motion[i] = symbol(Graph::one);
                if (i >= 3) {
                    directions.erase(freedom.unknown);
                }
            }
        }
        for (const auto& [k, direction] : directions) {
            travels.push_back({k, {{}, direction}});
        }
        return std::none_of(travels.begin(), travels.end(), is_replaced);
    }

    Quaternion<Symbol> quaternion_of(const LinkAttitude& attitude) {
        Quaternion<Symbol> q;
        for (std::size_t i = 0; i < 4; ++i) {
            q[i] = symbol(recording.graph.leaf(Op::position, attitude.first + i));
        }
        return q;
    }

    /// Makes a torque Im(q* Q)/2 and a force in the link's axes of the forces on the coordinates.
    void take_to_own_axes(const LinkAttitude& attitude) {
        Symbol* const own = &equations.forces[attitude.first];
        const Quaternion<Symbol> twice =
            times(conjugate(quaternion_of(attitude)), {own[0], own[1], own[2], own[3]});
        std::transform(twice.begin(), twice.end(), own, [](Symbol entry) { return 0.5 * entry; });
        if (attitude.is_free) {
            const SymbolVector force =
                transpose(attitude.rotation) * SymbolVector{own[-3], own[-2], own[-1]};
            std::copy(force.begin(), force.end(), own - 3);
        }
    }

    /// From q' = q (s + ω/2), where s = |q|'/|q| is constant since no force acts on |q|.
    void take_to_coordinates(const LinkAttitude& attitude, std::vector<Symbol>& unknowns) {
        Symbol* const own = &unknowns[attitude.first];
        const Symbol s = attitude.swelling;
        const SymbolVector& w = attitude.spin;
        const SymbolVector turn = s * w + 0.5 * SymbolVector{own[1], own[2], own[3]};
        const Quaternion<Symbol> second =
            times(quaternion_of(attitude), {s * s - 0.25 * inner(w, w), turn[0], turn[1], turn[2]});
        std::copy(second.begin(), second.end(), own);
        if (attitude.is_free) {
            const SymbolVector travel = attitude.rotation * SymbolVector{own[-3], own[-2], own[-1]};
            std::copy(travel.begin(), travel.end(), own - 3);
        }
    }

    std::optional<TreeSolution> solve_with(std::size_t patience) {
        ArticulatedBodies<> bodies(recording.graph, links, equations, patience);
        if (!bodies.solve()) {
            return std::nullopt;
        }
        for (const TreeLink& link : links) {
            if (link.attitude) {
                take_to_coordinates(*link.attitude, bodies.solution);
            }
        }
        TreeSolution found{{}, bodies.pivots, bodies.diagonal};
        for (const Symbol acceleration : bodies.solution) {
            found.solution.push_back(acceleration.id);
        }
        const SumChains<> chained(
            recording.graph,
            concatenated(concatenated(found.solution, found.pivots), found.diagonal), first_own);
        for (std::vector<Id>* const ids : {&found.solution, &found.pivots, &found.diagonal}) {
            std::transform(ids->begin(), ids->end(), ids->begin(), std::cref(chained));
        }
        return found;
    }

    const Model* model_;
    /// For each coordinate, whether its unknown is not its own q''.
    std::vector<char> is_replaced_;
};

} // namespace routh::detail
