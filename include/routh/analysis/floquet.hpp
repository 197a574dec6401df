#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/verdict.hpp>
#include <routh/integrate/event.hpp>
#include <routh/integrate/simulate.hpp>
#include <routh/linear/poles.hpp>
#include <routh/nonlinear/acceleration_derivatives.hpp>
#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <complex>
#include <concepts>
#include <string>
#include <vector>

namespace routh {

/// What one period does to the small disturbances of a periodic motion. Made by `floquet`.
struct Floquet {
    /// Φ in δx(t + T) = Φ δx(t), for x = (q, v). Each constraint removes entries of x, and so
    /// does each quaternion's unit length.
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

ROUTH_ENGINE
Floquet floquet_of(const Lagrangian<>& system, const State<double>& start, double period,
                   double time, const std::vector<Event>& events = {});

ROUTH_ENGINE
State<double> find_periodic_state(const Lagrangian<>& system, const State<double>& guess,
                                  double period, double time);

} // namespace detail

/// The stability of the motion that is at `start` at a time (s) and repeats after `period` (s). It
/// may be rest under a periodic force, a forced or free cycle, or one that gains whole turns,
/// or whose ball and free joints turn on along a symmetry, as a nodding top's does. The
/// variational equations have exact derivatives, and are integrated to 1e-13 a step. Impacts,
/// changes between sticking and slipping and forces that jump enter by their saltation matrices.
///
/// Throws as `sensitivities` does, and `Error` if the motion or the equations do not repeat to
/// about six digits.
template <int N, std::same_as<double> Scalar, int M>
Floquet floquet(const Lagrangian<N>& system, const State<Scalar, M>& start, double period,
                double time = 0) {
    return detail::floquet_of(detail::of_dynamic_size(system),
                              detail::dynamic_state(system, start, "start.q", "start.v"), period,
                              time);
}

/// The same for a motion with resets, such as a gait. No event stops it. The start may be the state
/// just after a reset.
template <int N, std::same_as<double> Scalar, int M>
Floquet floquet(const Lagrangian<N>& system, const State<Scalar, M>& start, double period,
                const EventList<double>& events, double time = 0) {
    return detail::floquet_of(detail::of_dynamic_size(system),
                              detail::dynamic_state(system, start, "start.q", "start.v"), period,
                              time, events.all());
}

/// The state near a guess, at a time (s), to which a forced system returns after `period` (s),
/// whether that motion is stable or not. It is found by Newton's method. Throws as `floquet` does,
/// and `Error` if there is none within its reach, or the system does not depend on time.
template <int N, std::same_as<double> Scalar, int M>
State<double, N> periodic_state(const Lagrangian<N>& system, const State<Scalar, M>& guess,
                                double period, double time = 0) {
    const State<double> found = detail::find_periodic_state(
        detail::of_dynamic_size(system), detail::dynamic_state(system, guess, "start.q", "start.v"),
        period, time);
    return {found.q, found.v};
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/orbits/periodic_state.ipp>
#include <routh/analysis/detail/periodic/floquet.ipp>
#endif

#include <routh/detail/epilogue.hpp>
