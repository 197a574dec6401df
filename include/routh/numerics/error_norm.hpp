#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/coupling.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// A step of x = (q, v) that awaits its error test. The arrays belong to the stepper.
template <Real Scalar>
struct TrialStep {
    const Scalar* start;
    /// q'' at the start.
    const Scalar* acceleration;
    const Scalar* end;
    /// The estimate of the local error.
    const Scalar* error;
    /// The stepper's time at the start, and the length of the step.
    Scalar time;
    Scalar step;
};

/// The norm by which the adaptive methods judge a step. The errors allowed in a coordinate are
///
///     in v_i:  δv_i = tolerance · (|v_i| + its peak so far) + floor_i
///     in q_i:  δq_i = tolerance · (range of q_i so far + step · |v_i|) + horizon · floor_i
///
/// so each is judged by its own motion, whatever its unit and origin and whatever else moves. The
/// floor is an error that no shorter step would avoid; `ErrorControl` measures it.
template <Real Scalar>
class ErrorNorm {
public:
    ErrorNorm() = default;

    /// The error estimate goes as this power of the step.
    ErrorNorm(const Scalar& tolerance, int order, Coupling<Scalar> coupling, const Scalar* start)
        : tolerance_(tolerance), coupling_(std::move(coupling)), lent_(coupling_.groups.size()) {
        using std::pow;
        steps_per_horizon_ =
            std::max<Scalar>(1, pow(tolerance, Scalar(-1) / static_cast<Scalar>(order)) / 2);
        for (std::size_t i = 0; i < lent_.size(); ++i) {
            coordinates_.push_back({start[i], start[i]});
        }
    }

    std::size_t size() const { return coordinates_.size(); }
    /// The coordinate that decided the last norm.
    Index culprit() const { return static_cast<Index>(culprit_); }

    /// About the time in which the motion changes by its own size, if it needs such steps.
    Scalar horizon(const Scalar& step) const { return steps_per_horizon_ * abs(step); }

    Scalar peak_speed(std::size_t i) const { return coordinates_[i].peak_speed; }

    bool has_mass(std::size_t i) const { return coupling_.weights[i] > 0; }

    /// Widens the ranges to the start of a step, which the motion has reached after `elapsed`.
    void note(const TrialStep<Scalar>& trial, const Scalar& elapsed) {
        // The factor by which t⁴ has grown in the last step.
        const Scalar ratio = elapsed_ > 0 ? Scalar(elapsed / elapsed_) : Scalar(0);
        const Scalar growth = ratio * ratio * ratio * ratio;
        elapsed_ = elapsed;
        bool is_any_starting = false;
        for (std::size_t i = 0; i < size(); ++i) {
            Coordinate& own = coordinates_[i];
            const Scalar speed = abs(trial.start[size() + i]);
            if (elapsed == 0 && (speed != 0 || trial.acceleration[i] != 0)) {
                own.slow_steps_left = 0;
            } else if (own.is_starting() && speed < growth * own.peak_speed) {
                --own.slow_steps_left;
            }
            is_any_starting = is_any_starting || own.is_starting();
            own.least = std::min(own.least, trial.start[i]);
            own.most = std::max(own.most, trial.start[i]);
            own.peak_speed = std::max(own.peak_speed, speed);
        }
        if (is_any_starting) {
            lend_speeds(trial);
        }
    }

    /// The largest ratio of an error to what is allowed, where NaN counts as infinite. `floors` may
    /// give higher floors for this step.
    Scalar operator()(const TrialStep<Scalar>& trial, const Scalar* floors = nullptr) {
        const Scalar reach = horizon(trial.step);
        Scalar worst = 0;
        std::size_t decisive = culprit_;
        for (std::size_t i = 0; i < size(); ++i) {
            const Coordinate& own = coordinates_[i];
            const std::size_t k = size() + i;
            const Scalar floor =
                (floors != nullptr ? std::max(own.floor, floors[i]) : own.floor) + underflow() +
                (own.is_starting() ? Scalar(tolerance_ * lent_[i] / lent_divisor) : Scalar(0));
            const Scalar in_speed = tolerance_ * (own.peak_speed + abs(trial.end[k])) + floor;
            const Scalar in_position =
                tolerance_ * (own.most - own.least + abs(trial.step * trial.end[k])) +
                reach * floor + underflow();
            const Scalar of_position = abs(trial.error[i]) / in_position;
            const Scalar of_speed = abs(trial.error[k]) / in_speed;
            // Which share is the largest cannot be predicted, so no branch depends on it.
            const Scalar share = of_position + of_speed >= 0
                                     ? std::max(of_position, of_speed)
                                     : std::numeric_limits<Scalar>::infinity();
            decisive = share > worst ? i : decisive;
            worst = std::max(worst, share);
        }
        culprit_ = decisive;
        return worst;
    }

    /// Keeps the floors with which a step has passed. Errors of that size are in the motion now.
    void raise_floors(const std::vector<Scalar>& floors) {
        for (std::size_t i = 0; i < size(); ++i) {
            coordinates_[i].floor = std::max(coordinates_[i].floor, floors[i]);
        }
    }

    /// For each coordinate, the largest speed in its group, in its own unit.
    const std::vector<Scalar>& lend_speeds(const TrialStep<Scalar>& trial) {
        for (std::size_t i = 0; i < size(); ++i) {
            lent_[i] = peak_speed(i) + abs(trial.step * trial.acceleration[i]);
        }
        coupling_.spread(lent_);
        return lent_;
    }

private:
    /// A coordinate that others set moving from rest, like the far end of a chain, begins as a high
    /// power of the time, which no step follows to a relative tolerance. While it starts so, it is
    /// judged by this part of the speeds in its group.
    static constexpr int lent_divisor = 100;

    struct Coordinate {
        bool is_starting() const { return slow_steps_left > 0; }

        Scalar least;
        Scalar most;
        Scalar peak_speed = 0;
        Scalar floor = 0;
        /// The start is over when the speed has risen no faster than t⁴ in this many more steps.
        /// One would not do, since the first values that reach a coordinate are all error.
        int slow_steps_left = 4;
    };

    static Scalar underflow() { return (std::numeric_limits<Scalar>::min)(); }

    Scalar tolerance_ = 0;
    Scalar elapsed_ = 0;
    Scalar steps_per_horizon_ = 1;
    Coupling<Scalar> coupling_;
    std::vector<Scalar> lent_;
    std::vector<Coordinate> coordinates_;
    std::size_t culprit_ = 0;
};

} // namespace routh::detail
