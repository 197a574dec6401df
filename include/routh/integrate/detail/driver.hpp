#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/adaptive.hpp>
#include <routh/integrate/detail/controlled_steps.hpp>
#include <routh/integrate/detail/dormand_prince.hpp>
#include <routh/integrate/detail/fixed_steps.hpp>
#include <routh/integrate/detail/flow.hpp>
#include <routh/integrate/detail/multistep.hpp>
#include <routh/integrate/detail/stepper_copies.hpp>
#include <routh/integrate/detail/stepper_fit.hpp>
#include <routh/integrate/detail/stepper_state.hpp>
#include <routh/integrate/stepping.hpp>

#include <concepts>
#include <type_traits>

namespace routh::detail {

/// Specialised for each method, with `run(method, system, start, grid, observer)`, and
/// `flow(method, system, start, grid)` for a motion with events or constraints. A method that takes
/// only some kinds of system also has `is_selective`, and `check<System>()` as in `StepperFit`.
template <class Method>
struct Driver {
    static constexpr bool is_method = false;
};

/// Whether a method can integrate a kind of system. If not, `check` has failed a static_assert with
/// the reason, and callers skip their code so that no further errors follow.
template <class Method, class System>
constexpr bool method_fits() {
    if constexpr (requires { Driver<Method>::is_selective; }) {
        return decltype(Driver<Method>::template check<System>())::value;
    } else {
        return true;
    }
}

/// Controlled Runge-Kutta-Fehlberg 7(8). Its two orders integrate a function of time alone with
/// the same weights, so it estimates no error for a forcing.
template <class Stepper>
concept ControlledFehlberg = Stepper::stepper_type::stepper_order_value == 8 &&
                             Stepper::stepper_type::error_order_value == 7;

ROUTH_DETAIL_BEGIN_STEPPER_COPIES

template <OdeintStepper Stepper>
struct Driver<Stepping<Stepper>> {
    static constexpr bool is_method = true;
    static constexpr bool is_selective = true;

    template <class System>
    static auto check() {
        constexpr bool has_scalar =
            std::same_as<typename Stepper::time_type, typename System::Scalar>;
        constexpr bool is_implicit = requires {
            typename Stepper::matrix_type;
        };
        static_assert(has_scalar, "routh: give the stepper the system's scalar as its value type, "
                                  "as in runge_kutta4<PhaseVector<float>, float>");
        static_assert(
            !has_scalar || !is_implicit,
            "routh: Odeint's implicit steppers take only uBLAS states and lose their order under "
            "forcing; for a stiff linear system use the default, exact method");
        if constexpr (has_scalar && !is_implicit) {
            return decltype(StepperFit<Stepper>::template check<System>()){};
        } else {
            return std::false_type{};
        }
    }

    template <MechanicalSystem System, Real Scalar, class Observer>
    static void run(const Stepping<Stepper>& method, const System& system,
                    const StateOf<System>& start, const TimeGrid<Scalar>& grid, Observer& observer,
                    int first_step_divisor = 1) {
        require_suitable(method, system);
        if constexpr (DenseStepper<Stepper> || ControlledStepper<Stepper>) {
            const Scalar first_step = abs(grid.step()) / static_cast<Scalar>(first_step_divisor);
            ControlledSteps<Stepper, System>(method, system, start, grid, first_step).run(observer);
        } else {
            auto copy = started_in_order(method);
            take_fixed_steps(copy, system, start, grid, observer);
        }
    }

    template <MechanicalSystem System, Real Scalar>
    static Flow<Scalar> flow(const Stepping<Stepper>& method, const System& system,
                             const StateOf<System>& start, const TimeGrid<Scalar>& grid,
                             int first_step_divisor = 1) {
        require_suitable(method, system);
        if constexpr (DenseStepper<Stepper> || ControlledStepper<Stepper>) {
            const Scalar first_step = abs(grid.step()) / static_cast<Scalar>(first_step_divisor);
            return flow_of(
                ControlledSteps<Stepper, System>(method, system, start, grid, first_step), start);
        } else {
            return flow_of(EvenSteps(started_in_order(method), system, start, grid), start);
        }
    }

    template <MechanicalSystem System>
    static void require_suitable(const Stepping<Stepper>& method, const System& system) {
        if (!(method.max_step > 0)) {
            fail("max_step is ", method.max_step, "; give a positive number");
        }
        if (ControlledFehlberg<Stepper> && system.depends_on_time()) {
            fail("the stepper is a controlled runge_kutta_fehlberg78, whose error estimate is "
                 "blind to a forcing; use runge_kutta_dopri5 or bulirsch_stoer");
        }
    }
};

template <OdeintStepper Stepper>
struct Driver<Stepper> : Driver<Stepping<Stepper>> {

    template <MechanicalSystem System, Real Scalar, class Observer>
    static void run(const Stepper& stepper, const System& system, const StateOf<System>& start,
                    const TimeGrid<Scalar>& grid, Observer& observer) {
        Driver<Stepping<Stepper>>::run({stepper}, system, start, grid, observer);
    }

    template <MechanicalSystem System, Real Scalar>
    static Flow<Scalar> flow(const Stepper& stepper, const System& system,
                             const StateOf<System>& start, const TimeGrid<Scalar>& grid) {
        return Driver<Stepping<Stepper>>::flow({stepper}, system, start, grid);
    }
};

template <>
struct Driver<Adaptive> {
    static constexpr bool is_method = true;

    template <class System>
    using Steps = Stepping<DormandPrince<typename System::Scalar, System::size_at_compile_time>>;

    template <MechanicalSystem System, Real Scalar, class Observer>
    static void run(const Adaptive& method, const System& system, const StateOf<System>& start,
                    const TimeGrid<Scalar>& grid, Observer& observer) {
        Driver<Steps<System>>::run({{method, start}, method.max_step, method.max_steps}, system,
                                   start, grid, observer, first_step_divisor);
    }

    template <MechanicalSystem System, Real Scalar>
    static Flow<Scalar> flow(const Adaptive& method, const System& system,
                             const StateOf<System>& start, const TimeGrid<Scalar>& grid) {
        return Driver<Steps<System>>::flow({{method, start}, method.max_step, method.max_steps},
                                           system, start, grid, first_step_divisor);
    }

    /// From rest the motion has no scale yet, so the first step is a short one.
    static constexpr int first_step_divisor = 1024;
};

ROUTH_DETAIL_END_STEPPER_COPIES

template <class System>
struct DefaultMethodOf {
    using Type = Adaptive;
};

template <class System>
requires requires {
    typename System::DefaultMethod;
}
struct DefaultMethodOf<System> {
    using Type = typename System::DefaultMethod;
};

} // namespace routh::detail
