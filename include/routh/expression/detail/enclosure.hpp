#pragma once

#include <routh/expression/detail/node.hpp>
#include <routh/expression/detail/operation.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

// Bounds on the nodes of a graph along a piece of a motion.

namespace routh::detail {

/// A Taylor model of first order: for −1 ≤ s ≤ 1, a value lies in slope · s + [low, high]. Plain
/// intervals would lose the distance of two bodies that travel together. The bounds are not rounded
/// outward, and are NaN for a value that is nowhere defined.
struct Enclosure {
    double low = 0;
    double high = 0;
    double slope = 0;

    double least() const { return low - std::abs(slope); }
    double most() const { return high + std::abs(slope); }
    double middle() const { return low / 2 + high / 2; }
    double radius() const { return high / 2 - low / 2; }
    bool is_point() const { return low == high && slope == 0; }
    bool contains(double value) const { return least() <= value && value <= most(); }

    /// Widens the remainder to a value, unless that is NaN.
    void include(double value) {
        low = std::fmin(low, value);
        high = std::fmax(high, value);
    }

    static Enclosure nothing() {
        return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
    }

    /// Its bounds are finite, so that a product with zero is zero.
    static Enclosure everything() {
        return {-(std::numeric_limits<double>::max)() / 4,
                (std::numeric_limits<double>::max)() / 4};
    }
};

inline Enclosure enclose_multiple(double factor, const Enclosure& a) {
    return factor < 0 ? Enclosure{factor * a.high, factor * a.low, factor * a.slope}
                      : Enclosure{factor * a.low, factor * a.high, factor * a.slope};
}

inline Enclosure enclose_product(const Enclosure& a, const Enclosure& b, bool is_square) {
    const auto hull = [is_square](double p, double q, double r, double s) {
        const auto [low, high] = std::minmax({p * r, p * s, q * r, q * s});
        return Enclosure{is_square ? std::max(low, 0.0) : low, high};
    };
    const Enclosure plain = hull(a.least(), a.most(), b.least(), b.most());
    Enclosure sloped = hull(a.low, a.high, b.low, b.high);
    const double spread = std::abs(a.slope) * b.radius() + std::abs(b.slope) * a.radius();
    sloped.low += std::min(a.slope * b.slope, 0.0) - spread;
    sloped.high += std::max(a.slope * b.slope, 0.0) + spread;
    sloped.slope = a.slope * b.middle() + b.slope * a.middle();
    // The slope is kept unless it costs much width.
    return 4 * (sloped.most() - sloped.least()) < 5 * (plain.high - plain.low) ? sloped : plain;
}

/// The sine or the cosine, by Taylor's formula with Lagrange's remainder.
inline Enclosure enclose_wave(Op op, const Enclosure& a) {
    const double reach = a.radius() + std::abs(a.slope);
    if (reach >= 1) {
        return {-1, 1};
    }
    const double value = op == Op::sin ? std::sin(a.middle()) : std::cos(a.middle());
    const double rate = op == Op::sin ? std::cos(a.middle()) : -std::sin(a.middle());
    const double spread = std::abs(rate) * a.radius();
    const double bend = reach * reach / 2;
    return {value - spread - bend * std::clamp(value + reach, 0.0, 1.0),
            value + spread + bend * std::clamp(reach - value, 0.0, 1.0), rate * a.slope};
}

/// Whether a function has a pole or a branch cut within its operands' bounds.
inline bool is_broken(Op op, const Enclosure& a, const Enclosure& b) {
    switch (op) {
    case Op::reciprocal: return a.contains(0);
    case Op::quotient: return b.contains(0) && !(a.is_point() && a.low == 0);
    case Op::pow: return a.contains(0) && b.least() < 0;
    case Op::atan2: return a.contains(0) && b.least() <= 0;
    case Op::tan:
        return std::round(a.least() / std::numbers::pi) != std::round(a.most() / std::numbers::pi);
    default: return false;
    }
}

/// Any other function. Each is monotonic in each operand, but for turning points or ends of its
/// domain at −1, 0 and 1.
inline Enclosure enclose_function(Op op, const Enclosure& a, const Enclosure& b) {
    if (is_broken(op, a, b)) {
        return Enclosure::everything();
    }
    Enclosure result = Enclosure::nothing();
    for (const double first : {a.least(), a.most(), -1.0, 0.0, 1.0}) {
        if (a.contains(first)) {
            result.include(apply(op, first, b.least(), 0));
            if (!b.is_point()) {
                result.include(apply(op, first, b.most(), 0));
            }
        }
    }
    return result;
}

inline Enclosure enclose_operation(const Node& node, const Enclosure& a, const Enclosure& b,
                                   const Enclosure& c) {
    switch (node.op) {
    case Op::scale: return enclose_multiple(node.number, a);
    case Op::add: return {a.low + b.low, a.high + b.high, a.slope + b.slope};
    case Op::multiply: return enclose_product(a, b, node.operands[0] == node.operands[1]);
    case Op::sin:
    case Op::cos: return enclose_wave(node.op, a);
    case Op::abs:
        return a.contains(0) ? enclose_function(node.op, a, b)
                             : enclose_multiple(std::copysign(1.0, a.low), a);
    case Op::select:
        if (a.is_point()) {
            return a.low != 0 ? b : c;
        }
        return {std::fmin(b.least(), c.least()), std::fmax(b.most(), c.most())};
    default: return enclose_function(node.op, a, b);
    }
}

/// The bounds of a node that is no leaf, from those of its operands.
inline Enclosure enclose(const Node& node, const Enclosure& a, const Enclosure& b,
                         const Enclosure& c) {
    Enclosure result;
    if (node.op != Op::scale && a.is_point() && b.is_point() && c.is_point()) {
        result.low = result.high = apply(node.op, a.low, b.low, c.low);
    } else {
        result = enclose_operation(node, a, b, c);
    }
    const double limit = Enclosure::everything().high;
    if (result.least() < -limit || result.most() > limit) {
        return {std::clamp(result.least(), -limit, limit),
                std::clamp(result.most(), -limit, limit)};
    }
    return result;
}

} // namespace routh::detail
