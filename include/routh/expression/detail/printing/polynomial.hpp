#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/lexicographic.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <utility>

namespace routh::detail {

/// The power of each atom, by its number. Powers may be negative, and are never zero.
using Monomial = std::map<std::size_t, int>;

/// The coefficient of each monomial. None is zero.
using Polynomial = std::map<Monomial, double, Lexicographic>;

inline int power_of(const Monomial& monomial, std::size_t atom) {
    const auto found = monomial.find(atom);
    return found == monomial.end() ? 0 : found->second;
}

/// a · b^exponent.
inline Monomial times(Monomial a, const Monomial& b, int exponent = 1) {
    for (const auto& [atom, power] : b) {
        if ((a[atom] += power * exponent) == 0) {
            a.erase(atom);
        }
    }
    return a;
}

/// Terms that cancel to rounding vanish.
[[gnu::noinline]] inline void add_term(Polynomial& sum, const Monomial& monomial,
                                       double coefficient) {
    double& entry = sum[monomial];
    entry = unless_rounding(entry + coefficient, std::abs(coefficient));
    if (entry == 0) {
        sum.erase(monomial);
    }
}

inline Polynomial term(const Monomial& monomial, double coefficient = 1) {
    Polynomial single;
    add_term(single, monomial, coefficient);
    return single;
}

/// a + factor · b.
inline Polynomial sum_of(Polynomial a, const Polynomial& b, double factor = 1) {
    for (const auto& [monomial, coefficient] : b) {
        add_term(a, monomial, factor * coefficient);
    }
    return a;
}

inline Polynomial product_of(const Polynomial& a, const Polynomial& b) {
    Polynomial product;
    for (const auto& [left, p] : a) {
        for (const auto& [right, q] : b) {
            add_term(product, times(left, right), p * q);
        }
    }
    return product;
}

/// Substitutes the polynomial `square` for each square of an atom.
inline Polynomial without_squares(const Polynomial& polynomial, std::size_t atom,
                                  const Polynomial& square) {
    Polynomial result;
    for (const auto& [monomial, coefficient] : polynomial) {
        const int squares = std::max(power_of(monomial, atom) / 2, 0);
        Polynomial part = term(times(monomial, {{atom, 2}}, -squares), coefficient);
        for (int i = 0; i < squares; ++i) {
            part = product_of(part, square);
        }
        result = sum_of(std::move(result), part);
    }
    return result;
}

} // namespace routh::detail
