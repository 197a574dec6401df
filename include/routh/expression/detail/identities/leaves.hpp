#pragma once

#include <routh/expression/detail/node.hpp>

#include <cstddef>
#include <vector>

namespace routh::detail {

/// The leaves of the graph of a `TestBench`.
struct Leaves {
    std::size_t coordinates = 0;
    std::size_t multipliers = 0;
    std::vector<double> parameters;
    /// Further multipliers, after those, that are 0 or 1 and stand for comparisons.
    std::size_t outcomes = 0;

    bool is_outcome(const Node& leaf) const {
        return leaf.op == Op::multiplier && leaf.index() >= multipliers;
    }
};

inline bool moves(const Node& node) {
    return (node.inputs & moving_inputs) != 0;
}

/// Whether a node is a leaf, or a polynomial in its operands.
inline bool is_polynomial(const Node& node) {
    return operand_count(node.op) == 0 || node.op == Op::scale || node.op == Op::add ||
           node.op == Op::multiply || node.op == Op::select;
}

} // namespace routh::detail
