#pragma once

#include <routh/analysis/detail/periodic/contact_changes.hpp>
#include <routh/analysis/detail/periodic/event_change.hpp>
#include <routh/analysis/detail/periodic/flow_request.hpp>
#include <routh/analysis/detail/periodic/saltation.hpp>
#include <routh/analysis/detail/periodic/tangent_steps.hpp>
#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/controlled_steps.hpp>
#include <routh/integrate/detail/event_loop.hpp>
#include <routh/integrate/detail/flow.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/numerics/dense.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// One run of `flow_map`. The event loop of `simulate` moves the state, by `TangentSteps`, and this
/// listens to it and takes the columns across each jump.
template <class... None>
class FlowRun {
public:
    using Numbers = std::vector<double>;
    using System = Deferred<Lagrangian<>, None...>;

    FlowRun(const System& system, const FlowRequest& request)
        : request_(&request), given_(&system), system_(system),
          grid_(request.time, request.time + request.duration,
                request.duration == 0 ? 1 : request.duration),
          rules_(RulesOf<System>::adopt(system_, grid_)),
          events_(request.events_of ? request.events_of(system) : request.events),
          equations_(dynamics_of(system_), request.parameters,
                     static_cast<std::size_t>(request.directions.cols()),
                     static_cast<std::size_t>(request.directions.cols()) +
                         request.parameters.size() + (request.by_start_time ? 1 : 0)),
          saltation_(equations_, request), steps_(equations_, saltation_, request),
          n_(equations_.n), y_(equations_.size()), peaks_(2 * n_) {}

    FlowRun(const FlowRun&) = delete;
    FlowRun& operator=(const FlowRun&) = delete;

    FlowResult run(const State<double>& start) {
        equations_.write(start, steps_.y.data());
        std::copy_n(request_->directions.data(), request_->directions.size(),
                    steps_.y.data() + 2 * n_);
        equations_.couple(steps_.y.data(), grid_.first());
        result_.lowest = result_.highest = column(steps_.y.data());
        if (request_->is_traced) {
            result_.trace.reserve(request_->times.size() * (1 + 3 * n_));
            result_.trace_slopes.reserve(request_->times.size() * (sample_size() - 2 * n_));
        } else {
            result_.samples.reserve(request_->times.size());
        }
        widen(steps_.y.data());

        const double span = std::abs(request_->duration);
        // Nothing shows where a callback has a narrow pulse.
        const double longest =
            std::min(request_->max_step, span / (equations_.dynamics->callbacks.empty() ? 8 : 100));
        ControlledSteps<TangentStepper<None...>, System> driver(
            {{steps_, 2 * n_, request_->tolerance}, longest, request_->max_steps}, system_, start,
            grid_, request_->first_step > 0 ? request_->first_step : span / 64);
        if (rules_.resolve || !events_.empty()) {
            run_supervised(flow_of(driver, start), start);
        } else {
            begin(steps_.y.data(), {});
            for (const double end = elapsed_at(grid_, grid_.last()); driver.elapsed() < end;) {
                end_step();
                driver.step(end);
            }
        }
        return finish();
    }

private:
    Numbers numbers(const State<double>& state) const {
        Numbers x(2 * n_);
        equations_.write(state, x.data());
        return x;
    }

    Eigen::VectorXd column(const double* x) const {
        Eigen::VectorXd result;
        result.resize(2 * system_.size());
        std::copy_n(x, 2 * n_, result.data());
        return result;
    }

    void widen(const double* x) {
        for (std::size_t i = 0; i < 2 * n_; ++i) {
            result_.lowest.data()[i] = std::min(result_.lowest.data()[i], x[i]);
            result_.highest.data()[i] = std::max(result_.highest.data()[i], x[i]);
            peaks_[i] = std::max(peaks_[i], std::abs(x[i]));
        }
    }

    void run_supervised(Flow<double> flow, const State<double>& start) {
        flow.step = [this, step = flow.step](double sample, double limit) {
            end_step();
            return step(sample, limit);
        };
        Rules<double> rules = rules_;
        rules.resolve = [this](State<double>& state, double time) { return resolve(state, time); };
        if (equations_.count > 0) {
            // One more guard, which never fires, has the loop call this for the events too.
            ++rules.guard_count;
            rules.guards = [this](const State<double>& state, double time, double* values) {
                watch(state, time, values);
            };
            approaches_.resize(rules_.guard_count + events_.size());
        }
        supervise<double>(std::move(flow), std::move(rules), events_, grid_, system_.names(), start,
                          {[](const State<double>& /*state*/, double /*time*/) {},
                           [this](const Occurrence<double>& what) {
                               if (what.kind == Happening::event) {
                                   meet(what);
                               }
                           }});
    }

    void watch(const State<double>& state, double time, double* values) {
        const std::size_t guards = rules_.guard_count;
        if (guards > 0) {
            rules_.guards(state, time, values);
        }
        values[guards] = 1;
        for (std::size_t i = 0; i < approaches_.size(); ++i) {
            approaches_[i].see(i < guards ? values[i] : events_[i - guards].when(state, time),
                               elapsed_at(grid_, time));
        }
    }

    /// Takes the samples of the last step, and reports a contact or an event that it just missed.
    void end_step() {
        send_samples(steps_.now, true);
        widen(steps_.y.data());
        const Dynamics& dynamics = *equations_.dynamics;
        for (std::size_t i = 0; i < approaches_.size(); ++i) {
            if (!approaches_[i].has_missed(saltation_.level)) {
                continue;
            }
            if (const std::size_t k = i - rules_.guard_count; i >= rules_.guard_count) {
                if (events_[k].reset || events_[k].stop) {
                    saltation_.report_grazing(steps_.y.data(), steps_.end_time, text("event ", k));
                }
            } else if (!dynamics.contacts->holds[static_cast<Index>(i)]) {
                saltation_.report_grazing(
                    steps_.y.data(), steps_.end_time,
                    describe_constraint(dynamics.description(), i, dynamics.names));
            }
        }
    }

    /// Moves the state in `y_` onto the constraints.
    void project(double time) {
        if (rules_.project) {
            state_.q.resize(system_.size());
            state_.v.resize(system_.size());
            std::copy_n(y_.data(), n_, state_.q.data());
            std::copy_n(&y_[n_], n_, state_.v.data());
            rules_.project(state_, time);
            equations_.write(state_, y_.data());
        }
    }

    /// How many entries of y a sample has.
    std::size_t sample_size() const { return request_->sample_slopes ? y_.size() : 2 * n_; }

    void add_to_trace(double elapsed, double time) {
        project(time);
        Numbers& trace = result_.trace;
        trace.resize(trace.size() + 1 + 3 * n_, time);
        double* const a = std::copy_n(y_.data(), 2 * n_, &trace[trace.size() - 3 * n_]);
        if (!steps_.read_accelerations(elapsed, a)) {
            equations_.dynamics->accelerate(y_.data(), &y_[n_], time, a);
        }
        result_.trace_slopes.insert(result_.trace_slopes.end(), y_.data() + 2 * n_,
                                    y_.data() + sample_size());
    }

    /// A point from `y_`, which is first projected.
    FlowPoint point_at(double time, bool with_slopes) {
        project(time);
        FlowPoint point{time, column(y_.data()), column(y_.data())};
        equations_.flow(y_.data(), time, point.rate.data());
        if (with_slopes) {
            point.slopes.resize(2 * system_.size(), static_cast<Index>(equations_.count));
            std::copy(y_.data() + 2 * n_, y_.data() + y_.size(), point.slopes.data());
        }
        return point;
    }

    void send_samples(double until, bool is_inclusive) {
        for (; sent_ < request_->times.size(); ++sent_) {
            const double time = request_->times[sent_];
            const double elapsed = elapsed_at(grid_, time);
            if (elapsed > until || (elapsed == until && !is_inclusive)) {
                return;
            }
            steps_.read(elapsed, sample_size(), y_.data());
            if (request_->is_traced) {
                add_to_trace(elapsed, time);
            } else {
                result_.samples.push_back(point_at(time, request_->sample_slopes));
            }
        }
    }

    /// y at a state within the last step.
    Numbers reach(const State<double>& state, double time) {
        const double elapsed = elapsed_at(grid_, time);
        send_samples(elapsed, false);
        Numbers y(y_.size());
        steps_.read(elapsed, y.size(), y.data());
        equations_.write(state, y.data());
        widen(y.data());
        return y;
    }

    void go_on(Numbers y, double time) {
        widen(y.data());
        steps_.y = std::move(y);
        steps_.restart(elapsed_at(grid_, time), time);
    }

    /// Projects the columns at the start, and sets that of its time. `rate` is x' before an impact
    /// there, or empty if there is none.
    void begin(double* y, Numbers rate) {
        const bool is_struck = !rate.empty();
        Numbers delays(equations_.count);
        if (request_->by_start_time) {
            delays.back() = 1;
        }
        if (!is_struck) {
            rate = equations_.flow(y, grid_.first());
            result_.start = column(y);
            result_.start_rate = column(rate.data());
        }
        equations_.project(y, grid_.first(), delays.data(), !is_struck);
        saltation_.slide(y, -1, rate, delays);
        has_begun_ = true;
    }

    std::vector<Occurrence<double>> resolve(State<double>& state, double time) {
        if (!has_begun_) {
            return resolve_start(state, time);
        }
        const double elapsed = elapsed_at(grid_, time);
        const bool is_reset = std::exchange(is_reset_, false);
        Numbers y = reach(state, time);
        steps_.settle(y.data(), elapsed, time);
        saltation_.jumps.push_back(time);
        std::vector<Occurrence<double>> found;
        if (rules_.guard_count == 0 || equations_.count == 0) {
            found = rules_.resolve ? rules_.resolve(state, time) : found;
            equations_.write(state, y.data());
            for (const Occurrence<double>& what : found) {
                result_.events.push_back({what});
            }
        } else {
            ContactChange<None...> change(equations_, saltation_, y,
                                          equations_.flow(y.data(), time), time, elapsed, is_reset);
            Numbers guards(rules_.guard_count);
            rules_.guards(state, time, guards.data());
            for (std::size_t i = 0; i < guards.size(); ++i) {
                if (guards[i] < 0) {
                    change.add_guard(static_cast<Index>(i), approaches_[i]);
                }
            }
            if (is_reset) {
                change.add_reset();
            }
            found = rules_.resolve(state, time);
            y = after(change, found, state);
        }
        approaches_.assign(approaches_.size(), {});
        go_on(std::move(y), time);
        return found;
    }

    /// Completes a change of the contact state, and lists its occurrences.
    Numbers after(ContactChange<None...>& change, const std::vector<Occurrence<double>>& found,
                  const State<double>& state) {
        for (const Occurrence<double>& what : found) {
            if (what.kind == Happening::impact && equations_.count > 0) {
                change.add_motion(static_cast<Index>(what.index), approaches_[what.index]);
            }
        }
        Numbers y = change.apply(numbers(state).data(), peaks_);
        for (const Occurrence<double>& what : found) {
            result_.events.push_back(change.event(what));
        }
        return y;
    }

    std::vector<Occurrence<double>> resolve_start(State<double>& state, double time) {
        Numbers y = steps_.y;
        std::vector<Occurrence<double>> found;
        if (rules_.resolve) {
            found = rules_.resolve(state, time);
        }
        if (found.empty()) {
            equations_.write(state, y.data());
            begin(y.data(), {});
            go_on(std::move(y), time);
            return found;
        }
        // The given system chooses the contact state before the impact from the state alone.
        Numbers rate = numbers(state);
        std::copy_n(&y[n_], n_, rate.data());
        dynamics_of(*given_).accelerate(y.data(), &y[n_], time, &rate[n_]);
        begin(y.data(), rate);
        steps_.y = y;
        send_samples(0, true);
        saltation_.jumps.push_back(time);
        saltation_.horizon = std::abs(request_->duration) / 64;
        ContactChange<None...> change(equations_, saltation_, y, rate, time, 0, false);
        y = after(change, found, state);
        result_.start = column(y.data());
        result_.start_rate = column(equations_.flow(y.data(), time).data());
        go_on(std::move(y), time);
        return found;
    }

    /// Handles one of the user's events.
    void meet(const Occurrence<double>& what) {
        const Event& event = events_[what.index];
        const double elapsed = elapsed_at(grid_, what.time);
        Numbers y = reach(what.before, what.time);
        const bool acts = event.reset || event.stop;
        if (acts) {
            steps_.settle(y.data(), elapsed, what.time);
        }
        FlowEvent met{what, zeros<double>(static_cast<Index>(equations_.count))};
        if (equations_.count > 0) {
            EventChange<None...>(*given_, *request_, equations_, saltation_, event)
                .apply(met, y, elapsed, approaches_[rules_.guard_count + what.index], peaks_);
        }
        result_.events.push_back(std::move(met));
        result_.stopped = result_.stopped || event.stop;
        is_reset_ = is_reset_ || event.reset;
        if (acts) {
            equations_.write(what.after, y.data());
            go_on(std::move(y), what.time);
        }
    }

    FlowResult finish() {
        const double time = result_.stopped ? steps_.end_time : grid_.last();
        if (!result_.stopped) {
            end_step();
        }
        send_samples(result_.stopped ? steps_.now : std::numeric_limits<double>::infinity(), true);
        y_ = steps_.y;
        steps_.settle(y_.data(), steps_.now, steps_.end_time, false);
        equations_.project(y_.data(), steps_.end_time);
        FlowPoint& end = result_.end = point_at(steps_.end_time, true);
        end.time = time;
        if (request_->by_start_time && !result_.stopped) {
            add_scaled(1.0, end.rate.data(), end.rate.size(),
                       column_of(end.slopes, end.slopes.cols() - 1));
        }
        result_.jumps = std::move(saltation_.jumps);
        result_.has_grazed = saltation_.has_grazed;
        result_.steps = steps_.taken;
        return std::move(result_);
    }

    const FlowRequest* request_;
    const System* given_;
    /// The copy that shares the rules' contact state.
    System system_;
    TimeGrid<double> grid_;
    Rules<double> rules_;
    std::vector<Event> events_;
    Variations<None...> equations_;
    Saltation<None...> saltation_;
    TangentSteps<None...> steps_;
    std::size_t n_;
    /// Working memory for a sample.
    Numbers y_;
    State<double> state_;
    /// The largest size of each entry of x so far.
    Numbers peaks_;
    /// For each guard, and then each event.
    std::vector<Approach<None...>> approaches_;
    bool has_begun_ = false;
    /// Whether the next `resolve` follows a reset.
    bool is_reset_ = false;
    FlowResult result_;
    /// The number of samples that have been taken.
    std::size_t sent_ = 0;
};

} // namespace routh::detail
