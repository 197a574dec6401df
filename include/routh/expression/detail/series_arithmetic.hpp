#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/node.hpp>
#include <routh/expression/detail/operation.hpp>
#include <routh/expression/detail/series.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>
#include <vector>

namespace routh::detail {

/// The operations of a graph on truncated `Series`. Rounding errors add in quadrature, as in
/// `Evaluator`, and a coefficient that is only the rounding of its terms is dropped.
template <class...>
class SeriesArithmetic {
public:
    /// Each result keeps its first `depth` terms.
    explicit SeriesArithmetic(std::size_t depth) : depth_(depth) {}

    Series constant(const Measured& number) const {
        return is_finite(number.value) ? tidied({{{0, number}}}) : Series::undefined();
    }

    /// a + factor · b.
    Series sum(Series a, const Series& b, double factor = 1) const {
        a.order = std::min(a.order, b.order);
        for (const auto& [exponent, c] : b.terms) {
            insert(a, exponent, {factor * c.value, std::abs(factor) * c.magnitude});
        }
        return tidied(std::move(a));
    }

    Series product(const Series& a, const Series& b) const {
        if (a.order == -Series::infinity || b.order == -Series::infinity) {
            return Series::undefined();
        }
        Series result{{}, std::min(a.order + b.lowest_power(), b.order + a.lowest_power())};
        for (const auto& [p, x] : a.terms) {
            for (const auto& [q, y] : b.terms) {
                insert(
                    result, p + q,
                    {x.value * y.value, std::hypot(x.magnitude * y.value, x.value * y.magnitude)});
            }
        }
        return tidied(std::move(result));
    }

    /// Any node but a leaf, from the series of its operands.
    Series operator()(const Node& node, const Series& a, const Series& b, const Series& c) const {
        if (a.order == -Series::infinity) {
            return a;
        }
        switch (node.op) {
        case Op::scale: return sum({}, a, node.number);
        case Op::add: return sum(a, b);
        case Op::multiply: return product(a, b);
        case Op::reciprocal: return power(a, -1);
        case Op::quotient: return a.is_zero() ? a : product(a, power(b, -1));
        case Op::sqrt: return power(a, 0.5);
        case Op::cbrt: return sum({}, power(absolute(a), 1.0 / 3), a.sign());
        case Op::abs: return absolute(a);
        case Op::pow: return power(a, b);
        case Op::atan2: return angle(a, b);
        case Op::select: return a.sign() != 0 ? b : c;
        case Op::sign:
        case Op::less:
        case Op::less_equal:
        case Op::equal: return comparison(node.op, node.op == Op::sign ? a : sum(a, b, -1));
        default: return transcendental(node.op, a);
        }
    }

private:
    /// Powers are kept to multiples of 1/(2²⁰ · 9 · 5 · 7), so that sums of thirds or tenths that
    /// should be equal are.
    static double snapped(double exponent) {
        constexpr double parts = 0x1p20 * 315;
        return std::round(exponent * parts) / parts;
    }

    static Series number(double value) { return Series::monomial(value, 0); }

    static void insert(Series& series, double exponent, const Measured& c) {
        exponent = snapped(exponent);
        if (exponent >= series.order) {
            return;
        }
        std::size_t place = series.terms.size();
        while (place > 0 && series.terms[place - 1].power > exponent) {
            --place;
        }
        if (place > 0 && series.terms[place - 1].power == exponent) {
            Measured& total = series.terms[place - 1].coefficient;
            total = {total.value + c.value, std::hypot(total.magnitude, c.magnitude)};
        } else {
            series.terms.insert(series.terms.begin() + static_cast<Index>(place), {exponent, c});
        }
    }

    /// Drops the terms that are rounding, and truncates at `depth_` or at an overflow.
    Series tidied(Series series) const {
        std::size_t count = 0;
        for (const Series::Term& term : series.terms) {
            const auto [value, magnitude] = term.coefficient;
            if (is_finite(magnitude) && is_rounding(value, magnitude)) {
                continue;
            }
            if (count == depth_ || !is_finite(value + magnitude) || term.power >= series.order) {
                series.order = std::min(series.order, term.power);
                break;
            }
            series.terms[count++] = term;
        }
        series.terms.resize(count);
        return series;
    }

    Series absolute(const Series& a) const { return sum({}, a, a.sign()); }

    static Series comparison(Op op, const Series& difference) {
        return difference.terms.empty() && difference.order <= 0
                   ? Series::undefined()
                   : number(apply(op, difference.sign(), 0, 0));
    }

    /// Taylor's series Σ f⁽ᵏ⁾ hᵏ/k! about the limit of a, where h is the rest of a.
    Series taylor(Series a, const std::vector<double>& derivatives) const {
        const double doubt = a.limit().magnitude;
        if (a.lowest_power() == 0 && !a.terms.empty()) {
            a.terms.erase(a.terms.begin());
        }
        Series result{{}, 0};
        for (std::size_t k = derivatives.size() - 1; k-- > 0;) {
            const Measured own{derivatives[k],
                               std::hypot(derivatives[k], doubt * derivatives[k + 1])};
            result = sum(constant(own), product(result, a), 1 / static_cast<double>(k + 1));
        }
        return result;
    }

    /// The `taylor` series of a function with f″ = sign · f.
    Series harmonic(const Series& a, double value, double slope, double sign) const {
        std::vector<double> derivatives{value, slope};
        for (std::size_t k = 0; k < depth_; ++k) {
            derivatives.push_back(sign * derivatives[k]);
        }
        return taylor(a, derivatives);
    }

    /// (c sᵖ)^exponent times the binomial series of the rest.
    Series power(const Series& a, double exponent) const {
        if (a.terms.empty()) {
            return exponent > 0 ? Series{{}, a.order * exponent} : Series::undefined();
        }
        const auto [p, c] = a.terms[0];
        const double factor = std::pow(c.value, exponent);
        if (!is_finite(factor)) {
            return Series::undefined();
        }
        std::vector<double> derivatives{factor};
        for (std::size_t k = 0; k <= depth_; ++k) {
            derivatives.push_back(derivatives[k] * (exponent - static_cast<double>(k)));
        }
        return product(taylor(product(a, Series::monomial(1 / c.value, -p)), derivatives),
                       Series::monomial(1, p * exponent));
    }

    Series power(const Series& a, const Series& b) const {
        const double exponent = b.limit().value;
        return sum(b, number(exponent), -1).is_zero()
                   ? power(a, exponent)
                   : exponential(product(b, transcendental(Op::log, a)));
    }

    Series exponential(const Series& a) const {
        const double value = std::exp(a.limit().value);
        if (a.lowest_power() < 0 || !is_finite(value)) {
            // exp(−1/s) is smaller than every power.
            return value == 0 ? Series{{}, static_cast<double>(depth_)} : Series::undefined();
        }
        return harmonic(a, value, value, 1);
    }

    /// tanh or sech, by way of exp(−|a|), which does not overflow.
    Series saturating(Op op, const Series& a) const {
        const Series small = exponential(sum({}, absolute(a), -1));
        const Series square = product(small, small);
        const Series above =
            op == Op::sech ? sum(small, small) : sum({}, sum(number(1), square, -1), a.sign());
        return product(above, power(sum(number(1), square), -1));
    }

    static Series derivative(const Series& a) {
        Series result{{}, a.order - 1};
        for (const auto& [p, c] : a.terms) {
            if (p != 0) {
                insert(result, p - 1, {p * c.value, std::abs(p) * c.magnitude});
            }
        }
        return result;
    }

    /// start + ∫ rate ds.
    Series integral(const Measured& start, const Series& rate) const {
        if (rate.lowest_power() <= -1) {
            // log s has no series, but grows more slowly than any power: this one stands for all.
            constexpr double slow_growth = -0x1p-10;
            return rate.lowest_power() == -1 ? Series{{}, slow_growth} : Series::undefined();
        }
        Series result{{}, rate.order + 1};
        for (const auto& [p, c] : rate.terms) {
            insert(result, p + 1, {c.value / (p + 1), c.magnitude / (p + 1)});
        }
        return sum(constant(start), result);
    }

    /// atan2(y, x), whose derivative is (x y′ − y x′)/(x² + y²).
    Series angle(const Series& y, const Series& x) const {
        const double lowest = std::min(y.lowest_power(), x.lowest_power());
        const double start = std::atan2(std::copysign(y.coefficient_of(lowest).value, y.sign()),
                                        x.coefficient_of(lowest).value);
        const Series cross = sum(product(x, derivative(y)), product(y, derivative(x)), -1);
        return integral({start, std::abs(start)},
                        product(cross, power(sum(product(x, x), product(y, y)), -1)));
    }

    /// f′(a), for the functions that are found by integrating it.
    Series slope(Op op, const Series& a) const {
        const Series square = product(a, a);
        switch (op) {
        case Op::log: return power(a, -1);
        case Op::log1p: return power(sum(number(1), a), -1);
        case Op::expm1: return exponential(a);
        case Op::erf:
            return sum({}, exponential(sum({}, square, -1)), 2 * std::numbers::inv_sqrtpi);
        case Op::asin: return power(sum(number(1), square, -1), -0.5);
        case Op::acos: return sum({}, power(sum(number(1), square, -1), -0.5), -1);
        case Op::atan: return power(sum(number(1), square), -1);
        case Op::asinh: return power(sum(number(1), square), -0.5);
        case Op::acosh: return power(sum(square, number(1), -1), -0.5);
        case Op::atanh: return power(sum(number(1), square, -1), -1);
        default: return Series::undefined();
        }
    }

    Series transcendental(Op op, const Series& a) const {
        const double x = a.limit().value;
        const auto sine = [&] { return harmonic(a, std::sin(x), std::cos(x), -1); };
        const auto cosine = [&] { return harmonic(a, std::cos(x), -std::sin(x), -1); };
        switch (op) {
        case Op::exp: return exponential(a);
        case Op::tanh:
        case Op::sech: return saturating(op, a);
        case Op::sin: return sine();
        case Op::cos: return cosine();
        case Op::tan: return product(sine(), power(cosine(), -1));
        case Op::sinh: return harmonic(a, std::sinh(x), std::cosh(x), 1);
        case Op::cosh: return harmonic(a, std::cosh(x), std::sinh(x), 1);
        default: break;
        }
        const Series rate = slope(op, a);
        const double start = apply(op, x, 0, 0);
        const double doubt = a.limit().magnitude * rate.coefficient_of(0).value;
        return integral({start, std::hypot(start, doubt)}, product(rate, derivative(a)));
    }

    std::size_t depth_;
};

} // namespace routh::detail
