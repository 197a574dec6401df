#pragma once

#include <routh/detail/prologue.hpp>

#include <atomic>
#include <cstddef>
#include <functional>
#include <limits>

namespace routh {

/// Which cases a sweep runs, and how.
struct SweepOptions {
    /// The first index.
    std::size_t first = 0;
    /// One past the last. What lies beyond the cases is left out.
    std::size_t end = std::numeric_limits<std::size_t>::max();
    /// The most threads, up to 1,024, if the program is compiled with OpenMP; 0 leaves it to that.
    int threads = 0;
    /// Called as `progress(done, total)`, by one thread at a time, about a thousand times at most.
    /// What it throws ends the sweep, and is thrown on.
    std::function<void(std::size_t, std::size_t)> progress = {};
    /// Once this is true, no further case is begun. `progress`, another thread or a signal handler
    /// may set it.
    const std::atomic<bool>* cancel = nullptr;
};

/// The most memory that a sweep's table of results may take: 4 GiB.
inline constexpr unsigned long long max_sweep_bytes = 4ULL << 30U;

} // namespace routh

#include <routh/detail/epilogue.hpp>
