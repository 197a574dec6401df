#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/config.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/expression/detail/series.hpp>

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

/// Whether the point is, to rounding, on a kink, jump, pole or branch point of some function of q
/// or v. If not, the outputs are analytic there.
ROUTH_ENGINE
bool is_singular_at(const Evaluator& outputs, const Point& point);

/// The lengths of s over which the outputs change along a curve, at least a decade apart. It has 1
/// if they show none, or have a switch that the curve may reach.
ROUTH_ENGINE
std::vector<double> scales_along(const Evaluator& outputs, const Point& point,
                                 const Departure& curve);

/// For each of `size` coordinates, the first one to which it is coupled, directly or through
/// others. The first `size` outputs must be the coordinates' equations.
ROUTH_ENGINE
std::vector<Index> coupled_groups(const Evaluator& equations, Index size);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/expression/detail/local_form.ipp>
#endif
