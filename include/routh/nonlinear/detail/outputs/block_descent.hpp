#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/outputs/block_scales.hpp>
#include <routh/nonlinear/detail/outputs/equation_block.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/row_space.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// The Levenberg-Marquardt method on a block of equations, in the units that it has at a start.
template <class... None>
class BlockDescent {
public:
    /// A point, and how well the equations hold there.
    struct Iterate {
        Column<double> x;
        /// In the rows' units. Zero for an inequality that holds.
        Column<double> residuals;
        /// Their norm, which is infinite where an equation is not defined.
        double misfit = 0;
        /// Whether each residual is only rounding.
        bool is_exact = true;
    };

    BlockDescent(const EquationBlock<None...>& given, const Column<double>& radians,
                 const Column<double>& start)
        : block(&given), scales(given, radians, start),
          closed(static_cast<std::size_t>(given.rows())), start_(start) {}

    /// Descends until the residuals are rounding, or cease to fall.
    Iterate from(const Column<double>& x) const {
        constexpr int most_steps = 240;
        constexpr int patience = 12;
        constexpr int most_polishes = 3;
        Iterate at = evaluate(x);
        double radius = block->is_linear() ? 1 / tolerance::negligible : 1;
        double earlier = at.misfit;
        int polishes = 0;
        Dense<double> slopes;
        for (int step = 1; step <= most_steps && at.misfit > 0 && is_finite(at.misfit); ++step) {
            if (slopes.size() == 0) {
                slopes = scaled_gradients(at.x);
            }
            const auto [change, expected] = damped_step(at, slopes, radius);
            Iterate trial = evaluate(shifted(at.x, 1, change));
            const double gain = (at.misfit - trial.misfit) / (at.misfit - expected);
            const bool is_better = trial.misfit < at.misfit;
            const bool is_done = (at.is_exact && (!is_better || ++polishes == most_polishes)) ||
                                 !(expected < at.misfit * (1 - tolerance::solved));
            radius *= growth(is_better ? gain : 0);
            if (is_better) {
                at = std::move(trial);
                slopes.resize(0, 0);
            }
            if (is_done ||
                (step % patience == 0 && at.misfit > 0.95 * std::exchange(earlier, at.misfit))) {
                break;
            }
        }
        return at;
    }

    /// The best point on some nearly undamped steps that may go uphill. They cross a curved valley,
    /// along which a descent would only creep.
    Iterate leap(Iterate at) const {
        constexpr int steps = 16;
        const double radius = scales.has_angles ? 4 : 1 / tolerance::distinct;
        Iterate best = at;
        for (int step = 0; step < steps && at.misfit > 0 && is_finite(at.misfit); ++step) {
            at = evaluate(shifted(at.x, 1, damped_step(at, scaled_gradients(at.x), radius).first));
            if (at.misfit < best.misfit) {
                best = at;
            }
        }
        return best;
    }

    /// For each equation, the residual that may remain if targets were typed to eight digits.
    Column<double> allowances(const Column<double>& x) const {
        const std::vector<Measured> rounded = block->residuals(x);
        const std::vector<Measured> own = block->residuals(x, Positions::exact);
        const double reach = reach_of(x);
        Column<double> allowed = zeros<double>(block->rows());
        for (Index i = 0; i < allowed.size(); ++i) {
            const auto row = static_cast<std::size_t>(i);
            const double length = scales.turning[i] > 0 ? scales.turning[i] : own[row].magnitude;
            allowed[i] = noise(i, rounded[row], reach) + tolerance::given * length;
        }
        return allowed;
    }

    /// The equations that do not hold.
    std::vector<Index> unmet(const Column<double>& x) const {
        const Column<double> allowed = allowances(x);
        std::vector<Index> rows;
        Index i = 0;
        for (const Measured& residual : block->residuals(x)) {
            if (!is_finite(residual.value) || std::abs(violation(i, residual.value)) > allowed[i]) {
                rows.push_back(i);
            }
            ++i;
        }
        return rows;
    }

    bool is_root(const Iterate& at) const { return at.is_exact || unmet(at.x).empty(); }

    /// (∂r/∂x)ᵀ in the units of both.
    Dense<double> scaled_gradients(const Column<double>& x) const {
        Dense<double> slopes = block->gradients(x);
        for (Index i = 0; i < slopes.cols(); ++i) {
            for (Index j = 0; j < slopes.rows(); ++j) {
                slopes(j, i) *= scales.rows[i] > 0 ? scales.columns[j] / scales.rows[i] : 0;
            }
        }
        return slopes;
    }

    /// x, with share · change added to its unknowns in their units.
    Column<double> shifted(Column<double> x, double share, const Column<double>& change) const {
        for (Index j = 0; j < block->columns(); ++j) {
            x[block->slot(j)] += share * change[j] * scales.columns[j];
        }
        return x;
    }

    const EquationBlock<None...>* block;
    BlockScales<None...> scales;
    /// The inequalities that are to count as equations.
    std::vector<char> closed;

private:
    /// The factor on the trust radius after a step that has kept this share of its promise.
    static double growth(double gain) {
        if (gain > 0.75) {
            return 4;
        }
        return gain > 0.25 ? 1 : 0.25;
    }

    bool is_inequality(Index row) const {
        return block->equation(row).is_one_sided && closed[static_cast<std::size_t>(row)] == 0;
    }

    double violation(Index row, double value) const {
        return is_inequality(row) && value > 0 ? 0 : value;
    }

    /// The size of the numbers that the steps have added up, in the unknowns' units.
    double reach_of(const Column<double>& x) const {
        double reach = scales.has_angles ? 1 : 0;
        for (Index j = 0; j < block->columns(); ++j) {
            const Index slot = block->slot(j);
            reach = std::max({reach, std::abs(x[slot]) / scales.columns[j],
                              std::abs(start_[slot]) / scales.columns[j]});
        }
        return reach;
    }

    double noise(Index row, const Measured& residual, double reach) const {
        return rounding<double>() * (residual.magnitude + scales.rows[row] * reach) +
               block->equation(row).slack;
    }

    Iterate evaluate(const Column<double>& x) const {
        Iterate at{x, zeros<double>(block->rows())};
        const double reach = reach_of(x);
        Index i = 0;
        for (const Measured& residual : block->residuals(x)) {
            const double value = violation(i, residual.value);
            at.residuals[i] = scales.rows[i] > 0 ? value / scales.rows[i] : 0;
            at.misfit = is_finite(residual.value) ? std::hypot(at.misfit, at.residuals[i])
                                                  : std::numeric_limits<double>::infinity();
            at.is_exact = at.is_exact && is_finite(residual.value) &&
                          std::abs(value) <= noise(i, residual, reach);
            ++i;
        }
        return at;
    }

    /// The step that minimises |r + J δ|² + d²|δ|², and the misfit that it promises. The damping d
    /// keeps the angles' step below `radius`, and that of the others below so many times the
    /// misfit.
    std::pair<Column<double>, double> damped_step(const Iterate& at, const Dense<double>& slopes,
                                                  double radius) const {
        const Index count = block->columns();
        const double length = scales.has_angles ? std::max(1.0, at.misfit) : at.misfit;
        const double damping = std::max(at.misfit / length / (2 * radius), tolerance::negligible);
        const auto share = [&](Index j) { return scales.angles[j] > 0 ? 1 / length : 1; };
        // The step is the head of the shortest solution of [J, d I] y = −r.
        Dense<double> widened = zeros<double>(count + block->rows(), block->rows());
        for (Index i = 0; i < block->rows(); ++i) {
            for (Index j = 0; j < count && !(is_inequality(i) && at.residuals[i] == 0); ++j) {
                widened(j, i) = slopes(j, i) * share(j);
            }
            widened(count + i, i) = damping;
        }
        Column<double> step = RowSpace<double>(widened, 0).shortest(at.residuals);
        double expected = 0;
        for (Index j = 0; j < step.size(); ++j) {
            expected = j < count ? 0 : std::hypot(expected, damping * step[j]);
            step[j] *= j < count ? -share(j) : 0;
        }
        return {step, expected};
    }

    Column<double> start_;
};

} // namespace routh::detail
