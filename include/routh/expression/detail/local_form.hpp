#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/config.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/series.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

// What some expressions are like next to a point. It is read from the expressions and their series,
// so that no distance is chosen, and no answer depends on the units or the origin.

namespace routh::detail {

/// A curve that leaves a point at s = 0, as the change of each leaf. An empty list means no change.
struct Departure {
    std::vector<Series> q = {};
    std::vector<Series> v = {};
    std::vector<Series> multipliers = {};
    Series time = {};
};

/// The outputs along a curve, to at most `depth` terms.
ROUTH_ENGINE
std::vector<Series> series_along(const Evaluator& outputs, const Point& point,
                                 const Departure& curve, std::size_t depth);

/// The outputs' limits as a curve comes back to the point.
ROUTH_ENGINE
std::vector<Measured> limits_along(const Evaluator& outputs, const Point& point,
                                   const Departure& curve);

/// Whether an operation is not analytic at these operands.
inline bool is_singular(Op op, const Measured& a, const Measured& b) {
    switch (op) {
    case Op::reciprocal:
    case Op::sqrt:
    case Op::cbrt:
    case Op::abs:
    case Op::sign:
    case Op::log:
    case Op::pow: return is_rounding(a.value, a.magnitude);
    case Op::log1p: return is_rounding(a.value + 1, a.magnitude);
    case Op::asin:
    case Op::acos:
    case Op::acosh:
    case Op::atanh: return is_rounding(std::abs(a.value) - 1, a.magnitude);
    case Op::quotient: return is_rounding(b.value, b.magnitude);
    case Op::atan2:
        return is_rounding(a.value, a.magnitude) &&
               is_rounding(std::max(b.value, 0.0), b.magnitude);
    case Op::less:
    case Op::less_equal:
    case Op::equal: return is_rounding(a.value - b.value, a.magnitude + b.magnitude);
    default: return false;
    }
}

/// For each node, whether neither it nor any below it is singular, given their `values`.
ROUTH_ENGINE
std::vector<char> analytic_nodes(const std::vector<Node>& nodes,
                                 const std::vector<Measured>& values);

/// Whether the point is, to rounding, on a kink, jump, pole or branch point of some function of q
/// or v. If not, the outputs are analytic there.
ROUTH_ENGINE
bool is_singular_at(const Evaluator& outputs, const Point& point);

/// How some outputs change along a curve.
struct Scales {
    /// The lengths of s over which they do, at least a decade apart.
    std::vector<double> lengths;
    /// Whether the argument of a switch changes, so that the curve may reach it.
    bool may_switch = false;
};

ROUTH_ENGINE
Scales scales_along(const Evaluator& outputs, const Point& point, const Departure& curve);

/// For each of `size` coordinates, the first one to which it is coupled, directly or through
/// others. The first `size` outputs must be the coordinates' equations.
ROUTH_ENGINE
std::vector<Index> coupled_groups(const Evaluator& equations, Index size);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/expression/detail/local_form.ipp>
#endif
