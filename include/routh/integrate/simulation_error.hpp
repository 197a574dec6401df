#pragma once

#include <routh/core/error.hpp>
#include <routh/core/names.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>

#include <string>
#include <vector>

namespace routh {

/// A simulation that began and could not go on: the motion overflowed, or the steps became too
/// small or too many. An observer has by then had every sample before `time()`.
class SimulationError : public Error {
public:
    SimulationError(const std::string& message, double time) : Error(message), time_(time) {}

    /// Where the simulation stopped, in s.
    double time() const { return time_; }

private:
    double time_;
};

namespace detail {

template <Real Scalar, class... Parts>
[[noreturn]] void stop_at(const Scalar& time, Parts... cause) {
    throw SimulationError(text("the simulation stopped at t = ", time, ": ", cause...),
                          static_cast<double>(time));
}

/// Every sample passes this on its way to the user.
template <Real Scalar, int N>
void require_finite_sample(const State<Scalar, N>& state, const Scalar& time,
                           const std::vector<std::string>& names) {
    for (Index i = 0; i < state.q.size(); ++i) {
        if (!is_finite(state.q[i]) || !is_finite(state.v[i])) {
            stop_at(time, name_of(names, i),
                    " or its rate is no longer finite; shorten the run if the system is unstable, "
                    "or take smaller steps if the stepper is");
        }
    }
}

} // namespace detail
} // namespace routh
