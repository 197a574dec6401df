#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/affine_blocks.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_exponential.hpp>

#include <algorithm>
#include <cstddef>

// On x' = A x + b a step of the classical Runge-Kutta method is a fixed affine map: the Taylor
// series of the exact step, cut off after h⁴.

namespace boost::numeric::odeint {

// Its header is slow to compile, and only a program that names the stepper needs it.
template <class State, class Value, class Deriv, class Time, class Algebra, class Operations,
          class Resizer>
class runge_kutta4; // NOLINT(readability-identifier-naming)

} // namespace boost::numeric::odeint

namespace routh::detail {

/// Whether a stepper is Odeint's `runge_kutta4` itself, with a tableau in the type `Scalar`.
template <class Stepper, class Scalar>
inline constexpr bool is_runge_kutta4 = false;

template <class X, class Scalar, class... Rest>
inline constexpr bool
    is_runge_kutta4<boost::numeric::odeint::runge_kutta4<X, Scalar, Rest...>, Scalar> = true;

/// Specialised, with `first_order`, for a system whose equations are x' = A x + b if it is not
/// forced.
template <class System>
struct AffineTerms {};

template <class Stepper, class System>
concept StepsAffinely = is_runge_kutta4<Stepper, typename System::Scalar> && requires {
    &AffineTerms<System>::first_order;
};

/// Shows the observer the samples after `state`, with `count` steps of RK4 from each to the next,
/// as far as `stream_blocks` goes. Returns the last one's index, and leaves it in `state`. That is
/// 0 if the system is large, forced or at rest, or the run short.
template <MechanicalSystem System, Real Scalar, class Observer>
std::size_t take_affine_steps(const System& system, StateOf<System>& state,
                              const TimeGrid<Scalar>& grid, std::size_t count, Observer& observer) {
    const Index size = system.size();
    if (size > most_tabulated_coordinates || system.depends_on_time() ||
        !system.breakpoints().empty() || !repays_blocks(count * last_even_sample(grid), size)) {
        return 0;
    }
    // Single steps keep an exact equilibrium, even an unstable one. The map's rounding would not.
    auto acceleration = state.v;
    accelerate(system, state.q.data(), state.v.data(), grid.first(), acceleration.data());
    if (all_zero(state.v) && all_zero(acceleration)) {
        return 0;
    }
    constexpr int order = 4;
    const Transition<Scalar> step = Transition<Scalar>::truncated(
        AffineTerms<System>::first_order(system), grid.step() / static_cast<Scalar>(count), order);
    Column<Scalar> x = zeros<Scalar>(2 * size);
    std::copy_n(state.q.data(), size, x.data());
    std::copy_n(state.v.data(), size, x.data() + size);
    const std::size_t done =
        stream_blocks(step.power(count), identity<Scalar>(size), x, state, grid, observer);
    std::copy_n(x.data(), size, state.q.data());
    std::copy_n(x.data() + size, size, state.v.data());
    return done;
}

} // namespace routh::detail
