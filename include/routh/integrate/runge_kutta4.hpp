#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/detail/odeint_steppers.hpp>
#include <routh/integrate/detail/flow.hpp>
#include <routh/integrate/detail/stepper_copies.hpp>
#include <routh/integrate/method.hpp>
#include <routh/integrate/stepping.hpp>

#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include <cstddef>
#include <limits>

namespace routh {

/// The classical Runge-Kutta method of fourth order, which has no error control. `simulate` treats
/// it as Odeint's `runge_kutta4`, and `sweep_motions` takes the same steps for several cases at
/// once.
struct RungeKutta4 {
    /// The longest step, in s. Each interval of the grid is divided evenly.
    double max_step = std::numeric_limits<double>::infinity();
    /// The most steps beyond one for each sample.
    std::size_t max_steps = default_max_steps;
};

namespace detail {

ROUTH_DETAIL_BEGIN_STEPPER_COPIES

template <>
struct Driver<RungeKutta4> {
    static constexpr bool is_method = true;

    template <class System, class Scalar = typename System::Scalar>
    using Steps =
        Stepping<odeint::runge_kutta4<PhaseVector<Scalar, System::size_at_compile_time>, Scalar>>;

    template <MechanicalSystem System, Real Scalar, class Observer>
    static void run(const RungeKutta4& method, const System& system, const StateOf<System>& start,
                    const TimeGrid<Scalar>& grid, Observer& observer) {
        Driver<Steps<System>>::run({{}, method.max_step, method.max_steps}, system, start, grid,
                                   observer);
    }

    template <MechanicalSystem System, Real Scalar>
    static Flow<Scalar> flow(const RungeKutta4& method, const System& system,
                             const StateOf<System>& start, const TimeGrid<Scalar>& grid) {
        return Driver<Steps<System>>::flow({{}, method.max_step, method.max_steps}, system, start,
                                           grid);
    }
};

ROUTH_DETAIL_END_STEPPER_COPIES

} // namespace detail
} // namespace routh

#include <routh/detail/epilogue.hpp>
