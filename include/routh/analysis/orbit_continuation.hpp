#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/branch.hpp>
#include <routh/analysis/orbit.hpp>
#include <routh/analysis/orbit_branch.hpp>
#include <routh/analysis/parameter_range.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>
#include <initializer_list>
#include <string>

// Each function throws as `periodic_orbit` does for its first orbit, and `Error` for an unknown
// parameter or a bad range. Later troubles are told in `OrbitBranch::stopped`. A branch goes round
// folds, and straight on through other bifurcations.

namespace routh {
namespace detail {

/// A period of 0 stands for that of the forcing, whose frequency the parameter is.
ROUTH_ENGINE
OrbitBranch branch_from_guess(const Lagrangian<>& system, const State<double>& guess, double period,
                              const std::string& parameter, const ParameterRange& range,
                              const OrbitOptions& options);

ROUTH_ENGINE
OrbitBranch branch_from_hopf(const Lagrangian<>& system, const Branch::Change& hopf,
                             const std::string& parameter, const ParameterRange& range,
                             const OrbitOptions& options);

ROUTH_ENGINE
OrbitBranch backbone_from_mode(const Lagrangian<>& system, const Eigen::VectorXd& guess, Index mode,
                               const ParameterRange& energies, const OrbitOptions& options);

ROUTH_ENGINE
OrbitBranch backbone_from_orbit(const Lagrangian<>& system, const Orbit& orbit,
                                const ParameterRange& energies, const OrbitOptions& options);

ROUTH_ENGINE
OrbitBranch branch_from_bifurcation(const Lagrangian<>& system, const OrbitBranch& branch,
                                    const OrbitBranch::Point& at, const ParameterRange& range,
                                    int side, const OrbitOptions& options);

} // namespace detail

/// The forced response as the parameter `frequency`, the forcing's ω in rad/s, goes through a
/// range. The period is `options.cycles` · 2π/ω, and the guess is for `range.from`. If the forcing
/// repeats after 1/f, as cos 2πft does, the parameter f is taken in Hz.
template <int N, std::same_as<double> Scalar, int M>
OrbitBranch response_curve(const Lagrangian<N>& system, const State<Scalar, M>& guess,
                           const std::string& frequency, const ParameterRange& range,
                           const OrbitOptions& options = {}) {
    return detail::branch_from_guess(detail::of_dynamic_size(system),
                                     detail::dynamic_state(system, guess, "guess.q", "guess.v"), 0,
                                     frequency, range, options);
}

/// The orbits as a named parameter goes through a range, from the one near a guess at `range.from`.
/// A forced system's keep their period (s), and a conservative one's their energy. Throws `Error`
/// if the parameter changes the forcing's period, or ends the conservation.
template <int N, std::same_as<double> Scalar, int M>
OrbitBranch follow_orbit(const Lagrangian<N>& system, const State<Scalar, M>& guess, double period,
                         const std::string& parameter, const ParameterRange& range,
                         const OrbitOptions& options = {}) {
    detail::require_positive("period", period);
    return detail::branch_from_guess(detail::of_dynamic_size(system),
                                     detail::dynamic_state(system, guess, "guess.q", "guess.v"),
                                     period, parameter, range, options);
}

/// The same with an orbit as the guess.
template <int N>
OrbitBranch follow_orbit(const Lagrangian<N>& system, const Orbit& guess,
                         const std::string& parameter, const ParameterRange& range,
                         const OrbitOptions& options = {}) {
    return follow_orbit(system, guess.start, guess.period, parameter, range, options);
}

/// The cycles that are born at a Hopf point, one of the `changes` of `follow_equilibrium`, to
/// whichever side they go. Throws `Error` unless the point is in the range, and has a pair of poles
/// on the imaginary axis.
template <int N>
OrbitBranch follow_orbit(const Lagrangian<N>& system, const Branch::Change& hopf,
                         const std::string& parameter, const ParameterRange& range,
                         const OrbitOptions& options = {}) {
    return detail::branch_from_hopf(detail::of_dynamic_size(system), hopf, parameter, range,
                                    options);
}

/// A nonlinear normal mode: the free orbits of a conservative system that grow from a linear mode
/// of the equilibrium near q. Modes that oscillate count from 0, by rising frequency. The range is
/// of the energy above the equilibrium's, in J, and from 0 it begins with a very small orbit.
/// Throws `Error` if the system is forced or not conservative, or has no such mode.
template <int N, class Derived>
OrbitBranch backbone(const Lagrangian<N>& system, const Eigen::MatrixBase<Derived>& q,
                     Eigen::Index mode, const ParameterRange& energies,
                     const OrbitOptions& options = {}) {
    return detail::backbone_from_mode(
        detail::of_dynamic_size(system),
        detail::checked_vector<double, Eigen::Dynamic>("q", q, system.size()), mode, energies,
        options);
}

/// The same from a list of numbers.
template <int N>
OrbitBranch backbone(const Lagrangian<N>& system, std::initializer_list<double> q,
                     Eigen::Index mode, const ParameterRange& energies,
                     const OrbitOptions& options = {}) {
    return backbone(system, detail::as_vector(q), mode, energies, options);
}

/// The family of an orbit of a conservative system, over a range of `energy` itself, in J.
template <int N>
OrbitBranch backbone(const Lagrangian<N>& system, const Orbit& orbit,
                     const ParameterRange& energies, const OrbitOptions& options = {}) {
    return detail::backbone_from_orbit(detail::of_dynamic_size(system), orbit, energies, options);
}

/// The other branch through one of a branch's `bifurcations`, a fork or a period doubling, from
/// next to that point until it leaves the range. `side`, 1 or −1, chooses between its two halves.
/// Throws `Error` for another kind of point, or one outside the range.
template <int N>
OrbitBranch switch_branch(const Lagrangian<N>& system, const OrbitBranch& branch,
                          const OrbitBranch::Point& at, const ParameterRange& range, int side = 1,
                          const OrbitOptions& options = {}) {
    return detail::branch_from_bifurcation(detail::of_dynamic_size(system), branch, at, range, side,
                                           options);
}

} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/analysis/detail/orbits/orbit_continuation.ipp>
#endif

#include <routh/detail/epilogue.hpp>
