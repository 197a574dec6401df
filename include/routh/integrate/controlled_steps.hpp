#pragma once

#include <routh/core/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/integrate/segments.hpp>
#include <routh/integrate/simulation_error.hpp>
#include <routh/integrate/stepping.hpp>

#include <boost/numeric/odeint/stepper/controlled_step_result.hpp>
#include <boost/numeric/odeint/util/odeint_error.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Abandons a trial step. Odeint's error test would accept one that met a NaN.
struct NonFiniteTrial : std::exception {};

/// Drives a controlled or dense-output stepper over a grid.
///
/// The stepper sees the elapsed time |t − first|, which always grows: Odeint's step limits and its
/// Bulirsch-Stoer control mishandle negative steps.
template <OdeintStepper Stepper, MechanicalSystem System>
class ControlledSteps {
public:
    using Scalar = typename System::Scalar;

    ControlledSteps(Stepping<Stepper> method, const System& system, const StateOf<System>& start,
                    const TimeGrid<Scalar>& grid, const Scalar& first_step)
        : method_(std::move(method)), system_(&system), grid_(grid), names_(system.names()),
          breakpoints_(system.breakpoints()), segment_(grid.first(), grid.last(), breakpoints_),
          state_(start), x_(to_stepper_state<X>(start)), interpolated_(x_), step_(first_step),
          longest_step_(static_cast<Scalar>(method_.max_step)) {
        // Where nothing moves, steps would grow until they passed over a forcing unseen.
        if (system.depends_on_time() && !is_finite(longest_step_)) {
            longest_step_ = abs(grid.step());
        }
        prepare(method_.stepper, x_);
    }

    template <class Observer>
    void run(Observer& observer) {
        observer(state_, grid_.first());
        for (std::size_t sample = 1; sample < grid_.size(); ++sample) {
            const Scalar time = grid_.time(sample);
            const Scalar target = elapsed_at(time);
            while (elapsed_ < target) {
                if (++steps_ > sample && steps_ - sample > method_.max_steps) {
                    stop_at(time_at(elapsed_), "max_steps (", method_.max_steps,
                            ") is used up, at a step of ", step_,
                            "; raise it, or loosen the tolerance. A stiff linear system is best "
                            "left to the default, exact method");
                }
                attempt_step(target);
            }
            read_sample(target);
            require_finite_sample(state_, time, names_);
            observer(state_, time);
        }
    }

private:
    using X = typename Stepper::state_type;

    Scalar elapsed_at(const Scalar& time) const { return abs(time - grid_.first()); }

    Scalar time_at(const Scalar& elapsed) const {
        return grid_.step() > 0 ? Scalar(grid_.first() + elapsed) : Scalar(grid_.first() - elapsed);
    }

    auto equations() const {
        return [this](const auto& x, auto& rate, const Scalar& elapsed) {
            ode (*system_)(x, rate, segment_.inside(time_at(elapsed)));
            if (!all_finite(rate)) {
                throw NonFiniteTrial{};
            }
            if (grid_.step() < 0) {
                for (Scalar& entry : rate) {
                    entry = -entry;
                }
            }
        };
    }

    void restart() {
        forget_history(method_.stepper);
        restarted_ = true;
    }

    void attempt_step(const Scalar& target) {
        while (elapsed_ >= elapsed_at(segment_.end())) {
            segment_ = Segment<Scalar>(segment_.end(), grid_.last(), breakpoints_);
            restart();
        }
        const Scalar end = elapsed_at(segment_.end());
        const Scalar stop = DenseStepper<Stepper> ? end : std::min(end, target);
        step_ = std::min(step_, longest_step_);
        if (step_ < 0) {
            fail("the stepper's max_dt is negative; give a positive one, for backward runs too");
        }
        if (!(elapsed_ + step_ > elapsed_)) {
            stop_at(time_at(elapsed_),
                    "the step has shrunk to nothing, because the motion overflows or a force is "
                    "undefined or jumps there; shorten the run, list the jump as a breakpoint, or "
                    "loosen the tolerance");
        }
        const Scalar step = std::min<Scalar>(step_, stop - elapsed_);
        try {
            advance(step);
        } catch (const NonFiniteTrial&) {
            retreat(step);
        } catch (const odeint::step_adjustment_error&) {
            retreat(step);
        }
        if (stop - elapsed_ <= 2 * epsilon<Scalar>() * stop) {
            elapsed_ = stop;
        }
    }

    void retreat(const Scalar& failed_step) {
        step_ = failed_step / 4;
        restart();
    }

    void advance(const Scalar& step) {
        Stepper& stepper = method_.stepper;
        if constexpr (DenseStepper<Stepper>) {
            if (restarted_ || step != stepper.current_time_step()) {
                stepper.initialize(x_, elapsed_, step);
            }
            stepper.do_step(equations());
            x_ = stepper.current_state();
            elapsed_ = stepper.current_time();
            step_ = next_step(step, stepper.current_time_step());
        } else {
            Scalar suggested = step;
            const bool taken =
                stepper.try_step(equations(), x_, elapsed_, suggested) == odeint::success;
            step_ = taken ? next_step(step, suggested) : suggested;
        }
        restarted_ = false;
    }

    /// A step that was cut short to land on a sample says nothing against the longer one.
    Scalar next_step(const Scalar& taken, const Scalar& suggested) const {
        return taken < step_ && suggested >= taken ? std::max(step_, suggested) : suggested;
    }

    void read_sample(const Scalar& target) {
        if constexpr (DenseStepper<Stepper>) {
            if (target < elapsed_) {
                method_.stepper.calc_state(target, interpolated_);
                read_stepper_state(interpolated_, state_);
                return;
            }
        }
        read_stepper_state(x_, state_);
    }

    Stepping<Stepper> method_;
    const System* system_;
    TimeGrid<Scalar> grid_;
    std::vector<std::string> names_;
    std::vector<Scalar> breakpoints_;
    Segment<Scalar> segment_;
    StateOf<System> state_;
    X x_;
    X interpolated_;
    Scalar step_;
    Scalar longest_step_;
    Scalar elapsed_ = 0;
    std::size_t steps_ = 0;
    bool restarted_ = true;
};

} // namespace routh::detail
