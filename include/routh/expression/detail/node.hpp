#pragma once

#include <routh/expression/detail/operation.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace routh::detail {

/// A node's place in its graph. Operands always come before the node that uses them.
using Id = std::uint32_t;

/// The bit of `Node::inputs` for one kind of leaf.
constexpr unsigned input_bit(Op leaf) {
    return 1U << static_cast<unsigned>(leaf);
}

/// Everything that changes along a motion.
inline constexpr unsigned moving_inputs = input_bit(Op::position) | input_bit(Op::velocity) |
                                          input_bit(Op::acceleration) | input_bit(Op::time) |
                                          input_bit(Op::multiplier);

/// One operation of a graph.
struct Node {
    Op op = Op::constant;
    /// Unused ones are 0.
    std::array<Id, 3> operands{};
    /// A constant's value, a `scale`'s factor, or another leaf's index.
    double number = 0;
    /// The kinds of leaf on which the node depends.
    unsigned inputs = 0;

    std::size_t index() const { return static_cast<std::size_t>(number); }
};

} // namespace routh::detail
