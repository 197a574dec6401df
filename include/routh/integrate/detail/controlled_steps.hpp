#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/system.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/error_control.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/integrate/detail/step_hints.hpp>
#include <routh/integrate/detail/stepper_state.hpp>
#include <routh/integrate/ode.hpp>
#include <routh/integrate/stepping.hpp>

#include <boost/numeric/odeint/stepper/controlled_step_result.hpp>
#include <boost/numeric/odeint/util/odeint_error.hpp>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Abandons a trial step. Odeint's error test would accept one that met a NaN.
struct NonFiniteTrial : std::exception {};

/// `max_step` if that is finite. Without any limit, steps in free flight would grow until they
/// passed over a barrier or a forcing unseen.
template <Real Scalar>
Scalar longest_step_on(const TimeGrid<Scalar>& grid, const Scalar& max_step) {
    return is_finite(max_step)
               ? max_step
               : std::min<Scalar>(abs(grid.step()), abs(grid.last() - grid.first()) / 100);
}

/// Drives a controlled or dense-output stepper over a grid.
///
/// The stepper sees the elapsed time |t − first|, which always grows: Odeint's step limits and its
/// Bulirsch-Stoer control mishandle negative steps.
template <OdeintStepper Stepper, MechanicalSystem System>
class ControlledSteps {
public:
    using Scalar = typename System::Scalar;
    static constexpr bool is_dense = DenseStepper<Stepper>;

    ControlledSteps(Stepping<Stepper> method, const System& system, const StateOf<System>& start,
                    const TimeGrid<Scalar>& grid, const Scalar& first_step)
        : method_(std::move(method)), system_(&system), grid_(grid), names_(system.names()),
          breakpoints_(breakpoints_of(system)), segment_(grid.first(), grid.last(), breakpoints_),
          state_(start), x_(to_stepper_state<X>(start)), interpolated_(x_), before_(x_),
          step_(first_step),
          longest_step_(longest_step_on(grid, static_cast<Scalar>(method_.max_step))) {
        if constexpr (shows_features) {
            feature_check_ = HintsOf<System>::feature_check(system);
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
                attempt_step(target, sample);
            }
            read(target, state_);
            refusal_ = nullptr;
            require_finite_sample(state_, time, names_);
            observer(state_, time);
        }
    }

    // The next three members model the concept `Flow`.

    Scalar elapsed() const { return elapsed_; }

    void step(const Scalar& target) {
        const auto sample = static_cast<std::size_t>(Scalar(target / abs(grid_.step()) + 1));
        for (const Scalar began = elapsed_; elapsed_ == began;) {
            attempt_step(target, sample);
        }
    }

    template <int N>
    void read(const Scalar& target, State<Scalar, N>& state) {
        if constexpr (is_dense) {
            if (target < elapsed_) {
                method_.stepper.calc_state(target, interpolated_);
                read_stepper_state(interpolated_, state);
                return;
            }
        }
        read_stepper_state(x_, state);
    }

    void resume(const State<Scalar>& state, const Scalar& elapsed, bool is_jump) {
        write_stepper_state(state, x_);
        elapsed_ = elapsed;
        restarted_ = true;
        if (is_jump) {
            refusal_ = nullptr;
            restart();
        }
    }

    /// Keeps the steps from passing an elapsed time. The step that ends there does not count toward
    /// `max_steps`.
    void end_steps_at(const Scalar& limit) {
        if (limit != limit_ && steps_ > 0) {
            --steps_;
        }
        limit_ = limit;
    }

private:
    using X = typename Stepper::state_type;
    static constexpr bool shows_features = requires { &HintsOf<System>::feature_check; };

    Scalar elapsed_at(const Scalar& time) const { return detail::elapsed_at(grid_, time); }
    Scalar time_at(const Scalar& elapsed) const { return detail::time_at(grid_, elapsed); }

    /// The Odeint system in elapsed time.
    struct Equations {
        template <class Given, class Rate>
        void operator()(const Given& x, Rate& rate, const Scalar& elapsed) const {
            ode(system())(x, rate, time(elapsed));
            if (!all_finite(rate)) {
                throw NonFiniteTrial{};
            }
            if (run->grid_.step() < 0) {
                for (Scalar& entry : rate) {
                    entry = -entry;
                }
            }
        }

        const System& system() const { return *run->system_; }
        Scalar time(const Scalar& elapsed) const {
            return run->segment_.inside(run->time_at(elapsed));
        }
        Scalar direction() const { return run->grid_.step() < 0 ? -1 : 1; }

        const ControlledSteps* run;
    };

    void restart() {
        forget_history(method_.stepper);
        restarted_ = true;
    }

    void attempt_step(const Scalar& target, std::size_t sample) {
        ++steps_;
        if (steps_ > sample && steps_ - sample > method_.max_steps) {
            give_up(text("max_steps (", method_.max_steps, ") is used up, at a step of ", step_,
                         ", most likely for"),
                    "raise it, loosen the tolerance, or if the system is stiff use Stiff (or Exact "
                    "if it is linear). A force such as sign(v) never settles: model it by "
                    "add_friction or with_friction");
        }
        while (elapsed_ >= elapsed_at(segment_.end())) {
            segment_ = Segment<Scalar>(segment_.end(), grid_.last(), breakpoints_);
            restart();
        }
        const Scalar end = std::min(elapsed_at(segment_.end()), limit_);
        const Scalar stop = DenseStepper<Stepper> ? end : std::min(end, target);
        step_ = std::min(step_, longest_step_);
        if (step_ < 0) {
            fail("the stepper's max_dt is negative; give a positive one, for backward runs too");
        }
        if (!(elapsed_ + step_ > elapsed_)) {
            if (refusal_) {
                std::rethrow_exception(refusal_);
            }
            give_up("the step has shrunk to nothing, most likely for",
                    "the motion or its mass matrix may be singular there, or a force may jump: "
                    "shorten the run, change coordinates, or list the jump as a breakpoint");
        }
        const Scalar step = std::min<Scalar>(step_, stop - elapsed_);
        has_met_nan_ = false;
        try {
            advance_with_care(step);
        } catch (const NonFiniteTrial&) {
            has_met_nan_ = true;
            retreat(step);
        } catch (const SimulationError&) {
            // A trial may stray where the equations fail, though the motion does not.
            refusal_ = std::current_exception();
            retreat(step);
        } catch (const odeint::step_adjustment_error&) {
            retreat(step);
        }
        if (stop - elapsed_ <= 2 * epsilon<Scalar>() * stop) {
            elapsed_ = stop;
        }
    }

    /// The coordinate that limits the step. Odeint's steppers do not tell, and for them it is the
    /// one with the largest acceleration.
    Index culprit() {
        if constexpr (requires { ControlAccess::of(method_.stepper); }) {
            if (!has_met_nan_) {
                return ControlAccess::of(method_.stepper).culprit();
            }
        }
        VectorOf<System> change = state_.v;
        accelerate(*system_, state_.q.data(), state_.v.data(), segment_.inside(time_at(elapsed_)),
                   change.data());
        Index largest = 0;
        for (Index i = 1; i < change.size(); ++i) {
            largest = !is_finite(change[i]) || abs(change[i]) > abs(change[largest]) ? i : largest;
        }
        return largest;
    }

    [[noreturn]] void give_up(const std::string& fault, const char* remedy) {
        read_stepper_state(x_, state_);
        stop_at(time_at(elapsed_), state_.q.data(), state_.v.data(), names_, {culprit()}, fault,
                remedy);
    }

    /// Rejects a step that failed, and retries with a quarter of it.
    void retreat(const Scalar& failed_step) {
        step_ = failed_step / 4;
        restart();
    }

    /// Advances, and takes the step back if it may have passed over a feature of the equations.
    void advance_with_care(const Scalar& step) {
        if constexpr (shows_features) {
            if (feature_check_) {
                const Scalar began = elapsed_;
                before_ = x_;
                advance(step);
                const auto end_of = [this](const X& x, const Scalar& elapsed) {
                    return StepEnd{x.data(), x.data() + system_->size(), time_at(elapsed)};
                };
                const Scalar part =
                    time_at(elapsed_) == time_at(began)
                        ? 1
                        : feature_check_(end_of(before_, began), end_of(x_, elapsed_));
                if (part < 1) {
                    step_ = part * (elapsed_ - began);
                    x_ = before_;
                    elapsed_ = began;
                    restart();
                }
                return;
            }
        }
        advance(step);
    }

    void advance(const Scalar& step) {
        Stepper& stepper = method_.stepper;
        if constexpr (DenseStepper<Stepper>) {
            if (restarted_ || step != stepper.current_time_step()) {
                stepper.initialize(x_, elapsed_, step);
            }
            stepper.do_step(Equations{this});
            x_ = stepper.current_state();
            elapsed_ = stepper.current_time();
            step_ = next_step(step, stepper.current_time_step());
        } else {
            Scalar suggested = step;
            const bool taken =
                stepper.try_step(Equations{this}, x_, elapsed_, suggested) == odeint::success;
            step_ = taken ? next_step(step, suggested) : suggested;
        }
        restarted_ = false;
    }

    /// The next step size. A step that was shortened to land on a sample does not reduce it.
    Scalar next_step(const Scalar& taken, const Scalar& suggested) const {
        return taken < step_ && suggested >= taken ? std::max(step_, suggested) : suggested;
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
    /// The start of the last step, if there is a `feature_check_`.
    X before_;
    FeatureCheck feature_check_;
    Scalar step_;
    Scalar longest_step_;
    Scalar elapsed_ = 0;
    Scalar limit_ = std::numeric_limits<Scalar>::infinity();
    std::size_t steps_ = 0;
    bool restarted_ = true;
    bool has_met_nan_ = false;
    /// What the system last threw at a trial step since the previous sample.
    std::exception_ptr refusal_;
};

} // namespace routh::detail
