#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/trajectory.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace routh {

/// A function of (state, t) that gives an Eigen vector, and has `names()` for its entries: an
/// `Output`, a `Reaction`, or a class of your own.
template <class Function, class State>
concept NamedOutput = requires(const Function& function, const State& state, double time) {
    { function.names() } -> std::convertible_to<std::vector<std::string>>;
    { function(state, time) } -> std::convertible_to<Eigen::VectorXd>;
};

namespace detail {

/// An output's entries. Throws `Error` unless there is one for each name.
template <class State, NamedOutput<State> Function>
Eigen::VectorXd entries_of(const Function& function, const State& state, double time) {
    Eigen::VectorXd entries = function(state, time);
    if (entries.size() != std::ssize(function.names())) {
        fail("an output has ", entries.size(), " entries and ", std::ssize(function.names()),
             " names; give one name for each");
    }
    return entries;
}

/// The same at a sample of a path, whose state this is. An `Output` or a `Reaction` also takes the
/// inputs of a controller from it.
template <class State, NamedOutput<State> Function, Real Scalar, int N>
Eigen::VectorXd entries_at(const Function& function, const Trajectory<Scalar, N>& path,
                           std::size_t index, const State& state) {
    if constexpr (requires { function.at_sample(path, index); }) {
        return function.at_sample(path, index);
    } else {
        return entries_of(function, state, static_cast<double>(path.time(index)));
    }
}

} // namespace detail
} // namespace routh

#include <routh/detail/epilogue.hpp>
