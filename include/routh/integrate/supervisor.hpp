#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/simulation_error.hpp>
#include <routh/integrate/event.hpp>

#include <cstddef>

namespace routh {

/// The most resets, impacts and changes of contact between two samples. Past that `simulate` throws
/// `SimulationError`, so that chatter cannot pass for a hang.
inline constexpr std::size_t max_jumps_per_sample = 100'000;

} // namespace routh

#include <routh/detail/epilogue.hpp>
