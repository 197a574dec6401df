#pragma once

#include <routh/core/detail/coordinates.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/detail/replacement.hpp>
#include <routh/nonlinear/detail/attitudes/rotation_fields.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/symmetry/shift_search.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/numerics/dense.hpp>

#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

/// What must not change along a symmetry, besides L.
enum class Unchanged {
    /// The constraints on positions.
    gaps,
    /// The momentum: no force or constraint may do work.
    momentum,
};

/// Finds the combinations Σ z_k field_k that are symmetries.
///
/// Each z_k becomes a further coordinate, in which the change of L is linear. A symmetry is then a
/// shift of those coordinates that leaves the change as it is. A proof is first sought with the
/// entries of each R and ω as free variables, in which a turn is linear: multiplied out in
/// quaternions, two attitudes would be too much.
template <class...>
class FieldSearch {
public:
    FieldSearch(const Dynamics& dynamics, const std::vector<Field>& fields, Unchanged unchanged)
        : dynamics_(&dynamics), unchanged_(unchanged), count_(std::ssize(fields)),
          first_weight_(dynamics.size() + relaxed_count * std::ssize(attitudes())),
          steps_(2 * static_cast<std::size_t>(first_weight_)) {
        for (Index k = 0; const Field& field : fields) {
            const Expr weight = variable(Op::position, first_weight_ + k++);
            for (const auto& [coordinate, entry] : field.entries) {
                add_step(coordinate, weight, entry);
            }
            if (field.attitude != nullptr) {
                add_relaxed_steps(field, weight);
            }
        }
    }

    /// The weights z, as columns.
    Directions run() const {
        Replacement<> none;
        ShiftSearch<> search = search_under(none);
        Replacement<> relaxing = relaxation();
        const ShiftSearch<> relaxed = search_under(relaxing);
        search.accept_evidence_of(relaxed);
        const std::vector<Index> still = indices(first_weight_);
        Directions found = search.directions(still);
        found.columns =
            selected_rows(found.columns, other_coordinates(still, found.columns.rows()));
        for (Index& own : found.own) {
            own -= first_weight_;
        }
        return found;
    }

private:
    /// The free variables of an attitude: the entries of R, and three angles whose rates are ω.
    static constexpr Index relaxed_count = 12;

    const std::vector<Attitude>& attitudes() const { return dynamics_->description().attitudes; }

    Index first_relaxed(const Attitude& attitude) const {
        return dynamics_->size() + relaxed_count * (&attitude - attitudes().data());
    }

    void add_step(Index coordinate, const Expr& weight, const Expr& entry) {
        steps_[static_cast<std::size_t>(coordinate)] += weight * entry;
        steps_[static_cast<std::size_t>(first_weight_ + coordinate)] += weight * rate(entry);
    }

    /// About the parent's axis e, each column of R changes by e × itself. About the body's, each
    /// row and ω change by minus that.
    void add_relaxed_steps(const Field& field, const Expr& weight) {
        const Index first = first_relaxed(*field.attitude);
        const auto turn = [&](Index start, Index stride, double sign) {
            const Index j = first + start + stride * static_cast<Index>((field.axis + 1) % 3);
            const Index k = first + start + stride * static_cast<Index>((field.axis + 2) % 3);
            add_step(j, weight, -sign * variable(Op::position, k));
            add_step(k, weight, sign * variable(Op::position, j));
        };
        const bool is_parents = field.axes == TurnAxes::parent;
        for (Index i = 0; i < 3; ++i) {
            turn(is_parents ? 3 * i : i, is_parents ? 1 : 3, is_parents ? 1 : -1);
        }
        if (!is_parents) {
            turn(9, 1, -1);
        }
    }

    Replacement<> relaxation() const {
        Replacement<> replacement;
        for (const Attitude& attitude : attitudes()) {
            Index next = first_relaxed(attitude);
            for (const Expr& entry : attitude.turn.axes) {
                replacement.replace(entry, variable(Op::position, next++));
            }
            for (const Expr& entry : attitude.turn.spin) {
                replacement.replace(entry, variable(Op::velocity, next++));
            }
            replacement.replace(attitude.swelling, 0);
        }
        return replacement;
    }

    /// The search with a replacement made in L, the gaps and the steps. The works stay as they are.
    ShiftSearch<> search_under(Replacement<>& replacement) const {
        const Model& model = *dynamics_->model;
        Recording recording = model.recording;
        recording.size = static_cast<std::size_t>(first_weight_ + count_);
        Importer import_expr(recording);
        std::vector<Id> given;
        given.reserve(steps_.size());
        for (const Expr& step : steps_) {
            given.push_back(import_expr(replacement(step)));
        }
        given.push_back(import_expr(replacement(model.description.lagrangian)));
        for (const Constraint& constraint : model.description.constraints) {
            if (unchanged_ == Unchanged::gaps && binds_positions(constraint.kind)) {
                given.push_back(import_expr(replacement(constraint.value)));
            }
        }
        const std::size_t first_work = given.size();
        if (unchanged_ == Unchanged::momentum) {
            std::vector<Id> step(model.description.size);
            for (std::size_t i = 0; i < step.size(); ++i) {
                step[i] = import_expr(steps_[i]);
            }
            given = concatenated(given, works_along(model, recording.graph, step, 0));
        }

        TestBench bench(recording.graph, given, recording.size, recording.multiplier_count,
                        dynamics_->parameters);
        const Id* const outputs = bench.outputs.data();
        const std::size_t half = steps_.size() / 2;
        std::vector<Id> changes =
            ForwardSweeps(bench.graph, concatenated({outputs + steps_.size(), outputs + first_work},
                                                    bench.hidden_arguments()))
                .along([&](const Node& leaf) {
                    const bool is_state = leaf.op == Op::position || leaf.op == Op::velocity;
                    return is_state && leaf.index() < half
                               ? outputs[leaf.index() + (leaf.op == Op::velocity ? half : 0)]
                               : Graph::zero;
                });
        changes.insert(changes.end(), outputs + first_work, outputs + given.size());
        return {std::move(bench), first_weight_ + count_, changes};
    }

    const Dynamics* dynamics_;
    Unchanged unchanged_;
    Index count_;
    /// The coordinates are the system's, the free variables of the attitudes, and then z.
    Index first_weight_;
    /// Σ z_k field_k for those before z, and then its rates.
    std::vector<Expr> steps_;
};

} // namespace routh::detail
