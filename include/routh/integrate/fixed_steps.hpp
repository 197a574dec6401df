#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/integrate/segments.hpp>
#include <routh/integrate/simulation_error.hpp>
#include <routh/integrate/stepping.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// `Ode` with its time kept inside a segment.
template <MechanicalSystem System>
struct SegmentOde {
    using Scalar = typename System::Scalar;

    const System& system() const { return equations.system(); }
    Scalar time(const Scalar& now) const { return segment->inside(now); }

    template <class X, class Rate>
    EIGEN_ALWAYS_INLINE void operator()(const X& x, Rate& rate, const Scalar& now) const {
        equations(x, rate, time(now));
    }

    template <class X, class Rate>
    void operator()(const X& q, const X& v, Rate& acceleration, const Scalar& now) const {
        equations(q, v, acceleration, time(now));
    }

    template <class X, class Rate>
    void operator()(const X& q, Rate& acceleration) const {
        equations(q, acceleration);
    }

    Ode<const System&> equations;
    const Segment<Scalar>* segment;
};

/// Drives a stepper without error control from sample to sample, stopping at breakpoints too.
template <OdeintStepper Stepper, MechanicalSystem System, Real Scalar, class Observer>
void take_fixed_steps(Stepping<Stepper>& method, const System& system, StateOf<System> state,
                      const TimeGrid<Scalar>& grid, Observer& observer) {
    const double needed = static_cast<double>(abs(grid.last() - grid.first())) / method.max_step;
    if (needed > static_cast<double>(method.max_steps) + static_cast<double>(grid.size())) {
        fail("max_step ", method.max_step, " needs ", ceil(needed), " steps, and max_steps is ",
             method.max_steps, "; raise one of them");
    }
    const std::vector<Scalar>& breakpoints = system.breakpoints();
    const std::vector<std::string>& names = system.names();
    auto x = to_stepper_state<typename Stepper::state_type>(state);
    prepare(method.stepper, x);

    Scalar time = grid.first();
    Scalar previous_step = 0;
    Segment<Scalar> segment(time, grid.last(), breakpoints);
    const SegmentOde<System> equations{ode(system), &segment};
    const bool forward = grid.first() < grid.last();
    observer(state, time);

    for (std::size_t sample = 1; sample < grid.size(); ++sample) {
        const Scalar target = grid.time(sample);
        while (time != target) {
            if (time == segment.end()) {
                segment = Segment<Scalar>(time, grid.last(), breakpoints);
                forget_history(method.stepper);
            }
            const Scalar stop =
                forward ? std::min(target, segment.end()) : std::max(target, segment.end());
            const double ratio = static_cast<double>(abs(stop - time)) / method.max_step;
            const auto count = ratio <= 1 ? 1 : static_cast<std::size_t>(ceil(ratio * (1 - 1e-9)));
            const Scalar step = count == 1 ? Scalar(stop - time)
                                           : Scalar((stop - time) / static_cast<Scalar>(count));
            // A multistep method's history holds for one step size only.
            if (abs(step - previous_step) > 4 * epsilon<Scalar>() * (abs(time) + abs(stop))) {
                forget_history(method.stepper);
            }
            for (std::size_t k = 0; k < count; ++k) {
                method.stepper.do_step(equations, x, Scalar(time + static_cast<Scalar>(k) * step),
                                       step);
            }
            previous_step = step;
            time = stop;
        }
        read_stepper_state(x, state);
        require_finite_sample(state, time, names);
        observer(state, time);
    }
}

} // namespace routh::detail
