#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/expr.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/symmetry/shift_search.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/numerics/dense.hpp>

#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

// The generators of an attitude's rotations, and the search for symmetries among them.

namespace routh::detail {

/// A vector field δq(q), by its entries that are not zero.
using Field = std::vector<std::pair<Index, Expr>>;

/// In whose axes a turn is given.
enum class TurnAxes { parent, body };

/// A turn of the attitude alone, by one radian about the axis x, y or z: δq = e q/2, or q e/2.
template <class...>
Field turn_field(const Attitude& attitude, TurnAxes axes, std::size_t axis) {
    Quaternion<Expr> q;
    for (std::size_t i = 0; i < 4; ++i) {
        q[i] = variable(Op::position, attitude.first + static_cast<Index>(i));
    }
    Quaternion<Expr> half;
    half[1 + axis] = 0.5;
    Field field;
    for (const Expr& entry : axes == TurnAxes::parent ? times(half, q) : times(q, half)) {
        field.emplace_back(attitude.first + std::ssize(field), entry);
    }
    return field;
}

/// Adds δr = e × arm to a field, for a free joint's travel r and the parent's axis e.
template <class...>
void add_swing(const Attitude& attitude, std::size_t axis, const Triple& arm, Field& field) {
    const std::size_t j = (axis + 1) % 3;
    const std::size_t k = (axis + 2) % 3;
    field.emplace_back(attitude.first - 3 + static_cast<Index>(j), -arm[k]);
    field.emplace_back(attitude.first - 3 + static_cast<Index>(k), arm[j]);
}

/// A free joint's travel.
template <class...>
Triple travel_of(const Attitude& attitude) {
    return {variable(Op::position, attitude.first - 3), variable(Op::position, attitude.first - 2),
            variable(Op::position, attitude.first - 1)};
}

/// What must not change along a symmetry, besides L.
enum class Unchanged {
    /// The constraints on positions.
    gaps,
    /// The momentum: no force or constraint may do work.
    momentum,
};

/// The combinations Σ z_k field_k that are symmetries, as columns z.
///
/// Each z_k becomes a further coordinate, in which the change of L is linear. A symmetry is then a
/// shift of those coordinates that leaves the change as it is.
template <class...>
Directions symmetric_combinations(const Dynamics& dynamics, const std::vector<Field>& fields,
                                  Unchanged unchanged) {
    const Model& model = *dynamics.model;
    const std::size_t n = model.description.size;
    std::vector<Expr> sums(2 * n);
    for (std::size_t k = 0; k < fields.size(); ++k) {
        const Expr weight = variable(Op::position, static_cast<Index>(n + k));
        for (const auto& [coordinate, entry] : fields[k]) {
            sums[static_cast<std::size_t>(coordinate)] += weight * entry;
            sums[n + static_cast<std::size_t>(coordinate)] += weight * rate(entry);
        }
    }
    Recording recording = model.recording;
    recording.size += fields.size();
    Importer import_expr(recording);
    std::vector<Id> given;
    given.reserve(sums.size());
    for (const Expr& sum : sums) {
        given.push_back(import_expr(sum));
    }
    const std::vector<Id> works =
        unchanged == Unchanged::momentum
            ? works_along(model, recording.graph, {given.data(), given.data() + n}, 0)
            : std::vector<Id>{};
    given = concatenated(concatenated(given, works), {model.lagrangian});
    if (unchanged == Unchanged::gaps) {
        given = concatenated(given, model.constraints.gaps);
    }

    TestBench bench(recording.graph, given, recording.size, recording.multiplier_count,
                    dynamics.parameters);
    const Id* const own_works = bench.outputs.data() + 2 * n;
    const std::vector<Id> invariants(own_works + works.size(), own_works + (given.size() - 2 * n));
    std::vector<Id> changes =
        ForwardSweeps(bench.graph, concatenated(invariants, bench.hidden_arguments()))
            .along([&](const Node& leaf) {
                const bool is_state = leaf.op == Op::position || leaf.op == Op::velocity;
                return is_state && leaf.index() < n
                           ? bench.outputs[leaf.index() + (leaf.op == Op::velocity ? n : 0)]
                           : Graph::zero;
            });
    changes.insert(changes.end(), own_works, own_works + works.size());

    Directions found = ShiftSearch<>(std::move(bench), static_cast<Index>(recording.size), changes)
                           .directions(indices(dynamics.size()));
    found.columns = selected_rows(
        found.columns, other_coordinates(indices(dynamics.size()), found.columns.rows()));
    for (Index& own : found.own) {
        own -= dynamics.size();
    }
    return found;
}

} // namespace routh::detail
