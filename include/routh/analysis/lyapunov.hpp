#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/detail/config.hpp>
#include <routh/integrate/event.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>
#include <optional>
#include <vector>

namespace routh {

/// The settings of `lyapunov_exponents`.
struct LyapunovOptions {
    /// How many of the largest exponents to find, or 0 for all.
    Eigen::Index count = 0;
    /// The time in which the motion and its disturbances settle before the measurement begins, in
    /// s. The default is a tenth of the duration.
    std::optional<double> transient = std::nullopt;
    /// Events with their resets.
    std::vector<Event> events = {};
    /// The time of the start, in s.
    double time = 0;
    /// That of a step, as for `Adaptive`.
    double tolerance = 1e-9;
};

/// The mean rates at which small disturbances of a motion grow. Made by `lyapunov_exponents`.
struct LyapunovExponents {
    /// In 1/s, the largest first. A disturbance that a plastic impact or sticking wipes out has −∞.
    Eigen::VectorXd exponents;
    /// How much each would scatter between runs of this length: the standard error of the mean over
    /// 20 equal parts of the run. Chaos shows as an exponent that is several of these above zero.
    Eigen::VectorXd standard_errors;
    /// 200 times (s), and the estimates up to each, as rows.
    Eigen::VectorXd times;
    Eigen::MatrixXd history;
    /// The state at the last of those.
    State<double> end;
};

namespace detail {

ROUTH_ENGINE
LyapunovExponents exponents_of(const Lagrangian<>& system, const State<double>& start,
                               double duration, const LyapunovOptions& options);

} // namespace detail

/// The Lyapunov exponents of the motion from `start`, measured over a `duration` (s) that follows
/// the transient. There is one for each entry of (q, v) that the constraints leave free. The
/// disturbances obey the variational equations, as for `sensitivities`, and are made orthogonal
/// again whenever they have drawn apart (Benettin's method).
///
/// Throws as `sensitivities` does, except at grazing, and `Error` if an event stops the motion.
template <int N, std::same_as<double> Scalar, int M>
LyapunovExponents lyapunov_exponents(const Lagrangian<N>& system, const State<Scalar, M>& start,
                                     double duration, const LyapunovOptions& options = {}) {
    return detail::exponents_of(detail::of_dynamic_size(system),
                                detail::dynamic_state(system, start, "start.q", "start.v"),
                                duration, options);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/periodic/lyapunov.ipp>
#endif

#include <routh/detail/epilogue.hpp>
