#pragma once

#include <cstddef>

// The limits of a mechanism's file, which bound the time, the memory and the stack that reading it
// takes. docs/modelling/text-files.md states them. They may grow, and must never shrink.

namespace routh::detail::file_limit {

inline constexpr std::size_t bytes = std::size_t{1} << 18U;
inline constexpr std::size_t name_bytes = 100;
/// Brackets and operators that are open at once.
inline constexpr std::size_t nesting = 64;
/// Of all loops together.
inline constexpr std::size_t loop_turns = 20'000;
/// Words read and operations done, so that a loop's body counts at each turn.
inline constexpr std::size_t steps = 500'000;
inline constexpr std::size_t coordinates = 300;
inline constexpr std::size_t constraints = 300;
inline constexpr std::size_t parts = 2'000;
/// Of a list, and also the number of parameters, and of starts, outputs, events and traces.
inline constexpr std::size_t entries = 1'000;
/// Of a string, whose length takes their number cubed in operations.
inline constexpr std::size_t waypoints = 20;
/// The distinct operations in all expressions, and the longest chain of them.
inline constexpr std::size_t operations = 100'000;
inline constexpr std::size_t depth = 5'000;
/// Operations times coordinates, to which the work of deriving the equations is proportional.
inline constexpr std::size_t derivation = 3'000'000;

} // namespace routh::detail::file_limit
