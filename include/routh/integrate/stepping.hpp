#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/integrate/ode.hpp>

#include <cstddef>
#include <limits>

namespace routh {

/// A stepper in Odeint's sense: plain, controlled or with dense output.
template <class Stepper>
concept OdeintStepper = requires {
    typename Stepper::stepper_category;
    typename Stepper::state_type;
    typename Stepper::time_type;
};

/// How many steps a simulation may take beyond one for each sample, unless told otherwise. Past
/// that it throws `SimulationError`, so that a stiff problem cannot pass for a hang.
inline constexpr std::size_t default_max_steps = 10'000'000;

/// An Odeint stepper with limits, as a method for `simulate`. `Stepping{rk4, 1e-4}` divides each
/// interval of the grid evenly into steps of at most 0.1 ms.
template <OdeintStepper Stepper>
struct Stepping {
    Stepper stepper;
    /// The longest step, in s. If it is not set, a controlled stepper keeps below the grid's
    /// spacing and a hundredth of its span.
    double max_step = std::numeric_limits<double>::infinity();
    /// The most steps beyond one for each sample.
    std::size_t max_steps = default_max_steps;
};

template <OdeintStepper Stepper, class... Limits>
Stepping(Stepper, Limits...) -> Stepping<Stepper>;

} // namespace routh

#include <routh/detail/epilogue.hpp>
