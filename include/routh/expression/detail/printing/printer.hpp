#pragma once

#include <routh/core/detail/ambiguity.hpp>
#include <routh/core/detail/notation.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/expression/detail/printing/expansion.hpp>
#include <routh/expression/detail/printing/polynomial.hpp>
#include <routh/numerics/lexicographic.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace routh::detail {

inline std::string multiplier_name(std::size_t index) {
    return text("lambda", index);
}

/// Writes an expansion's polynomials as a book would: the terms with accelerations first, then
/// those with rates, and each with its parameters collected.
class Printer {
public:
    Printer(const Expansion& expansion, const Notation& notation,
            const std::vector<std::string>& coordinates, const std::vector<std::string>& parameters)
        : atoms_(&expansion.atoms), notation_(notation), texts_(atoms_->size()) {
        const std::string prefix = free_prefix(coordinates, parameters);
        const std::vector<char> used = used_atoms(expansion.polynomials);
        for (std::size_t number = 0; number < texts_.size(); ++number) {
            const Atom& atom = (*atoms_)[number];
            if (atom.arguments.empty()) {
                texts_[number] = leaf(atom, coordinates, parameters);
            } else if (used[number] != 0) {
                const std::string body = compound(atom);
                texts_[number] = atom.op == Op::add ? notation_.bracket(body) : body;
                if ((atom.op == Op::add && !expansion.is_full) ||
                    body.size() > (notation.latex ? 300 : 120)) {
                    texts_[number] = notation_.symbol(text(prefix, definitions_.size() + 1));
                    definitions_.emplace_back(texts_[number], body);
                }
            }
        }
    }

    /// The named subexpressions, each after those that it uses.
    const std::vector<std::pair<std::string, std::string>>& definitions() const {
        return definitions_;
    }

    std::string sum(const Polynomial& polynomial) const {
        // What multiplies each product of rates, and each product of positions that has none.
        std::map<std::pair<int, Monomial>, Polynomial, Lexicographic> groups;
        for (const auto& [monomial, coefficient] : polynomial) {
            const unsigned rates = input_bit(Op::velocity) | input_bit(Op::acceleration);
            const unsigned kinds =
                (atoms_->inputs_of(monomial) & rates) != 0 ? rates : moving_inputs;
            Monomial moving = monomial;
            std::erase_if(moving, [&](const auto& factor) {
                return ((*atoms_)[factor.first].inputs & kinds) == 0;
            });
            groups[rank(moving)][times(monomial, moving, -1)] = coefficient;
        }
        std::string all;
        for (const auto& [key, constants] : groups) {
            append_group(all, key.second, constants, groups.size() == 1);
        }
        return all.empty() ? "0" : all;
    }

private:
    static std::string free_prefix(const std::vector<std::string>& coordinates,
                                   const std::vector<std::string>& parameters) {
        std::string prefix = "w";
        const auto clashes = [&prefix](const std::string& name) {
            const std::vector<std::string> words = words_in(name);
            return !words.empty() && words[0].starts_with(prefix);
        };
        while (std::any_of(coordinates.begin(), coordinates.end(), clashes) ||
               std::any_of(parameters.begin(), parameters.end(), clashes)) {
            prefix += "w";
        }
        return prefix;
    }

    std::vector<char> used_atoms(const std::vector<Polynomial>& outputs) const {
        std::vector<char> used(atoms_->size());
        const auto mark = [&used](const std::vector<Polynomial>& polynomials) {
            for (const Polynomial& polynomial : polynomials) {
                for (const auto& part : polynomial) {
                    for (const auto& factor : part.first) {
                        used[factor.first] = 1;
                    }
                }
            }
        };
        mark(outputs);
        for (std::size_t number = used.size(); number-- > 0;) {
            if (used[number] != 0) {
                mark((*atoms_)[number].arguments);
            }
        }
        return used;
    }

    std::string leaf(const Atom& atom, const std::vector<std::string>& coordinates,
                     const std::vector<std::string>& parameters) const {
        if (atom.op == Op::time) {
            return "t";
        }
        if (atom.op == Op::multiplier) {
            return notation_.symbol(multiplier_name(atom.index));
        }
        if (atom.op == Op::parameter) {
            return notation_.symbol(parameters[atom.index]);
        }
        return notation_.symbol(coordinates[atom.index],
                                static_cast<std::size_t>(atom.op) -
                                    static_cast<std::size_t>(Op::position));
    }

    std::string compound(const Atom& atom) const {
        std::vector<std::string> arguments;
        arguments.reserve(atom.arguments.size());
        for (const Polynomial& argument : atom.arguments) {
            arguments.push_back(sum(argument));
        }
        return atom.op == Op::add ? arguments[0] : call(atom.op, arguments);
    }

    std::string call(Op op, const std::vector<std::string>& arguments) const {
        if (op == Op::less || op == Op::less_equal || op == Op::equal) {
            return notation_.bracket(Notation::list(arguments, relation(op)));
        }
        if (notation_.latex && op == Op::sqrt) {
            return "\\sqrt{" + arguments[0] + "}";
        }
        if (notation_.latex && op == Op::abs) {
            return "\\left|" + arguments[0] + "\\right|";
        }
        const std::string name = function_name(op);
        const bool is_standard =
            std::string_view(" sin cos tan sinh cosh tanh exp log ").find(" " + name + " ") !=
            std::string_view::npos;
        const std::string command = is_standard ? "\\" + name : "\\operatorname{" + name + "}";
        return (notation_.latex ? command : name) +
               notation_.bracket(Notation::list(arguments, ", "));
    }

    const char* relation(Op op) const {
        if (op == Op::less) {
            return " < ";
        }
        if (op == Op::equal) {
            return notation_.latex ? " = " : " == ";
        }
        return notation_.latex ? " \\le " : " <= ";
    }

    /// Accelerations in their coordinates' order, then rates, then positions, then constants.
    std::pair<int, Monomial> rank(const Monomial& moving) const {
        const auto count = static_cast<int>(atoms_->size());
        for (const auto& factor : moving) {
            if ((*atoms_)[factor.first].op == Op::acceleration) {
                return {static_cast<int>(factor.first), moving};
            }
        }
        if (moving.empty()) {
            return {count + 2, moving};
        }
        return {(atoms_->inputs_of(moving) & input_bit(Op::velocity)) != 0 ? count : count + 1,
                moving};
    }

    void append_group(std::string& all, const Monomial& moving, const Polynomial& constants,
                      bool is_alone) const {
        Monomial common = constants.begin()->first;
        for (const auto& part : constants) {
            for (auto& [atom, power] : common) {
                const int other = power_of(part.first, atom);
                power = power > 0 ? std::clamp(other, 0, power) : std::clamp(other, power, 0);
            }
        }
        std::erase_if(common, [](const auto& factor) { return factor.second == 0; });
        if (constants.size() == 1 || (moving.empty() && (common.empty() || !is_alone))) {
            for (const auto& [monomial, coefficient] : constants) {
                append(all, coefficient, times(monomial, moving), "");
            }
            return;
        }
        const double sign = constants.begin()->second < 0 ? -1 : 1;
        std::string inner;
        for (const auto& [monomial, coefficient] : constants) {
            append(inner, sign * coefficient, times(monomial, common, -1), "");
        }
        append(all, sign, times(common, moving), notation_.bracket(inner));
    }

    static int place_of(unsigned inputs) {
        if ((inputs & input_bit(Op::acceleration)) != 0) {
            return 3;
        }
        return ((inputs & moving_inputs) != 0 ? 1 : 0) +
               ((inputs & input_bit(Op::velocity)) != 0 ? 1 : 0);
    }

    void append(std::string& all, double coefficient, const Monomial& monomial,
                const std::string& bracket) const {
        std::vector<std::string> above;
        std::vector<std::string> below;
        // Constants first, then the bracket and the positions, the rates, and the accelerations.
        for (int pass = 0; pass < 4; ++pass) {
            if (pass == 1 && !bracket.empty()) {
                above.push_back(bracket);
            }
            for (const auto& [number, power] : monomial) {
                if (place_of((*atoms_)[number].inputs) == pass) {
                    (power > 0 ? above : below)
                        .push_back(notation_.power(texts_[number], std::abs(power)));
                }
            }
        }
        notation_.append_term(all, coefficient, above, below);
    }

    const Atoms* atoms_;
    Notation notation_;
    std::vector<std::string> texts_;
    std::vector<std::pair<std::string, std::string>> definitions_;
};

} // namespace routh::detail
