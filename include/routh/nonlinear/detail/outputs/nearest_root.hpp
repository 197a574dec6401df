#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/outputs/block_descent.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/row_space.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>
#include <vector>

namespace routh::detail {

/// Moves a root along the solutions of its equations to a local minimum of its distance from a
/// guess: Newton's method in the null space, with an active set for the inequalities. Each step
/// ends on a root again.
template <class... None>
class NearestRoot {
public:
    /// The distance is that of (x_j − guess_j)/weights_j.
    NearestRoot(BlockDescent<None...> descent, const Column<double>& guess,
                const Column<double>& weights)
        : descent_(std::move(descent)), block_(descent_.block), guess_(guess), weights_(weights) {}

    double distance(const Column<double>& x) const {
        const Column<double> offsets = offsets_of(x);
        return std::sqrt(dot(offsets, offsets));
    }

    Column<double> from(Column<double> x) {
        constexpr int most_steps = 60;
        unwind(x);
        for (int step = 0; step < most_steps && distance(x) > 0; ++step) {
            const double before = distance(x);
            if (!advance(x, newton_change(x)) || is_rounding(distance(x) - before, before)) {
                break;
            }
        }
        unwind(x);
        return tidied(x);
    }

private:
    Column<double> offsets_of(const Column<double>& x) const {
        Column<double> offsets = weights_;
        for (Index j = 0; j < offsets.size(); ++j) {
            offsets[j] = (x[block_->slot(j)] - guess_[block_->slot(j)]) / weights_[j];
        }
        return offsets;
    }

    /// Takes whole turns from the angles, and changes the sign of quaternions, where that gives a
    /// nearer root.
    void unwind(Column<double>& x) {
        std::fill(descent_.closed.begin(), descent_.closed.end(), 0);
        const auto take = [&](const Column<double>& other) {
            if (distance(other) < distance(x) && descent_.unmet(other).empty()) {
                x = descent_.from(other).x;
            }
        };
        const SlotSetting& setting = block_->setting();
        for (const Attitude& attitude : *setting.attitudes) {
            Column<double> other = x;
            for (Index j = 0; j < block_->columns(); ++j) {
                other[block_->slot(j)] *= attitude.has(block_->slot(j) % setting.size) ? -1 : 1;
            }
            take(other);
        }
        // A geared angle has the period of the slowest wheel, and the radian of the fastest.
        constexpr int most_gearing = 4;
        for (Index j = 0; j < block_->columns(); ++j) {
            const Index slot = block_->slot(j);
            for (int gearing = 1; gearing <= most_gearing && descent_.scales.angles[j] > 0;
                 ++gearing) {
                const double period = 2 * std::numbers::pi * gearing * descent_.scales.angles[j];
                Column<double> other = x;
                other[slot] -= period * std::round((x[slot] - guess_[slot]) / period);
                take(other);
            }
        }
    }

    /// Closes the inequalities that touch and are pressed by `pull`, the gradient of the distance.
    /// Returns the rows that then hold.
    RowSpace<double> active_rows(const Column<double>& x, const Column<double>& pull) {
        Dense<double> slopes = descent_.scaled_gradients(x);
        const Column<double> allowed = descent_.allowances(x);
        const auto release = [&](Index i) {
            descent_.closed[static_cast<std::size_t>(i)] = 0;
            std::fill_n(column_of(slopes, i), slopes.rows(), 0.0);
        };
        Index row = 0;
        for (const Measured& residual : block_->residuals(x)) {
            descent_.closed[static_cast<std::size_t>(row)] = 1;
            if (block_->equation(row).is_one_sided && residual.value > allowed[row]) {
                release(row);
            }
            ++row;
        }
        for (;;) {
            RowSpace<double> rows(slopes, tolerance::rank);
            const Column<double> mu = rows.combination(pull);
            Index weakest = -1;
            for (Index i = 0; i < mu.size(); ++i) {
                if (block_->equation(i).is_one_sided && mu[i] < (weakest < 0 ? 0 : mu[weakest])) {
                    weakest = i;
                }
            }
            if (weakest < 0) {
                return rows;
            }
            release(weakest);
        }
    }

    /// The Newton step in the null space, in the unknowns' units.
    Column<double> newton_change(const Column<double>& x) {
        const BlockScales<None...>& scales = descent_.scales;
        const Index count = block_->columns();
        Column<double> pull = offsets_of(x);
        Dense<double> metric = zeros<double>(count, count);
        for (Index j = 0; j < count; ++j) {
            const double unit = scales.columns[j] / weights_[j];
            pull[j] *= unit;
            metric(j, j) = unit * unit;
        }
        const RowSpace<double> rows = active_rows(x, pull);
        if (rows.rank() == count) {
            return zeros<double>(count);
        }
        Column<double> mu = rows.combination(pull);
        for (Index i = 0; i < mu.size(); ++i) {
            mu[i] = mu[i] == 0 ? 0 : mu[i] / scales.rows[i];
        }
        Dense<double> hessian = block_->curvature(x, mu);
        for (Index j = 0; j < count; ++j) {
            for (Index i = 0; i < count; ++i) {
                hessian(i, j) =
                    metric(i, j) - hessian(i, j) * scales.columns[i] * scales.columns[j];
            }
        }
        return descend(principal_directions(rows.null_space(), hessian), pull, hessian, metric,
                       distance(x));
    }

    /// The eigenvectors of a Hessian within the span of orthonormal columns.
    static Dense<double> principal_directions(const Dense<double>& basis,
                                              const Dense<double>& hessian) {
        const Dense<double> reduced = sandwich(basis, hessian, basis);
        // The shift makes the matrix definite, as Jacobi's test of convergence needs.
        Dense<double> shifted = plus(reduced, transposed(reduced));
        add_scaled(2 * one_norm(shifted), identity<double>(basis.cols()), shifted);
        return all_finite(shifted) ? product(basis, jacobi_vectors(shifted)) : basis;
    }

    /// Newton's step along each direction that curves upward, and half the distance along others.
    static Column<double> descend(const Dense<double>& directions, const Column<double>& pull,
                                  const Dense<double>& hessian, const Dense<double>& metric,
                                  double distance) {
        Column<double> change = zeros<double>(pull.size());
        for (Index k = 0; k < directions.cols(); ++k) {
            const auto way = columns_as<Column<double>>(directions, k, 1);
            const double plain = dot(way, times_vector(metric, way));
            const double bend = dot(way, times_vector(hessian, way));
            const double limit = distance / std::sqrt(plain);
            const double slope = unless_rounding(dot(way, pull), limit * plain);
            if (bend < -tolerance::distinct * plain) {
                change = moved(change, slope > 0 ? -limit / 2 : limit / 2, way);
            } else if (slope != 0) {
                const double newton = -slope / std::max(bend, tolerance::distinct * plain);
                change = moved(change, std::clamp(newton, -limit, limit), way);
            }
        }
        return change;
    }

    /// The ratio test: shortens a step to the first open inequality that it would cross, and
    /// returns that row, or −1.
    Index first_blocking(const Column<double>& x, const Column<double>& change,
                         double& share) const {
        const Column<double> rates = times_vector(transposed(descent_.scaled_gradients(x)), change);
        const Column<double> allowed = descent_.allowances(x);
        Index blocking = -1;
        Index i = 0;
        for (const Measured& gap : block_->residuals(x)) {
            const double fall = -rates[i] * descent_.scales.rows[i];
            if (block_->equation(i).is_one_sided && gap.value > allowed[i] &&
                share * fall > gap.value) {
                share = gap.value / fall;
                blocking = i;
            }
            ++i;
        }
        return blocking;
    }

    /// x with the guess's own value for each unknown that differs from it only by rounding, unless
    /// that makes a residual worse.
    Column<double> tidied(const Column<double>& x) const {
        Column<double> tidy = x;
        for (Index j = 0; j < block_->columns(); ++j) {
            if (const Index slot = block_->slot(j);
                std::abs(x[slot] - guess_[slot]) <=
                epsilon<double>() * descent_.scales.columns[j]) {
                tidy[slot] = guess_[slot];
            }
        }
        const std::vector<Measured> before = block_->residuals(x);
        auto old = before.begin();
        for (const Measured& now : block_->residuals(tidy)) {
            if (!(std::abs(now.value) <=
                  std::abs(old++->value) + epsilon<double>() * now.magnitude)) {
                return x;
            }
        }
        return tidy;
    }

    /// A backtracking line search. Returns whether x has moved.
    bool advance(Column<double>& x, const Column<double>& change) {
        if (one_norm(change) == 0) {
            return false;
        }
        constexpr int most_halvings = 12;
        double turn = 0;
        double room = 1;
        for (Index j = 0; j < change.size(); ++j) {
            if (const double radian = descent_.scales.angles[j]; radian > 0) {
                turn = std::max(turn, std::abs(change[j]));
                room =
                    std::max(room, std::abs(x[block_->slot(j)] - guess_[block_->slot(j)]) / radian);
            }
        }
        double share = 2 * turn > room ? room / (2 * turn) : 1;
        const Index blocking = first_blocking(x, change, share);
        for (int halvings = 0; halvings < most_halvings; ++halvings) {
            if (blocking >= 0) {
                descent_.closed[static_cast<std::size_t>(blocking)] = halvings == 0 ? 1 : 0;
            }
            const auto trial = descent_.from(descent_.shifted(x, share, change));
            if (distance(trial.x) <= distance(x) * (1 + rounding<double>()) &&
                descent_.is_root(trial)) {
                x = trial.x;
                return true;
            }
            share /= 2;
        }
        return false;
    }

    BlockDescent<None...> descent_;
    const EquationBlock<None...>* block_;
    Column<double> guess_;
    Column<double> weights_;
};

} // namespace routh::detail
