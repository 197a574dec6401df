#pragma once

#include <routh/numerics/dense.hpp>

#include <cmath>
#include <concepts>
#include <optional>
#include <utility>

namespace routh::detail {

/// Equations r(x) = 0, with the rules by which `newton` is to solve them. An `Iterate` holds the
/// unknowns as its member `x`, and whatever else has been evaluated there.
///
/// - `evaluate(x)` gives the iterate at x.
/// - `is_root(iterate)` is the test of convergence.
/// - `correction(iterate)` is the step −J⁻¹ r, or nothing if the search is to end there.
/// - `judge(iterate, step, share, trial)` is optional, and says what becomes of the trial at
///   x + share · step. Without it each whole step is taken.
template <class Problem>
concept NewtonProblem = requires(Problem& problem, const typename Problem::Iterate& iterate) {
    { problem.evaluate(iterate.x) } -> std::same_as<typename Problem::Iterate>;
    { problem.is_root(iterate) } -> std::same_as<bool>;
    { problem.correction(iterate) } -> std::same_as<std::optional<decltype(iterate.x)>>;
};

/// What a line search does with a trial point.
enum class Judgement { take, halve, give_up };

/// Moves `at` by one Newton step, which is halved until the problem takes it (a backtracking line
/// search). Returns false, and leaves `at` as it was, if there is no such step.
template <NewtonProblem Problem>
bool newton_step(Problem& problem, typename Problem::Iterate& at) {
    constexpr int most_halvings = 30;
    const auto step = problem.correction(at);
    for (int halvings = 0; step && halvings < most_halvings; ++halvings) {
        const double share = std::ldexp(1.0, -halvings);
        typename Problem::Iterate trial = problem.evaluate(moved(at.x, share, *step));
        Judgement judgement = Judgement::take;
        if constexpr (requires { problem.judge(at, *step, share, trial); }) {
            judgement = problem.judge(at, *step, share, trial);
        }
        if (judgement == Judgement::take) {
            at = std::move(trial);
        }
        if (judgement != Judgement::halve) {
            return judgement == Judgement::take;
        }
    }
    return false;
}

/// Newton's method from `at`, which ends at the last iterate. Returns whether that is a root. Each
/// iteration uses up one of `steps_left`, so that a search that resumes keeps to one budget.
template <NewtonProblem Problem>
bool newton(Problem& problem, typename Problem::Iterate& at, int& steps_left) {
    while (!problem.is_root(at)) {
        if (steps_left == 0) {
            return false;
        }
        --steps_left;
        if (!newton_step(problem, at)) {
            return false;
        }
    }
    return true;
}

} // namespace routh::detail
