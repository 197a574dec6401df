#pragma once

#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/identities/leaves.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace routh::detail {

/// Tells at which test points a function is at work, as opposed to far out in a tail, where
/// different functions agree to rounding.
template <class...>
class WorkingRanges {
public:
    /// For the nodes in `order`, which is ascending.
    WorkingRanges(const Graph& graph, const std::vector<Id>& order)
        : graph_(&graph), order_(order), facts_(graph.size()) {}

    /// Learns from the values, by `Id`, at a point.
    void observe(const std::vector<Measured>& values) {
        for (const Id id : order_) {
            Facts& own = facts_[id];
            own.was_negative = own.was_negative || values[id].value < 0;
            own.was_positive = own.was_positive || values[id].value > 0;
            own.keeps_off_zero = keeps_off_zero((*graph_)[id]);
        }
    }

    /// For each `Id`, whether that node and all within it are at work at a point.
    std::vector<char> at(const std::vector<Measured>& values) const {
        std::vector<char> works(graph_->size(), 1);
        for (const Id id : order_) {
            const Node node = (*graph_)[id];
            const auto [a, b, c] = node.operands;
            works[id] = static_cast<char>(
                !moves(node) ||
                (works[a] != 0 && works[b] != 0 && works[c] != 0 &&
                 is_in_range(node, std::abs(values[a].value), std::abs(values[b].value))));
        }
        return works;
    }

private:
    struct Facts {
        bool was_negative = false;
        bool was_positive = false;
        /// It has no surface of zeros, like exp(x) or x² + y².
        bool keeps_off_zero = false;

        bool changes_sign() const { return was_negative && was_positive; }
    };

    /// A function bends while its argument is within these bounds, and a sum shows both its terms
    /// while neither is less than `least` times the other.
    static constexpr double least = 0.03;
    static constexpr double most = 3;

    bool keeps_off_zero(const Node& node) const {
        const Facts& a = facts_[node.operands[0]];
        const Facts& b = facts_[node.operands[1]];
        switch (node.op) {
        case Op::exp:
        case Op::cosh:
        case Op::sech: return true;
        case Op::scale:
        case Op::reciprocal:
        case Op::sqrt:
        case Op::cbrt:
        case Op::pow: return a.keeps_off_zero;
        case Op::multiply: return a.keeps_off_zero && b.keeps_off_zero;
        case Op::add:
            return !(a.was_negative || b.was_negative) || !(a.was_positive || b.was_positive);
        default: return !moves(node);
        }
    }

    bool is_in_range(const Node& node, double a, double b) const {
        const Facts& argument = facts_[node.operands[0]];
        switch (node.op) {
        case Op::add:
        case Op::atan2: return a == 0 || b == 0 || std::min(a, b) > least * std::max(a, b);
        // The root of a square is an `abs` whose two branches no outcome stands for.
        case Op::sqrt:
        case Op::pow: return argument.keeps_off_zero || argument.changes_sign();
        // These have no scale, or no tail.
        case Op::reciprocal:
        case Op::cbrt:
        case Op::log:
        case Op::quotient:
        case Op::sin:
        case Op::cos: return true;
        default: return is_polynomial(node) || (a > least && a < most);
        }
    }

    const Graph* graph_;
    std::vector<Id> order_;
    std::vector<Facts> facts_;
};

} // namespace routh::detail
