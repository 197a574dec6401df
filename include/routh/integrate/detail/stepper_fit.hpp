#pragma once

#include <routh/core/scalar.hpp>

#include <type_traits>

// Which systems a stepper takes, and how it finds the system in what Odeint hands to it.

namespace routh::detail {

/// Specialised for the steppers that take only some kinds of system. `check<System>()` stops the
/// compiler with the reason; its result's type says whether the system fits.
template <class Stepper>
struct StepperFit {
    template <class System>
    static std::true_type check();
};

/// The system in what Odeint hands to a stepper: itself, an adaptor, or `std::ref` of either.
template <class Wrapped>
const auto& unwrapped(const Wrapped& wrapped) {
    if constexpr (requires { wrapped.system(); }) {
        return wrapped.system();
    } else if constexpr (requires { wrapped.get(); }) {
        return unwrapped(wrapped.get());
    } else {
        return wrapped;
    }
}

/// The time at which to evaluate that system, for a time of the stepper's.
template <class Wrapped, Real Scalar>
Scalar system_time(const Wrapped& wrapped, const Scalar& time) {
    if constexpr (requires { wrapped.time(time); }) {
        return wrapped.time(time);
    } else {
        return time;
    }
}

/// −1 if the system's time runs against the stepper's, and otherwise 1.
template <Real Scalar, class Wrapped>
Scalar time_direction(const Wrapped& wrapped) {
    if constexpr (requires { wrapped.direction(); }) {
        return wrapped.direction();
    } else {
        return 1;
    }
}

} // namespace routh::detail
