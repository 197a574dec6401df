#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/tape.hpp>
#include <routh/expression/detail/tape_compiler.hpp>

#include <Eigen/Core>

#include <cstddef>
#include <vector>

// A forcing's sine takes as long as all the rest of a small system's equations. It does not depend
// on the state, so it is evaluated for all stages of a step at once.

namespace routh::detail {

/// A number for each stage of `Dop853`, with those of its extension.
using StageNumbers = Eigen::Array<double, 16, 1>;

/// Puts multipliers in place of the sines and cosines that only the time moves, in outputs that
/// have no multipliers. Returns the tape of those sinusoids, in the order of their multipliers.
template <class...>
Tape extract_sinusoids(Graph& g, std::vector<Id>& outputs) {
    std::vector<Id> sinusoids;
    std::vector<Id> copies(g.size());
    for (const Id id : g.needed_by(outputs)) {
        const Node node = g[id];
        const auto [a, b, c] = node.operands;
        if ((node.op == Op::sin || node.op == Op::cos) &&
            (node.inputs & moving_inputs) == input_bit(Op::time)) {
            copies[id] = g.leaf(Op::multiplier, sinusoids.size());
            sinusoids.push_back(id);
        } else if (copies[a] == a && copies[b] == b && copies[c] == c) {
            copies[id] = id;
        } else {
            copies[id] = node.op == Op::scale ? g.scale(node.number, copies[a])
                                              : g.make(node.op, {copies[a], copies[b], copies[c]});
        }
    }
    for (Id& output : outputs) {
        output = copies[output];
    }
    return compile(g, sinusoids, 0);
}

/// A tape of `extract_sinusoids` with values for the parameters, and its working memory.
template <class...>
class StageSinusoids {
public:
    /// The tape must outlive this.
    void bind(const Tape& tape, const std::vector<double>& parameters) {
        if (tape.outputs.empty()) {
            return;
        }
        tape_ = &tape;
        slots_.resize(tape.slot_count + tape.outputs.size());
        for (std::size_t slot = 1; const double number : tape.bind(parameters)) {
            slots_[slot++].setConstant(number);
        }
    }

    void evaluate(const StageNumbers& times) {
        if (tape_ != nullptr) {
            slots_[0] = times;
            values = tape_->execute(slots_.data());
        }
    }

    /// Each sinusoid at the last times.
    const StageNumbers* values = nullptr;

private:
    const Tape* tape_ = nullptr;
    std::vector<StageNumbers> slots_;
};

} // namespace routh::detail
