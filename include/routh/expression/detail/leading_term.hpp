#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/node.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace routh::detail {

/// A function next to a point, as c Π |x|^p Π sign(y), for nodes x that tend to zero there and any
/// nodes y. The coefficient c stays between two bounds. That holds in all directions at once, but
/// for the surfaces on which a factor is zero.
template <class...>
struct LeadingTerm {
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    /// 1 if c is never negative, −1 if it is never positive, and otherwise 0.
    double sign() const { return low >= 0 ? 1 : -static_cast<double>(high <= 0); }
    double least() const { return std::max({low, -high, 0.0}); }
    double most() const { return std::max(-low, high); }

    bool is_never_positive() const {
        const auto side = sides.find(signs);
        return most() == 0 || (signs.empty() && high <= 0) ||
               (side != sides.end() && sign() * side->second < 0);
    }

    /// Whether it becomes small beside the other's factors.
    bool is_higher_than(const LeadingTerm& other) const {
        std::map<Id, double> ratio = powers;
        multiply(ratio, other.powers, -1);
        return most() < infinity && !ratio.empty() &&
               std::all_of(ratio.begin(), ratio.end(), [](const auto& x) { return x.second > 0; });
    }

    bool vanishes() const { return is_higher_than({}); }

    LeadingTerm times(double factor) const { return times(LeadingTerm{factor, factor}); }

    LeadingTerm times(const LeadingTerm& other) const {
        const auto product = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
        const auto [lowest, highest] =
            std::minmax({product(low, other.low), product(low, other.high),
                         product(high, other.low), product(high, other.high)});
        LeadingTerm result{lowest, highest, is_exact && other.is_exact, powers};
        multiply(result.powers, other.powers, 1);
        std::set_symmetric_difference(signs.begin(), signs.end(), other.signs.begin(),
                                      other.signs.end(),
                                      std::inserter(result.signs, result.signs.end()));
        result.sides = sides;
        result.sides.insert(other.sides.begin(), other.sides.end());
        return result;
    }

    /// |f|^exponent.
    LeadingTerm size_to(double exponent) const {
        const auto [lowest, highest] =
            std::minmax({std::pow(least(), exponent), std::pow(most(), exponent)});
        LeadingTerm result{lowest, highest, is_exact};
        multiply(result.powers, powers, exponent);
        if (exponent > 0) {
            result.sides = sides;
        }
        return result;
    }

    /// sign(f).
    LeadingTerm direction() const {
        return {apply(Op::sign, low, 0, 0), apply(Op::sign, high, 0, 0), true, {}, signs, sides};
    }

    /// sign(f) |f|^exponent.
    LeadingTerm odd_power(double exponent) const { return size_to(exponent).times(direction()); }

    /// The sum, if the two have the same powers or one outweighs the other.
    std::optional<LeadingTerm> plus(const LeadingTerm& other) const {
        const bool leads =
            powers == other.powers ? least() >= other.least() : other.is_higher_than(*this);
        LeadingTerm sum = leads ? *this : other;
        const LeadingTerm& rest = leads ? other : *this;
        sum.sides.clear();
        if (powers != other.powers) {
            sum.is_exact = false;
            return sum.least() > 0 && rest.is_higher_than(sum) ? std::optional(sum) : std::nullopt;
        }
        sum.is_exact = is_exact && other.is_exact;
        // Bounds that cancel leave the sign to the higher terms, if there are any.
        const auto bound = [&sum](double x, double y, double outward) {
            const double size = std::abs(x) + std::abs(y);
            if (size == infinity || !is_rounding(x + y, size)) {
                return x + y;
            }
            return sum.is_exact ? 0 : outward * rounding<double>() * size;
        };
        sum.low = bound(sum.low, signs == other.signs ? rest.low : -rest.most(), -1);
        sum.high = bound(sum.high, signs == other.signs ? rest.high : rest.most(), 1);
        return sum;
    }

    /// What is known of a function that is this one in some places, and the other in the rest.
    LeadingTerm either(const LeadingTerm& other) const {
        LeadingTerm result = most() == 0 ? other : *this;
        result.low = std::min(low, other.low);
        result.high = std::max(high, other.high);
        result.is_exact = is_exact && other.is_exact;
        if (most() == 0 || other.most() == 0) {
            return result;
        }
        result.sides.clear();
        if (signs != other.signs) {
            result.high = result.most();
            result.low = -result.high;
        }
        if (powers != other.powers) {
            result = result.times(LeadingTerm{0, infinity});
            result.powers.clear();
        }
        return result;
    }

    /// The bounds of c. Unless they are exact, they hold up to a factor that tends to 1.
    double low = 1;
    double high = 1;
    bool is_exact = true;
    /// p for each x, and the y.
    std::map<Id, double> powers = {};
    std::set<Id> signs = {};
    /// Products of signs whose values are known wherever the function is not zero.
    std::map<std::set<Id>, double> sides = {};

private:
    static void multiply(std::map<Id, double>& product, const std::map<Id, double>& factors,
                         double exponent) {
        for (const auto& [id, power] : factors) {
            double& total = product[id];
            total = unless_rounding(total + exponent * power, std::abs(total));
        }
        std::erase_if(product, [](const auto& factor) { return factor.second == 0; });
    }
};

} // namespace routh::detail
