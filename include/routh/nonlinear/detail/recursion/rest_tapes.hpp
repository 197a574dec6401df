#pragma once

#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/replacement.hpp>
#include <routh/expression/detail/tape.hpp>
#include <routh/expression/detail/tape_compiler.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/recursion/resting_links.hpp>
#include <routh/nonlinear/detail/recursion/sum_chains.hpp>
#include <routh/nonlinear/detail/recursion/tree_recorder.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace routh::detail {

/// The forces R on a tree of joints at rest, with M and the derivatives of R, in the coordinates of
/// `linearize`.
struct RestTapes {
    /// What an entry of the `remainder` is a part of.
    enum class Block { force, mass, by_position, by_velocity, by_parameter };

    struct Entry {
        Block block;
        Index row;
        Index column;
    };

    /// For each coordinate of the linear model, the system's own, or its quaternion's x, y or z.
    std::vector<std::size_t> sources;
    /// Gives the four numbers of each `RestingLinks::Coordinate`, the two of each of the `pairs`,
    /// and then the joints' angles.
    Tape links;
    std::vector<std::pair<Index, Index>> pairs;
    /// Gives the `entries` of all other terms, and then numbers that are zero where one of those
    /// has a kink, a jump or a pole.
    Tape remainder;
    std::vector<Entry> entries;
    /// For each parameter, whether the remainder has its whole effect as an input.
    std::vector<char> is_plain_input;
};

template <class...>
class RestRecorder {
public:
    /// The model has `Route::recursion`, and must outlive it.
    explicit RestRecorder(const Model& model)
        : model_(&model), tree_(model, model.recording.graph), graph_(&tree_.recording.graph) {}

    /// Null if anything depends on the time, or a gear is not linear.
    std::shared_ptr<const RestTapes> record() {
        if ((model_->inputs & input_bit(Op::time)) != 0 || !tree_.read() || !are_joints_linear()) {
            return nullptr;
        }
        tapes_.sources = tree_.equations.unknowns;
        tapes_.is_plain_input.assign(tree_.recording.parameter_names.size(), 1);
        places_.resize(tree_.recording.size);
        for (std::size_t i = 0; i < tapes_.sources.size(); ++i) {
            places_[tapes_.sources[i]] = static_cast<Index>(i);
        }
        record_links();
        exclude_parameters_with_rates();
        return record_remainder() ? std::make_shared<RestTapes>(std::move(tapes_)) : nullptr;
    }

private:
    using Block = RestTapes::Block;
    /// A coordinate's change for a unit of each of the linear model's.
    using Shares = std::vector<std::pair<Index, Symbol>>;
    /// The remainder's entries, by block, row and column.
    using Sums = std::map<std::tuple<Block, Index, Index>, Symbol>;

    bool are_joints_linear() const {
        const Graph& g = *graph_;
        std::vector<Id> variables;
        for (const TreeLink& link : tree_.links) {
            const auto& [x, y, z] = link.offset;
            variables.insert(variables.end(), {x.id, y.id, z.id, link.angle.id});
        }
        const auto moves_at = [&g](Id id) { return (g[id].inputs & moving_inputs) != 0; };
        const std::vector<Id> nodes = g.needed_by(variables);
        return !moves(tree_.gravity) && std::all_of(nodes.begin(), nodes.end(), [&](Id id) {
            const Node node = g[id];
            const bool has_fixed_factor =
                !moves_at(node.operands[0]) || !moves_at(node.operands[1]);
            return !moves_at(id) || node.op == Op::position || node.op == Op::scale ||
                   node.op == Op::add || (node.op == Op::multiply && has_fixed_factor);
        });
    }

    void exclude_parameters_in(const std::vector<Id>& outputs) {
        for (const Id id : graph_->needed_by(outputs)) {
            if (const Node node = (*graph_)[id]; node.op == Op::parameter) {
                tapes_.is_plain_input[node.index()] = 0;
            }
        }
    }

    /// Those within a `rate`, the place of a force or a momentum, where an input's rate may enter.
    void exclude_parameters_with_rates() {
        const std::vector<std::string>& names = tree_.recording.parameter_names;
        Replacement<> within([&](const Expr&, const Term& term) -> std::optional<Expr> {
            const auto found = std::find(names.begin(), names.end(), term.name);
            if (term.op == Op::parameter && found != names.end()) {
                tapes_.is_plain_input[static_cast<std::size_t>(found - names.begin())] = 0;
            }
            return std::nullopt;
        });
        Replacement<> search([&within](const Expr& expr, const Term& term) {
            return term.op == Op::rate ? std::optional(within(expr)) : std::nullopt;
        });
        search(model_->description.lagrangian);
        for (const Load& load : model_->description.loads) {
            search(load.force);
            within(load.speed);
        }
        exclude_parameters_in(model_->momenta);
    }

    void record_links() {
        const RestingLinks<> resting(*graph_, tree_.links, tree_.gravity, tree_.recording.size);
        std::vector<Id> outputs;
        for (const std::size_t k : tapes_.sources) {
            const auto& own = resting.coordinates[k];
            outputs.insert(outputs.end(),
                           {own.force.id, own.force_size.id, own.mass_size.id, own.turning.id});
        }
        for (const auto& [pair, coupling] : resting.couplings) {
            tapes_.pairs.emplace_back(places_[pair.first], places_[pair.second]);
            outputs.insert(outputs.end(), {coupling.mass.id, coupling.slope.id});
        }
        for (const TreeLink& link : tree_.links) {
            if (link.axis) {
                outputs.push_back(link.angle.id);
            }
        }
        exclude_parameters_in(outputs);
        const SumChains<> chained(*graph_, outputs, tree_.first_own);
        std::transform(outputs.begin(), outputs.end(), outputs.begin(), std::cref(chained));
        tapes_.links = compile(*graph_, outputs, tree_.recording.size);
    }

    /// A turn about a link's own axis e changes its quaternion by q e/2.
    std::vector<Shares> shares_of_coordinates() {
        std::vector<Shares> shares(places_.size());
        for (std::size_t k = 0; k < shares.size(); ++k) {
            shares[k] = {{places_[k], {graph_, Graph::one}}};
        }
        for (const Attitude& attitude : model_->description.attitudes) {
            const auto first = static_cast<std::size_t>(attitude.first);
            Quaternion<Symbol> q;
            for (std::size_t k = 0; k < 4; ++k) {
                q[k] = {graph_, graph_->leaf(Op::position, first + k)};
                shares[first + k].clear();
            }
            for (std::size_t axis = 1; axis < 4; ++axis) {
                Quaternion<Symbol> half = {};
                half[axis] = {graph_, graph_->constant(0.5)};
                for (std::size_t k = first; const Symbol share : times(q, half)) {
                    shares[k++].emplace_back(places_[first + axis], share);
                }
            }
        }
        return shares;
    }

    /// No force acts along a quaternion, so the curvature of the turns adds nothing to ∂R/∂q.
    bool record_remainder() {
        const std::vector<Shares> shares = shares_of_coordinates();
        Sums sums;
        std::vector<Id> sources;
        const auto add = [&](Block block, std::size_t row, const Shares& columns, Id value) {
            sources.push_back(value);
            for (const auto& [i, left] : shares[row]) {
                for (const auto& [j, right] : columns) {
                    Symbol& sum = sums[{block, i, j}];
                    sum = sum + left * right * Symbol{graph_, value};
                }
            }
        };
        const auto only = [this](Index column) { return Shares{{column, {graph_, Graph::one}}}; };
        std::vector<Id> forces;
        for (std::size_t k = 0; k < shares.size(); ++k) {
            forces.push_back(tree_.equations.forces[k].id);
            add(Block::force, k, only(0), forces[k]);
            for (const auto& [l, mass] : tree_.equations.mass[k]) {
                add(Block::mass, k, shares[l], mass.id);
            }
        }
        ForwardSweeps sweeps(*graph_, forces);
        for (const auto& [block, leaf] : {std::pair(Block::by_position, Op::position),
                                          std::pair(Block::by_velocity, Op::velocity),
                                          std::pair(Block::by_parameter, Op::parameter)}) {
            for (const auto& [row, column, value] : sweeps.nonzeros(leaf)) {
                const auto j = static_cast<std::size_t>(column);
                if (leaf != Op::parameter || tapes_.is_plain_input[j] != 0) {
                    add(block, static_cast<std::size_t>(row),
                        leaf == Op::parameter ? only(column) : shares[j], value);
                }
            }
        }
        if ((graph_->inputs_of(sources) & input_bit(Op::time)) != 0) {
            return false;
        }
        compile_remainder(sums, sources);
        return true;
    }

    /// The `sources` are the forces, masses and derivatives of which the sums are made.
    void compile_remainder(const Sums& sums, const std::vector<Id>& sources) {
        std::vector<Id> guards;
        for (const Id id : graph_->needed_by(sources)) {
            if (const std::optional<Id> guard = guard_of(id)) {
                guards.push_back(*guard);
            }
        }
        std::vector<Id> values;
        values.reserve(sums.size());
        for (const auto& [place, sum] : sums) {
            values.push_back(sum.id);
        }
        values = at_rest(values);
        std::vector<Id> outputs;
        for (auto value = values.begin(); const auto& [place, sum] : sums) {
            if (const Id id = *value++; id != Graph::zero) {
                tapes_.entries.push_back(
                    {std::get<0>(place), std::get<1>(place), std::get<2>(place)});
                outputs.push_back(id);
            }
        }
        tapes_.remainder =
            compile(*graph_, concatenated(outputs, at_rest(guards)), tree_.recording.size);
    }

    /// A number that is zero where a node is not smooth, or where it has decayed to nothing, which
    /// would pass for an equilibrium.
    std::optional<Id> guard_of(Id id) {
        Graph& g = *graph_;
        const Node node = g[id];
        const auto [a, b, unused] = node.operands;
        switch (node.op) {
        case Op::reciprocal:
        case Op::sqrt:
        case Op::cbrt:
        case Op::abs:
        case Op::sign:
        case Op::log:
        case Op::pow: return a;
        case Op::exp:
        case Op::sech: return id;
        case Op::log1p: return g.add(Graph::one, a);
        case Op::tan: return g.function(Op::cos, a);
        case Op::asin:
        case Op::acos:
        case Op::acosh:
        case Op::atanh: return g.subtract(Graph::one, g.multiply(a, a));
        case Op::quotient: return b;
        case Op::atan2:
            return g.add(b, g.function(Op::sqrt, g.add(g.multiply(a, a), g.multiply(b, b))));
        case Op::less:
        case Op::less_equal:
        case Op::equal: return g.subtract(a, b);
        default: return std::nullopt;
        }
    }

    /// The outputs with zero in place of each velocity.
    std::vector<Id> at_rest(std::vector<Id> outputs) {
        Graph& g = *graph_;
        std::vector<Id> resting(g.size());
        for (const Id id : g.needed_by(outputs)) {
            const Node node = g[id];
            const auto [a, b, c] = node.operands;
            if ((node.inputs & input_bit(Op::velocity)) == 0) {
                resting[id] = id;
            } else if (node.op == Op::scale) {
                resting[id] = g.scale(node.number, resting[a]);
            } else if (node.op != Op::velocity) {
                resting[id] = g.make(node.op, {resting[a], resting[b], resting[c]});
            }
        }
        for (Id& output : outputs) {
            output = resting[output];
        }
        return outputs;
    }

    const Model* model_;
    TreeRecorder<> tree_;
    Graph* graph_;
    /// For each of the system's coordinates, its index among the `sources`.
    std::vector<Index> places_;
    RestTapes tapes_;
};

} // namespace routh::detail
