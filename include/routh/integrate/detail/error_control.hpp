#pragma once

#include <routh/core/scalar.hpp>
#include <routh/integrate/detail/sensitivity.hpp>
#include <routh/integrate/detail/step_hints.hpp>
#include <routh/integrate/detail/stepper_fit.hpp>
#include <routh/numerics/error_norm.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace routh::detail {

/// The error test of `Adaptive` and `Stiff`: an `ErrorNorm`, and the measuring of its floors.
///
/// A relative tolerance cannot be met by a coordinate that moves only by rounding, or only by the
/// errors of others, like the height of a conical pendulum. So now and then, while the error limits
/// the step, the accelerations' sensitivity to both is measured. That is done ever more rarely
/// while it changes nothing, so an ordinary run pays for it a few times.
template <Real Scalar>
class ErrorControl {
public:
    /// The method's error estimate goes as the step to the power `order`, and may be `noise_gain`
    /// times the rounding of q'' times the step. The floors are first measured after `first_wait`
    /// steps, unless one is rough.
    ErrorControl(const Scalar& tolerance, int order, const Scalar& noise_gain, int first_wait = 8)
        : tolerance_(tolerance), order_(order), noise_gain_(noise_gain), first_wait_(first_wait) {}

    /// The coordinate that decided the last test.
    Index culprit() const { return norm_.culprit(); }

    /// Forgets the motion so far.
    void forget() { *this = ErrorControl(tolerance_, order_, noise_gain_, first_wait_); }

    /// The error of a step relative to what is allowed. `gain(i, duration)` is the change of v_i
    /// that a unit of acceleration makes in that time, as the method sees it.
    template <class Wrapped, class Gain>
    Scalar operator()(const Wrapped& wrapped, const TrialStep<Scalar>& trial, const Gain& gain) {
        const auto& system = unwrapped(wrapped);
        if (norm_.size() != static_cast<std::size_t>(system.size())) {
            norm_ = {tolerance_, order_,
                     coupling_of(system, trial.start, trial.start + system.size(),
                                 system_time(wrapped, trial.time)),
                     trial.start};
            first_time_ = trial.time;
            first_step_ = abs(trial.step);
            rested_until_.assign(norm_.size(), -std::numeric_limits<Scalar>::infinity());
        }
        if (last_error_ <= 1) {
            norm_.note(trial, abs(trial.time - first_time_));
        }
        Scalar error = norm_(trial);
        const bool is_shortest = abs(trial.step) <= shortest_step(wrapped, trial);
        if (10 * error > 1 &&
            (--wait_ <= 0 || (error > 1 && (is_shortest || is_rough(error, trial))))) {
            const Scalar eased = with_floors(wrapped, trial, gain, is_shortest);
            pause_ = 2 * eased < error ? 1 : std::min(2 * pause_, longest_pause);
            wait_ = pause_;
            error = eased;
        }
        last_error_ = error;
        last_step_ = trial.step;
        return error;
    }

private:
    using Numbers = std::vector<Scalar>;

    /// The most steps between two measurements, each of which costs about as much as a few steps.
    static constexpr int longest_pause = 1024;
    /// The number of steps that a force is looked for ahead of a coordinate at rest.
    static constexpr int steps_ahead = 512;

    /// A step whose length is near the rounding of the time.
    template <class Wrapped>
    Scalar shortest_step(const Wrapped& wrapped, const TrialStep<Scalar>& trial) const {
        return rounding<Scalar>() *
               (std::max<Scalar>(abs(trial.time), abs(system_time(wrapped, trial.time))) +
                first_step_);
    }

    /// Whether shortening a rejected step has gained less than it would on a smooth motion.
    bool is_rough(const Scalar& error, const TrialStep<Scalar>& trial) const {
        const Scalar ratio = trial.step / last_step_;
        return last_error_ > 1 && error > last_error_ * ratio * ratio * ratio;
    }

    /// Measures the floors, and returns the error with them.
    template <class Wrapped, class Gain>
    Scalar with_floors(const Wrapped& wrapped, const TrialStep<Scalar>& trial, const Gain& gain,
                       bool is_shortest) {
        const std::size_t size = norm_.size();
        const Scalar step = abs(trial.step);
        const Scalar horizon = norm_.horizon(step);
        const Sensitivity<Wrapped, Scalar> sensitivity(wrapped, trial.start, trial.time, ++seed_);
        Numbers allowed(2 * size);
        for (std::size_t i = 0; i < size; ++i) {
            allowed[size + i] = tolerance_ * norm_.peak_speed(i);
            allowed[i] = horizon * allowed[size + i];
        }
        const Numbers noise = sensitivity.to_rounding();
        const Numbers inherited = sensitivity.to(allowed, 0);
        Numbers coming(size, Scalar(0));
        // Only `simulate` keeps the time within the grid.
        if constexpr (requires { wrapped.time(trial.time); }) {
            coming = sensitivity.to(Numbers(2 * size, Scalar(0)), steps_ahead * trial.step);
        }
        const Numbers& speeds = norm_.lend_speeds(trial);
        Numbers floors(size);
        for (std::size_t i = 0; i < size; ++i) {
            Scalar driven = inherited[i] * gain(i, horizon);
            const Scalar forced = tolerance_ * coming[i] * gain(i, step);
            // Only a coordinate that is all but still beside what drives it is excused, and not by
            // more than the speeds in its group could give it.
            const bool is_quiet =
                allowed[size + i] <= static_cast<Scalar>(tolerance::distinct) * (driven + forced);
            driven = norm_.has_mass(i) ? std::min<Scalar>(driven, tolerance_ * speeds[i]) : driven;
            floors[i] = noise_gain_ * noise[i] * gain(i, step) +
                        (is_quiet ? Scalar(driven + forced) : Scalar(0));
        }
        Scalar error = norm_(trial, floors.data());
        if (error <= 1) {
            norm_.raise_floors(floors);
        }
        if (error <= 1 || !is_shortest) {
            return error;
        }
        const Numbers jumps = jumps_in_time(wrapped, trial, sensitivity);
        for (std::size_t i = 0; i < size; ++i) {
            floors[i] += noise_gain_ * jumps[i] * gain(i, step);
        }
        return across_jump(trial, noise, floors);
    }

    /// How far each acceleration jumps with the time alone within a step. It must be level on both
    /// sides, which tells a jump from a pole.
    template <class Wrapped>
    Numbers jumps_in_time(const Wrapped& wrapped, const TrialStep<Scalar>& trial,
                          const Sensitivity<Wrapped, Scalar>& before) const {
        Numbers jumps(norm_.size(), Scalar(0));
        if constexpr (requires { wrapped.time(trial.time); }) {
            const Sensitivity<Wrapped, Scalar> after(wrapped, trial.start, trial.time + trial.step,
                                                     seed_);
            const Numbers unchanged(2 * jumps.size(), Scalar(0));
            const Numbers behind = before.to(unchanged, -trial.step);
            const Numbers ahead = after.to(unchanged, trial.step);
            for (std::size_t i = 0; i < jumps.size(); ++i) {
                const Scalar jump = abs(after.acceleration()[i] - before.acceleration()[i]);
                if (is_finite(jump) &&
                    behind[i] + ahead[i] <= static_cast<Scalar>(tolerance::distinct) * jump) {
                    jumps[i] = jump;
                }
            }
        }
        return jumps;
    }

    /// The error of a step that cannot be shortened, as where a force jumps. The jump is then
    /// located as well as it can be, and passes if its error is negligible, or if it moves a body
    /// that was at rest a negligible time ago: sign u jumps twice where u rounds to 0 for a while.
    Scalar across_jump(const TrialStep<Scalar>& trial, const Numbers& noise, Numbers floors) {
        const Numbers& speeds = norm_.lend_speeds(trial);
        const auto negligible = static_cast<Scalar>(tolerance::negligible);
        const Scalar elapsed = abs(trial.time - first_time_);
        for (std::size_t i = 0; i < floors.size(); ++i) {
            if (norm_.peak_speed(i) <= noise[i] * elapsed) {
                rested_until_[i] = elapsed;
            }
            floors[i] += elapsed - rested_until_[i] <= negligible * elapsed
                             ? std::numeric_limits<Scalar>::infinity()
                             : Scalar(negligible * speeds[i]);
        }
        return norm_(trial, floors.data());
    }

    Scalar tolerance_;
    int order_;
    Scalar noise_gain_;
    int first_wait_;
    ErrorNorm<Scalar> norm_;
    Scalar first_time_ = 0;
    Scalar first_step_ = 0;
    /// For each coordinate, the time since the first step at which a jump last found it at rest.
    Numbers rested_until_;
    Scalar last_error_ = 0;
    Scalar last_step_ = 1;
    /// The number of steps between measurements, and that until the next one.
    int pause_ = 8;
    int wait_ = first_wait_;
    std::uint64_t seed_ = 0;
};

/// Gives the drivers the `ErrorControl` of routh's own steppers.
struct ControlAccess {
    template <class Stepper>
    static auto of(Stepper& stepper) -> decltype((stepper.control_)) {
        return stepper.control_;
    }
};

} // namespace routh::detail
