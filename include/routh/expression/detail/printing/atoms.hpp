#pragma once

#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/expression/detail/printing/polynomial.hpp>
#include <routh/numerics/lexicographic.hpp>

#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

namespace routh::detail {

/// What polynomials are made of: a leaf, a function of polynomials, or a bracket (`Op::add`) around
/// one.
struct Atom {
    Op op;
    std::size_t index = 0;
    std::vector<Polynomial> arguments;
    /// The kinds of leaf on which it depends.
    unsigned inputs = 0;
};

/// Interns atoms: equal ones get one number, which is higher than those in their arguments.
class Atoms {
public:
    std::size_t size() const { return atoms_.size(); }
    const Atom& operator[](std::size_t number) const { return atoms_[number]; }

    std::size_t number(Op op, std::size_t index, const std::vector<Polynomial>& arguments) {
        const auto [entry, is_new] = numbers_.try_emplace({{op, index}, arguments}, atoms_.size());
        if (is_new) {
            unsigned inputs = arguments.empty() ? input_bit(op) : 0;
            for (const Polynomial& argument : arguments) {
                for (const auto& part : argument) {
                    inputs |= inputs_of(part.first);
                }
            }
            atoms_.push_back({op, index, arguments, inputs});
        }
        return entry->second;
    }

    Polynomial make(Op op, const std::vector<Polynomial>& arguments, int power = 1) {
        return term({{number(op, 0, arguments), power}});
    }

    /// A sine or cosine, with its angle's first term made positive.
    Polynomial circular(Op op, const Polynomial& angle) {
        if (angle.empty()) {
            return term({}, op == Op::sin ? 0 : 1);
        }
        const double sign =
            std::next(angle.begin(), angle.size() > 1 && angle.begin()->first.empty() ? 1 : 0)
                        ->second < 0
                ? -1
                : 1;
        return term({{number(op, 0, {sum_of({}, angle, sign)}), 1}}, op == Op::sin ? sign : 1);
    }

    unsigned inputs_of(const Monomial& monomial) const {
        unsigned inputs = 0;
        for (const auto& factor : monomial) {
            inputs |= atoms_[factor.first].inputs;
        }
        return inputs;
    }

    /// Shortens by sin² + cos² = 1 and the addition theorems, for as long as that removes terms.
    Polynomial folded(Polynomial polynomial) {
        for (std::size_t before = polynomial.size() + 1; polynomial.size() < before;) {
            before = polynomial.size();
            polynomial = with_angles_added(with_squares_folded(std::move(polynomial)));
        }
        return polynomial;
    }

private:
    bool is_circular(std::size_t atom) const {
        return atoms_[atom].op == Op::sin || atoms_[atom].op == Op::cos;
    }

    /// The cosine of a sine's angle, and the other way round.
    std::size_t partner(std::size_t atom) {
        const Atom own = atoms_[atom];
        return number(own.op == Op::sin ? Op::cos : Op::sin, 0, own.arguments);
    }

    Polynomial with_squares_folded(Polynomial polynomial) {
        Monomial squared;
        for (const auto& part : polynomial) {
            for (const auto& [atom, power] : part.first) {
                if (power >= 2 && is_circular(atom)) {
                    squared[atom] = 2;
                }
            }
        }
        for (const auto& factor : squared) {
            Polynomial other = without_squares(
                polynomial, factor.first, sum_of(term({}), term({{partner(factor.first), 2}}), -1));
            if (other.size() < polynomial.size()) {
                polynomial = std::move(other);
            }
        }
        return polynomial;
    }

    Polynomial with_angles_added(Polynomial polynomial) {
        for (const auto& part : Polynomial(polynomial)) {
            for (const auto& first : part.first) {
                for (const auto& second : part.first) {
                    if (first.first < second.first && first.second > 0 && second.second > 0 &&
                        is_circular(first.first) && is_circular(second.first)) {
                        add_angles(polynomial, part.first, first.first, second.first);
                    }
                }
            }
        }
        return polynomial;
    }

    /// Applies an angle addition formula to a term with the factors a and b and the term with their
    /// `partner`s, if that exists and has a coefficient of the same size.
    void add_angles(Polynomial& polynomial, const Monomial& monomial, std::size_t a,
                    std::size_t b) {
        const Monomial rest = times(monomial, {{a, 1}, {b, 1}}, -1);
        const auto own = polynomial.find(monomial);
        const auto mate = polynomial.find(times(rest, {{partner(a), 1}, {partner(b), 1}}));
        if (own == polynomial.end() || mate == polynomial.end() || own == mate ||
            !is_rounding(std::abs(own->second) - std::abs(mate->second), std::abs(own->second))) {
            return;
        }
        const double ratio = own->second * mate->second > 0 ? 1 : -1;
        const bool is_cosine = atoms_[a].op == atoms_[b].op;
        // c cos a cos b ± c sin a sin b = c cos(a ∓ b), and c sin a cos b ± c cos a sin b = c sin(a
        // ± b).
        const double coefficient =
            (atoms_[a].op == Op::cos) == is_cosine ? own->second : mate->second;
        const Polynomial angle =
            sum_of(atoms_[a].arguments[0], atoms_[b].arguments[0], is_cosine ? -ratio : ratio);
        polynomial.erase(own);
        polynomial.erase(mate);
        polynomial = sum_of(std::move(polynomial),
                            product_of(term(rest), circular(is_cosine ? Op::cos : Op::sin, angle)),
                            coefficient);
    }

    std::vector<Atom> atoms_;
    std::map<std::pair<std::pair<Op, std::size_t>, std::vector<Polynomial>>, std::size_t,
             Lexicographic>
        numbers_;
};

} // namespace routh::detail
