#pragma once

#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/affine_steps.hpp>
#include <routh/integrate/detail/blow_up.hpp>
#include <routh/integrate/detail/multistep.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/integrate/detail/stepper_state.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/integrate/stepping.hpp>

#include <algorithm>
#include <array>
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

template <OdeintStepper Stepper, Real Scalar>
void require_few_steps(const Stepping<Stepper>& method, const TimeGrid<Scalar>& grid) {
    const double needed = static_cast<double>(abs(grid.last() - grid.first())) / method.max_step;
    if (needed > static_cast<double>(method.max_steps) + static_cast<double>(grid.size())) {
        fail("max_step ", method.max_step, " needs ", ceil(needed), " steps, and max_steps is ",
             method.max_steps, "; raise one of them");
    }
}

/// Into how many even steps a length of time is divided.
template <Real Scalar>
std::size_t count_steps(const Scalar& length, double max_step) {
    const double ratio = static_cast<double>(abs(length)) / max_step;
    return ratio <= 1 ? 1 : static_cast<std::size_t>(ceil(ratio * (1 - 1e-9)));
}

/// Takes steps without error control. It remembers where the last two began, so that if the
/// equations fail it can tell whether the steps are the true cause.
template <OdeintStepper Stepper, Real Scalar>
class StepTaker {
public:
    using X = typename Stepper::state_type;

    explicit StepTaker(const X& x) : starts_{x, x} {}

    template <MechanicalSystem System>
    EIGEN_ALWAYS_INLINE void operator()(Stepper& stepper, const SegmentOde<System>& equations, X& x,
                                        const Scalar& time, const Scalar& step) {
        // routh's own steppers have no algebra, and tell the cause themselves.
        if constexpr (requires { typename Stepper::algebra_type; }) {
            X& start = starts_[++count_ % 2];
            start = x;
            try {
                take_step(stepper, equations, x, start, time, step);
            } catch (const SimulationError&) {
                look_back(equations, time, step);
                throw;
            }
        } else {
            stepper.do_step(equations, x, time, step);
        }
    }

private:
    template <MechanicalSystem System>
    void look_back(const SegmentOde<System>& equations, Scalar time, const Scalar& step) const {
        State<Scalar> state;
        state.q.resize(equations.system().size());
        state.v.resize(equations.system().size());
        for (std::size_t back = 0; back < std::min<std::size_t>(count_, 2); ++back, time -= step) {
            read_stepper_state(starts_[(count_ - back) % 2], state);
            stop_if_blown_up(equations.system(), state, equations.time(time), step);
        }
    }

    std::array<X, 2> starts_;
    std::size_t count_ = 0;
};

/// Drives a stepper without error control from sample to sample, stopping at breakpoints too.
template <OdeintStepper Stepper, MechanicalSystem System, Real Scalar, class Observer>
void take_fixed_steps(Stepping<Stepper>& method, const System& system, StateOf<System> state,
                      const TimeGrid<Scalar>& grid, Observer& observer) {
    require_few_steps(method, grid);
    const std::vector<Scalar> breakpoints = breakpoints_of(system);
    const std::vector<std::string>& names = system.names();
    auto x = to_stepper_state<typename Stepper::state_type>(state);
    StepTaker<Stepper, Scalar> take(x);
    prepare(method.stepper, x);

    Scalar time = grid.first();
    Scalar previous_step = 0;
    Segment<Scalar> segment(time, grid.last(), breakpoints);
    const SegmentOde<System> equations{ode(system), &segment};
    const bool forward = grid.first() < grid.last();
    observer(state, time);

    std::size_t done = 0;
    if constexpr (StepsAffinely<Stepper, System>) {
        // A spacing may exceed the span, and then need more steps than can be counted.
        if (last_even_sample(grid) > 0) {
            const std::size_t count = count_steps(grid.step(), method.max_step);
            done = take_affine_steps(system, state, grid, count, observer);
            write_stepper_state(state, x);
            time = grid.time(done);
        }
    }
    for (std::size_t sample = done + 1; sample < grid.size(); ++sample) {
        const Scalar target = grid.time(sample);
        while (time != target) {
            if (time == segment.end()) {
                segment = Segment<Scalar>(time, grid.last(), breakpoints);
                forget_history(method.stepper);
            }
            const Scalar stop =
                forward ? std::min(target, segment.end()) : std::max(target, segment.end());
            const std::size_t count = count_steps<Scalar>(stop - time, method.max_step);
            const Scalar step = count == 1 ? Scalar(stop - time)
                                           : Scalar((stop - time) / static_cast<Scalar>(count));
            // A multistep method's history holds for one step size only.
            if (abs(step - previous_step) > 4 * epsilon<Scalar>() * (abs(time) + abs(stop))) {
                forget_history(method.stepper);
            }
            for (std::size_t k = 0; k < count; ++k) {
                take(method.stepper, equations, x, time + static_cast<Scalar>(k) * step, step);
            }
            previous_step = step;
            time = stop;
        }
        read_stepper_state(x, state);
        require_finite_sample(state, time, names);
        observer(state, time);
    }
}

/// Fixed steps like those of `take_fixed_steps`, taken one at a time for a `Flow`.
template <OdeintStepper Stepper, MechanicalSystem System, Real Scalar = typename System::Scalar>
class EvenSteps {
public:
    static constexpr bool is_dense = false;

    EvenSteps(const Stepping<Stepper>& method, const System& system, const StateOf<System>& start,
              const TimeGrid<Scalar>& grid)
        : method_(method), system_(&system), grid_(grid), breakpoints_(breakpoints_of(system)),
          segment_(grid.first(), grid.last(), breakpoints_),
          x_(to_stepper_state<typename Stepper::state_type>(start)), take_(x_),
          usual_(abs(grid.step()) /
                 static_cast<Scalar>(count_steps(grid.step(), method.max_step))) {
        require_few_steps(method, grid);
        prepare(method_.stepper, x_);
    }

    Scalar elapsed() const { return elapsed_; }

    void step(const Scalar& target) {
        while (elapsed_ >= elapsed_at(grid_, segment_.end())) {
            segment_ = Segment<Scalar>(segment_.end(), grid_.last(), breakpoints_);
            previous_ = 0;
        }
        const Scalar stop = std::min(target, elapsed_at(grid_, segment_.end()));
        const std::size_t count = count_steps<Scalar>(stop - elapsed_, method_.max_step);
        Scalar length = (stop - elapsed_) / static_cast<Scalar>(count);
        // Steppers cache their work for one exact step size, so remove differences of rounding.
        if (abs(length - usual_) <= 8 * epsilon<Scalar>() * (abs(grid_.first()) + stop)) {
            length = usual_;
        }
        if (length != previous_) {
            forget_history(method_.stepper);
        }
        take_(method_.stepper, SegmentOde<System>{ode(*system_), &segment_}, x_,
              time_at(grid_, elapsed_), grid_.step() < 0 ? Scalar(-length) : length);
        previous_ = length;
        elapsed_ = count == 1 ? stop : Scalar(elapsed_ + length);
    }

    void read(const Scalar& /*elapsed*/, State<Scalar>& state) const {
        read_stepper_state(x_, state);
    }

    void resume(const State<Scalar>& state, const Scalar& elapsed, bool is_jump) {
        write_stepper_state(state, x_);
        elapsed_ = elapsed;
        if (is_jump) {
            previous_ = 0;
        }
    }

private:
    Stepping<Stepper> method_;
    const System* system_;
    TimeGrid<Scalar> grid_;
    std::vector<Scalar> breakpoints_;
    Segment<Scalar> segment_;
    typename Stepper::state_type x_;
    StepTaker<Stepper, Scalar> take_;
    Scalar usual_;
    Scalar previous_ = 0;
    Scalar elapsed_ = 0;
};

} // namespace routh::detail
