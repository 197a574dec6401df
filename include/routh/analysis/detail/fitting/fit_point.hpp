#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/dense.hpp>

#include <cmath>
#include <cstddef>
#include <numeric>

namespace routh::detail {

/// The weighted residuals of a fit for some values of its unknowns, within a window of time. Rows
/// beyond the window are zero.
template <class... None>
struct FitPoint {
    using Vector = Deferred<Column<double>, None...>;
    using Matrix = Deferred<Dense<double>, None...>;

    Vector column_lengths() const {
        Vector lengths = values;
        for (Index j = 0; j < values.size(); ++j) {
            const double* const first = column_of(slopes, j);
            lengths[j] = std::sqrt(std::inner_product(first, first + slopes.rows(), first, 0.0));
        }
        return lengths;
    }

    /// The Jacobian with each column divided by a length, or zero where that is zero.
    Matrix unit_columns(const Vector& lengths) const {
        Matrix unit = zeros<double>(slopes.rows(), slopes.cols());
        for (Index j = 0; j < unit.cols(); ++j) {
            if (lengths[j] > 0) {
                add_scaled(1 / lengths[j], column_of(slopes, j), unit.rows(), column_of(unit, j));
            }
        }
        return unit;
    }

    Vector values;
    /// The window's length, from each run's first measurement, and the number of residuals in it.
    double span = 0;
    Index count = 0;
    /// Measured − model, its length, and the model's derivatives by the unknowns.
    Vector residuals;
    double norm = 0;
    Matrix slopes;
    /// How far the model's record moves from its start, in the same norm, plus `norm`.
    double size = 0;
    /// The least `size`. Data that are all zero have no scale, and so take that of the guess.
    double least_size = 0;
    /// The error of `norm`, from the integration and from rounding.
    double noise = 0;
    /// The most time steps of any run, here and at the guess.
    std::size_t steps = 0;
    std::size_t steps_of_guess = 0;
    bool has_events = false;
    bool has_grazed = false;
};

} // namespace routh::detail
