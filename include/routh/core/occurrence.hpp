#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>

#include <cstddef>
#include <ostream>
#include <string>
#include <tuple>
#include <utility>

namespace routh {

/// What can happen at an instant of a motion.
enum class Happening {
    /// One of the events that were given to `simulate`.
    event,
    /// A one-sided constraint is struck, and the velocities jump.
    impact,
    /// A one-sided constraint begins to carry a force: a body settles, or a string stays taut.
    closes,
    /// It ceases to: a body lifts off, or a string goes slack.
    opens,
    /// Friction begins to hold.
    sticks,
    /// It ceases to.
    slips,
};

/// The enumerator's name.
inline std::string to_string(Happening kind) {
    switch (kind) {
    case Happening::impact: return "impact";
    case Happening::closes: return "closes";
    case Happening::opens: return "opens";
    case Happening::sticks: return "sticks";
    case Happening::slips: return "slips";
    default: return "event";
    }
}

/// Writes `to_string(kind)`.
inline std::ostream& operator<<(std::ostream& stream, Happening kind) {
    return stream << to_string(kind);
}

/// Something that has happened in a motion.
template <Real Scalar = double>
struct Occurrence {
    /// In s.
    Scalar time = 0;
    Happening kind = Happening::event;
    /// The event's place in the list given to `simulate`, or the constraint's among the
    /// `multipliers`.
    std::size_t index = 0;
    /// The states on either side, which differ at an impact or a reset.
    State<Scalar> before;
    State<Scalar> after;
    /// Whether an event's function has changed its sign by a jump, without passing through zero, as
    /// an angle from `atan2` does where it wraps.
    bool is_jump = false;

    /// A structured binding has the first five members.
    template <std::size_t Place>
    auto& get() & {
        return std::get<Place>(std::tie(time, kind, index, before, after));
    }
    template <std::size_t Place>
    const auto& get() const& {
        return std::get<Place>(std::tie(time, kind, index, before, after));
    }
    template <std::size_t Place>
    auto&& get() && {
        return std::move(get<Place>());
    }
};

} // namespace routh

// NOLINTBEGIN(bugprone-std-namespace-modification): the standard provides for these two
template <routh::Real Scalar>
struct std::tuple_size<routh::Occurrence<Scalar>> : std::integral_constant<std::size_t, 5> {};

template <std::size_t Place, routh::Real Scalar>
struct std::tuple_element<Place, routh::Occurrence<Scalar>>
    : std::tuple_element<Place, std::tuple<Scalar, routh::Happening, std::size_t,
                                           routh::State<Scalar>, routh::State<Scalar>>> {};
// NOLINTEND(bugprone-std-namespace-modification)

#include <routh/detail/epilogue.hpp>
