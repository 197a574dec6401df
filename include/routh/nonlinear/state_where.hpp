#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/outputs/condition_side.hpp>
#include <routh/nonlinear/detail/outputs/conditions.hpp>
#include <routh/nonlinear/detail/outputs/given_state.hpp>
#include <routh/nonlinear/expr_list.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <initializer_list>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

struct ConditionList;

} // namespace detail

/// `{quantity, target}`: two things that are to be equal. Each is a `ExprList`, a `Frame`, or one
/// of Eigen's quaternions, angle-axes, planar rotations and isometries. A frame that is compared
/// with a rotation stands for its attitude, and with a frame or an isometry for its whole pose.
class StateCondition {
public:
    StateCondition(detail::ConditionSide quantity, detail::ConditionSide target)
        : sides_{std::move(quantity), std::move(target)} {}

private:
    friend struct detail::ConditionList;

    detail::ConditionSides sides_;
};

namespace detail {

/// Conditions in braces or in a vector, or a single one.
struct ConditionList {
    ConditionList(std::initializer_list<StateCondition> list) { append(list); }
    ConditionList(const std::vector<StateCondition>& list) { append(list); }
    ConditionList(const StateCondition& one) : all(1, one.sides_) {}
    ConditionList(ConditionSide quantity, ConditionSide target)
        : ConditionList(StateCondition(std::move(quantity), std::move(target))) {}

    template <class List>
    void append(const List& list) {
        for (const StateCondition& condition : list) {
            all.push_back(condition.sides_);
        }
    }

    std::vector<ConditionSides> all;
};

} // namespace detail

/// The state nearest to a guess in which some conditions on positions and velocities hold at a time
/// (s), as in `{{x, 0.3}, {rate(x), 1}, {body.angular_velocity(), {5, 0, 100}}}`. It obeys the
/// system's constraints, has unit quaternions, and penetrates no contact.
///
/// The positions are found first, and then the rates; each change is measured by Σ M_ii δ_i², so
/// light coordinates move the most. Positions move for a condition on velocities only if it cannot
/// be met otherwise. Throws `Error`, naming a few conditions and parts that conflict, if no state
/// is found, and if a condition holds an acceleration or a multiplier or its two sides differ in
/// size.
template <int N, int M = N>
State<double, N> state_where(const Lagrangian<N>& system, const detail::ConditionList& conditions,
                             const State<double, M>& guess, double time = 0) {
    const State<double> found = detail::find_state(detail::dynamics_of(system), conditions.all,
                                                   detail::given_state(guess, time));
    return {found.q, found.v};
}

/// The same from the `neutral_state`.
template <int N>
State<double, N> state_where(const Lagrangian<N>& system, const detail::ConditionList& conditions,
                             double time = 0) {
    return state_where(system, conditions, neutral_state(system), time);
}

/// The least q'', measured by Σ M_ii q_i''², with which some conditions hold at a state and a time
/// (s), and which the constraints, the quaternions and the resting contacts allow. Forces play no
/// part; `inverse_dynamics` gives those that it takes.
///
/// The target of a position is its second derivative, and that of a velocity its first, so
/// `{x, 2}`, `{rate(x), 2}` and `{rate(rate(x)), 2}` all ask for x'' = 2. Throws as `state_where`
/// does.
template <int N, int M = N>
Eigen::Vector<double, N>
accelerations_where(const Lagrangian<N>& system, const State<double, M>& state,
                    const detail::ConditionList& conditions, double time = 0) {
    return detail::find_accelerations(detail::dynamics_of(system), conditions.all,
                                      detail::given_state(state, time));
}

} // namespace routh

#include <routh/detail/epilogue.hpp>
