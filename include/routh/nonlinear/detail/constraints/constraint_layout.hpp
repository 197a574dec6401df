#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/nonlinear/detail/model/constraint_model.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>
#include <routh/numerics/pattern.hpp>

#include <algorithm>
#include <iterator>
#include <memory>
#include <vector>

namespace routh::detail {

/// The structure of the constraint solver's terms, for a whole system or for an independent part of
/// one. A part numbers its coordinates, rows and frictions afresh, in their old order.
template <class...>
struct ConstraintLayout {
    /// A friction's rows are the `count` from `first` on.
    struct FrictionRows {
        Index first;
        Index count;
        /// The rows whose multipliers are in its normal force.
        std::vector<Index> supports;
    };

    Index size() const { return mass.lines(); }
    Index count() const { return kinds.count(); }
    /// The number of `ConstraintModel::laws`.
    Index law_count() const { return size() + 2 * frictions.count(); }
    /// The friction whose limit a law is, for a law that is no force on a coordinate.
    Index friction_of(Index law) const { return (law - size()) % frictions.count(); }
    bool is_used(Index row) const { return law_slopes.length(row) > 0; }

    /// Whether dense matrices are the faster for it, whatever its pattern.
    bool is_small() const { return size() + count() < 20; }

    List<ConstraintKind> kinds;
    /// The lower triangle of M by columns, each with its diagonal entry first.
    Pattern mass;
    /// G by rows, and for each entry whether it changes with the motion.
    Pattern slopes;
    List<char> varies;
    /// For each row, the coordinates whose positions or velocities are in its speed. It is the
    /// pattern of J in `ConstraintModel::jerks`, and includes that of G.
    Pattern reach;
    List<FrictionRows> frictions;
    /// For each row, the laws that contain its multiplier; and the rows for which there are any.
    Pattern law_slopes;
    std::vector<Index> used;

    /// Of a part: the places of its coordinates, rows and frictions in what it was split from.
    List<Index> coordinates;
    List<Index> rows;
    List<Index> friction_places;
    /// Of a part: its own `ConstraintModel::laws_and_slopes`, in the leaves of the whole system.
    Evaluator laws;
};

using SharedLayout = std::shared_ptr<const ConstraintLayout<>>;

/// The pattern of entries that are sorted by their `line`.
template <class...>
Pattern pattern_of(const std::vector<SparseEntry>& entries, Index lines, Index SparseEntry::*line,
                   Index SparseEntry::*place) {
    Pattern pattern;
    auto entry = entries.begin();
    for (Index i = 0; i < lines; ++i) {
        for (; entry != entries.end() && (*entry).*line == i; ++entry) {
            pattern.add((*entry).*place);
        }
        pattern.end_line();
    }
    return pattern;
}

/// The layout of a whole system, made on first use.
template <class... None>
const SharedLayout& layout_of(const Model& model) {
    return model.constraints.layout.get([&model] {
        const ConstraintModel& constraints = model.constraints;
        const Index size = std::ssize(model.momenta);
        constexpr auto row = &SparseEntry::row;
        constexpr auto column = &SparseEntry::column;
        const auto layout = std::make_shared<ConstraintLayout<None...>>();
        layout->kinds.assign(constraints.kinds.begin(), constraints.kinds.end());
        Graph g = model.mass.empty() ? model.recording.graph : Graph();
        layout->mass = pattern_of(model.mass_entries(g), size, column, row);
        layout->slopes = pattern_of(constraints.entries, constraints.size(), row, column);
        for (const SparseEntry& entry : constraints.entries) {
            const unsigned inputs = model.recording.graph[entry.value].inputs;
            layout->varies.push_back((inputs & moving_inputs) != 0 ? 1 : 0);
        }
        layout->reach =
            pattern_of(constraints.reach(model.recording.graph), constraints.size(), row, column);
        auto supports = constraints.supports.begin();
        for (const FrictionLaw& friction : model.description.frictions) {
            layout->frictions.push_back({friction.first, friction.count, *supports++});
        }
        layout->law_slopes = pattern_of(constraints.law_slopes, constraints.size(), column, row);
        layout->used = constraints.used;
        return SharedLayout(layout);
    });
}

} // namespace routh::detail
