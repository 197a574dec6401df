#pragma once

#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/attitudes/chart_plan.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/space_vector.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

// The turns q → l q r by which a periodic motion's attitudes may have moved on in one period.

namespace routh::detail {

/// The turn r about a body's axis that takes a vector in its axes to another, after = r⁻¹ before r.
template <class...>
Quaternion<double> turn_between(const SpaceVector& axis, SpaceVector before, SpaceVector after) {
    before = before - before.within({axis});
    after = after - after.within({axis});
    const double half = std::atan2(axis.dot(after.cross(before)), after.dot(before)) / 2;
    const auto [x, y, z] = axis * std::sin(half);
    return {std::cos(half), x, y, z};
}

/// The body's part r of an attitude's turn, by one of three guesses: all of it, none of it, or what
/// a symmetric body's angular velocity shows.
template <class... None>
Quaternion<double> body_turn(int guess, const Dynamics& dynamics, const Attitude& attitude,
                             const State<double>& start, const State<double>& end, double time) {
    const Quaternion<double> first = quaternion_in(start.q, attitude);
    const Quaternion<double> last = quaternion_in(end.q, attitude);
    if (guess == 0) {
        return times(conjugate(first), last);
    }
    if (guess == 2) {
        const ChartPlanner<None...> planner(dynamics, attitude, start, time,
                                            ChartStyle::symmetric_in_place);
        if (planner.body_axes().size() == 1) {
            return turn_between(planner.body_axes()[0],
                                spin_of(first, quaternion_in(start.v, attitude)),
                                spin_of(last, quaternion_in(end.v, attitude)));
        }
    }
    return {1, 0, 0, 0};
}

/// `AttitudeEngine::closure`.
template <class...>
Eigen::MatrixXd closure_of(const Dynamics& dynamics, const State<double>& start,
                           const State<double>& end, double time, int guess) {
    Dense<double> closure = identity<double>(dynamics.size());
    for (const Attitude& attitude : dynamics.description().attitudes) {
        const Quaternion<double> first = quaternion_in(start.q, attitude);
        const Quaternion<double> last = quaternion_in(end.q, attitude);
        Quaternion<double> left{std::copysign(1.0, overlap(first.data(), last.data())), 0, 0, 0};
        Quaternion<double> right{1, 0, 0, 0};
        if (guess > 0 && spin_of(first, last).norm() > tolerance::distinct) {
            right = body_turn(guess - 1, dynamics, attitude, start, end, time);
            left = times(last, conjugate(times(first, right)));
        }
        for (std::size_t j = 0; j < 4; ++j) {
            Quaternion<double> unit{};
            unit[j] = 1;
            std::copy_n(times(times(left, unit), right).begin(), 4,
                        &closure(attitude.first, attitude.first + static_cast<Index>(j)));
        }
    }
    return closure;
}

} // namespace routh::detail
