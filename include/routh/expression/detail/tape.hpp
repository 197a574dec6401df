#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/numerics/sine.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace routh::detail {

/// An index into a tape's working memory.
using Slot = std::uint32_t;

/// `apply` on each entry of Eigen arrays.
template <class Array>
Array apply(Op op, const Array& a, const Array& b, const Array& c) {
    if (op == Op::reciprocal) {
        return a.inverse();
    }
    Array result;
    for (Index lane = 0; lane < result.size(); ++lane) {
        result[lane] = apply(op, a[lane], b[lane], c[lane]);
    }
    return result;
}

/// Outputs of a graph as a flat list of instructions. Made by `compile`.
///
/// The memory holds t, q, v and a, then the numbers that stay fixed along a motion, then the
/// multipliers, then one slot for each instruction, in the order in which they run. Nearly all
/// instructions have one form, and run without a branch.
struct Tape {
    /// factor · a · b + c. Loads limit the speed, so the slots a and b share a word.
    struct MultiplyAdd {
        Slot a() const { return static_cast<Slot>(both); }
        Slot b() const { return static_cast<Slot>(both >> 32U); }

        double factor;
        std::uint64_t both;
        Slot c;
    };

    /// `sin` stands for the sine and, in the next slot, the cosine.
    struct Call {
        Op op;
        std::array<Slot, 3> operands;
        Slot result;
    };

    /// Calls that need only earlier stages, and then the arithmetic that needs no later call.
    struct Stage {
        std::vector<Call> calls;
        std::vector<MultiplyAdd> arithmetic;
        /// Where the results of the arithmetic begin.
        Slot first_result = 0;
    };

    struct Output {
        double factor;
        Slot slot;
    };

    /// The fixed numbers for given parameters. The first two are always 0 and 1.
    std::vector<double> bind(const std::vector<double>& parameters) const {
        std::vector<double> numbers;
        numbers.reserve(fixed.outputs().size());
        for (const Measured& number : fixed({.parameters = parameters.data()})) {
            numbers.push_back(number.value);
        }
        return numbers;
    }

    /// The outputs, which the caller may overwrite. They last until this thread runs a tape again.
    /// `count` is `size`; as an argument it can be a constant.
    EIGEN_ALWAYS_INLINE double* run(const std::vector<double>& numbers, const Point& point,
                                    std::size_t count) const {
        thread_local std::vector<double> memory;
        if (memory.size() < slot_count + outputs.size()) {
            memory.resize(slot_count + outputs.size());
        }
        double* const slots = memory.data();
        slots[0] = point.time;
        for (std::size_t i = 0; i < count; ++i) {
            slots[1 + i] = point.q[i];
            slots[1 + count + i] = point.v[i];
        }
        if (point.a != nullptr) {
            std::copy_n(point.a, count, slots + 1 + 2 * count);
        }
        double* next = slots + 1 + 3 * count;
        next[0] = 0;
        next[1] = 1;
        std::copy(numbers.begin() + 2, numbers.end(), next + 2);
        if (point.multipliers != nullptr) {
            std::copy_n(point.multipliers, multiplier_count, next + numbers.size());
        }
        return execute(slots);
    }

    /// Runs the instructions on filled slots, and returns the outputs. A `Number` is a `double`, or
    /// an Eigen array with one for each of several cases.
    template <class Number>
    Number* execute(Number* slots) const {
        for (const Stage& stage : stages) {
            for (const Call& call : stage.calls) {
                const auto [a, b, c] = call.operands;
                if (call.op == Op::sin) {
                    const SineAndCosine<Number> both = sine_and_cosine(slots[a]);
                    slots[call.result] = both.sine;
                    slots[call.result + 1] = both.cosine;
                } else {
                    slots[call.result] = apply(call.op, slots[a], slots[b], slots[c]);
                }
            }
            Number* result = slots + stage.first_result;
            for (const MultiplyAdd& step : stage.arithmetic) {
                *result++ = step.factor * slots[step.a()] * slots[step.b()] + slots[step.c];
            }
        }
        Number* next = slots + slot_count;
        for (const Output& output : outputs) {
            *next++ = output.factor * slots[output.slot];
        }
        return slots + slot_count;
    }

    Evaluator fixed;
    std::vector<Stage> stages;
    std::vector<Output> outputs;
    std::size_t multiplier_count = 0;
    std::size_t slot_count = 0;
};

} // namespace routh::detail
