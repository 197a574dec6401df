#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>

#include <functional>
#include <initializer_list>
#include <utility>
#include <vector>

namespace routh {

/// The way in which a function passes through zero, as the simulation proceeds.
enum class Crossing { either, rising, falling };

/// Something to watch for in a simulation. Write `Event` for a system of `double`.
template <Real Scalar>
struct BasicEvent {
    /// The event happens where `when(state, time)` reaches zero. A zero at the start does not
    /// count, and neither does a jump that a reset or an impact causes.
    std::function<Scalar(const State<Scalar>&, Scalar)> when = {};
    Crossing crossing = Crossing::either;
    /// Whether the simulation ends there.
    bool stop = false;
    /// If it is given, `reset(state, time)` changes the state from which the motion goes on.
    std::function<void(State<Scalar>&, Scalar)> reset = {};
};

using Event = BasicEvent<double>;

/// The events of a simulation: one, a list in braces, or a `std::vector`.
template <Real Scalar>
class EventList {
public:
    EventList(BasicEvent<Scalar> event) : events_{std::move(event)} {}
    EventList(std::initializer_list<BasicEvent<Scalar>> events) : events_(events) {}
    EventList(std::vector<BasicEvent<Scalar>> events) : events_(std::move(events)) {}

    /// In the order given.
    const std::vector<BasicEvent<Scalar>>& all() const { return events_; }

private:
    std::vector<BasicEvent<Scalar>> events_;
};

} // namespace routh
