#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/expression/detail/substitution.hpp>
#include <routh/nonlinear/detail/attitudes/angular_momenta.hpp>
#include <routh/nonlinear/detail/attitudes/field_search.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

inline bool is_planar_free_joint(const Part& part) {
    return part.is_joint && part.places.size() == 3;
}

/// Searches the rotations of a system's attitudes for symmetries.
template <class...>
class RotationSearch {
public:
    explicit RotationSearch(const Dynamics& dynamics)
        : dynamics_(&dynamics), recording_(dynamics.model->recording) {}

    /// First all attitudes together, with the shifts of the other coordinates, which move an axis
    /// or turn another part along. Then each free joint about its centre of mass, which is a
    /// symmetry under a uniform gravity too.
    Rotations run() {
        const std::vector<Attitude>& attitudes = dynamics_->description().attitudes;
        for (Index i = 0; i < dynamics_->size(); ++i) {
            const auto has_it = [i](const Attitude& attitude) { return attitude.has(i); };
            if (std::none_of(attitudes.begin(), attitudes.end(), has_it)) {
                add({{{i, 1}}}, name_of(dynamics_->names, i));
            }
        }
        const Index shifts = std::ssize(fields_);
        for (const Attitude& attitude : attitudes) {
            add_turns(attitude);
        }
        add_planar_turns();
        const Directions together = keep_symmetries(shifts);
        for (Index first = shifts; const Attitude& attitude : attitudes) {
            const Dense<double> own =
                selected_rows(together.columns, {first, first + 1, first + 2});
            if (attitude.travel_count == 3 && NullDirections<>({}, own).directions().count() < 3) {
                add_turns_about_centre(attitude);
                keep_symmetries(0);
            }
            first += 6;
        }
        result_.fields = Evaluator(recording_.graph, entries_);
        return std::move(result_);
    }

private:
    static std::string axis_name(std::size_t axis) { return {static_cast<char>('x' + axis)}; }

    void add(Field field, const std::string& name) {
        fields_.push_back(std::move(field));
        names_.push_back(name);
    }

    void add_turns(const Attitude& attitude) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Field field = turn_field(attitude, TurnAxes::parent, axis);
            if (attitude.travel_count == 3) {
                add_swing(attitude, axis, travel_of(attitude), field);
            }
            add(std::move(field), attitude.name + " about " + axis_name(axis));
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            add(turn_field(attitude, TurnAxes::body, axis),
                attitude.name + " about its own " + axis_name(axis));
        }
    }

    /// Those of each free joint in the plane whose angle is not cyclic by itself.
    void add_planar_turns() {
        for (const Part& part : dynamics_->description().parts) {
            if (!is_planar_free_joint(part)) {
                continue;
            }
            const auto x = static_cast<Index>(ExprAccess::term(part.places[0])->index);
            const std::vector<Index>& cyclic = cyclic_directions_of(*dynamics_).own;
            if (std::count(cyclic.begin(), cyclic.end(), x + 2) == 0) {
                add({{{x, -part.places[1]}, {x + 1, part.places[0]}, {x + 2, 1}}},
                    part.name + " about z");
            }
        }
    }

    /// The travel δr = −M_rq δq/M_rr that leaves the centre of mass where it is.
    void add_turns_about_centre(const Attitude& attitude) {
        const std::vector<Id>& momenta = dynamics_->model->momenta;
        const auto first = static_cast<std::size_t>(attitude.first);
        Graph& g = recording_.graph;
        ForwardSweeps sweeps(g, {&momenta[first - 3], &momenta[first]});
        const Id mass = sweeps.by(Op::velocity, first - 3)[0];
        Substitutes same{{}, std::vector<Expr>(recording_.size), variable(Op::time)};
        for (Index i = 0; i < dynamics_->size(); ++i) {
            same.q.push_back(variable(Op::position, i));
        }
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Field field = turn_field(attitude, TurnAxes::parent, axis);
            const std::vector<Id> pushed = sweeps.along([&](const Node& leaf) {
                return leaf.op == Op::velocity && attitude.has(static_cast<Index>(leaf.index()))
                           ? Importer(recording_)(field.entries[leaf.index() - first].second)
                           : Graph::zero;
            });
            for (Index i = attitude.first - 3; const Id momentum : pushed) {
                field.entries.emplace_back(
                    i++, -substituted(recording_, {g.divide(momentum, mass)}, same)[0]);
            }
            add(std::move(field),
                attitude.name + " about " + axis_name(axis) + " through the centre");
        }
    }

    /// Keeps the symmetries that go beyond the first few fields, and clears the list of fields.
    Directions keep_symmetries(Index skipped) {
        Directions found = FieldSearch<>(*dynamics_, fields_, Unchanged::momentum).run();
        for (Index column = 0; column < found.count(); ++column) {
            if (found.own[static_cast<std::size_t>(column)] >= skipped) {
                keep(column_of(found.columns, column));
                result_.are_proved =
                    result_.are_proved && found.is_proved[static_cast<std::size_t>(column)];
            }
        }
        fields_.clear();
        names_.clear();
        return found;
    }

    void keep(const double* weights) {
        std::vector<Expr> sums(recording_.size);
        std::string& name = result_.names.emplace_back();
        for (std::size_t k = 0; k < fields_.size(); ++k) {
            append_term(name, weights[k], names_[k]);
            for (const auto& [coordinate, entry] : fields_[k].entries) {
                sums[static_cast<std::size_t>(coordinate)] += weights[k] * entry;
            }
        }
        Importer import_expr(recording_);
        for (const Expr& sum : sums) {
            entries_.push_back(import_expr(sum));
        }
    }

    const Dynamics* dynamics_;
    Recording recording_;
    /// The candidates of the next search.
    std::vector<Field> fields_;
    std::vector<std::string> names_;
    /// The entries of the fields that were kept.
    std::vector<Id> entries_;
    Rotations result_;
};

ROUTH_ENGINE
const Rotations& rotations_of(const Dynamics& dynamics) {
    return *dynamics.rotations.get([&dynamics] {
        const Description& description = dynamics.description();
        const bool has_none = !dynamics.callbacks.empty() ||
                              (description.attitudes.empty() &&
                               std::none_of(description.parts.begin(), description.parts.end(),
                                            is_planar_free_joint));
        return std::make_shared<const Rotations>(has_none ? Rotations{}
                                                          : RotationSearch<>(dynamics).run());
    });
}

ROUTH_ENGINE
Eigen::MatrixXd symmetries_at(const Dynamics& dynamics, const Point& point) {
    const Dense<double>& shifts = cyclic_directions_of(dynamics).columns;
    const Rotations& rotations = rotations_of(dynamics);
    Dense<double> all(dynamics.size(), shifts.cols() + std::ssize(rotations.names));
    set_columns(all, 0, shifts);
    double* next = all.data() + shifts.size();
    for (const Measured& entry :
         rotations.fields({point.q, point.v, point.time, nullptr, dynamics.parameters.data()})) {
        *next++ = entry.value;
    }
    return all;
}

ROUTH_ENGINE
std::vector<std::string> symmetry_names(const Dynamics& dynamics) {
    const Dense<double>& shifts = cyclic_directions_of(dynamics).columns;
    std::vector<std::string> names(static_cast<std::size_t>(shifts.cols()));
    for (Index k = 0; k < shifts.size(); ++k) {
        append_term(names[static_cast<std::size_t>(k / shifts.rows())], shifts.data()[k],
                    name_of(dynamics.names, k % shifts.rows()));
    }
    const std::vector<std::string>& turns = rotations_of(dynamics).names;
    names.insert(names.end(), turns.begin(), turns.end());
    return names;
}

} // namespace routh::detail
