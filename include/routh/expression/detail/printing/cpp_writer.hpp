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
#include <utility>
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

/// What the numbers of a written function are.
enum class CppNumbers {
    /// `double`.
    plain,
    /// A template's `Number`, which may be a SIMD vector. Its functions come from `Math`.
    generic,
};

/// Writes nodes of a graph as statements in `q`, `v`, `a`, `t` and `parameters_`. What depends on
/// the parameters alone is worked out beforehand, into `fixed_`. The statements may call the
/// members of `generated_helpers`.
template <class...>
class CppWriter {
public:
    explicit CppWriter(const Graph& graph) : graph_(&graph) {}

    /// The statements after which the outputs have their `value`s.
    std::string statements(const std::vector<Id>& outputs, CppNumbers numbers = CppNumbers::plain) {
        numbers_ = numbers;
        const std::vector<Id> order = graph_->needed_by(outputs);
        fuse_products(order, outputs);
        // The angles go first, so that all their sines and cosines are found at once.
        const std::vector<Id> angles = gather_angles(order);
        std::vector<char> is_written(graph_->size());
        std::string code = depth_first(angles, is_written);
        code += sines_of(angles);
        return code + depth_first(outputs, is_written);
    }

    std::string value(Id id) {
        const Node node = (*graph_)[id];
        if (node.op == Op::constant || node.op == Op::time) {
            return node.op == Op::time ? "t" : cpp_number(node.number);
        }
        if (is_gathered(node)) {
            return text(node.op == Op::sin ? "sines[" : "cosines[", angles_.at(node.operands[0]),
                        "]");
        }
        if (moves(id) || is_binding_) {
            return text("x", id);
        }
        return text(numbers_ == CppNumbers::generic ? "fixed[" : "fixed_[",
                    places_.try_emplace(id, places_.size()).first->second, "]");
    }

    /// The statements that fill `fixed_`, for all that has been written so far.
    std::string binding() {
        is_binding_ = true;
        numbers_ = CppNumbers::plain;
        angles_.clear();
        is_fused_.assign(graph_->size(), 0);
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

    static bool is_wave(const Node& node) { return node.op == Op::sin || node.op == Op::cos; }

    bool is_gathered(const Node& node) const {
        return is_wave(node) && angles_.contains(node.operands[0]);
    }

    bool has_statement(Id id) const {
        const Node node = (*graph_)[id];
        return moves(id) && node.op != Op::time && is_fused_[id] == 0 && !is_gathered(node);
    }

    const char* type() const { return numbers_ == CppNumbers::generic ? "Number" : "double"; }

    /// The statements that some nodes still need. In this order fewer values are alive at once than
    /// in the graph's own, and so fewer leave the registers.
    std::string depth_first(const std::vector<Id>& roots, std::vector<char>& is_written) {
        std::string code;
        std::vector<Id> pending = roots;
        std::reverse(pending.begin(), pending.end());
        while (!pending.empty()) {
            const Id id = pending.back();
            const Node node = (*graph_)[id];
            for (std::size_t k = operand_count(node.op); k-- > 0;) {
                if (is_written[node.operands[k]] == 0 && moves(node.operands[k])) {
                    pending.push_back(node.operands[k]);
                }
            }
            if (pending.back() == id) {
                pending.pop_back();
                if (std::exchange(is_written[id], 1) == 0 && has_statement(id)) {
                    code += statement(id);
                }
            }
        }
        return code;
    }

    /// Marks the products that only one sum uses. They are written within it, since Clang makes a
    /// fused multiply-add only of a single expression.
    void fuse_products(const std::vector<Id>& order, const std::vector<Id>& outputs) {
        std::vector<unsigned> uses(graph_->size());
        for (const Id id : order) {
            for (const Id operand : (*graph_)[id].operands) {
                ++uses[operand];
            }
        }
        for (const Id output : outputs) {
            ++uses[output];
        }
        is_fused_.assign(graph_->size(), 0);
        for (const Id id : order) {
            const Node node = (*graph_)[id];
            for (const Id operand : node.operands) {
                const Op op = (*graph_)[operand].op;
                const bool fits = (op == Op::multiply && node.op == Op::scale) ||
                                  ((op == Op::multiply || op == Op::scale) && node.op == Op::add);
                if (fits && uses[operand] == 1 && moves(operand)) {
                    is_fused_[operand] = 1;
                }
            }
        }
    }

    /// The moving arguments of sines and cosines that need no other of those.
    std::vector<Id> gather_angles(const std::vector<Id>& order) {
        angles_.clear();
        std::vector<Id> angles;
        std::vector<char> needs_wave(graph_->size());
        for (const Id id : order) {
            const Node node = (*graph_)[id];
            const auto [a, b, c] = node.operands;
            const bool is_moving_wave = is_wave(node) && moves(id);
            if (is_moving_wave && needs_wave[a] == 0 &&
                angles_.try_emplace(a, angles.size()).second) {
                angles.push_back(a);
            }
            needs_wave[id] =
                is_moving_wave || needs_wave[a] + needs_wave[b] + needs_wave[c] > 0 ? 1 : 0;
        }
        return angles;
    }

    std::string sines_of(const std::vector<Id>& angles) {
        if (angles.empty()) {
            return {};
        }
        const std::string array = text("std::array<", type(), ", ", angles.size(), ">");
        std::string list;
        for (const Id angle : angles) {
            list += (list.empty() ? "" : ", ") + value(angle);
        }
        return text("        ", array, " sines, cosines;\n        ",
                    numbers_ == CppNumbers::generic ? "Math" : "routh_math", "::turn(", array, "{",
                    list, "}, sines, cosines);\n");
    }

    std::string statement(Id id) {
        return text("        const ", type(), " ") + value(id) + " = " + formula((*graph_)[id]) +
               ";\n";
    }

    std::string product(Id id) {
        const auto [a, b, unused] = (*graph_)[id].operands;
        const std::string first = value(a);
        return first + " * " + value(b);
    }

    std::string scaled(const Node& node) {
        const Id a = node.operands[0];
        const std::string factor = node.number == -1 ? "-" : cpp_number(node.number) + " * ";
        if (is_fused_[a] == 0) {
            return factor + value(a);
        }
        return factor + (node.number == -1 ? product(a) : "(" + product(a) + ")");
    }

    /// One term of a sum.
    std::string term(Id id) {
        if (is_fused_[id] == 0) {
            return value(id);
        }
        return (*graph_)[id].op == Op::scale ? scaled((*graph_)[id]) : product(id);
    }

    std::string formula(const Node& node) {
        switch (node.op) {
        case Op::position: return text("q[", node.index(), "]");
        case Op::velocity: return text("v[", node.index(), "]");
        case Op::acceleration: return text("a[", node.index(), "]");
        case Op::parameter: return text("parameters_[", node.index(), "]");
        case Op::scale: return scaled(node);
        case Op::reciprocal: return "1.0 / " + value(node.operands[0]);
        case Op::add:
        case Op::multiply: {
            const std::string first = term(node.operands[0]);
            return first + (node.op == Op::add ? " + " : " * ") + term(node.operands[1]);
        }
        default: return call(node);
        }
    }

    /// A function of the operands, which `Math::each` applies to each lane of a generic number.
    std::string call(const Node& node) {
        std::array<std::string, 3> given;
        const std::array<std::string, 3> names{"a", "b", "c"};
        std::string parameters;
        std::string arguments;
        for (std::size_t k = 0; k < operand_count(node.op); ++k) {
            given[k] = value(node.operands[k]);
            parameters += (k == 0 ? "double " : ", double ") + names[k];
            arguments += ", " + given[k];
        }
        return numbers_ == CppNumbers::plain
                   ? function_of(node.op, given)
                   : text("Math::each([](", parameters, ") { return ", function_of(node.op, names),
                          "; }", arguments, ")");
    }

    static std::string function_of(Op op, const std::array<std::string, 3>& operands) {
        const std::string& a = operands[0];
        const std::string& b = operands[1];
        const auto compare = [&](const char* sign) {
            return text("truth(", a, sign, b, ", ", a, ", ", b, ")");
        };
        switch (op) {
        case Op::sign: return "sign(" + a + ")";
        case Op::sech: return "1 / std::cosh(" + a + ")";
        case Op::quotient: return text("quotient(", a, ", ", b, ")");
        case Op::less: return compare(" < ");
        case Op::less_equal: return compare(" <= ");
        case Op::equal: return compare(" == ");
        case Op::select: return text("select(", a, ", ", b, ", ", operands[2], ")");
        default:
            return text("std::", function_name(op), "(", a, operand_count(op) == 2 ? ", " + b : "",
                        ")");
        }
    }

    const Graph* graph_;
    /// The place of each node in `fixed_`, and of each gathered angle in `sines` and `cosines`.
    std::map<Id, std::size_t> places_;
    std::map<Id, std::size_t> angles_;
    /// For each node, whether it is written within its only user.
    std::vector<char> is_fused_;
    CppNumbers numbers_ = CppNumbers::plain;
    bool is_binding_ = false;
};

} // namespace routh::detail
