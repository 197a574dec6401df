#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/expr.hpp>
#include <routh/numerics/heap.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

namespace routh::detail {

/// A graph over `size` coordinates, with the parameters that it has met.
struct Recording {
    std::size_t size = 0;
    std::size_t multiplier_count = 0;
    Graph graph;
    std::vector<std::string> parameter_names;
    /// As recorded; a system may since have been given others.
    std::vector<double> parameter_values;
    /// The names of the coordinates that came from a `Mechanism`; empty for others.
    std::vector<std::string> coordinate_names = {};
};

/// A position r(q, t) and its rate.
struct HeldRate {
    Id position;
    Id rate;
};

/// Enters expressions into a recording. They must outlive the importer.
class Importer {
public:
    /// If `held` is given, each `rate` of a position is appended to it and not expanded. The
    /// acceleration leaf with the same index is its placeholder in the graph.
    explicit Importer(Recording& recording, std::vector<HeldRate>* held = nullptr)
        : recording_(&recording), held_(held) {}

    /// From now on the argument of a `rate` may hold velocities, whose rates are the acceleration
    /// leaves.
    void allow_accelerations() { barred_ = input_bit(Op::acceleration); }

    Id operator()(const Expr& expr) {
        // A loop, since recursion would overflow the stack on a sum of very many terms.
        std::vector<const Term*> pending;
        const auto postpone = [&](const Expr& part) {
            if (const Term* term = ExprAccess::term(part);
                term != nullptr && !known_.contains(key_of(term))) {
                pending.push_back(term);
            }
        };
        postpone(expr);
        while (!pending.empty()) {
            const Term* const term = pending.back();
            for (std::size_t k = term->operands.size(); k-- > 0;) {
                postpone(term->operands[k]);
            }
            if (pending.back() == term) {
                known_[key_of(term)] = node_for(*term);
                pending.pop_back();
            }
        }
        return id_of(expr);
    }

private:
    /// One type for both tables, since each further one takes long to compile.
    using Table = std::unordered_map<std::uintptr_t, Id>;

    static std::uintptr_t key_of(const Term* term) {
        return reinterpret_cast<std::uintptr_t>(term);
    }

    Id id_of(const Expr& expr) {
        return expr.constant() ? recording_->graph.constant(*expr.constant())
                               : known_[key_of(ExprAccess::term(expr))];
    }

    Id node_for(const Term& term) {
        Graph& graph = recording_->graph;
        if (term.op == Op::parameter) {
            return graph.leaf(Op::parameter,
                              parameter_index(term.name, *term.operands[0].constant()));
        }
        if (term.op == Op::multiplier && term.index >= recording_->multiplier_count) {
            fail("an expression uses multiplier ", term.index, " of a system with ",
                 recording_->multiplier_count, "; add its constraint first");
        }
        if ((term.op == Op::position || term.op == Op::velocity) &&
            term.index >= recording_->size) {
            fail("an expression uses coordinate ", term.index, " of a system with ",
                 recording_->size, "; build it from this system's own coordinates");
        }
        if (term.op == Op::position && !term.name.empty()) {
            note_name(term);
        }
        if (operand_count(term.op) == 0) {
            return graph.leaf(term.op, term.index);
        }
        const std::array<Id, 3> operands{id_of(term.operands[0]), id_of(term.operands[1]),
                                         id_of(term.operands[2])};
        if (term.op != Op::rate) {
            return graph.make(term.op, operands);
        }
        const Id rate = rate_of(operands[0]);
        if (held_ == nullptr || (graph[rate].inputs & input_bit(Op::velocity)) == 0) {
            return rate;
        }
        held_->push_back({operands[0], rate});
        return graph.leaf(Op::acceleration, held_->size() - 1);
    }

    void note_name(const Term& coordinate) {
        std::vector<std::string>& names = recording_->coordinate_names;
        names.resize(std::max(names.size(), coordinate.index + 1));
        std::string& known = names[coordinate.index];
        if (!known.empty() && known != coordinate.name) {
            fail("coordinate ", coordinate.index, " is both ", known.c_str(), " and ",
                 coordinate.name.c_str(), ", so one is of another mechanism; use only its own");
        }
        known = coordinate.name;
    }

    std::size_t parameter_index(const std::string& name, double value) {
        std::vector<std::string>& names = recording_->parameter_names;
        const std::hash<std::string> hash_of;
        for (; indexed_ < names.size(); ++indexed_) {
            const std::uintptr_t hash = hash_of(names[indexed_]);
            parameters_[hash] = static_cast<Id>(indexed_);
        }
        std::size_t index = names.size();
        if (const std::uintptr_t hash = hash_of(name); parameters_.contains(hash)) {
            index = names[parameters_[hash]] == name ? parameters_[hash] : 0;
        }
        // Only names with equal hashes need a search.
        while (index < names.size() && names[index] != name) {
            ++index;
        }
        if (index == names.size()) {
            names.push_back(name);
            recording_->parameter_values.push_back(value);
        } else if (recording_->parameter_values[index] != value) {
            fail("the parameter \"", name, "\" is both ", recording_->parameter_values[index],
                 " and ", value, "; give the two different names");
        }
        return index;
    }

    Id rate_of(Id position) {
        Graph& graph = recording_->graph;
        const unsigned inputs = graph[position].inputs & (barred_ | input_bit(Op::multiplier));
        if ((inputs & input_bit(Op::acceleration)) != 0) {
            fail("the argument of rate holds an acceleration; take the rate of a position at most "
                 "twice, and of a velocity once");
        }
        if (inputs != 0) {
            fail("a position, or the argument of rate, depends on a velocity or a multiplier; make "
                 "it a function of the coordinates and the time only");
        }
        rates_.resize(graph.size());
        has_rate_.resize(graph.size());
        // The nodes that have no rate yet, from the last one down.
        std::vector<Id> fresh;
        Heap waiting;
        for (waiting.push(position); !waiting.is_empty();) {
            if (const auto id = static_cast<Id>(waiting.pop()); has_rate_[id] == 0) {
                has_rate_[id] = 1;
                fresh.push_back(id);
                for (const Id operand : graph[id].operands) {
                    waiting.push(operand);
                }
            }
        }
        for (; !fresh.empty(); fresh.pop_back()) {
            const Node node = graph[fresh.back()];
            rates_[fresh.back()] = operand_count(node.op) == 0
                                       ? rate_of_leaf(graph, node)
                                       : tangent(graph, fresh.back(), node.operands, rates_);
        }
        return rates_[position];
    }

    Recording* recording_;
    std::vector<HeldRate>* held_;
    /// The kinds of leaf that the argument of a `rate` may not hold, besides multipliers.
    unsigned barred_ = input_bit(Op::velocity);
    /// The node of each term, by its address.
    Table known_;
    /// The places of the recording's first `indexed_` parameters, by the hashes of their names.
    Table parameters_;
    std::size_t indexed_ = 0;
    std::vector<Id> rates_;
    std::vector<char> has_rate_;
};

} // namespace routh::detail
