#pragma once

#include <routh/core/scalar.hpp>
#include <routh/expression/detail/evaluation.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

// The numeric forces' part in `Forces`. They show neither their scales nor their rounding, so both
// are estimated.

namespace routh::detail {

/// Writes the forward difference ∂Q/∂q_j. The step widens until it changes some force by half of
/// its digits, and never takes the user's function far from q.
template <Real Scalar>
void difference_callbacks(const Dynamics& dynamics, Point point, const Scalar* force, Index j,
                          Scalar* slopes) {
    constexpr Scalar shortest = 1e-30;
    constexpr Scalar widening = 128;
    const Index n = dynamics.size();
    std::vector<Scalar> positions(point.q, point.q + n);
    Scalar& position = positions[static_cast<std::size_t>(j)];
    const Scalar start = position;
    const Scalar longest = tolerance::given * std::max<Scalar>(abs(start), 1);
    point.q = positions.data();
    for (Scalar step = std::max(tolerance::solved * abs(start), shortest);; step *= widening) {
        position = start + step;
        std::fill_n(slopes, n, Scalar(0));
        dynamics.add_callbacks(point, slopes);
        bool is_resolved = step * widening > longest;
        for (Index i = 0; i < n; ++i) {
            is_resolved =
                is_resolved || abs(slopes[i] - force[i]) > tolerance::given * abs(force[i]);
            slopes[i] = (slopes[i] - force[i]) / (position - start);
        }
        if (is_resolved) {
            return;
        }
    }
}

/// Q and its derivatives, in the columns that `layout` has for them. If `exact`, throws unless each
/// callback has derivatives. Otherwise there is only ∂Q/∂q, by differences.
template <Real Scalar>
Dense<Scalar> callback_terms(const Dynamics& dynamics, const Point& point,
                             const Forces<Scalar>& layout, bool exact) {
    Dense<Scalar> added = zeros<Scalar>(layout.size(), layout.values.cols());
    if (dynamics.callbacks.empty()) {
        return added;
    }
    dynamics.add_callbacks(point, added.data());
    if (exact) {
        dynamics.add_callback_derivatives(point, column_of(added, layout.position_column(0)));
    }
    for (Index j = 0; j < layout.size() && !exact; ++j) {
        difference_callbacks(dynamics, point, added.data(), j,
                             column_of(added, layout.position_column(j)));
    }
    return added;
}

/// Adds the size of the terms behind the callbacks' forces. Each has the rounding of the positions,
/// and that of the largest force in its group of coupled coordinates, from which a transformation
/// or a solve may have made it.
template <Real Scalar>
void add_callback_rounding(const Dense<Scalar>& added, const std::vector<Index>& groups,
                           Forces<Scalar>& forces) {
    for (Index i = 0; i < forces.size(); ++i) {
        for (Index j = 0; j < forces.size(); ++j) {
            Scalar terms = abs(added(i, forces.position_column(j)) * forces.q[j]);
            if (j != i &&
                groups[static_cast<std::size_t>(i)] == groups[static_cast<std::size_t>(j)]) {
                terms += abs(added(j, 0)) * forces.weight(j) / forces.weight(i);
            }
            forces.magnitudes(i, 0) += is_finite(terms) ? terms : 0;
        }
    }
}

} // namespace routh::detail
