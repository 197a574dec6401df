#pragma once

#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/scalar.hpp>
#include <routh/integrate/detail/dop853.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace routh::detail {

/// The error test of the columns of y. The state's own test does not cover them, since they may
/// hold a mode that the motion leaves at rest.
///
/// Each column is judged by its own size within each group of coupled coordinates, in the metric of
/// the masses. That of a parameter p need not be better than the motion's size over |p| allows.
template <class... None>
class ColumnErrors {
public:
    ColumnErrors(Variations<None...>& equations, double tolerance)
        : equations_(&equations), tolerance_(4 * tolerance), peaks_(equations.n),
          sizes_(equations.n), shares_(equations.count), floors_(equations.size()) {
        for (std::size_t c = equations.first_parameter;
             const std::size_t k : equations.parameters) {
            const double value = std::abs(equations.dynamics->parameters[k]);
            shares_[c++] = value > 0 ? 1 / (100 * value) : 0;
        }
    }

    /// Notes the start of a step.
    void note(const double* x) {
        const Variations<None...>& equations = *equations_;
        for (std::size_t i = 0; i < equations.n; ++i) {
            double& peak = peaks_[equations.coupling.groups[i]];
            peak = std::max(peak, equations.weight(i) * std::abs(x[equations.n + i]));
        }
    }

    /// The largest error relative to what is allowed. A column that begins at zero may rise as a
    /// power that no step follows, and is not judged in a step that `is_tiny`.
    double operator()(const Dop853<None...>& step, const double* fifth, const double* third,
                      double horizon, bool is_tiny) {
        const Variations<None...>& equations = *equations_;
        const std::size_t n = equations.n;
        const double pace = 1 / horizon;
        double worst_square = 0;
        for (std::size_t c = 0; c < equations.count; ++c) {
            const std::size_t first = 2 * n * (1 + c);
            if (!measure(step, first, pace) && is_tiny) {
                continue;
            }
            double high = 0;
            double low = 0;
            for (std::size_t i = 0, k = first; i < n; ++i, ++k) {
                const std::size_t group = equations.coupling.groups[i];
                const double weight = equations.weight(i);
                const double share =
                    weight / (tolerance_ * (sizes_[group] + shares_[c] * peaks_[group]) +
                              weight * (std::abs(step.length) * floors_[k + n] + underflow));
                high = std::max(
                    high, share * std::max(pace * std::abs(fifth[k]), std::abs(fifth[k + n])));
                low = std::max(low,
                               share * std::max(pace * std::abs(third[k]), std::abs(third[k + n])));
            }
            worst_square = std::max(worst_square, high * high * squared_share(high, low));
        }
        return std::sqrt(worst_square);
    }

    /// Finds the rounding of ∂a/∂p at a state. The column of a parameter that cancels is nothing
    /// but that rounding, and could otherwise never pass.
    void measure_floors(const double* x, double time) {
        Variations<None...>& equations = *equations_;
        const std::size_t n = equations.n;
        Point at = equations.point(x, time);
        equations.differentiate(at, {});
        at.a = equations.accelerations.data();
        at.multipliers = equations.multipliers.data();
        at.parameters = equations.dynamics->parameters.data();
        const std::vector<Measured> sources = equations.tapes->sources()(at);
        std::vector<double> sizes(n);
        for (std::size_t k = 0; k < equations.parameters.size(); ++k) {
            for (std::size_t i = 0; i < n; ++i) {
                const double size = sources[k * n + i].magnitude / std::pow(equations.weight(i), 2);
                sizes[i] = is_finite(size) ? rounding<double>() * size : 0;
            }
            equations.coupling.spread(sizes);
            std::copy_n(sizes.data(), n, &floors_[2 * n * (1 + equations.first_parameter + k) + n]);
        }
    }

    /// The square of the share of the estimate of order 5 that is the error of a step of `Dop853`.
    static double squared_share(double fifth, double third) {
        return fifth > 0 && is_finite(fifth) ? 100 / (100 + (third / fifth) * (third / fifth)) : 1;
    }

private:
    static constexpr double underflow = 1e-288;

    /// Sets `sizes_` for the column that begins at an entry. Returns whether it starts off zero.
    bool measure(const Dop853<None...>& step, std::size_t first, double pace) {
        const std::size_t n = equations_->n;
        double at_start = 0;
        for (std::size_t i = 0, k = first; i < n; ++i, ++k) {
            const double start = pace * std::abs(step.start[k]) + std::abs(step.start[k + n]);
            const double end = pace * std::abs(step.end[k]) + std::abs(step.end[k + n]);
            // A group goes by its first coordinate.
            const std::size_t group = equations_->coupling.groups[i];
            sizes_[group] = std::max(group == i ? 0 : sizes_[group],
                                     equations_->weight(i) * std::max(start, end));
            at_start += start;
        }
        return at_start > 0;
    }

    Variations<None...>* equations_;
    double tolerance_;
    /// For each group, the largest speed of the motion so far.
    std::vector<double> peaks_;
    /// For each group, a column's size as a speed.
    std::vector<double> sizes_;
    /// For each column, the share of the motion's speed that counts toward that.
    std::vector<double> shares_;
    /// The rounding of each entry of y', where it was last measured.
    std::vector<double> floors_;
};

} // namespace routh::detail
