#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>

#include <cmath>
#include <limits>
#include <vector>

namespace routh::detail {

/// A generalised power series Σ c s^p + O(s^order) for s → 0 from above. The powers may be
/// fractions or negative, so that it describes roots, poles and either side of a kink.
struct Series {
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    struct Term {
        double power;
        Measured coefficient;
    };

    /// c s^power, exactly.
    static Series monomial(double coefficient, double power) {
        return {std::vector<Term>(coefficient == 0 ? 0 : 1,
                                  {power, {coefficient, std::abs(coefficient)}})};
    }

    /// The series of a function that is not defined for small s.
    static Series undefined() { return {{}, -infinity}; }

    /// The lowest power that may be present.
    double lowest_power() const { return terms.empty() ? order : terms[0].power; }

    bool is_zero() const { return terms.empty() && order == infinity; }

    /// The sign for small s, or 0 if no term is known.
    double sign() const {
        return terms.empty() ? 0 : std::copysign(1.0, terms[0].coefficient.value);
    }

    Measured coefficient_of(double power) const {
        for (const Term& term : terms) {
            if (term.power == power) {
                return term.coefficient;
            }
        }
        return {};
    }

    /// The limit at s = 0. It is infinite at a pole, and NaN if the terms do not show it.
    Measured limit() const {
        if (lowest_power() < 0 || order <= 0) {
            return {sign() * infinity, 0};
        }
        return coefficient_of(0);
    }

    /// By ascending power. None is only rounding.
    std::vector<Term> terms = {};
    double order = infinity;
};

} // namespace routh::detail
