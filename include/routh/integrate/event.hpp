#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>

#include <concepts>
#include <functional>
#include <initializer_list>
#include <type_traits>
#include <utility>
#include <vector>

namespace routh {

/// The way in which a function passes through zero, as the simulation proceeds.
enum class Crossing { either, rising, falling };

namespace detail {

/// A `std::function` that does not take a truth value for the number 0 or 1.
template <Real Scalar>
struct EventFunction : std::function<Scalar(const State<Scalar>&, Scalar)> {
    EventFunction() = default;

    template <std::invocable<const State<Scalar>&, Scalar> Function>
    EventFunction(Function given)
        : std::function<Scalar(const State<Scalar>&, Scalar)>(std::move(given)) {
        static_assert(
            !std::same_as<std::invoke_result_t<Function, const State<Scalar>&, Scalar>, bool>,
            "routh: an event's function returns a number that reaches zero; for a < b write a - b");
    }
};

} // namespace detail

/// Something to watch for in a simulation. Write `Event` for a system of `double`.
template <Real Scalar>
struct BasicEvent {
    /// The event happens where `when(state, time)` reaches zero, or jumps across it, which the
    /// `Occurrence` tells apart. A zero at the start, to rounding, does not count, and neither does
    /// a jump that a reset or an impact causes. A function that returns a `bool` does not compile.
    detail::EventFunction<Scalar> when = {};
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

#include <routh/detail/epilogue.hpp>
