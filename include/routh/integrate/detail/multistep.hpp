#pragma once

#include <routh/core/scalar.hpp>
#include <routh/integrate/detail/stepper_copies.hpp>
#include <routh/integrate/stepping.hpp>

#include <cstddef>

// Odeint's multistep and extrapolation steppers need help to reach their order.

namespace routh::detail {

/// The stepper that starts an `adams_bashforth` by default, and has that one's order.
template <class Predictor>
struct DefaultStarter;

template <template <std::size_t, class...> class Predictor, std::size_t Steps, class State,
          class Value, class Deriv, class Time, class Algebra, class Operations, class Resizer,
          class Starter>
struct DefaultStarter<
    Predictor<Steps, State, Value, Deriv, Time, Algebra, Operations, Resizer, Starter>> {
    using Type = typename Predictor<Steps, State, Value, Deriv, Time, Algebra, Operations,
                                    Resizer>::initializing_stepper_type;

    /// A multistep method with the same arguments, but for this starter.
    template <template <std::size_t, class...> class Method>
    using Starting = Method<Steps, State, Value, Deriv, Time, Algebra, Operations, Resizer, Type>;
};

ROUTH_DETAIL_BEGIN_STEPPER_COPIES

/// A copy of a method that is started to its own order.
template <OdeintStepper Stepper>
Stepping<Stepper> started_in_order(const Stepping<Stepper>& method) {
    return method;
}

/// `adams_bashforth_moulton` is started by `runge_kutta4`, whose few steps limit its order to 5.
template <template <std::size_t, class...> class Method, std::size_t Steps, class... Rest>
requires(Method<Steps, Rest...>::adams_bashforth_type::initializing_stepper_type::order_value + 1U <
         Steps) auto started_in_order(const Stepping<Method<Steps, Rest...>>& method) {
    using Starter = DefaultStarter<typename Method<Steps, Rest...>::adams_bashforth_type>;
    return Stepping<typename Starter::template Starting<Method>>{
        {}, method.max_step, method.max_steps};
}

ROUTH_DETAIL_END_STEPPER_COPIES

/// `extrapolation_stepper`, or a method that it may start. Its in-place `do_step` writes the first
/// column of its table over x, and then reads x for the others.
template <class Stepper>
concept OverwritesItsInput = requires {
    typename Stepper::midpoint_stepper_type;
}
|| requires {
    typename Stepper::initializing_stepper_type;
};

/// `adaptive_adams_bashforth_moulton`, which gains one order with each step after a start.
template <class Stepper>
concept RaisesItsOrder = requires(Stepper stepper) {
    stepper.coeff().m_steps_init;
};

/// One step of a stepper without error control, in place. `start` is a copy of x.
template <OdeintStepper Stepper, class Equations, class X, Real Scalar>
EIGEN_ALWAYS_INLINE void take_step(Stepper& stepper, const Equations& equations, X& x,
                                   [[maybe_unused]] const X& start, const Scalar& time,
                                   const Scalar& step) {
    if constexpr (OverwritesItsInput<Stepper>) {
        stepper.do_step(equations, start, time, x, step);
    } else if constexpr (RaisesItsOrder<Stepper>) {
        // The first step is taken in parts that double, so that those of low order are short.
        constexpr int parts_of_first_step = 4096;
        Scalar done = 0;
        Scalar part = stepper.coeff().m_steps_init == 1 ? Scalar(step / parts_of_first_step) : step;
        for (; abs(done) < abs(step); part = done) {
            stepper.do_step(equations, x, Scalar(time + done), part);
            done += part;
        }
    } else {
        stepper.do_step(equations, x, time, step);
    }
}

} // namespace routh::detail
