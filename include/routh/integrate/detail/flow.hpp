#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>

#include <functional>
#include <memory>

namespace routh::detail {

/// A method at work on a system, one step at a time. All times are elapsed ones.
template <Real Scalar>
struct Flow {
    /// Takes a step toward the next sample, and returns the time reached. Only a dense method goes
    /// past the sample.
    std::function<Scalar(Scalar)> step;
    /// The state at a time within the last step.
    std::function<void(Scalar, State<Scalar>&)> read;
    /// Goes on from another state. The flag says that it is a jump, which voids a stepper's
    /// history.
    std::function<void(const State<Scalar>&, Scalar, bool)> resume;
    /// Whether `read` costs little.
    bool is_dense = false;
};

/// The flow of `ControlledSteps` or `EvenSteps`. Without dense output, a copy takes the last
/// step again, as far as it is asked to.
template <class Steps, Real Scalar, int N>
Flow<Scalar> flow_of(const Steps& steps, const State<Scalar, N>& start) {
    struct Shared {
        Steps steps;
        State<Scalar> before;
        Scalar began = 0;
    };
    const auto shared = std::make_shared<Shared>(Shared{steps, {}});
    copy_state(start, shared->before);
    const auto step = [shared](Scalar target) {
        shared->began = shared->steps.elapsed();
        shared->steps.read(shared->began, shared->before);
        shared->steps.step(target);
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
