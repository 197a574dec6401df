#pragma once

#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/outputs/condition_problem.hpp>
#include <routh/nonlinear/detail/outputs/conditions.hpp>
#include <routh/nonlinear/detail/outputs/resting_contacts.hpp>
#include <routh/nonlinear/detail/outputs/slot_solver.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <vector>

namespace routh::detail {

/// x = (q, v, 0).
ROUTH_ENGINE
Column<double> slots_of(const GivenState& at) {
    std::vector<double> x = at.q;
    x.insert(x.end(), at.v.begin(), at.v.end());
    x.resize(3 * at.q.size());
    return as_column(x);
}

/// Solves for the slots from `first` up to `end`, or throws what conflicts.
template <class... None>
void solve_or_refuse(const ConditionProblem<None...>& problem,
                     const std::vector<SlotEquation>& equations, Index first, Index end,
                     Column<double>& x) {
    const SlotSolver<None...> solver(problem.setting(), first, end);
    const Column<double> start = x;
    if (const auto failed = solver.solve(equations, x); !failed.empty()) {
        const bool is_state = first == 0;
        fail(is_state ? "no state was found in which " : "there are no accelerations with which ",
             problem.describe(solver.conflict(failed, start)),
             is_state ? "; change or drop a condition, or give a guess near the state that you mean"
                      : " at this state; change or drop a condition, or avoid a singular pose");
    }
}

/// Sets the rates in x to the guess's. A quaternion's are turned with it, so that the angular
/// velocity in the body's axes stays.
ROUTH_ENGINE
void take_rates(const Description& description, const State<double>& guess, Column<double>& x) {
    const Index n = guess.v.size();
    std::copy_n(guess.v.data(), n, x.data() + n);
    for (const Attitude& attitude : description.attitudes) {
        const Quaternion<double> before = quaternion_in(guess.q, attitude);
        if (const Quaternion<double> after = quaternion_in(x, attitude); after != before) {
            std::copy_n(
                times(times(after, conjugate(before)), quaternion_in(guess.v, attitude)).begin(), 4,
                x.data() + n + attitude.first);
        }
    }
}

ROUTH_ENGINE
State<double> find_state(const Dynamics& dynamics, const std::vector<ConditionSides>& conditions,
                         const GivenState& guess) {
    guess.check(dynamics.names, "guess");
    const Index n = dynamics.size();
    State<double> found{as_column(guess.q), as_column(guess.v)};
    normalise_attitudes(dynamics.description(), found);
    const GivenState unit = given_state(found, guess.time);
    ConditionProblem<> problem(dynamics, conditions, unit);
    std::vector<SlotEquation> equations = problem.on_state(false);
    const std::vector<SlotEquation> on_rates = problem.on_state(true);
    Column<double> x = slots_of(unit);
    solve_or_refuse(problem, equations, 0, n, x);
    take_rates(dynamics.description(), found, x);

    const SlotSolver<> for_rates(problem.setting(), n, 2 * n);
    if (!for_rates.solve(on_rates, x).empty()) {
        equations.insert(equations.end(), on_rates.begin(), on_rates.end());
        solve_or_refuse(problem, equations, 0, 2 * n, x);
        Column<double> nearer = x;
        take_rates(dynamics.description(), found, nearer);
        if (for_rates.solve(on_rates, nearer).empty()) {
            x = nearer;
        }
    }
    std::copy_n(x.data(), n, found.q.data());
    std::copy_n(x.data() + n, n, found.v.data());
    return found;
}

ROUTH_ENGINE
Eigen::VectorXd find_accelerations(const Dynamics& dynamics,
                                   const std::vector<ConditionSides>& conditions,
                                   const GivenState& state) {
    state.check(dynamics.names);
    const Index n = dynamics.size();
    for (const ConditionSides& sides : conditions) {
        if (sides.quantity.pose_dimension > 0) {
            fail("condition ", &sides - conditions.data(),
                 " has a whole frame; give targets for its origin() and its angular_velocity()");
        }
    }
    std::vector<char> resting;
    if (dynamics.has_contacts()) {
        ConstraintTerms<> terms;
        terms.place(dynamics, state.q.data(), state.v.data(), state.time);
        terms.evaluate();
        resting = resting_contacts(terms, margins_for_a_user(terms, {}));
    }
    ConditionProblem<> problem(dynamics, conditions, state);
    Column<double> x = slots_of(state);
    solve_or_refuse(problem, problem.on_accelerations(resting), 2 * n, 3 * n, x);
    Column<double> found = zeros<double>(n);
    std::copy_n(x.data() + 2 * n, n, found.data());
    return found;
}

} // namespace routh::detail
