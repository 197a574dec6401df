#pragma once

#include <routh/analysis/detail/periodic/period.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/verdict.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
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

/// Each multiplier's error is taken from a `rough` one, of a coarser integration. A free cycle has
/// multipliers of exactly 1, for which those within `blur` of it stand; otherwise that is 0.
template <Real Scalar>
Verdict verdict_of(const Poles<Scalar>& multipliers, const Poles<Scalar>& rough, Scalar blur) {
    int on_circle = 0;
    for (const std::complex<Scalar>& value : multipliers) {
        Scalar error = abs(value);
        for (const std::complex<Scalar>& other : rough) {
            error = std::min(error, abs(value - other));
        }
        // Rounding splits a double one by its root.
        const auto is_close = [&](const auto& other) { return abs(value - other) < 1e-6; };
        error += std::count_if(multipliers.begin(), multipliers.end(), is_close) > 1 ? 1e-6 : 1e-11;
        error = abs(value - Scalar(1)) <= blur ? std::max(error, blur) : error;
        if (abs(value) > 1 + error) {
            return Verdict::unstable;
        }
        on_circle += abs(value) >= 1 - error ? 1 : 0;
    }
    if (on_circle == 0) {
        return Verdict::asymptotically_stable;
    }
    return on_circle == 1 && blur > 0 ? Verdict::neutral : Verdict::linearly_stable;
}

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
/// Throws as `simulate` and `acceleration_derivatives` do, and `Error` if the system has contacts
/// or a force that jumps with the state, or the motion or the equations do not repeat to about six
/// digits.
template <int N, std::same_as<double> Scalar, int M>
Floquet floquet(const Lagrangian<N>& system, const State<Scalar, M>& start, double period,
                double time = 0) {
    const detail::Period<Scalar> cycle(detail::dynamics_of(system),
                                       detail::checked_period(system, start, period, time), period,
                                       time);
    cycle.require_periodic();
    cycle.require_smooth();
    Floquet result{cycle.monodromy(cycle.outcome.disturbances), cycle.variations.variables, {}};
    result.multipliers = detail::multipliers_of<Scalar>(result.monodromy);
    result.verdict = detail::verdict_of(
        result.multipliers,
        detail::multipliers_of(cycle.monodromy(cycle.variations.follow(period, 0.5).disturbances)),
        system.depends_on_time() ? 0 : cycle.blur());
    return result;
}

/// The state near a guess, at a time (s), to which a forced system returns after `period` (s),
/// whether that motion is stable or not. It is found by Newton's method. Throws as `floquet` does,
/// and `Error` if there is none within its reach, or the system does not depend on time.
template <int N, std::same_as<double> Scalar, int M>
State<double, N> periodic_state(const Lagrangian<N>& system, const State<Scalar, M>& guess,
                                double period, double time = 0) {
    State<Scalar> state = detail::checked_period(system, guess, period, time);
    if (!system.depends_on_time()) {
        detail::fail(
            "the system is not forced, so it has a period of its own; simulate it until it "
            "settles, and take the period and the state from an event");
    }
    Scalar reach = 0;
    for (int iteration = 0; iteration < 30; ++iteration) {
        if (system.constraint_count() > 0) {
            const State<Scalar, N> allowed = consistent_state(system, state, time);
            state = {allowed.q, allowed.v};
        }
        const detail::Period<Scalar> cycle(detail::dynamics_of(system), state, period, time);
        const detail::Dense<Scalar> growth = cycle.monodromy(cycle.outcome.disturbances);
        reach = iteration == 0 ? cycle.extent() : reach;
        if (cycle.extent() > 1e4 * reach) {
            break;
        }
        if (cycle.distance(cycle.miss) <=
                1e-12 * (1 + detail::balanced_size(growth)) * std::max(reach, cycle.extent()) &&
            cycle.distance(cycle.miss) <= 1e-7 * reach) {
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
        const Scalar share = std::min(1.0, cycle.extent() / cycle.distance(step));
        state = to_state(to_phase_vector(state) + share * step);
    }
    detail::fail("no motion of period ", period,
                 " was found; take the guess from the end of a long simulation");
}

} // namespace routh
