#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/core/time_grid.hpp>
#include <routh/integrate/event.hpp>

#include <utility>

namespace routh::detail {

/// What the values of an event's function around one state tell of it there. A value that is not
/// finite tells nothing.
template <Real Scalar>
class EventProbe {
public:
    /// The function must outlive it, and is called only at times within the grid.
    EventProbe(const EventFunction<Scalar>& function, State<Scalar> state,
               const TimeGrid<Scalar>& grid, const Scalar& elapsed)
        : function_(&function), state_(std::move(state)), time_(time_at(grid, elapsed)),
          rest_(grid.last() - time_), value_(function(state_, time_)) {
        const Scalar nudge = 2 * epsilon<Scalar>();
        State<Scalar> near = state_;
        noise_ = abs(change_at(near, time_at(grid, Scalar(elapsed + nudge * abs(time_)))));
        for (Eigen::VectorX<Scalar>* half : {&near.q, &near.v}) {
            for (Scalar& entry : *half) {
                const Scalar own = std::exchange(entry, Scalar(entry + nudge * entry));
                noise_ += abs(change_at(near, time_));
                entry = own;
            }
        }
    }

    /// How much the last digits of the state and the time change the function.
    const Scalar& noise() const { return noise_; }

    /// +1 if the function rises as the positions and the time move on, −1 if it falls, and 0 if it
    /// does neither visibly.
    int heading() const {
        State<Scalar> ahead = state_;
        // The positions alone can be carried on past the end of the grid.
        const Scalar most =
            change_at(state_, time_ + rest_ / 2) == 0 ? Scalar(1 / epsilon<Scalar>()) : Scalar(1);
        for (Scalar part = epsilon<Scalar>() * epsilon<Scalar>(); part < most; part *= 16) {
            for (Index i = 0; i < ahead.q.size(); ++i) {
                ahead.q[i] = state_.q[i] + part * rest_ * state_.v[i];
            }
            const Scalar change = change_at(ahead, part < 1 ? Scalar(time_ + part * rest_) : time_);
            if (abs(change) > 4 * (noise_ + abs(value_))) {
                return change > 0 ? 1 : -1;
            }
        }
        return 0;
    }

private:
    Scalar change_at(const State<Scalar>& state, const Scalar& time) const {
        const Scalar change = (*function_)(state, time) - value_;
        return is_finite(change) ? change : Scalar(0);
    }

    const EventFunction<Scalar>* function_;
    State<Scalar> state_;
    Scalar time_;
    Scalar rest_;
    Scalar value_;
    Scalar noise_ = 0;
};

} // namespace routh::detail
