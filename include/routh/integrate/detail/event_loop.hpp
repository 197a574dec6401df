#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/core/occurrence.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/detail/crossings.hpp>
#include <routh/integrate/detail/event_probe.hpp>
#include <routh/integrate/detail/flow.hpp>
#include <routh/integrate/detail/rules.hpp>
#include <routh/integrate/event.hpp>
#include <routh/integrate/supervisor.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// Detects Zeno behaviour: the intervals between the resets of one event shrink toward zero.
template <Real Scalar>
class Rhythm {
public:
    /// Notes a reset. Returns whether the intervals have shrunk at least twice in a row, to a tiny
    /// fraction of the first of that series.
    bool piles_up(const Scalar& elapsed) {
        const Scalar interval = elapsed - last_;
        shrinking_ = interval < interval_ ? shrinking_ + 1 : 0;
        // An interval that has grown begins a new series.
        longest_ = shrinking_ == 0 ? interval : longest_;
        interval_ = interval;
        last_ = elapsed;
        return shrinking_ >= 2 &&
               interval < std::max<Scalar>(static_cast<Scalar>(1e-6), 4 * sqrt(epsilon<Scalar>())) *
                              longest_;
    }

private:
    Scalar last_ = 0;
    Scalar interval_ = 0;
    Scalar longest_ = 0;
    int shrinking_ = 0;
};

/// The event loop: steps a `Flow` over a grid, projects onto the constraints, locates the zeros of
/// event and guard functions, and applies resets and changes of contact state.
template <Real Scalar>
class Supervisor {
public:
    Supervisor(Flow<Scalar> flow, Rules<Scalar> rules, std::vector<BasicEvent<Scalar>> events,
               const TimeGrid<Scalar>& grid, std::vector<std::string> names, Outlet<Scalar> outlet)
        : flow_(std::move(flow)), rules_(std::move(rules)), events_(std::move(events)), grid_(grid),
          names_(std::move(names)), outlet_(std::move(outlet)), rhythms_(events_.size()),
          arrivals_(events_.size()),
          crossings_([this](const Scalar& elapsed, Scalar* values) { evaluate(elapsed, values); },
                     events_.size() + rules_.guard_count, events_.size()) {
        for (std::size_t i = 0; i < events_.size(); ++i) {
            if (!events_[i].when) {
                fail("event ", i, " has no function; give it one as .when");
            }
        }
    }

    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;

    void run(const State<Scalar>& start) {
        if (rules_.admit) {
            rules_.admit(start, grid_.first(), "start");
        }
        state_ = end_ = start;
        if (rules_.steer) {
            instant_ = rules_.steer(start);
        }
        outlet_.sample(start, grid_.first());
        resolve(0);
        resume(0);
        for (std::size_t i = 0; i < events_.size(); ++i) {
            crossings_.blur(i, probe(i, end_, 0).noise());
        }
        while (next_ < grid_.size()) {
            began_ = end_time_;
            end_time_ = flow_.step(elapsed_at(grid_, grid_.time(next_)), instant_);
            fetch(end_time_, end_);
            if (follow_step()) {
                return;
            }
        }
    }

private:
    /// Reads the flow's state at a time, checks that it is finite, and projects it.
    void fetch(const Scalar& elapsed, State<Scalar>& state) {
        flow_.read(elapsed, state);
        require_finite_sample(state, time_at(grid_, elapsed), names_);
        if (rules_.project) {
            rules_.project(state, time_at(grid_, elapsed));
        }
    }

    void read(const Scalar& elapsed) {
        if (elapsed == end_time_) {
            copy_state(end_, state_);
        } else {
            fetch(elapsed, state_);
        }
    }

    void evaluate(const Scalar& elapsed, Scalar* values) {
        read(elapsed);
        const Scalar time = time_at(grid_, elapsed);
        for (std::size_t i = 0; i < events_.size(); ++i) {
            values[i] = events_[i].when(state_, time);
            if (!is_finite(values[i])) {
                give_up(time, text("the function of event ", i, " is ", values[i],
                                   "; make it finite along the whole motion"));
            }
        }
        if (rules_.guard_count > 0) {
            rules_.guards(state_, time, values + events_.size());
        }
    }

    /// Handles the events and samples within the last step, up to the first reset or triggered
    /// guard. Returns whether the simulation stops.
    bool follow_step() {
        while (crossings_.search(end_time_, flow_.is_dense)) {
            const Scalar elapsed = crossings_.reached();
            for (std::size_t i = 0; i < events_.size(); ++i) {
                if (crossings_.has_sunk(i)) {
                    read(elapsed);
                    refuse_pile_up(i, elapsed);
                }
            }
            send_samples(elapsed, false);
            const auto [stops, jumps] = act(elapsed);
            if (jumps) {
                resolve(elapsed);
            }
            if (stops) {
                outlet_.sample(state_, time_at(grid_, elapsed));
                return true;
            }
            if (jumps) {
                resume(elapsed);
                return false;
            }
        }
        const bool is_instant = end_time_ >= instant_;
        send_samples(end_time_, !is_instant);
        if (rules_.follow) {
            rules_.follow(end_, time_at(grid_, end_time_));
        }
        if (is_instant) {
            steer();
        } else if (rules_.project) {
            flow_.resume(end_, end_time_, false);
        }
        return false;
    }

    /// Calls the sampled controller at the end of a step. The contact state is chosen anew only if
    /// the new forces break it.
    void steer() {
        instant_ = rules_.steer(end_);
        jumps_ = 0;
        if (crossings_.reread_guards()) {
            resolve(end_time_);
            resume(end_time_);
        } else {
            flow_.resume(end_, end_time_, true);
            send_samples(end_time_, true);
        }
    }

    void send_samples(const Scalar& until, bool inclusive) {
        for (; next_ < grid_.size(); ++next_) {
            const Scalar elapsed = elapsed_at(grid_, grid_.time(next_));
            if (elapsed > until || (elapsed == until && !inclusive)) {
                return;
            }
            read(elapsed);
            outlet_.sample(state_, grid_.time(next_));
            jumps_ = 0;
        }
    }

    /// Handles the events that have just crossed. Returns whether one stops the simulation, and
    /// whether a reset or a guard requires the stepper to restart.
    std::pair<bool, bool> act(const Scalar& elapsed) {
        bool stops = false;
        bool jumps = false;
        for (std::size_t i = 0; i < rules_.guard_count; ++i) {
            jumps = jumps || crossings_.crossed(events_.size() + i) != 0;
        }
        std::vector<Occurrence<Scalar>> occurrences;
        for (std::size_t i = 0; i < events_.size(); ++i) {
            if (is_due(i, elapsed)) {
                occurrences.push_back(
                    {time_at(grid_, elapsed), Happening::event, i, {}, {}, has_leapt(i, elapsed)});
            }
        }
        read(elapsed);
        for (Occurrence<Scalar>& occurrence : occurrences) {
            const BasicEvent<Scalar>& event = events_[occurrence.index];
            if (event.stop && !jumps && !occurrence.is_jump && occurrences.size() == 1) {
                settle_on_zero(occurrence.index, elapsed);
            }
            occurrence.before = state_;
            if (event.reset) {
                reset(occurrence.index, elapsed);
                jumps = true;
            }
            occurrence.after = state_;
            outlet_.occurrence(occurrence);
            stops = stops || event.stop;
        }
        return {stops, jumps};
    }

    EventProbe<Scalar> probe(std::size_t i, const State<Scalar>& state,
                             const Scalar& elapsed) const {
        return {events_[i].when, state, grid_, elapsed};
    }

    /// Whether an event has just crossed in its own direction. A zero that only the rounding of the
    /// time parts from the start is at the start, and does not count.
    bool is_due(std::size_t i, const Scalar& elapsed) const {
        const int way = crossings_.crossed(i);
        return way != 0 &&
               events_[i].crossing != (way > 0 ? Crossing::falling : Crossing::rising) &&
               elapsed > 8 * epsilon<Scalar>() * (abs(grid_.first()) + end_time_);
    }

    /// Whether a function has crossed by a jump: it has changed more within the rounding of the
    /// time than in a thousand times as long on either side, and by more than its own rounding.
    bool has_leapt(std::size_t i, const Scalar& elapsed) {
        const auto [near_time, near, far] = crossings_.bracket(i);
        const Scalar leap = abs(far - near);
        if (leap <= static_cast<Scalar>(tolerance::negligible) * crossings_.peak(i)) {
            return false;
        }
        const auto value_at = [this, i](const Scalar& time) {
            read(time);
            return events_[i].when(state_, time_at(grid_, time));
        };
        const Scalar reach = 1000 * (elapsed - near_time);
        const Scalar around = abs(value_at(std::max<Scalar>(near_time - reach, began_)) - near) +
                              abs(value_at(std::min<Scalar>(elapsed + reach, end_time_)) - far);
        return 2 * leap > around && leap > 4 * probe(i, state_, elapsed).noise();
    }

    /// Moves the state, which is past a zero by the rounding of the time, back onto it. A motion
    /// that is continued from there then starts on the zero, however slowly it leaves.
    void settle_on_zero(std::size_t i, const Scalar& elapsed) {
        const auto [near_time, near, far] = crossings_.bracket(i);
        const State<Scalar> past = state_;
        read(near_time);
        const State<Scalar> short_of = state_;
        // The state stays on the far side, or on zero itself.
        for (Scalar shortfall = epsilon<Scalar>(); shortfall < 1; shortfall *= 8) {
            const Scalar part = far / (far - near) * (1 + epsilon<Scalar>() - shortfall);
            for (Index k = 0; k < past.q.size(); ++k) {
                state_.q[k] = past.q[k] + part * (short_of.q[k] - past.q[k]);
                state_.v[k] = past.v[k] + part * (short_of.v[k] - past.v[k]);
            }
            if (events_[i].when(state_, time_at(grid_, elapsed)) * crossings_.crossed(i) >= 0) {
                return;
            }
        }
        copy_state(past, state_);
    }

    [[noreturn]] void refuse_pile_up(std::size_t i, const Scalar& elapsed) const {
        give_up(time_at(grid_, elapsed),
                text("the resets of event ", i,
                     " pile up, ever closer together; end the run before that, or model a bounce "
                     "by with_one_sided, which settles"));
    }

    void reset(std::size_t i, const Scalar& elapsed) {
        const Scalar time = time_at(grid_, elapsed);
        if (rhythms_[i].piles_up(elapsed)) {
            refuse_pile_up(i, elapsed);
        }
        arrivals_[i] = {crossings_.crossed(i), state_};
        events_[i].reset(state_, time);
        for (const Eigen::VectorX<Scalar>* half : {&state_.q, &state_.v}) {
            if (half->size() != std::ssize(names_) || !all_finite(*half)) {
                throw SimulationError(text("at t = ", time, ", the reset of event ", i,
                                           " has left a state of another size, or one that is not "
                                           "finite; give it finite numbers"),
                                      static_cast<double>(time));
            }
        }
        if (rules_.admit) {
            rules_.admit(state_, time, "the state after a reset");
        }
    }

    void resolve(const Scalar& elapsed) {
        const Scalar time = time_at(grid_, elapsed);
        if (++jumps_ > max_jumps_per_sample) {
            give_up(time,
                    text("more than ", max_jumps_per_sample,
                         " resets, impacts or changes of contact have piled up since the last "
                         "sample; if they are meant, use a finer grid"));
        }
        // A reset or an impact may fall on a sampling instant.
        if (elapsed >= instant_) {
            instant_ = rules_.steer(state_);
        }
        if (rules_.resolve) {
            for (const Occurrence<Scalar>& occurrence : rules_.resolve(state_, time)) {
                outlet_.occurrence(occurrence);
            }
        }
    }

    void resume(const Scalar& elapsed) {
        copy_state(state_, end_);
        end_time_ = elapsed;
        flow_.resume(end_, elapsed, true);
        crossings_.restart(elapsed);
        for (std::size_t i = 0; i < events_.size(); ++i) {
            if (arrivals_[i].way != 0) {
                watch_rebound(i, elapsed);
            }
        }
        send_samples(elapsed, true);
    }

    /// A reset that turns its function back from zero is a bounce. If the function is next seen
    /// beyond zero, the flight was lost in rounding, and the body is about to fall through.
    void watch_rebound(std::size_t i, const Scalar& elapsed) {
        const int way = std::exchange(arrivals_[i].way, 0);
        const EventProbe<Scalar> leaving = probe(i, end_, elapsed);
        if (crossings_.blur(i, leaving.noise()) && leaving.heading() == -way &&
            probe(i, arrivals_[i].state, elapsed).heading() == way) {
            crossings_.bar(i, way);
        }
    }

    [[noreturn]] void give_up(const Scalar& time, const std::string& fault) const {
        stop_with(time, state_.q.data(), state_.v.data(), names_, {}, fault);
    }

    /// The direction of an event's crossing and the state before its reset, until the next restart.
    struct Arrival {
        int way = 0;
        State<Scalar> state;
    };

    Flow<Scalar> flow_;
    Rules<Scalar> rules_;
    std::vector<BasicEvent<Scalar>> events_;
    TimeGrid<Scalar> grid_;
    std::vector<std::string> names_;
    Outlet<Scalar> outlet_;
    std::vector<Rhythm<Scalar>> rhythms_;
    std::vector<Arrival> arrivals_;
    Crossings<Scalar> crossings_;
    /// What was read last.
    State<Scalar> state_;
    /// The end of the last step.
    State<Scalar> end_;
    /// The times of its start and its end.
    Scalar began_ = 0;
    Scalar end_time_ = 0;
    /// When the sampled controller is next due, if there is one.
    Scalar instant_ = std::numeric_limits<Scalar>::infinity();
    /// The next sample.
    std::size_t next_ = 1;
    /// The number of restarts since the last sample.
    std::size_t jumps_ = 0;
};

/// A `Supervise` function.
template <Real Scalar>
void supervise(Flow<Scalar> flow, Rules<Scalar> rules,
               const std::vector<BasicEvent<Scalar>>& events, const TimeGrid<Scalar>& grid,
               const std::vector<std::string>& names, const State<Scalar>& start,
               const Outlet<Scalar>& outlet) {
    Supervisor<Scalar>(std::move(flow), std::move(rules), events, grid, names, outlet).run(start);
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template void supervise(Flow<double>, Rules<double>, const std::vector<Event>&,
                               const TimeGrid<double>&, const std::vector<std::string>&,
                               const State<double>&, const Outlet<double>&);
} // namespace routh::detail
#endif
