#pragma once

#include <routh/expression/detail/identities/algebra.hpp>
#include <routh/expression/detail/operation.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace routh::detail {

/// Multiplies out what `FactoredForm` gives, with circular and hyperbolic functions written as
/// exponentials. All their addition theorems then hold by the laws of powers.
template <class...>
class ExpandedForm {
public:
    /// The algebra must already hold all that is to be expanded.
    explicit ExpandedForm(Algebra<>& algebra) : algebra_(&algebra) {
        // About the present origin, (x − c)² + w² would lose a w that is small beside c.
        for (const bool takes_several : {false, true}) {
            for (std::size_t number = 0; number < algebra.size(); ++number) {
                if (takes_several || algebra[number].argument.size() == 2) {
                    move_origin_to_zero_of(algebra[number].argument);
                }
            }
        }
        algebra.begin_expansion(most_products);
    }

    Terms operator()(const Terms& factored) {
        // From the innermost generator outward, since recursion might overflow the stack.
        std::set<std::size_t> needed;
        add_unknown_factors(factored, needed);
        for (auto number = needed.end(); number != needed.begin();) {
            add_unknown_factors((*algebra_)[*--number].argument, needed);
        }
        for (const std::size_t number : needed) {
            known_[number] = algebra_->has_failed() ? Terms{} : value_of(number);
        }
        return multiplied_out(factored);
    }

    /// Expanded terms times their common denominator, which are zero if those are.
    Terms numerator(Terms terms) {
        for (auto bracket = last_bracket(terms, algebra_->size()); bracket;
             bracket = last_bracket(terms, *bracket)) {
            terms = without_whole_powers(terms, *bracket);
        }
        return terms;
    }

    /// Whether a `numerator` proves that its expression is zero. A term lost in a polynomial is the
    /// rounding of like terms. Within another function it may have been the width of a bump.
    bool is_surely_zero(const Terms& terms) const {
        return terms.empty() && !algebra_->is_in_doubt() &&
               (is_polynomial_ || !algebra_->has_lost_a_term());
    }

    /// Whether it proves that its expression is not zero.
    bool is_surely_nonzero(const Terms& terms) const {
        return !terms.empty() && !algebra_->is_in_doubt() && !algebra_->has_lost_a_term() &&
               is_canonical(terms);
    }

private:
    using Kind = Generator::Kind;

    /// The budget, which takes some hundredths of a second.
    static constexpr std::size_t most_products = 200'000;

    /// Whether no identity links a sum's products. That holds for variables and their sines and
    /// cosines, and not for roots or logarithms.
    bool is_canonical(const Terms& terms) const {
        const auto is_variable = [this](const Powers::value_type& factor) {
            const Kind kind = (*algebra_)[factor.first].kind;
            return kind == Kind::variable || kind == Kind::outcome;
        };
        const auto is_plain = [&](const Powers::value_type& factor) {
            const Generator& own = (*algebra_)[factor.first];
            if (own.kind != Kind::rotation) {
                return is_variable(factor);
            }
            const Powers& angle = own.argument.begin()->first;
            return std::all_of(angle.begin(), angle.end(), is_variable);
        };
        return std::all_of(terms.begin(), terms.end(), [&](const auto& term) {
            return std::all_of(term.first.begin(), term.first.end(), is_plain);
        });
    }

    void add_unknown_factors(const Terms& terms, std::set<std::size_t>& numbers) const {
        for (const auto& term : terms) {
            for (const auto& factor : term.first) {
                if (!known_.contains(factor.first)) {
                    numbers.insert(factor.first);
                }
            }
        }
    }

    /// For terms whose generators are `known_`.
    Terms multiplied_out(const Terms& factored) {
        Terms result;
        for (const auto& [powers, coefficient] : factored) {
            Terms term = algebra_->constant(coefficient);
            for (const auto& [number, exponent] : powers) {
                term = algebra_->product(term, raised(known_[number], exponent));
            }
            result = algebra_->sum(std::move(result), term);
        }
        return result;
    }

    Terms value_of(std::size_t number) {
        const Generator& own = (*algebra_)[number];
        if (own.kind == Kind::bracket) {
            return multiplied_out(own.argument);
        }
        if (own.kind == Kind::function) {
            return function(own.op, multiplied_out(own.argument));
        }
        const auto origin = origins_.find(number);
        return algebra_->sum(algebra_->make(own),
                             algebra_->constant(origin == origins_.end() ? 0 : origin->second));
    }

    /// If the terms are c + Σ a x with c ≠ 0, moves an origin that is still free to make c zero.
    void move_origin_to_zero_of(const Terms& terms) {
        const auto is_linear = [this](const Terms::value_type& term) {
            return term.first.size() == 1 && term.first[0].second == 1 &&
                   (*algebra_)[term.first[0].first].kind == Kind::variable;
        };
        if (terms.empty() || !terms.begin()->first.empty() ||
            !std::all_of(std::next(terms.begin()), terms.end(), is_linear)) {
            return;
        }
        double offset = terms.begin()->second.value.real();
        std::optional<std::pair<std::size_t, double>> free;
        for (auto term = std::next(terms.begin()); term != terms.end(); ++term) {
            const double slope = term->second.value.real();
            const auto [origin, is_new] = origins_.try_emplace(term->first[0].first, 0);
            offset += slope * origin->second;
            free = is_new ? std::pair(origin->first, slope) : free;
        }
        if (free) {
            origins_[free->first] = -offset / free->second;
        }
    }

    Terms function(Op op, const Terms& angle) {
        is_polynomial_ = is_polynomial_ && (op == Op::sin || op == Op::cos);
        const auto pair = [&](std::complex<double> unit, double sign, std::complex<double> factor) {
            const Terms back =
                algebra_->product(algebra_->constant(sign), exponential(-unit, angle));
            return algebra_->product(algebra_->constant(factor),
                                     algebra_->sum(exponential(unit, angle), back));
        };
        switch (op) {
        case Op::exp: return exponential(1, angle);
        case Op::cosh: return pair(1, 1, 0.5);
        case Op::sinh: return pair(1, -1, 0.5);
        case Op::cos: return pair({0, 1}, 1, 0.5);
        case Op::sin: return pair({0, 1}, -1, {0, -0.5});
        default: return algebra_->make({Kind::function, op, 0, angle});
        }
    }

    /// exp(unit Σ c m) = Π exp(m)^Re(unit c) exp(i m)^Im(unit c). A constant phase is worked out. A
    /// constant growth is not, since it might underflow.
    Terms exponential(std::complex<double> unit, const Terms& argument) {
        Terms result = algebra_->constant(1);
        for (const auto& [powers, coefficient] : argument) {
            algebra_->rely_on(coefficient);
            const std::complex<double> rate = unit * coefficient.value;
            const double magnitude = coefficient.magnitude;
            const auto factor = [&, m = Terms{{powers, Coefficient::of(1)}}](Kind kind, double c) {
                return algebra_->make({.kind = kind, .argument = m},
                                      algebra_->known_exponent({c, magnitude}));
            };
            result = algebra_->product(result, factor(Kind::growth, rate.real()));
            if (!powers.empty()) {
                result = algebra_->product(result, factor(Kind::rotation, rate.imag()));
            } else if (rate.imag() != 0) {
                const Coefficient phase{std::polar(1.0, rate.imag()), 1 + magnitude, 1};
                algebra_->rely_on(phase, true);
                result = algebra_->product(result, algebra_->constant(phase));
            }
        }
        return result;
    }

    Terms raised(const Terms& base, double exponent) {
        const bool is_natural = exponent >= 0 && exponent == std::round(exponent);
        is_polynomial_ = is_polynomial_ && is_natural;
        if (base.size() < 2 || !is_natural) {
            return algebra_->power(base, exponent);
        }
        Terms result = algebra_->constant(1);
        for (long done = 0; static_cast<double>(done) < exponent && !result.empty(); ++done) {
            result = algebra_->product(result, base);
        }
        return result;
    }

    /// The highest number, below `end`, of a bracket that is a factor of one of the terms.
    std::optional<std::size_t> last_bracket(const Terms& terms, std::size_t end) const {
        std::optional<std::size_t> last;
        for (const auto& term : terms) {
            for (const auto& [number, exponent] : term.first) {
                if (number < end && (*algebra_)[number].kind == Kind::bracket) {
                    last = std::max(last.value_or(0), number);
                }
            }
        }
        return last;
    }

    /// Multiplies by the least power of a bracket that leaves no negative one, and multiplies out
    /// all but the fractional part of each.
    Terms without_whole_powers(const Terms& terms, std::size_t bracket) {
        const auto is_bracket = [bracket](const auto& factor) { return factor.first == bracket; };
        std::map<double, Terms> by_exponent;
        for (const auto& [powers, coefficient] : terms) {
            const auto own = std::find_if(powers.begin(), powers.end(), is_bracket);
            Powers rest = powers;
            std::erase_if(rest, is_bracket);
            by_exponent[own == powers.end() ? 0 : own->second][rest] = coefficient;
        }
        const Generator& own = (*algebra_)[bracket];
        const double lowest = std::floor(by_exponent.begin()->first);
        Terms result;
        for (const auto& [exponent, cofactor] : by_exponent) {
            const double whole = std::floor(exponent);
            const double fraction =
                algebra_->known_exponent({exponent - whole, 1 + std::abs(whole)});
            const Terms factor = algebra_->product(raised(own.argument, whole - lowest),
                                                   algebra_->make(own, fraction));
            result = algebra_->sum(std::move(result), algebra_->product(factor, cofactor));
        }
        return result;
    }

    Algebra<>* algebra_;
    /// By the number of a variable.
    std::map<std::size_t, double> origins_;
    /// The expansions, by the number of a generator.
    std::map<std::size_t, Terms> known_;
    /// Whether all so far was a polynomial in the variables, and in sines and cosines.
    bool is_polynomial_ = true;
};

} // namespace routh::detail
