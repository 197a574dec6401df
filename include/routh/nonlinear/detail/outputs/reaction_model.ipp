#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/tape.hpp>
#include <routh/expression/detail/tape_compiler.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/outputs/needed_forces.hpp>
#include <routh/nonlinear/detail/outputs/reaction_model.hpp>
#include <routh/nonlinear/detail/outputs/side_recording.hpp>
#include <routh/nonlinear/detail/outputs/virtual_cut.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// A part's reaction as a function of q, v, q'', t and λ.
template <class... None>
class ReactionModel {
public:
    ReactionModel(SharedDynamics dynamics, const Part& part, const Pose* axes)
        : dynamics_(std::move(dynamics)) {
        const Description& description = dynamics_->description();
        SideRecording<None...> side(*dynamics_);
        Graph& g = side.recording.graph;
        std::vector<Id> entries;
        std::vector<Id> constrained;
        if (part.markers.empty()) {
            for (std::size_t row = 0; row < description.constraints.size(); ++row) {
                if (part_with_constraint(description, row) == &part) {
                    entries.push_back(g.leaf(Op::multiplier, row));
                }
            }
            constrained = entries;
        } else {
            std::vector<Expr> along{1, 0, 0, 0, 1, 0, 0, 0, 1};
            if (axes != nullptr) {
                along.assign(axes->axes.begin(), axes->axes.end());
            }
            const std::vector<Id> turn = side.enter(description, along);
            VirtualCut<None...> cut(description, part);
            if (part.is_joint) {
                cut.require_sides(dynamics_->names);
            }
            side.recording.size += VirtualCut<None...>::freedoms;
            auto terms = cut.record(side.recording);
            // A joint supplies what is lacking beyond it, and another part its own constraints'
            // force.
            for (std::size_t k = 0; k < terms.unbalanced.size(); ++k) {
                entries.push_back(part.is_joint
                                      ? g.subtract(terms.unbalanced[k], terms.constrained[k])
                                      : terms.constrained[k]);
            }
            entries = resolved(g, entries, turn, part.poses[0].dimension);
            constrained = resolved(g, terms.constrained, turn, part.poses[0].dimension);
        }
        size_ = side.recording.size;
        parameter_names_ = side.recording.parameter_names;
        parameters_ = side.parameters;
        tape_ = compile(g, entries, size_);
        numbers_ = tape_.bind(parameters_);
        by_multipliers_ = Evaluator(g, constrained);
    }

    Index entry_count() const { return std::ssize(tape_.outputs); }

    Column<double> values(GivenState at, const std::vector<std::string>* actuated) const {
        at.check(dynamics_->names);
        const SharedDynamics dynamics = at.with_inputs(dynamics_);
        Column<double> multipliers;
        if (at.has_accelerations) {
            multipliers = needed_forces(*dynamics_, at, actuated).multipliers;
        } else if (dynamics_->is_constrained()) {
            const auto& motion =
                solved_at<None...>(*dynamics, {at.q.data(), at.v.data(), at.time}).motion;
            at.a.assign(motion.x.data(), motion.x.data() + motion.x.size());
            multipliers = motion.multipliers;
        } else {
            at.a.resize(at.q.size());
            dynamics->accelerate(at.q.data(), at.v.data(), at.time, at.a.data());
        }
        std::vector<double> rebound;
        if (!at.inputs.empty()) {
            rebound = tape_.bind(at.with_inputs(parameter_names_, parameters_));
        }
        const double* const results = tape_.run(at.inputs.empty() ? numbers_ : rebound,
                                                widened(at, multipliers.data()), size_);
        Column<double> entries = zeros<double>(entry_count());
        for (Index i = 0; i < entries.size(); ++i) {
            entries[i] += checked_result("the reaction", results[i]);
        }
        return entries;
    }

    /// Whether no state of self-stress changes the reaction.
    bool is_determinate(GivenState at) const {
        at.check(dynamics_->names);
        if (!dynamics_->is_constrained()) {
            return true;
        }
        const Dense<double>& stresses =
            solved_at<None...>(*dynamics_, {at.q.data(), at.v.data(), at.time})
                .motion.factorisation()
                .self_stresses();
        for (Index k = 0; k < stresses.cols(); ++k) {
            for (const auto& [value, magnitude] :
                 by_multipliers_(widened(at, column_of(stresses, k)), Positions::exact)) {
                if (std::abs(value) > tolerance::negligible * magnitude) {
                    return false;
                }
            }
        }
        return true;
    }

private:
    /// A force and a torque along the columns of a rotation; in the plane, its three entries.
    static std::vector<Id> resolved(Graph& g, const std::vector<Id>& fixed,
                                    const std::vector<Id>& turn, int dimension) {
        std::vector<Id> own(fixed.size());
        for (std::size_t k = 0; k < own.size(); ++k) {
            for (std::size_t i = 0; i < 3; ++i) {
                own[k] = g.add(own[k], g.multiply(turn[3 * (k % 3) + i], fixed[k - k % 3 + i]));
            }
        }
        return dimension == 3 ? own : std::vector<Id>{own[0], own[1], own[5]};
    }

    /// Appends zeros for the cut's coordinates.
    Point widened(GivenState& at, const double* multipliers) const {
        for (std::vector<double>* const part : {&at.q, &at.v, &at.a}) {
            part->resize(size_);
        }
        return {at.q.data(), at.v.data(), at.time, at.a.data(), parameters_.data(), multipliers};
    }

    SharedDynamics dynamics_;
    /// The number of coordinates, with those of the cut.
    std::size_t size_ = 0;
    std::vector<std::string> parameter_names_;
    std::vector<double> parameters_;
    Tape tape_;
    std::vector<double> numbers_;
    /// The part of the reaction that is Gᵀλ.
    Evaluator by_multipliers_;
};

/// The one joint, or part with constraints, that has a name.
ROUTH_ENGINE
const Part& reacting_part(const Description& description, const std::string& name) {
    std::string list;
    const Part* found = nullptr;
    int count = 0;
    for (std::size_t k = 0; k + 1 < description.parts.size(); ++k) {
        const Part& part = description.parts[k];
        if (!part.name.empty() &&
            (part.is_joint || description.parts[k + 1].first_constraint > part.first_constraint)) {
            list += (list.empty() ? "" : ", ") + part.name;
            found = part.name == name ? &part : found;
            count += part.name == name ? 1 : 0;
        }
    }
    if (count > 1) {
        fail(count, " parts have the name \"", name,
             "\"; give each its own. The names are: ", list);
    }
    if (found == nullptr) {
        fail("there is no joint or constraint \"", name, "\"; name one by Mechanism::named",
             list.empty() ? "" : ", or use one of: ", list);
    }
    return *found;
}

ROUTH_ENGINE
RecordedReaction record_reaction(const SharedDynamics& dynamics, const std::string& name,
                                 const Pose* axes) {
    const Part& part = reacting_part(dynamics->description(), name);
    const int dimension = part.markers.empty() ? 0 : part.poses[0].dimension;
    if (axes != nullptr && axes->dimension != dimension) {
        fail("the reaction of the ", part.kind, " \"", name, "\" ",
             dimension == 0
                 ? "is its multipliers, which have no axes; leave out the frame"
                 : text("has ", dimension, " dimensions; give a Frame<", dimension, ">"));
    }
    const auto model = std::make_shared<ReactionModel<>>(dynamics, part, axes);
    const Index count = model->entry_count();
    RecordedReaction recorded{
        model, {}, dimension == 0 ? count : dimension, dimension == 0 ? count : count - dimension};
    for (Index i = 0; i < count; ++i) {
        if (dimension == 0) {
            recorded.names.push_back(count == 1 ? name + "_force" : text(name, "_force_", i));
        } else {
            recorded.names.push_back(i < dimension ? text(name, "_force_", "xyz"[i])
                                                   : text(name, "_torque_", "xyz"[i + 3 - count]));
        }
    }
    return recorded;
}

ROUTH_ENGINE
Eigen::VectorXd reaction_values(const ReactionModel<>& model, const GivenState& at,
                                const std::vector<std::string>* actuated) {
    return model.values(at, actuated);
}

ROUTH_ENGINE
bool is_determinate(const ReactionModel<>& model, const GivenState& at) {
    return model.is_determinate(at);
}

} // namespace routh::detail
