#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/expression/detail/tape.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace routh::detail {

/// Lowers a graph to a tape. Numerical factors, and products that are used once, are deferred so
/// that they fuse into a later multiply-add.
class TapeCompiler {
public:
    TapeCompiler(const Graph& graph, const std::vector<Id>& outputs, std::size_t size)
        : graph_(&graph), size_(static_cast<Slot>(size)), zero_(1 + 3 * size_), one_(zero_ + 1),
          values_(graph.size()), sines_(graph.size()) {
        const std::vector<Id> order = graph.needed_by(outputs);
        const std::vector<unsigned> uses = count_uses(order, outputs);
        std::vector<Id> fixed;
        for (Id id = 0; id < graph.size(); ++id) {
            if (id <= Graph::one || (uses[id] > 0 && !moves(id))) {
                values_[id] = {1, zero_ + static_cast<Slot>(fixed.size()), one_};
                fixed.push_back(id);
            }
        }
        tape_.fixed = Evaluator(graph, fixed);
        first_multiplier_ = zero_ + static_cast<Slot>(fixed.size());
        for (const Id id : order) {
            if (graph[id].op == Op::multiplier) {
                tape_.multiplier_count = std::max(tape_.multiplier_count, graph[id].index() + 1);
            }
        }
        depths_.resize(first_multiplier_ + tape_.multiplier_count);
        for (const Id id : order) {
            if (moves(id)) {
                const Value value = lower(graph[id]);
                values_[id] = uses[id] > 1 ? multiplied(value) : value;
            }
        }
        for (const Id output : outputs) {
            const Value value = multiplied(values_[output]);
            tape_.outputs.push_back({value.factor, value.a});
        }
        tape_.slot_count = depths_.size();
        schedule();
    }

    Tape take() { return std::move(tape_); }

private:
    /// factor · a · b
    struct Value {
        double factor;
        Slot a;
        Slot b;
    };

    /// result = factor · a · b + c
    struct Step {
        double factor;
        Slot a;
        Slot b;
        Slot c;
        Slot result;
    };

    /// The longest chain of calls (`stage`) and of instructions (`level`) on which a slot depends.
    struct Depth {
        std::size_t stage = 0;
        std::size_t level = 0;
    };

    bool moves(Id id) const { return ((*graph_)[id].inputs & moving_inputs) != 0; }

    std::vector<unsigned> count_uses(const std::vector<Id>& order,
                                     const std::vector<Id>& outputs) const {
        std::vector<unsigned> uses(graph_->size());
        for (const Id id : order) {
            for (const Id operand : (*graph_)[id].operands) {
                uses[operand] += moves(id) ? 1U : 0U;
            }
        }
        for (const Id output : outputs) {
            ++uses[output];
        }
        return uses;
    }

    Value lower(const Node& node) {
        const auto index = static_cast<Slot>(operand_count(node.op) == 0 ? node.index() : 0);
        const Value a = values_[node.operands[0]];
        const Value b = values_[node.operands[1]];
        switch (node.op) {
        case Op::time: return {1, 0, one_};
        case Op::position: return {1, 1 + index, one_};
        case Op::velocity: return {1, 1 + size_ + index, one_};
        case Op::acceleration: return {1, 1 + 2 * size_ + index, one_};
        case Op::multiplier: return {1, first_multiplier_ + index, one_};
        case Op::scale: return {node.number * a.factor, a.a, a.b};
        case Op::multiply: return {a.factor * b.factor, multiplied(a).a, multiplied(b).a};
        case Op::add: return sum(a, b);
        case Op::sin:
        case Op::cos: {
            Slot& sine = sines_[node.operands[0]];
            sine = sine == 0 ? call(Op::sin, node) : sine;
            return {1, node.op == Op::sin ? sine : sine + 1, one_};
        }
        default: return {1, call(node.op, node), one_};
        }
    }

    Value sum(Value product, Value addend) {
        const bool both_plain = product.b == one_ && addend.b == one_;
        if (both_plain ? std::abs(product.factor) == 1 : product.b == one_) {
            std::swap(product, addend);
        }
        // Dividing by a factor far from 1 could take the numbers out of range.
        const bool is_moderate = std::abs(addend.factor) > 1e-30 && std::abs(addend.factor) < 1e30;
        addend = is_moderate ? multiplied(addend) : Value{1, stored(addend), one_};
        return {addend.factor, emit(product.factor / addend.factor, product.a, product.b, addend.a),
                one_};
    }

    /// Emits a deferred product a · b, and keeps the factor deferred.
    Value multiplied(const Value& value) {
        return value.b == one_ ? value
                               : Value{value.factor, emit(1, value.a, value.b, zero_), one_};
    }

    /// Emits all that is deferred, and returns the slot of the value.
    Slot stored(const Value& value) {
        return value.factor == 1 && value.b == one_ ? value.a
                                                    : emit(value.factor, value.a, value.b, zero_);
    }

    Slot new_slot(const std::array<Slot, 3>& operands, bool is_call) {
        Depth depth;
        for (const Slot operand : operands) {
            depth.stage = std::max(depth.stage, depths_[operand].stage + (is_call ? 1 : 0));
            depth.level = std::max(depth.level, depths_[operand].level + 1);
        }
        tape_.stages.resize(std::max(tape_.stages.size(), depth.stage + 1));
        depths_.push_back(depth);
        return static_cast<Slot>(depths_.size() - 1);
    }

    Slot emit(double factor, Slot a, Slot b, Slot c) {
        const Slot result = new_slot({a, b, c}, false);
        levels_.resize(std::max(levels_.size(), depths_[result].level + 1));
        levels_[depths_[result].level].push_back({factor, a, b, c, result});
        return result;
    }

    Slot call(Op op, const Node& node) {
        const auto [a, b, c] = node.operands;
        const std::array<Slot, 3> operands{stored(values_[a]), stored(values_[b]),
                                           stored(values_[c])};
        const Slot result = new_slot(operands, true);
        if (op == Op::sin) {
            new_slot(operands, true);
        }
        tape_.stages[depths_[result].stage].calls.push_back({op, operands, result});
        return result;
    }

    /// Orders the arithmetic by level, so that neighbouring instructions are independent, and
    /// numbers the slots again in that order.
    void schedule() {
        std::vector<std::vector<Step>> stages(tape_.stages.size());
        for (const std::vector<Step>& level : levels_) {
            for (const Step& step : level) {
                stages[depths_[step.result].stage].push_back(step);
            }
        }
        std::vector<Slot> places(depths_.size());
        Slot next = 0;
        for (; next < first_multiplier_ + tape_.multiplier_count; ++next) {
            places[next] = next;
        }
        for (std::size_t k = 0; k < stages.size(); ++k) {
            Tape::Stage& stage = tape_.stages[k];
            for (Tape::Call& call : stage.calls) {
                const auto [a, b, c] = call.operands;
                const Slot result = call.result;
                call = {call.op, {places[a], places[b], places[c]}, next};
                places[result] = next++;
                if (call.op == Op::sin) {
                    places[result + 1] = next++;
                }
            }
            stage.first_result = next;
            for (const auto& [factor, a, b, c, result] : stages[k]) {
                stage.arithmetic.push_back(
                    {factor, places[a] | (std::uint64_t{places[b]} << 32U), places[c]});
                places[result] = next++;
            }
        }
        for (Tape::Output& output : tape_.outputs) {
            output.slot = places[output.slot];
        }
    }

    const Graph* graph_;
    Slot size_;
    Slot zero_;
    Slot one_;
    Slot first_multiplier_ = 0;
    std::vector<Value> values_;
    /// For each angle, the slot of its sine, or 0.
    std::vector<Slot> sines_;
    std::vector<Depth> depths_;
    std::vector<std::vector<Step>> levels_;
    Tape tape_;
};

/// The tape of some outputs, for a system of `size` coordinates.
inline Tape compile(const Graph& graph, const std::vector<Id>& outputs, std::size_t size) {
    return TapeCompiler(graph, outputs, size).take();
}

} // namespace routh::detail
