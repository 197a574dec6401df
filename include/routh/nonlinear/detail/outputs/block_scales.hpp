#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/outputs/equation_block.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/split_mix.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace routh::detail {

/// A fixed pseudo-random number between −1 and 1.
inline double scatter(int seed, Index place) {
    const std::uint64_t bits =
        split_mix(static_cast<std::uint64_t>(seed), static_cast<std::uint64_t>(place));
    return static_cast<double>(bits >> 11U) * 0x1p-52 - 1;
}

/// Units for the unknowns and the equations of a block, near one point, in which all are pure
/// numbers.
///
/// An angle's unit is the radian. Another unknown's is the change that moves an equation as much as
/// its angles do; without angles it comes from the masses. Slopes are also taken with the angles
/// turned, so that an equation keeps its unit at a pose at which it has no slope.
template <class... None>
struct BlockScales {
    BlockScales(const EquationBlock<None...>& block, const Column<double>& radians,
                const Column<double>& x)
        : angles(zeros<double>(block.columns())), weights(angles),
          slopes_(typical_slopes(block, radians, x)) {
        const SlotSetting& setting = block.setting();
        for (Index j = 0; j < block.columns(); ++j) {
            const Index slot = block.slot(j);
            angles[j] = slot < setting.size ? radians[slot] : 0;
            weights[j] = setting.weights[static_cast<std::size_t>(slot % setting.size)];
            has_angles = has_angles || angles[j] > 0;
        }
        lend(weights);
        std::replace(weights.data(), weights.data() + weights.size(), 0.0, 1.0);
        columns = angles;
        lend(columns);
        fill_from_weights(block, x);
        rows = row_norms(columns);
        turning = row_norms(angles);
    }

    /// The radian of each unknown that is an angle, and otherwise zero.
    Column<double> angles;
    bool has_angles = false;
    /// 1/√M_jj. An unknown without a mass borrows its weight.
    Column<double> weights;
    Column<double> columns;
    /// Zero for an equation that has no slope.
    Column<double> rows;
    /// The part of `rows` that is due to the angles.
    Column<double> turning;

private:
    static Dense<double> typical_slopes(const EquationBlock<None...>& block,
                                        const Column<double>& radians, const Column<double>& x) {
        Dense<double> largest = absolute(block.gradients(x));
        for (int seed = 1; seed <= 2 && one_norm(radians) > 0; ++seed) {
            Column<double> turned = x;
            for (Index j = 0; j < radians.size(); ++j) {
                turned[j] += radians[j] * scatter(-seed, j);
            }
            const Dense<double> slopes = block.gradients(turned);
            for (Index k = 0; k < slopes.size(); ++k) {
                largest.data()[k] = std::max(largest.data()[k], std::abs(slopes.data()[k]));
            }
        }
        return largest;
    }

    Column<double> row_norms(const Column<double>& units) const {
        Column<double> norms = zeros<double>(slopes_.cols());
        for (Index i = 0; i < norms.size(); ++i) {
            for (Index j = 0; j < units.size(); ++j) {
                norms[i] = std::hypot(norms[i], slopes_(j, i) * units[j]);
            }
        }
        return norms;
    }

    /// Gives each unknown without a unit the largest with which it outweighs the others in none of
    /// its equations.
    void lend(Column<double>& units) const {
        for (bool has_lent = true; has_lent;) {
            has_lent = false;
            const Column<double> norms = row_norms(units);
            for (Index j = 0; j < units.size(); ++j) {
                double steepest = 0;
                for (Index i = 0; i < norms.size() && units[j] == 0; ++i) {
                    steepest = std::max(steepest, norms[i] > 0 ? slopes_(j, i) / norms[i] : 0);
                }
                if (steepest > 0 && is_finite(steepest)) {
                    units[j] = 1 / steepest;
                    has_lent = true;
                }
            }
        }
    }

    /// The remaining units are the weights, times the distance that the residuals ask for.
    void fill_from_weights(const EquationBlock<None...>& block, const Column<double>& x) {
        Column<double> remaining = weights;
        double distance = 0;
        for (Index j = 0; j < columns.size(); ++j) {
            remaining[j] = columns[j] > 0 ? 0 : weights[j];
            distance =
                std::max(distance, columns[j] > 0 ? 0 : std::abs(x[block.slot(j)]) / weights[j]);
        }
        const Column<double> norms = row_norms(remaining);
        Index i = 0;
        for (const Measured& residual : block.residuals(x)) {
            const double asked = std::abs(residual.value) / norms[i++];
            distance = is_finite(asked) ? std::max(distance, asked) : distance;
        }
        columns = moved(columns, distance > 0 ? distance : 1, remaining);
    }

    /// The largest |∂r_i/∂x_j| that was seen, at (j, i).
    Dense<double> slopes_;
};

} // namespace routh::detail
