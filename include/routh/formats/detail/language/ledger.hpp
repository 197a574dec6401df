#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/expression/expr.hpp>
#include <routh/formats/detail/language/limits.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

namespace routh::detail {

/// The ways in which a parameter can be used as a plain number, as bits.
enum PlainUse : unsigned {
    not_plainly = 0,
    /// In the system itself, as an axis is.
    as_number = 1,
    as_count = 2,
    in_start = 4,
    /// In a range, the duration or the step.
    in_setting = 8,
};

/// One graph of all the expressions of a mechanism's file so far. It tells what each depends on and
/// what a constant one is, and keeps their size within the limits.
template <class... None>
class ExpressionLedger {
public:
    ExpressionLedger() {
        recording_.size = recording_.multiplier_count = std::numeric_limits<std::size_t>::max();
        import_.allow_accelerations();
    }

    ExpressionLedger(const ExpressionLedger&) = delete;
    ExpressionLedger& operator=(const ExpressionLedger&) = delete;
    ~ExpressionLedger() = default;

    /// The number of distinct operations.
    std::size_t size() const { return facts_.size(); }

    Node node_of(const Expr& expression) { return recording_.graph[enter(expression)]; }

    /// The kinds of leaf that some expressions hold.
    unsigned inputs_of(const std::vector<Expr>& expressions) {
        unsigned inputs = 0;
        for (const Expr& expression : expressions) {
            inputs |= node_of(expression).inputs;
        }
        return inputs;
    }

    bool moves(const Expr& expression) { return (node_of(expression).inputs & moving_inputs) != 0; }

    /// The value of an expression of parameters, which are marked with the `use`. Throws `Error`,
    /// which calls it `what`, if it changes with the motion or is not finite.
    double number(const Expr& expression, const std::string& what, PlainUse use = as_number) {
        const Id id = enter(expression);
        if (moves(expression)) {
            fail(what, " changes with the motion; make it of numbers and parameters only");
        }
        if (!std::isfinite(facts_[id].value)) {
            fail(what, " is ", std::isnan(facts_[id].value) ? "not a number" : "infinite",
                 "; look for a division by zero, or a function outside its domain");
        }
        for (std::vector<Id> pending{id}; !pending.empty();) {
            const Id next = pending.back();
            pending.pop_back();
            if ((facts_[next].uses & use) != use) {
                facts_[next].uses |= use;
                const Node node = recording_.graph[next];
                pending.insert(pending.end(), node.operands.begin(), node.operands.end());
            }
        }
        return facts_[id].value;
    }

    /// NaN if it changes with the motion.
    double value_or_nan(const Expr& expression) {
        const Id id = enter(expression);
        return moves(expression) ? std::numeric_limits<double>::quiet_NaN() : facts_[id].value;
    }

    /// The `PlainUse`s of a parameter.
    unsigned uses_of(const Expr& parameter) { return facts_[enter(parameter)].uses; }

private:
    struct Facts {
        /// Meaningful only if the node does not change with the motion.
        double value;
        std::size_t depth;
        unsigned uses = 0;
    };

    Id enter(const Expr& expression) {
        if (!expression.constant()) {
            entered_.push_back(expression);
        }
        const Id id = import_(expression);
        if (recording_.graph.size() > file_limit::operations) {
            fail("the expressions so far have more than ", file_limit::operations,
                 " distinct operations, the most that a file may have");
        }
        while (facts_.size() < recording_.graph.size()) {
            facts_.push_back(facts_of(recording_.graph[static_cast<Id>(facts_.size())]));
        }
        if (facts_[id].depth > file_limit::depth) {
            fail("this expression is a chain of more than ", file_limit::depth,
                 " operations, the most that a file may have");
        }
        return id;
    }

    Facts facts_of(const Node& node) const {
        if (operand_count(node.op) == 0) {
            const bool is_parameter = node.op == Op::parameter;
            return {is_parameter ? recording_.parameter_values[node.index()] : node.number, 0};
        }
        const Facts& a = facts_[node.operands[0]];
        const Facts& b = facts_[node.operands[1]];
        const Facts& c = facts_[node.operands[2]];
        return {node.op == Op::scale ? node.number * a.value
                                     : apply(node.op, a.value, b.value, c.value),
                1 + std::max({a.depth, b.depth, c.depth})};
    }

    Deferred<Recording, None...> recording_;
    Deferred<Importer, None...> import_{recording_};
    /// The importer knows terms by their addresses, so they must live as long as it does.
    Deferred<std::vector<Expr>, None...> entered_;
    /// For each node.
    std::vector<Facts> facts_;
};

} // namespace routh::detail
