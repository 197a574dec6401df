#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/state.hpp>

#include <iterator>
#include <string>
#include <vector>

// How a motion that cannot go on throws `SimulationError`. Cold functions are optimised for size,
// which takes the compiler less time.

namespace routh::detail {

/// "x = 1, x' = 0, …", for the culprits or, in a small system, for all coordinates.
ROUTH_ENGINE
[[gnu::cold]] std::string describe_state(const State<double>& state,
                                         const std::vector<std::string>& names,
                                         const std::vector<Index>& culprits);

/// "x, y".
ROUTH_ENGINE
[[gnu::cold]] std::string list_names(const std::vector<std::string>& names,
                                     const std::vector<Index>& coordinates);

/// Throws "at t = …, where …, <message>".
template <Real Scalar>
[[noreturn, gnu::cold]] void stop_with(const Scalar& time, const Scalar* q, const Scalar* v,
                                       const std::vector<std::string>& names,
                                       const std::vector<Index>& culprits,
                                       const std::string& message) {
    State<double> state;
    state.q.resize(std::ssize(names));
    state.v.resize(std::ssize(names));
    for (Index i = 0; i < state.q.size(); ++i) {
        state.q[i] = static_cast<double>(q[i]);
        state.v[i] = static_cast<double>(v[i]);
    }
    const std::string values = describe_state(state, names, culprits);
    throw SimulationError(
        text("at t = ", time, values.empty() ? "" : ", where ", values, ", ", message),
        static_cast<double>(time), state, culprits);
}

/// Throws "at t = …, where …, <fault> <culprits>; <remedy>".
template <Real Scalar>
[[noreturn, gnu::cold]] void
stop_at(const Scalar& time, const Scalar* q, const Scalar* v, const std::vector<std::string>& names,
        const std::vector<Index>& culprits, const std::string& fault, const char* remedy) {
    stop_with(time, q, v, names, culprits,
              text(fault, " ", list_names(names, culprits), "; ", remedy));
}

/// The indices at which either array is not finite.
template <Real Scalar>
[[gnu::cold]] std::vector<Index> non_finite(const Scalar* first, const Scalar* second, Index size) {
    std::vector<Index> found;
    for (Index i = 0; i < size; ++i) {
        if (!is_finite(first[i]) || !is_finite(second[i])) {
            found.push_back(i);
        }
    }
    return found;
}

/// Throws `SimulationError` if a sample is not finite.
template <Real Scalar, int N>
void require_finite_sample(const State<Scalar, N>& state, const Scalar& time,
                           const std::vector<std::string>& names) {
    for (Index i = 0; i < state.q.size(); ++i) {
        if (!is_finite(state.q[i]) || !is_finite(state.v[i])) {
            stop_at(time, state.q.data(), state.v.data(), names,
                    non_finite(state.q.data(), state.v.data(), state.q.size()),
                    "the motion is no longer finite in",
                    "shorten the run if the system is unstable, or take smaller steps if the "
                    "stepper is");
        }
    }
}

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/core/detail/stop.ipp>
#endif
