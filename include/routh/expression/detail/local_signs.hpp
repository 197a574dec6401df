#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/leading_term.hpp>
#include <routh/expression/detail/local_form.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// Proves signs in a whole neighbourhood of a point, by finding the `LeadingTerm` of each node of a
/// `LocalCopy`. A node whose sign is not known becomes a factor of its own.
template <class...>
class LocalSigns {
public:
    LocalSigns(Evaluator outputs, const Point& point)
        : outputs_(std::move(outputs)), values_(outputs_.values_of_nodes(point)),
          is_analytic_(analytic_nodes(outputs_.nodes(), values_)) {
        for (Id id = 0; id < values_.size(); ++id) {
            known_.push_back(examine(id));
        }
    }

    bool is_never_positive(std::size_t output) const {
        return known_[outputs_.outputs()[output]].whole.is_never_positive();
    }

    bool is_analytic(std::size_t output) const {
        return is_analytic_[outputs_.outputs()[output]] != 0;
    }

private:
    using Term = LeadingTerm<>;

    struct Known {
        /// The node is their sum.
        std::vector<Term> terms;
        /// The same as one term, whose coefficient has a sign.
        Term whole = {};
        bool is_continuous = false;
    };

    Known examine(Id id) const {
        const Node& node = outputs_.nodes()[id];
        const auto [a, b, c] = node.operands;
        const auto [value, magnitude] = values_[id];
        const bool is_regular = !is_singular(node.op, values_[a], values_[b]);
        const bool is_root = node.op == Op::abs || node.op == Op::sqrt || node.op == Op::cbrt ||
                             (node.op == Op::pow && values_[b].value > 0);
        bool is_continuous = is_finite(value) && (is_regular || is_root);
        for (std::size_t k = 0; k < operand_count(node.op); ++k) {
            is_continuous = is_continuous && known_[node.operands[k]].is_continuous;
        }
        const bool is_zero = is_rounding(value, magnitude);
        if (node.op == Op::constant || (is_continuous && is_regular && !is_zero)) {
            const Term number{value, value, node.op == Op::constant};
            return {{number}, number, true};
        }
        Known known{terms_of(node)};
        const bool vanishes =
            (is_continuous && is_zero) ||
            (!known.terms.empty() && std::all_of(known.terms.begin(), known.terms.end(),
                                                 [](const Term& x) { return x.vanishes(); }));
        known.whole = node.op == Op::scale ? known_[a].whole.times(node.number)
                                           : as_one(id, known.terms, vanishes);
        known.is_continuous = is_continuous || (vanishes && is_zero);
        if (known.terms.empty()) {
            known.terms = {known.whole};
        }
        return known;
    }

    Term as_one(Id id, const std::vector<Term>& terms, bool vanishes) const {
        if (terms.size() == 1 && terms[0].sign() != 0) {
            return terms[0];
        }
        // A function that is not analytic may be zero on a whole side.
        const Term size = vanishes ? Term{is_analytic_[id] != 0 ? 1.0 : 0.0, 1, true, {{id, 1.0}}}
                                   : Term{0, Term::infinity};
        const auto agrees = [&terms](const Term& x) {
            return x.sign() != 0 && x.sign() == terms[0].sign() && x.signs == terms[0].signs;
        };
        return !terms.empty() && std::all_of(terms.begin(), terms.end(), agrees)
                   ? size.times(Term{1, 1, true, {}, terms[0].signs}).times(terms[0].sign())
                   : size.times(Term{1, 1, true, {}, {id}});
    }

    /// What the operands say of a node, which may be nothing.
    std::vector<Term> terms_of(const Node& node) const {
        if (operand_count(node.op) == 0) {
            return {};
        }
        const auto [a, b, c] = node.operands;
        const Term& x = known_[a].whole;
        const Term& y = known_[b].whole;
        switch (node.op) {
        case Op::scale: return scaled_terms(known_[a].terms, node.number);
        case Op::add: return sum_of(known_[a].terms, known_[b].terms);
        case Op::multiply: return {x.times(y)};
        case Op::reciprocal: return {x.odd_power(-1)};
        case Op::quotient: return {x.times(y.odd_power(-1))};
        case Op::abs: return {x.size_to(1)};
        case Op::sqrt: return {x.size_to(0.5)};
        case Op::cbrt: return {x.odd_power(1.0 / 3)};
        case Op::sign: return {x.direction()};
        case Op::less:
        case Op::less_equal:
        case Op::equal: return {choice(node, Term{1, 1}, Term{0, 0})};
        case Op::select: return {choice(outputs_.nodes()[a], y, known_[c].whole)};
        case Op::pow:
            // A negative base is allowed only with a whole exponent.
            if (const double p = values_[b].value;
                outputs_.nodes()[b].op == Op::constant && std::abs(std::fmod(p, 2)) != 1) {
                return {x.size_to(p)};
            }
            return {};
        default: return near_zero(node.op, x);
        }
    }

    /// f(x) for a small x, if f(0) = 0.
    static std::vector<Term> near_zero(Op op, const Term& x) {
        constexpr std::array like_identity{Op::sin,  Op::tan,   Op::asin,  Op::atan,  Op::sinh,
                                           Op::tanh, Op::asinh, Op::atanh, Op::expm1, Op::log1p};
        const bool is_like = std::count(like_identity.begin(), like_identity.end(), op) > 0;
        if (!x.vanishes() || (!is_like && op != Op::erf)) {
            return {};
        }
        const double slope = is_like ? 1 : 2 * std::numbers::inv_sqrtpi;
        return {x.times(Term{slope, slope, false})};
    }

    /// Where the condition is 0 < d, the branches may also be written with the factor sign(d), and
    /// one that is zero confines the other to its own side.
    Term choice(const Node& condition, const Term& yes, const Term& no) const {
        Term plain = yes.either(no);
        const Term& d = known_[condition.operands[1]].whole;
        if ((condition.op != Op::less && condition.op != Op::less_equal) || d.least() == 0) {
            return plain;
        }
        if (yes.most() == 0 || no.most() == 0) {
            plain.sides[d.signs] = no.most() == 0 ? d.sign() : -d.sign();
        }
        const Term mirrored = yes.either(no.times(-1));
        return plain.sign() == 0 && mirrored.sign() != 0 ? mirrored.times(d.direction()) : plain;
    }

    static std::vector<Term> scaled_terms(std::vector<Term> terms, double factor) {
        std::transform(terms.begin(), terms.end(), terms.begin(),
                       [factor](const Term& x) { return x.times(factor); });
        return terms;
    }

    static std::vector<Term> sum_of(std::vector<Term> terms, const std::vector<Term>& others) {
        for (Term other : others) {
            for (std::size_t k = terms.size(); k-- > 0;) {
                if (const std::optional<Term> sum = terms[k].plus(other)) {
                    other = *sum;
                    terms.erase(terms.begin() + static_cast<Index>(k));
                }
            }
            terms.push_back(std::move(other));
        }
        return terms;
    }

    Evaluator outputs_;
    std::vector<Measured> values_;
    std::vector<char> is_analytic_;
    std::vector<Known> known_;
};

} // namespace routh::detail
