#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>

#include <algorithm>
#include <functional>
#include <memory>

namespace routh::detail {

/// A type-erased stepper bound to a system, which takes one step at a time. All times are elapsed
/// ones, |t − first|.
template <Real Scalar>
struct Flow {
    /// `step(sample, limit)` takes a step toward the next sample, and returns the time reached.
    /// Only a dense method goes past the sample, and none past the limit.
    std::function<Scalar(Scalar, Scalar)> step;
    /// The state at a time within the last step.
    std::function<void(Scalar, State<Scalar>&)> read;
    /// Continues from a given state and time. The flag marks a discontinuity, after which the
    /// stepper's history is discarded.
    std::function<void(const State<Scalar>&, Scalar, bool)> resume;
    /// Whether `read` costs little.
    bool is_dense = false;
};

/// Wraps `ControlledSteps` or `EvenSteps` as a `Flow`. Without dense output, `read` integrates a
/// copy of the stepper from the start of the last step to the time asked for.
template <class Steps, Real Scalar, int N>
Flow<Scalar> flow_of(const Steps& steps, const State<Scalar, N>& start) {
    struct Shared {
        Steps steps;
        State<Scalar> before;
        Scalar began = 0;
    };
    const auto shared = std::make_shared<Shared>(Shared{steps, {}});
    copy_state(start, shared->before);
    const auto step = [shared](Scalar target, Scalar limit) {
        shared->began = shared->steps.elapsed();
        shared->steps.read(shared->began, shared->before);
        if constexpr (requires { shared->steps.end_steps_at(limit); }) {
            shared->steps.end_steps_at(limit);
        }
        shared->steps.step(std::min(target, limit));
        return shared->steps.elapsed();
    };
    const auto read = [shared](Scalar elapsed, State<Scalar>& state) {
        if constexpr (!Steps::is_dense) {
            if (elapsed < shared->steps.elapsed()) {
                Steps again = shared->steps;
                again.resume(shared->before, shared->began, true);
                while (again.elapsed() < elapsed) {
                    again.step(elapsed);
                }
                again.read(elapsed, state);
                return;
            }
        }
        shared->steps.read(elapsed, state);
    };
    const auto resume = [shared](const State<Scalar>& state, Scalar elapsed, bool is_jump) {
        shared->steps.resume(state, elapsed, is_jump);
    };
    return {step, read, resume, Steps::is_dense};
}

} // namespace routh::detail
