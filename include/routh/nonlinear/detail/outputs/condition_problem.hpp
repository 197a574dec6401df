#pragma once

#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/derivatives.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/nonlinear/detail/outputs/condition_side.hpp>
#include <routh/nonlinear/detail/outputs/equation_block.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>
#include <routh/nonlinear/detail/outputs/mass_weights.hpp>
#include <routh/nonlinear/detail/outputs/side_recording.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace routh::detail {

/// A user's conditions and a system's own constraints, as equations on x = (q, v, a).
///
/// The source of an equation is its condition's number. That of a constraint is the number of
/// conditions plus its part's first row.
template <class... None>
class ConditionProblem {
public:
    using Equations = std::vector<SlotEquation>;

    /// One entry of a condition.
    struct Pair {
        Id quantity;
        Id target;
        Index source;
        double slack;
    };

    ConditionProblem(const Dynamics& dynamics, const std::vector<ConditionSides>& conditions,
                     const GivenState& at)
        : dynamics_(&dynamics), side_(dynamics), count_(std::ssize(conditions)) {
        std::vector<Expr> expressions;
        for (Index number = 0; number < count_; ++number) {
            add_pairs(conditions[static_cast<std::size_t>(number)], number, expressions);
        }
        const std::vector<Id> entered = side_.enter(dynamics.description(), expressions);
        auto next = entered.begin();
        for (Pair& pair : pairs_) {
            pair.quantity = *next++;
            pair.target = *next++;
            if (has(pair, Op::multiplier)) {
                fail("condition ", pair.source,
                     " holds a multiplier; give conditions on the motion only");
            }
        }
        Importer import_expr(side_.recording);
        for (const Constraint& constraint : dynamics.description().constraints) {
            constraints_.push_back(import_expr(constraint.value));
        }
        setting_ = {&graph(),
                    dynamics.size(),
                    at.time,
                    side_.parameters,
                    mass_weights<None...>(dynamics, at),
                    &dynamics.description().attitudes};
    }

    ConditionProblem(const ConditionProblem&) = delete;
    ConditionProblem& operator=(const ConditionProblem&) = delete;
    ~ConditionProblem() = default;

    const SlotSetting& setting() const { return setting_; }

    /// The equations on positions, or those on velocities.
    Equations on_state(bool of_velocities) {
        Equations equations = own_equations(of_velocities ? 1 : 0, {});
        for (const Pair& pair : pairs_) {
            if (has(pair, Op::acceleration)) {
                fail("condition ", pair.source,
                     " holds an acceleration; give it to accelerations_where");
            }
            if (has(pair, Op::velocity) == of_velocities) {
                equations.push_back(equation_of(pair, pair.quantity));
            }
        }
        return equations;
    }

    /// The equations on accelerations, with the contacts that are `resting`.
    Equations on_accelerations(const std::vector<char>& resting) {
        Equations equations = own_equations(2, resting);
        for (const Pair& pair : pairs_) {
            const unsigned inputs = graph()[pair.quantity].inputs;
            const int order = (inputs & input_bit(Op::velocity)) != 0 ? 1 : 2;
            equations.push_back(equation_of(
                pair, derivative(pair.quantity,
                                 (inputs & input_bit(Op::acceleration)) != 0 ? 0 : order)));
        }
        return equations;
    }

    /// Such as `condition 0 on (x, y) and the rod "left" on (x, y) hold together`.
    std::string describe(const Equations& conflict) const {
        std::vector<Index> sources;
        for (const SlotEquation& equation : conflict) {
            const auto place = std::lower_bound(sources.begin(), sources.end(), equation.source);
            if (equation.source >= 0 && (place == sources.end() || *place != equation.source)) {
                sources.insert(place, equation.source);
            }
        }
        constexpr std::size_t most_named = 8;
        std::string words;
        for (const Index source : sources) {
            if (sources.size() > most_named && source == sources[most_named - 1]) {
                words += text(" and ", sources.size() - most_named + 1, " more");
                break;
            }
            if (!words.empty()) {
                words += source == sources.back() ? " and " : ", ";
            }
            words +=
                source < count_
                    ? describe_condition(source)
                    : describe_constraint(dynamics_->description(),
                                          static_cast<std::size_t>(source - count_), side_.names);
        }
        return words + (sources.size() == 1 ? " holds" : " hold together");
    }

private:
    Graph& graph() { return side_.recording.graph; }

    bool has(const Pair& pair, Op leaf) const {
        return (side_.recording.graph.inputs_of({pair.quantity, pair.target}) & input_bit(leaf)) !=
               0;
    }

    SlotEquation equation_of(const Pair& pair, Id quantity) {
        return {graph().subtract(quantity, pair.target), pair.source, false, pair.slack};
    }

    Id derivative(Id value, int order) {
        Graph& g = graph();
        for (int k = 0; k < order; ++k) {
            value = ForwardSweeps(g, {value}).along([&g](const Node& leaf) {
                return rate_of_leaf(g, leaf);
            })[0];
        }
        return value;
    }

    /// What the constraints and the quaternions ask of q (level 0), of v or of a.
    Equations own_equations(int level, const std::vector<char>& resting) {
        Equations equations;
        const Description& description = dynamics_->description();
        for (std::size_t row = 0; row < constraints_.size(); ++row) {
            const ConstraintKind kind = description.constraints[row].kind;
            const bool is_one_sided = kind == ConstraintKind::one_sided;
            const int order = binds_positions(kind) ? level : level - 1;
            if (kind == ConstraintKind::slip || order < 0 ||
                (is_one_sided && level > 0 && (level == 1 || resting[row] == 0))) {
                continue;
            }
            const Part* const part = part_with_constraint(description, row);
            const std::size_t first = part == nullptr ? row : part->first_constraint;
            equations.push_back({derivative(constraints_[row], order),
                                 count_ + static_cast<Index>(first), is_one_sided});
        }
        for (const Attitude& attitude : description.attitudes) {
            Id excess = graph().constant(-1);
            for (Index j = attitude.first; attitude.has(j); ++j) {
                const Id entry = graph().leaf(Op::position, static_cast<std::size_t>(j));
                excess = graph().add(excess, graph().multiply(entry, entry));
            }
            equations.push_back({derivative(excess, level), -1});
        }
        return equations;
    }

    /// The number of entries that a condition compares. Throws if its sides do not fit.
    static Index compared(const ConditionSides& sides, Index number) {
        const ListShape left(sides.quantity.value);
        const ListShape right(sides.target.value);
        const Index dimension = sides.quantity.pose_dimension;
        if (dimension > 0 && right.rows == dimension && right.size == dimension * dimension) {
            return right.size;
        }
        if (dimension != sides.target.pose_dimension) {
            fail("condition ", number,
                 " compares a frame or a pose with something else; compare a "
                 "frame with a frame, an isometry or a rotation of its dimension, or use its "
                 "origin()");
        }
        if (left.is_matrix != right.is_matrix || (left.is_matrix && left.rows != right.rows)) {
            fail("condition ", number,
                 " compares a matrix with something of another shape; give an "
                 "Eigen matrix of its shape, or a quaternion for a rotation");
        }
        if (left.size != right.size) {
            fail("condition ", number, " has ", left.size, " entries and its target ", right.size,
                 "; give a target for each entry");
        }
        return left.size;
    }

    /// Appends the quantity and then the target of each entry to `expressions`.
    void add_pairs(const ConditionSides& sides, Index number, std::vector<Expr>& expressions) {
        const auto count = static_cast<std::size_t>(compared(sides, number));
        const std::vector<Expr>& targets = sides.target.value.entries();
        const ListShape shape(sides.target.value);
        const Index dimension = sides.quantity.pose_dimension;
        const auto axes =
            static_cast<std::size_t>(shape.is_matrix ? shape.size : dimension * dimension);
        double largest = 0;
        for (const Expr& target : targets) {
            const double value = target.constant().value_or(0);
            if (!is_finite(value)) {
                fail("the target of condition ", number, " has ", value, "; give finite numbers");
            }
            largest = std::max(largest, std::abs(value));
        }
        for (std::size_t i = 0; i < count; ++i) {
            expressions.insert(expressions.end(), {sides.quantity.value.entries()[i], targets[i]});
            // A list may mix units, and the axes of a pose have another than its origin.
            const double size = i < axes && dimension > 0 ? 1 : largest;
            const bool is_uniform = shape.rows > 1 || dimension > 0;
            pairs_.push_back({0, 0, number, is_uniform ? rounding<double>() * size : 0});
        }
    }

    std::string describe_condition(Index number) const {
        constexpr std::size_t most_shown = 8;
        std::vector<Id> nodes;
        for (const Pair& pair : pairs_) {
            if (pair.source == number) {
                nodes.insert(nodes.end(), {pair.quantity, pair.target});
            }
        }
        const std::vector<Index> slots = setting_.slots_in(nodes);
        std::vector<Index> coordinates = indices(setting_.size);
        std::erase_if(coordinates, [&](Index j) {
            return std::none_of(slots.begin(), slots.end(),
                                [&](Index slot) { return slot % setting_.size == j; });
        });
        const bool is_cut = coordinates.size() > most_shown;
        coordinates.resize(std::min(coordinates.size(), most_shown));
        if (coordinates.empty()) {
            return text("condition ", number, " on no coordinate");
        }
        return text("condition ", number, " on (", list_names(side_.names, coordinates),
                    is_cut ? ", ...)" : ")");
    }

    const Dynamics* dynamics_;
    SideRecording<None...> side_;
    Index count_;
    std::vector<Pair> pairs_;
    /// Each constraint's c.
    std::vector<Id> constraints_;
    SlotSetting setting_{};
};

} // namespace routh::detail
