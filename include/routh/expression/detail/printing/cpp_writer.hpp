#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/operation.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// A `double` that reads back exactly.
inline std::string cpp_number(double value) {
    if (!std::isfinite(value)) {
        return text(value < 0 ? "-" : "", "std::numeric_limits<double>::",
                    std::isnan(value) ? "quiet_NaN()" : "infinity()");
    }
    std::array<char, 32> digits{};
    const std::string number(
        digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    return number.find_first_of(".e") == std::string::npos ? number + ".0" : number;
}

/// A string literal, escaped so that no text can end it and inject code.
inline std::string cpp_string(std::string_view words) {
    std::string literal = "\"";
    for (const char letter : words) {
        const unsigned byte = static_cast<unsigned char>(letter);
        const bool is_plain =
            byte >= ' ' && byte <= '~' && letter != '"' && letter != '\\' && letter != '?';
        literal +=
            is_plain ? std::string(1, letter) : text('\\', byte / 64, byte / 8 % 8, byte % 8);
    }
    return literal + '"';
}

/// Writes nodes of a graph as statements in `q`, `v`, `a`, `t` and `parameters_`. What depends on
/// the parameters alone is worked out beforehand, into `fixed_`.
template <class...>
class CppWriter {
public:
    /// The functions that the statements call, beside the standard ones; see `apply`.
    static constexpr const char* helpers =
        R"(    static double truth(bool holds, double a, double b) {
        return std::isunordered(a, b) ? a + b : static_cast<double>(holds);
    }
    static double sign(double a) { return truth(a > 0, a, 0) - truth(a < 0, a, 0); }
    static double quotient(double a, double b) { return a == 0 ? 0 : a / b; }
    static double select(double a, double b, double c) { return std::isnan(a) ? a : a != 0 ? b : c; }
)";

    explicit CppWriter(const Graph& graph) : graph_(&graph) {}

    /// The statements after which the outputs have their `value`s.
    std::string statements(const std::vector<Id>& outputs) {
        std::vector<Id> order = graph_->needed_by(outputs);
        // Sines and cosines of q go first, since each call makes the compiler save every live
        // register.
        std::stable_partition(order.begin(), order.end(), [this](Id id) { return is_early(id); });
        std::string code;
        for (const Id id : order) {
            if (moves(id) && (*graph_)[id].op != Op::time) {
                code += statement(id);
            }
        }
        return code;
    }

    std::string value(Id id) {
        const Node node = (*graph_)[id];
        if (node.op == Op::constant || node.op == Op::time) {
            return node.op == Op::time ? "t" : cpp_number(node.number);
        }
        if (moves(id) || is_binding_) {
            return text("x", id);
        }
        return text("fixed_[", places_.try_emplace(id, places_.size()).first->second, "]");
    }

    /// The statements that fill `fixed_`, for all that has been written so far.
    std::string binding() {
        is_binding_ = true;
        std::vector<Id> fixed;
        std::string stores;
        for (const auto& [id, place] : places_) {
            fixed.push_back(id);
            stores += text("        fixed_[", place, "] = x", id, ";\n");
        }
        std::string code;
        for (const Id id : graph_->needed_by(fixed)) {
            code += (*graph_)[id].op == Op::constant ? "" : statement(id);
        }
        is_binding_ = false;
        return code + stores;
    }

    std::size_t fixed_count() const { return places_.size(); }

private:
    bool moves(Id id) const { return ((*graph_)[id].inputs & moving_inputs) != 0; }

    bool is_early(Id id) const {
        const Node node = (*graph_)[id];
        return node.op == Op::position || ((node.op == Op::sin || node.op == Op::cos) &&
                                           (*graph_)[node.operands[0]].op == Op::position);
    }

    std::string statement(Id id) {
        return "        const double " + value(id) + " = " + formula((*graph_)[id]) + ";\n";
    }

    std::string formula(const Node& node) {
        const std::string a = value(node.operands[0]);
        const std::string b = value(node.operands[1]);
        const auto compare = [&](const char* sign) {
            return text("truth(", a, sign, b, ", ", a, ", ", b, ")");
        };
        switch (node.op) {
        case Op::position: return text("q[", node.index(), "]");
        case Op::velocity: return text("v[", node.index(), "]");
        case Op::acceleration: return text("a[", node.index(), "]");
        case Op::parameter: return text("parameters_[", node.index(), "]");
        case Op::scale: return cpp_number(node.number) + " * " + a;
        case Op::reciprocal: return "1 / " + a;
        case Op::sign: return "sign(" + a + ")";
        case Op::sech: return "1 / std::cosh(" + a + ")";
        case Op::add: return a + " + " + b;
        case Op::multiply: return a + " * " + b;
        case Op::quotient: return text("quotient(", a, ", ", b, ")");
        case Op::less: return compare(" < ");
        case Op::less_equal: return compare(" <= ");
        case Op::equal: return compare(" == ");
        case Op::select: return text("select(", a, ", ", b, ", ", value(node.operands[2]), ")");
        default:
            return text("std::", function_name(node.op), "(", a,
                        operand_count(node.op) == 2 ? ", " + b : "", ")");
        }
    }

    const Graph* graph_;
    std::map<Id, std::size_t> places_;
    bool is_binding_ = false;
};

} // namespace routh::detail
