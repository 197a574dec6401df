#pragma once

#include <routh/analysis/detail/periodic/column_errors.hpp>
#include <routh/analysis/detail/periodic/flow_request.hpp>
#include <routh/analysis/detail/periodic/saltation.hpp>
#include <routh/analysis/detail/periodic/stage_sinusoids.hpp>
#include <routh/analysis/detail/periodic/switches.hpp>
#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/scalar.hpp>
#include <routh/integrate/detail/dop853.hpp>
#include <routh/integrate/detail/error_control.hpp>
#include <routh/integrate/detail/stepper_state.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <exception>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// Carries an error past `ControlledSteps`, which would answer it with a shorter step.
struct FinalError : std::exception {
    explicit FinalError(std::exception_ptr given) : error(std::move(given)) {}

    std::exception_ptr error;
};

/// Steps of `Dop853` for a motion and its columns together, none of which lies across one of the
/// `Switches`. Each is approached by ever shorter steps, and passed by one of Euler's.
template <class... None>
class TangentSteps {
public:
    using Numbers = std::vector<double>;

    TangentSteps(Variations<None...>& equations, Saltation<None...>& saltation,
                 const FlowRequest& request)
        : y(equations.size()), end_time(request.time), equations_(&equations),
          saltation_(&saltation), switches_(equations, saltation),
          columns_(equations, request.tolerance), step_(y.size()), fifth_(y.size()),
          third_(y.size()), way_(request.duration < 0 ? -1 : 1),
          tiny_(1e-6 * std::abs(request.duration)) {}

    /// Goes on from a state. The columns are those of the last step's end, or of its start if that
    /// step is taken back.
    void initialize(const double* x, double elapsed, double length) {
        if (has_step_ && elapsed == began_) {
            y = step_.start;
            has_step_ = false;
        }
        std::copy_n(x, 2 * equations_->n, y.data());
        now = elapsed;
        next_length = length;
    }

    /// Goes on from `y` as it is, after a jump.
    void restart(double elapsed, double time) {
        now = elapsed;
        end_time = time;
        has_step_ = false;
        switches_.forget();
    }

    /// Takes one step, or none if its length falls below the rounding of the time. `clock` is the
    /// Odeint system of `ControlledSteps`.
    template <class Clock>
    void advance(const Clock& clock, ErrorControl<double>& control) {
        place_stages(clock, next_length);
        begin(equations_->stage_time(0));
        const double wanted = next_length;
        double length = wanted;
        double margin = 1.0 / 1024;
        bool is_cut = false;
        for (double most = 6; now + length > now;) {
            if (const double part = take_stages(clock, length); part < 1) {
                const double horizon = std::max(saltation_->horizon, length);
                if (part * length <
                    1e-8 * horizon + 64 * epsilon<double>() * std::abs(start_time_)) {
                    pass_switch(clock, part * length, wanted);
                    return;
                }
                length *= part * (1 - margin);
                margin = std::min(8 * margin, 0.5);
                is_cut = true;
                continue;
            }
            const double error = judge(clock, control, length, most == 1);
            const double factor =
                std::clamp(0.9 / std::sqrt(std::sqrt(std::sqrt(error))), 0.2, most);
            if (!(error <= 1)) {
                length *= is_finite(error) ? factor : 0.2;
                most = 1;
                is_cut = false;
                continue;
            }
            saltation_->horizon = std::max(saltation_->horizon, 4 * length);
            end_time = clock.time(now + length);
            if (const double part = find_dip(); part < 1) {
                length *= part;
                is_cut = true;
                continue;
            }
            finish(length);
            // An error estimate may pass through zero where the error does not, so two must agree.
            const double before = std::exchange(allowed_, is_cut ? wanted : length * factor);
            next_length = is_cut ? wanted : std::min(allowed_, before);
            if (switches_.size() > 0 && !is_cut) {
                switches_.calm();
                without_retry([this] { switches_.require_smooth_rest(y.data(), end_time); });
            }
            return;
        }
        next_length = length;
    }

    /// The first entries of y at an elapsed time within the last step.
    void read(double elapsed, std::size_t count, double* result) {
        if (!has_step_ || elapsed >= now) {
            std::copy_n(y.data(), count, result);
            return;
        }
        extend();
        step_.read((elapsed - began_) / std::abs(step_.length), count, result);
    }

    /// q'' at an elapsed time, from the slope of the last step's extension. Returns false if the
    /// time is not within a step, or that is so short that rounding would spoil its slope.
    bool read_accelerations(double elapsed, double* result) {
        const double length = std::abs(step_.length);
        if (!has_step_ || elapsed >= now || length < tiny_) {
            return false;
        }
        extend();
        for (std::size_t i = 0, n = equations_->n; i < n; ++i) {
            result[i] = step_.slope((elapsed - began_) / length, n + i);
        }
        return true;
    }

    /// Takes the columns of a y that was read at the very end of the last step across any switch
    /// that lies there.
    void settle(double* at, double elapsed, double time, bool counts_zero = true) {
        if (switches_.size() > 0 && has_step_ &&
            now - elapsed <= tolerance::negligible * saltation_->horizon) {
            switches_.arrive(at, time, elapsed, heading(), way_, counts_zero);
        }
    }

    /// y at the elapsed time `now`.
    Numbers y;
    double now = 0;
    /// The time at which the equations were taken there, which is on this side of a breakpoint.
    double end_time;
    double next_length = 0;
    /// The number of steps so far.
    std::size_t taken = 0;

private:
    static constexpr std::size_t last = Dop853<None...>::stage_count;

    template <class Action>
    static void without_retry(const Action& action) {
        try {
            action();
        } catch (const SimulationError&) {
            throw FinalError(std::current_exception());
        }
    }

    /// About x' at the end of the last step.
    const double* heading() { return step_.rate(is_straight_ ? 0 : last - 1); }

    template <class Clock>
    void place_stages(const Clock& clock, double length) {
        StageNumbers times;
        for (Index stage = 0; stage < times.size(); ++stage) {
            times[stage] = clock.time(now + step_.node(static_cast<std::size_t>(stage)) * length);
        }
        equations_->set_stage_times(times);
    }

    void take_stage(std::size_t stage, const double* at) {
        equations_->stage_rates(at, stage, step_.rate(stage));
    }

    void begin(double time) {
        const bool continues = std::exchange(has_step_, false);
        equations_->project(y.data(), time);
        if (continues && time != end_time) {
            saltation_->last_time = now;
            saltation_->last_delays.assign(equations_->count, 0);
        }
        if (switches_.size() > 0) {
            without_retry([&] { switches_.arrive(y.data(), time, now, heading(), way_); });
        }
        if (continues && is_extended_ && !is_straight_ && time == end_time && y == step_.end) {
            std::copy_n(step_.rate(last), y.size(), step_.rate(0));
        } else {
            take_stage(0, y.data());
        }
        step_.start = y;
        start_time_ = time;
        began_ = now;
        columns_.note(y.data());
    }

    void finish(double length) {
        y = step_.end;
        now += length;
        has_step_ = true;
        ++taken;
    }

    /// Returns 1, or the part of the step at which a switch seems to lie.
    template <class Clock>
    double take_stages(const Clock& clock, double length) {
        if (length != next_length) {
            place_stages(clock, length);
        }
        step_.length = way_ * length;
        is_extended_ = is_straight_ = false;
        for (std::size_t stage = 1; stage <= last; ++stage) {
            const double time = equations_->stage_time(stage);
            const double* const at = step_.argument(stage);
            if (switches_.size() > 0) {
                if (const double part = switches_.part_before(at, time); part < 1) {
                    return part * step_.node(stage);
                }
                if (step_.node(stage) == 0.6) {
                    const double* const values = switches_.values(at, time);
                    middle_.assign(values, values + switches_.size());
                }
            }
            if (stage < last) {
                take_stage(stage, at);
            }
        }
        return 1;
    }

    /// The error of a step relative to what is allowed. Rounding is only suspected in a retry.
    template <class Clock>
    double judge(const Clock& clock, ErrorControl<double>& control, double length, bool is_retry) {
        const std::size_t n = equations_->n;
        step_.estimate(fifth_.data(), third_.data());
        for (std::size_t i = 0; i < n; ++i) {
            const double share = std::sqrt(ColumnErrors<None...>::squared_share(
                std::abs(fifth_[i]) + 4 * length * std::abs(fifth_[n + i]),
                std::abs(third_[i]) + 4 * length * std::abs(third_[n + i])));
            fifth_[i] *= share;
            fifth_[n + i] *= share;
        }
        const double own = control(
            clock,
            {step_.start.data(), step_.rate(0) + n, step_.end.data(), fifth_.data(), now, length},
            [](std::size_t /*coordinate*/, double duration) { return duration; });
        if (!(own <= 1)) {
            return own;
        }
        const auto of_columns = [&] {
            return columns_(step_, fifth_.data(), third_.data(),
                            std::max(saltation_->horizon, 4 * length), length < tiny_);
        };
        if (const double error = of_columns();
            error <= 1 || !is_retry || equations_->parameters.empty()) {
            return std::max(own, error);
        }
        columns_.measure_floors(step_.start.data(), start_time_);
        return std::max(own, of_columns());
    }

    /// The time at a part of the last step.
    double time_at(double part) const { return start_time_ + part * (end_time - start_time_); }

    void extend() {
        if (!is_extended_) {
            take_stage(last, step_.end.data());
            for (std::size_t stage = last + 1; stage < 16; ++stage) {
                take_stage(stage, step_.argument(stage));
            }
            step_.extend();
            is_extended_ = true;
        }
    }

    /// Looks for a switching function that passes zero and returns between two stages, by a golden
    /// section search for its minimum. Returns the part of the step at which one does, or 1.
    double find_dip() {
        for (std::size_t i = 0; i < switches_.size(); ++i) {
            if (!switches_.may_dip(i, middle_[i],
                                   switches_.values(step_.end.data(), end_time)[i])) {
                continue;
            }
            extend();
            const auto height = [&](double part) {
                step_.read(part, 2 * equations_->n, third_.data());
                return switches_.side(i) * switches_.values(third_.data(), time_at(part))[i];
            };
            double best = 0.618;
            double lowest = height(best);
            for (double near = 1, far = 0; lowest >= 0 && std::abs(far - near) > 1e-8;) {
                const double trial = best + 0.382 * (far - best);
                if (const double value = height(trial); value < lowest) {
                    near = std::exchange(best, trial);
                    lowest = value;
                } else {
                    far = std::exchange(near, trial);
                }
            }
            if (lowest < 0) {
                return best;
            }
            step_.read(best, y.size(), third_.data());
            without_retry(
                [&] { switches_.require_clear(i, third_.data(), time_at(best), lowest); });
        }
        return 1;
    }

    /// Takes Euler's step to just past a switch that is about so far ahead.
    template <class Clock>
    void pass_switch(const Clock& clock, double guess, double wanted) {
        const auto is_past = [&](double length) {
            step_.length = way_ * length;
            step_.go_straight();
            return switches_.part_before(step_.end.data(), clock.time(now + length)) < 1;
        };
        const double blur = 4 * epsilon<double>() * (std::abs(start_time_) + now + wanted);
        const double most =
            std::min(wanted, 1e-6 * std::max(saltation_->horizon, wanted) + 64 * blur);
        double near = 0;
        double far = std::min(guess + blur, most);
        while (far < most && !is_past(far)) {
            near = std::exchange(far, std::min(2 * far, most));
        }
        while (far - near > blur) {
            const double middle = (near + far) / 2;
            (is_past(middle) ? far : near) = middle;
        }
        far = std::min(far + 4 * blur, most);
        is_past(far);
        is_extended_ = is_straight_ = true;
        saltation_->horizon = std::max(saltation_->horizon, wanted);
        end_time = clock.time(now + far);
        finish(far);
    }

    Variations<None...>* equations_;
    Saltation<None...>* saltation_;
    Switches<None...> switches_;
    ColumnErrors<None...> columns_;
    Dop853<None...> step_;
    Numbers fifth_;
    Numbers third_;
    /// The switching functions at 0.6 of the step.
    Numbers middle_;
    /// −1 in a run backward.
    double way_;
    double tiny_;
    /// The length that the last step's error allowed.
    double allowed_ = std::numeric_limits<double>::infinity();
    /// The last step's start, as an elapsed time and as the equations' time.
    double began_ = 0;
    double start_time_ = 0;
    /// Whether `step_` leads to `y`, can be read, and is Euler's.
    bool has_step_ = false;
    bool is_extended_ = false;
    bool is_straight_ = false;
};

/// `TangentSteps` as one of Odeint's dense-output steppers for x alone, which `ControlledSteps`
/// drives. The steps must outlive it.
template <class... None>
class TangentStepper {
public:
    using state_type = std::vector<double>;
    using time_type = double;
    using stepper_category = odeint::dense_output_stepper_tag;

    // The sizes of the weights of the error estimate add up to about 4. Most runs are one period
    // of some thirty steps, too few to repay a measurement of the floors.
    TangentStepper(TangentSteps<None...>& steps, std::size_t size, double tolerance)
        : steps_(&steps), control_(tolerance, 8, 4, 48), x_(size) {}

    void initialize(const state_type& x, double time, double step) {
        steps_->initialize(x.data(), time, step);
    }

    template <class Equations>
    void do_step(const Equations& equations) {
        steps_->advance(equations, control_);
        std::copy_n(steps_->y.data(), x_.size(), x_.data());
    }

    void calc_state(double time, state_type& x) const { steps_->read(time, x.size(), x.data()); }
    const state_type& current_state() const { return x_; }
    double current_time() const { return steps_->now; }
    double current_time_step() const { return steps_->next_length; }

private:
    friend ControlAccess;

    TangentSteps<None...>* steps_;
    ErrorControl<double> control_;
    state_type x_;
};

} // namespace routh::detail
