#pragma once

#include <routh/core/occurrence.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>

#include <cstddef>
#include <functional>
#include <vector>

namespace routh::detail {

/// What a system with constraints needs of a simulation beyond stepping. Any may be empty.
template <Real Scalar>
struct Rules {
    /// Takes the drift out of a state.
    std::function<void(State<Scalar>&, Scalar)> project;
    /// Throws unless a state from the user is allowed.
    std::function<void(const State<Scalar>&, Scalar, const char*)> admit;
    /// Hears of the state from which the next step starts.
    std::function<void(const State<Scalar>&, Scalar)> follow;
    /// The present equations hold until one of `guard_count` numbers turns negative.
    std::size_t guard_count = 0;
    std::function<void(const State<Scalar>&, Scalar, Scalar*)> guards;
    /// Chooses the equations that hold from here on, and lets impacts change the state.
    std::function<std::vector<Occurrence<Scalar>>(State<Scalar>&, Scalar)> resolve;
};

/// Specialised for systems that may have rules, with `has_rules(system)`; `adopt(system, grid)`,
/// which returns the rules and ties that copy of the system to them; and `require_smooth(system)`,
/// which throws if stepping without them would be wrong.
template <class System>
struct RulesOf {};

} // namespace routh::detail
