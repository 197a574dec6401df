#pragma once

#include <routh/analysis/variations.hpp>
#include <routh/core/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/dense.hpp>
#include <routh/linear/elimination.hpp>
#include <routh/linear/poles.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <concepts>
#include <cstddef>
#include <string>
#include <vector>

namespace routh {

/// What one period does to the small disturbances of a periodic motion. Made by `floquet`.
struct Floquet {
    /// Φ in δx(t + T) = Φ δx(t), for x = (q, v). Each constraint removes entries of x.
    Eigen::MatrixXd monodromy;
    /// The entries that are left, such as "theta" and "theta'".
    std::vector<std::string> variables;
    /// The eigenvalues of Φ, the largest first.
    std::vector<std::complex<double>> multipliers;
    /// `unstable` if one lies outside the unit circle by more than its error, and
    /// `asymptotically_stable` if all lie inside. A self-sustained cycle that attracts is
    /// `neutral`, since its phase is free. Anything else is `linearly_stable`, which decides
    /// nothing.
    Verdict verdict = Verdict::unstable;
};

namespace detail {

/// The size of a matrix's entries, in any units of the variables.
template <Real Scalar>
Scalar balanced_size(const Dense<Scalar>& matrix) {
    return matrix.size() == 0 ? 0
                              : sqrt(matrix.cwiseProduct(matrix.transpose()).cwiseAbs().maxCoeff());
}

/// Largest first. The variables are rescaled until each row is as large as its column.
template <Real Scalar>
Poles<Scalar> multipliers_of(Dense<Scalar> matrix) {
    for (Index turn = 0; turn < 8 * matrix.rows(); ++turn) {
        const Index i = turn % matrix.rows();
        const Scalar factor = sqrt(matrix.row(i).norm() / matrix.col(i).norm());
        if (factor > 0 && is_finite(factor)) {
            matrix.row(i) /= factor;
            matrix.col(i) *= factor;
        }
    }
    Poles<Scalar> values = matrix.size() == 0 ? Poles<Scalar>{} : eigenvalues_of(matrix);
    std::reverse(values.begin(), values.end());
    return values;
}

/// Each multiplier's error is taken from a `rough` one, of a coarser integration.
template <Real Scalar>
Verdict verdict_of(const Poles<Scalar>& multipliers, const Poles<Scalar>& rough, bool is_cycle) {
    int on_circle = 0;
    for (const std::complex<Scalar>& value : multipliers) {
        Scalar error = abs(value);
        for (const std::complex<Scalar>& other : rough) {
            error = std::min(error, abs(value - other));
        }
        // Rounding splits a double one by its root.
        const auto is_close = [&](const auto& other) { return abs(value - other) < 1e-6; };
        error += std::count_if(multipliers.begin(), multipliers.end(), is_close) > 1 ? 1e-6 : 1e-11;
        if (abs(value) > 1 + error) {
            return Verdict::unstable;
        }
        on_circle += abs(value) >= 1 - error ? 1 : 0;
    }
    if (on_circle == 0) {
        return Verdict::asymptotically_stable;
    }
    return on_circle == 1 && is_cycle ? Verdict::neutral : Verdict::linearly_stable;
}

/// One period of a motion, with its disturbances.
template <Real Scalar>
class Period {
public:
    Period(const Dynamics& dynamics, const State<Scalar>& start, Scalar period, Scalar time)
        : variations(dynamics, start, time), outcome(variations.follow(period, 1)),
          miss(outcome.end - to_phase_vector(start)), dynamics_(&dynamics), period_(period) {}

    Dense<Scalar> monodromy(const Dense<Scalar>& disturbances) const {
        return disturbances(variations.free, Eigen::seqN(0, disturbances.cols()));
    }

    /// The size of the motion, with the rates as distances per period.
    Scalar extent() const {
        const Index n = dynamics_->size();
        return outcome.path.positions().leftCols(n).cwiseAbs().maxCoeff() +
               outcome.path.velocities().leftCols(n).cwiseAbs().maxCoeff() * period_;
    }

    /// Throws unless the next period would be as this one. Positions may have moved on, by a turn
    /// or along a symmetry, if the equations are the same there.
    void require_periodic() const {
        const Index n = dynamics_->size();
        const Scalar tolerance = 1e-6 + 1e-12 * balanced_size(monodromy(outcome.disturbances));
        for (Index i = 0; i < n; ++i) {
            if (abs(miss[n + i]) * period_ > tolerance * extent()) {
                refuse(text("the rate of ", name_of(dynamics_->names, i), " has changed by ",
                            miss[n + i]));
            }
        }
        std::vector<Dense<Scalar>> changes;
        Dense<Scalar> sizes = zeros<Scalar>(n, 2 * n + 1);
        // A sample could sit on a jump of the forces, so the times are a little off.
        for (std::size_t k = 0; k + 1 < outcome.path.size(); ++k) {
            const State<Scalar> state = outcome.path.state(k);
            const Column<Scalar> moved = state.q.head(n) + miss.head(n);
            const Scalar time =
                outcome.path.time(k) + (dynamics_->is_constrained() ? 0 : period_ / 101);
            const Dense<Scalar> now =
                in_periods(variations.slopes(state.q.data(), state.v.data(), time));
            changes.push_back(
                in_periods(variations.slopes(moved.data(), state.v.data(), time + period_)) - now);
            sizes = sizes.cwiseMax(now.cwiseAbs());
        }
        for (const Dense<Scalar>& change : changes) {
            for (Index i = 0; i < n; ++i) {
                if (change.row(i).norm() > tolerance * (extent() + sizes.row(i).norm()) ||
                    change.row(i).tail(2 * n).norm() >
                        100 * tolerance * (unit() + sizes.row(i).norm())) {
                    refuse(text("the equation of ", name_of(dynamics_->names, i),
                                " is not what it was, and that coordinate has moved by ", miss[i]));
                }
            }
        }
    }

    Variations<Scalar> variations;
    typename Variations<Scalar>::Outcome outcome;
    /// The end less the start.
    Column<Scalar> miss;

private:
    Scalar unit() const { return extent() > 0 ? extent() : 1; }

    /// a and its changes over the motion's extent, as distances.
    Dense<Scalar> in_periods(const Dense<Scalar>& slopes) const {
        const Index n = slopes.rows();
        Dense<Scalar> scaled = slopes.leftCols(2 * n + 1) * period_ * period_;
        scaled.rightCols(2 * n) *= unit();
        scaled.rightCols(n) /= period_;
        return scaled;
    }

    [[noreturn]] void refuse(const std::string& fault) const {
        fail("the motion is not periodic: after ", period_, " s ", fault,
             "; give the true period, and a start from periodic_state or equilibrium");
    }

    const Dynamics* dynamics_;
    Scalar period_;
};

template <int N, int M>
State<double> checked_period(const Lagrangian<N>& system, const State<double, M>& start,
                             double period, double time) {
    require_positive("period", period);
    require_finite("time", time);
    const State<double, N> at = checked_state(system, start, "start.q", "start.v");
    return {at.q, at.v};
}

} // namespace detail

/// The stability of the motion that is at `start` at a time (s) and repeats after `period` (s). It
/// may be rest under a periodic force, a forced or free cycle, or one that gains whole turns. The
/// variational equations have exact derivatives, and are integrated to 1e-13 a step.
///
/// Throws as `simulate` and `acceleration_derivatives` do, and `Error` if the system has contacts,
/// or the motion or the equations do not repeat to about six digits.
template <int N, std::same_as<double> Scalar, int M>
Floquet floquet(const Lagrangian<N>& system, const State<Scalar, M>& start, double period,
                double time = 0) {
    const detail::Period<Scalar> cycle(detail::dynamics_of(system),
                                       detail::checked_period(system, start, period, time), period,
                                       time);
    cycle.require_periodic();
    Floquet result{cycle.monodromy(cycle.outcome.disturbances), cycle.variations.variables, {}};
    result.multipliers = detail::multipliers_of<Scalar>(result.monodromy);
    result.verdict = detail::verdict_of(
        result.multipliers,
        detail::multipliers_of(cycle.monodromy(cycle.variations.follow(period, 0.5).disturbances)),
        !system.depends_on_time());
    return result;
}

/// The state near a guess, at a time (s), to which a forced system returns after `period` (s),
/// whether that motion is stable or not. It is found by Newton's method. Throws as `floquet` does,
/// and `Error` if there is none within its reach.
template <int N, std::same_as<double> Scalar, int M>
State<double, N> periodic_state(const Lagrangian<N>& system, const State<Scalar, M>& guess,
                                double period, double time = 0) {
    State<Scalar> state = detail::checked_period(system, guess, period, time);
    Scalar reach = 0;
    for (int iteration = 0; iteration < 30; ++iteration) {
        if (system.constraint_count() > 0) {
            const State<Scalar, N> allowed = consistent_state(system, state, time);
            state = {allowed.q, allowed.v};
        }
        const detail::Period<Scalar> cycle(detail::dynamics_of(system), state, period, time);
        const detail::Dense<Scalar> growth = cycle.monodromy(cycle.outcome.disturbances);
        const auto size_of = [&](const detail::Column<Scalar>& x) {
            return x.head(system.size()).norm() + period * x.tail(system.size()).norm();
        };
        reach = iteration == 0 ? cycle.extent() : reach;
        if (size_of(cycle.miss) <=
                1e-12 * (1 + detail::balanced_size(growth)) * std::max(reach, cycle.extent()) &&
            size_of(cycle.miss) <= 1e-7 * reach) {
            cycle.require_periodic();
            return {state.q, state.v};
        }
        const detail::Column<Scalar> ones = detail::Column<Scalar>::Ones(growth.rows());
        const detail::Column<Scalar> step = detail::product<Scalar>(
            cycle.variations.basis,
            detail::Elimination<Scalar>(detail::identity<Scalar>(growth.rows()) - growth, ones,
                                        ones)
                .solve(cycle.miss(cycle.variations.free)));
        // A step far beyond the motion so far comes from a multiplier near 1.
        const Scalar share = std::min(1.0, cycle.extent() / size_of(step));
        state = to_state(to_phase_vector(state) + share * step);
    }
    detail::fail("no motion of period ", period,
                 " was found; take the guess from the end of a long simulation");
}

} // namespace routh
