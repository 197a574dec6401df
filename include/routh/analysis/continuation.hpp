#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/analysis/balance.hpp>
#include <routh/analysis/branch.hpp>
#include <routh/analysis/detail/balance/follow_balance.hpp>
#include <routh/analysis/equilibrium.hpp>
#include <routh/analysis/parameter_range.hpp>
#include <routh/analysis/stability.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <concepts>
#include <initializer_list>
#include <string>

// Each function begins with the balance near the guess at `range.from`, and throws as
// `steady_motion` and `stability` do there. Later troubles are told in `Branch::stopped`. A branch
// goes round folds, and straight on through forks.

namespace routh {

/// The steady motions at the rates `guess.v`, as a named parameter goes through a range.
template <int N, std::same_as<double> Scalar, int M>
Branch follow_steady_motion(const Lagrangian<N>& system, const State<Scalar, M>& guess,
                            const std::string& parameter, const ParameterRange& range,
                            const Balance& balance = {}) {
    const State<double> at = detail::dynamic_state(system, guess, "guess.q", "guess.v");
    const auto family = [&](double value) -> detail::Member {
        const Lagrangian<N> changed = system.with_parameter(parameter, value);
        return {detail::NonlinearAccess::shared(changed), at.v};
    };
    return detail::follow_balance(family, balance, at.q, range);
}

/// The equilibria, as a named parameter goes through a range.
template <int N, class Derived>
Branch follow_equilibrium(const Lagrangian<N>& system, const Eigen::MatrixBase<Derived>& guess,
                          const std::string& parameter, const ParameterRange& range,
                          const Balance& balance = {}) {
    const State<double> rest{
        detail::checked_vector<double, Eigen::Dynamic>("guess", guess, system.size()),
        Eigen::VectorXd::Zero(system.size())};
    return follow_steady_motion(system, rest, parameter, range, balance);
}

/// The same from a list of numbers.
template <int N>
Branch follow_equilibrium(const Lagrangian<N>& system, std::initializer_list<double> guess,
                          const std::string& parameter, const ParameterRange& range,
                          const Balance& balance = {}) {
    return follow_equilibrium(system, detail::as_vector(guess), parameter, range, balance);
}

/// The steady motions at the rates v = ω · direction, as ω (rad/s or m/s) goes through a range.
template <int N, class Guess, class Direction>
Branch follow_rate(const Lagrangian<N>& system, const Eigen::MatrixBase<Guess>& guess,
                   const Eigen::MatrixBase<Direction>& direction, const ParameterRange& range,
                   const Balance& balance = {}) {
    const auto unit =
        detail::checked_vector<double, Eigen::Dynamic>("direction", direction, system.size());
    const auto family = [&](double rate) -> detail::Member {
        return {detail::NonlinearAccess::shared(system), rate * unit};
    };
    return detail::follow_balance(
        family, balance,
        detail::checked_vector<double, Eigen::Dynamic>("guess", guess, system.size()), range);
}

/// The other branch through a pitchfork or a transcritical point, one of the `changes` of a branch
/// along a named parameter. It goes from next to that point until it leaves the range. `side`, 1 or
/// −1, chooses between its two halves. Throws `Error` if no branch crosses there, the point or that
/// half is outside the range, or the system has ball or free joints.
template <int N>
Branch switch_branch(const Lagrangian<N>& system, const Branch& branch, const Branch::Change& at,
                     const std::string& parameter, const ParameterRange& range, int side = 1,
                     const Balance& balance = {}) {
    const State<double> fork = detail::dynamic_state(system, at.state);
    const auto family = [&](double value) -> detail::Member {
        const Lagrangian<N> changed = system.with_parameter(parameter, value);
        return {detail::NonlinearAccess::shared(changed), fork.v};
    };
    return detail::follow_fork(family, balance, branch, at, range, side);
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
