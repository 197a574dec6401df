#pragma once

// How the cost of a piece of work grows with the size of the model.

#include <benchmark/benchmark.h>

#include <functional>

namespace growth {

using Work = std::function<void()>;

/// Reports the exponents p of time ~ nᵖ and of memory ~ nᵖ between the benchmark's two arguments.
/// `prepare(n)` is not measured, and is called anew for each run of the work that it returns.
///
/// The time is the least CPU time of several runs, with the sizes interleaved. The memory is the
/// peak that the work adds to the heap, and is measured only with the GNU C library.
void measure(benchmark::State& timer, const std::function<Work(int)>& prepare);

} // namespace growth
