#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/identities/evidence.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/numerics/lexicographic.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <deque>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

namespace routh::detail {

/// A sum of numbers, with the total of their sizes and the least of them.
struct Coefficient {
    std::complex<double> value;
    double magnitude = 0;
    double smallest = 0;

    static Coefficient of(std::complex<double> number) {
        return {number, std::abs(number), std::abs(number)};
    }

    double size() const { return std::abs(value.real()) + std::abs(value.imag()); }
    bool is_noise() const { return detail::is_noise({size(), magnitude}); }
    /// Whether one of the numbers may have been lost in the rounding of the others.
    bool has_absorbed() const { return smallest < tolerance::solved * magnitude; }

    friend Coefficient operator+(const Coefficient& a, const Coefficient& b) {
        return {a.value + b.value, a.magnitude + b.magnitude, std::min(a.smallest, b.smallest)};
    }

    friend Coefficient operator*(const Coefficient& a, const Coefficient& b) {
        return {a.value * b.value, std::max(a.size() * b.magnitude, a.magnitude * b.size()),
                a.smallest * b.smallest};
    }

    /// The exponent must be whole unless the value is positive.
    Coefficient to_the(double exponent) const {
        const std::complex<double> raised =
            value.imag() == 0 ? std::pow(value.real(), exponent) : std::pow(value, exponent);
        const double factor = std::abs(raised) / std::abs(value);
        const double share = std::pow(smallest / size(), std::max(1.0, std::abs(exponent)));
        return {raised, factor * magnitude, std::abs(raised) * share};
    }
};

/// A product of generators, by their numbers in ascending order, each to a real power.
using Powers = std::vector<std::pair<std::size_t, double>>;

/// A sum of such products. It is empty if it is zero.
using Terms = std::map<Powers, Coefficient, Lexicographic>;

/// Something that `Terms` treat as an unknown of its own.
struct Generator {
    enum class Kind {
        /// The leaf `op` with that index.
        variable,
        /// A variable that is 0 or 1, and so equals its square.
        outcome,
        /// The argument itself, not multiplied out.
        bracket,
        /// The function `op` of the argument.
        function,
        /// exp(m) and exp(i m), for an argument m that is one product.
        growth,
        rotation,
        /// The graph's node with that index.
        node,
    };

    Kind kind;
    Op op = Op::constant;
    std::size_t index = 0;
    Terms argument = {};
};

/// Arithmetic of polynomials with real exponents, whose coefficients carry their rounding. Terms
/// cancel only against like terms, which have the same dimension, so no unit can change a result.
///
/// The polynomials of printing/ cannot serve for a proof: they drop what is lost in a sum without a
/// word, and take two arguments that differ by rounding for different ones.
template <class...>
class Algebra {
public:
    using Kind = Generator::Kind;

    /// Whether a cancellation in an offset may have hidden something, as in (x − c − w) − (x − c).
    bool is_in_doubt() const { return is_in_doubt_ || has_failed_; }
    /// Whether another one may have, since the expansion began, as w² in (c² + w²) − c².
    bool has_lost_a_term() const { return has_lost_a_term_; }
    /// Whether the work ran out or a number left the range of `double`. All results are then void.
    bool has_failed() const { return has_failed_; }

    /// From now on sums are multiplied out, within a budget of products of two terms.
    void begin_expansion(std::size_t products) {
        work_left_ = products;
        has_lost_a_term_ = false;
    }

    std::size_t size() const { return generators_.size(); }
    const Generator& operator[](std::size_t number) const { return generators_[number]; }

    Terms constant(const Coefficient& number) {
        Terms result;
        if (!number.is_noise()) {
            add(result, {}, number);
        }
        return result;
    }

    Terms constant(std::complex<double> number) { return constant(Coefficient::of(number)); }

    /// A generator to a power. Those that are equal to rounding get the same number, which is
    /// higher than any in the argument.
    Terms make(Generator generator, double exponent = 1) {
        std::vector<Powers> shape;
        for (const auto& term : generator.argument) {
            shape.push_back(term.first);
        }
        std::vector<std::size_t>& alike =
            numbers_[{{generator.kind, generator.op}, {generator.index, std::move(shape)}}];
        auto number = std::find_if(alike.begin(), alike.end(), [&](std::size_t known) {
            return are_equal(generators_[known].argument, generator.argument);
        });
        if (number == alike.end()) {
            number = alike.insert(number, generators_.size());
            generators_.push_back(std::move(generator));
        }
        return {{exponent == 0 ? Powers{} : Powers{{*number, exponent}}, Coefficient::of(1)}};
    }

    Terms sum(Terms a, const Terms& b) {
        for (const auto& [powers, coefficient] : b) {
            add(a, powers, coefficient, a.size() + b.size() > 2);
        }
        return a;
    }

    Terms difference(Terms a, const Terms& b) {
        return sum(std::move(a), product(constant(-1), b));
    }

    /// a b, multiplied out.
    Terms product(const Terms& a, const Terms& b) {
        if (a.size() * b.size() > work_left_) {
            has_failed_ = true;
            work_left_ = 0;
            return {};
        }
        work_left_ -= a.size() * b.size();
        Terms result;
        for (const auto& [left, p] : a) {
            for (const auto& [right, q] : b) {
                add(result, times(left, right), p * q);
            }
        }
        return result;
    }

    /// base^exponent as one term. A sum becomes a bracket, without its last coefficient, so that
    /// its multiples share it.
    Terms power(const Terms& base, double exponent) {
        if (base.empty()) {
            has_failed_ = has_failed_ || exponent <= 0;
            return {};
        }
        const bool is_whole = exponent == std::round(exponent);
        auto [powers, factor] = std::pair<Powers, Coefficient>(*std::prev(base.end()));
        // √(x²) is not x, and √(x y) is not √x √y.
        const bool is_simple = powers.empty() || (powers.size() == 1 && powers[0].second == 1);
        const bool splits = is_whole || (is_simple && factor.value == factor.size());
        const bool is_extreme = std::abs(exponent * std::log10(factor.size())) > most_decades;
        if (base.size() > 1 || !splits || (is_extreme && exponent != 1)) {
            factor = is_extreme ? Coefficient::of(1) : factor;
            factor = {is_whole ? factor.value : std::abs(factor.value), factor.magnitude,
                      factor.size()};
            const Terms inner = product(constant(factor.to_the(-1)), base);
            powers = make({.kind = Kind::bracket, .argument = inner}).begin()->first;
        }
        for (auto& [number, own] : powers) {
            own = known_exponent({own * exponent, std::abs(own * exponent)});
        }
        Terms result;
        add(result, times(powers, {}), factor.to_the(exponent));
        return result;
    }

    /// The exponent met before that equals this one to rounding, or else this one.
    double known_exponent(const Measured& exponent) {
        const double whole = std::round(exponent.value);
        if (is_noise({exponent.value - whole, exponent.magnitude})) {
            return whole;
        }
        const auto above = exponents_.lower_bound(exponent.value);
        for (const auto known : {above, above == exponents_.begin() ? above : std::prev(above)}) {
            if (known != exponents_.end() &&
                is_noise({known->first - exponent.value, known->second + exponent.magnitude})) {
                return known->first;
            }
        }
        return exponents_.emplace(exponent.value, exponent.magnitude).first->first;
    }

    /// Notes that a result rests on a coefficient's being no more than its value.
    void rely_on(const Coefficient& number, bool is_offset = false) {
        bool& flag = is_offset ? is_in_doubt_ : has_lost_a_term_;
        flag = flag || number.has_absorbed();
    }

private:
    /// A coefficient whose power would lie further from 1 stays in its bracket, lest it overflow.
    static constexpr double most_decades = 200;

    /// Whether a difference of offsets, the c of x − c, is zero to its last digits. Less will not
    /// do, since a feature may be very narrow beside its distance from the origin.
    static bool is_last_digits(const Coefficient& rest) {
        return rest.size() <= 2 * epsilon<double>() * rest.magnitude;
    }

    void add(Terms& terms, const Powers& powers, const Coefficient& number,
             bool has_others = false) {
        if (!std::isnormal(number.size()) || !is_finite(number.magnitude)) {
            has_failed_ = true;
            return;
        }
        const auto [term, is_new] = terms.try_emplace(powers, number);
        if (is_new) {
            return;
        }
        Coefficient& total = term->second;
        total = total + number;
        if (total.is_noise()) {
            const bool is_offset = has_others && powers.empty();
            rely_on(total, is_offset);
            is_in_doubt_ = is_in_doubt_ || (is_offset && !is_last_digits(total));
            terms.erase(term);
        } else {
            total.smallest = std::min(total.smallest, total.size());
        }
    }

    /// For two sums of the same products.
    bool are_equal(const Terms& a, const Terms& b) {
        const auto gap = [&b](const Terms::value_type& term) {
            return term.second + Coefficient::of(-1) * b.at(term.first);
        };
        const auto agrees = [&gap](const Terms::value_type& term) {
            return term.first.empty() ? is_last_digits(gap(term)) : gap(term).is_noise();
        };
        if (!std::all_of(a.begin(), a.end(), agrees)) {
            return false;
        }
        for (const auto& term : a) {
            rely_on(gap(term), term.first.empty());
        }
        return true;
    }

    Powers times(const Powers& a, const Powers& b) {
        Powers all(a.size() + b.size());
        std::merge(a.begin(), a.end(), b.begin(), b.end(), all.begin());
        std::size_t count = 0;
        for (std::size_t i = 0; i < all.size(); ++i) {
            auto [number, exponent] = all[i];
            if (i + 1 < all.size() && all[i + 1].first == number) {
                exponent = added_exponents(exponent, all[++i].second);
            }
            if (exponent != 0) {
                all[count++] = {number, generators_[number].kind == Kind::outcome ? 1 : exponent};
            }
        }
        all.resize(count);
        return all;
    }

    double added_exponents(double a, double b) {
        const double magnitude = std::abs(a) + std::abs(b);
        rely_on({a + b, magnitude, std::min(std::abs(a), std::abs(b))});
        return known_exponent({a + b, magnitude});
    }

    /// A deque, so that references to generators last.
    std::deque<Generator> generators_;
    using Key = std::pair<std::pair<Kind, Op>, std::pair<std::size_t, std::vector<Powers>>>;
    std::map<Key, std::vector<std::size_t>, Lexicographic> numbers_;
    /// The fractional exponents met so far, with their magnitudes.
    std::map<double, double> exponents_;
    std::size_t work_left_ = ~std::size_t{0};
    bool has_lost_a_term_ = false;
    bool is_in_doubt_ = false;
    bool has_failed_ = false;
};

} // namespace routh::detail
