#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/expression/detail/tape.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/outputs.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The part of an `Evaluator` of parameters that depends on some of them, the inputs. It is
/// evaluated again without allocating.
template <class...>
class InputDependents {
public:
    /// The evaluator must outlive it.
    InputDependents(const Evaluator& evaluator, const std::vector<std::size_t>& inputs,
                    const std::vector<double>& parameters)
        : evaluator_(&evaluator) {
        for (const Measured& node : evaluator.values_of_nodes({.parameters = parameters.data()})) {
            values_.push_back(node.value);
        }
        std::vector<char> depends(values_.size());
        for (std::size_t id = 0; id < depends.size(); ++id) {
            const Node& node = evaluator.nodes()[id];
            const auto [a, b, c] = node.operands;
            if (node.op == Op::parameter
                    ? std::count(inputs.begin(), inputs.end(), node.index()) > 0
                    : operand_count(node.op) > 0 && depends[a] + depends[b] + depends[c] > 0) {
                depends[id] = 1;
                nodes_.push_back(id);
            }
        }
        for (std::size_t k = 0; k < evaluator.outputs().size(); ++k) {
            if (depends[evaluator.outputs()[k]] != 0) {
                outputs_.push_back(k);
            }
        }
    }

    bool is_empty() const { return outputs_.empty(); }

    /// Brings the evaluator's `results` up to date with the inputs.
    void update(const std::vector<double>& parameters, std::vector<double>& results) {
        for (const std::size_t id : nodes_) {
            const Node& node = evaluator_->nodes()[id];
            const auto [a, b, c] = node.operands;
            switch (node.op) {
            case Op::parameter: values_[id] = parameters[node.index()]; break;
            case Op::scale: values_[id] = node.number * values_[a]; break;
            default: values_[id] = apply(node.op, values_[a], values_[b], values_[c]);
            }
        }
        for (const std::size_t k : outputs_) {
            results[k] = values_[evaluator_->outputs()[k]];
        }
    }

private:
    const Evaluator* evaluator_;
    /// The value of each node.
    std::vector<double> values_;
    /// The nodes and the outputs that depend on the inputs.
    std::vector<std::size_t> nodes_;
    std::vector<std::size_t> outputs_;
};

/// Changes some parameters of a `Dynamics` in place, which must be a simulation's own copy.
template <class...>
class InputSetter {
public:
    InputSetter(Dynamics& dynamics, std::vector<std::size_t> inputs)
        : dynamics_(&dynamics), inputs_(std::move(inputs)),
          forces_(dynamics.own_tape().fixed, inputs_, dynamics.parameters) {
        const Evaluator limits(dynamics.model->recording.graph, dynamics.model->limited);
        has_limits_ = !InputDependents<>(limits, inputs_, dynamics.parameters).is_empty();
    }

    /// Throws `Error` for values that `with_parameter` would refuse, and then keeps refusing them.
    void set(const std::vector<double>& values) {
        std::vector<double>& parameters = dynamics_->parameters;
        bool has_changed = false;
        for (std::size_t k = 0; k < inputs_.size(); ++k) {
            has_changed =
                std::exchange(parameters[inputs_[k]], values[k]) != values[k] || has_changed;
        }
        if (has_changed || !is_checked_) {
            rebind();
            check();
        }
    }

private:
    void rebind() {
        const std::vector<double>& parameters = dynamics_->parameters;
        forces_.update(parameters, dynamics_->numbers_);
        for (std::size_t kind = 0; kind < output_kinds; ++kind) {
            if (auto* const bound = dynamics_->others_[kind].if_made(); bound != nullptr) {
                if (!others_[kind]) {
                    others_[kind].emplace(bound->tape->fixed, inputs_, parameters);
                }
                others_[kind]->update(parameters, bound->numbers);
            }
        }
    }

    void check() {
        is_checked_ = false;
        if (has_limits_) {
            dynamics_->model->check(dynamics_->parameters, dynamics_->names);
        }
        if (dynamics_->has_contacts()) {
            dynamics_->restitutions_ = dynamics_->constraints().checked_restitutions(
                dynamics_->description(), dynamics_->parameters, dynamics_->names);
        }
        is_checked_ = true;
    }

    Dynamics* dynamics_;
    std::vector<std::size_t> inputs_;
    /// For the tape of F and M, and for each other one that has been bound.
    InputDependents<> forces_;
    std::array<std::optional<InputDependents<>>, output_kinds> others_;
    /// Whether an input is in a stiffness or the like, which must not be negative.
    bool has_limits_ = false;
    /// Whether the present values have passed `check`.
    bool is_checked_ = true;
};

} // namespace routh::detail
