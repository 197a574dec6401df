#include "growth.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <ctime>

namespace {

/// The bytes that this thread has taken from the heap while it counts, and the most at any time.
struct HeapCount {
    bool is_on;
    double bytes;
    double peak;
};

thread_local HeapCount heap_count;

} // namespace

#ifdef __GLIBC__
#include <malloc.h>

// Eigen calls malloc itself, so that replacing operator new would miss its matrices.
// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void __libc_free(void*);
}

namespace {

void* counted(void* block, double sign) {
    if (heap_count.is_on) {
        heap_count.bytes += sign * static_cast<double>(malloc_usable_size(block));
        heap_count.peak = std::max(heap_count.peak, heap_count.bytes);
    }
    return block;
}

} // namespace

extern "C" {
[[gnu::visibility("default")]] void* malloc(std::size_t size) noexcept {
    return counted(__libc_malloc(size), 1);
}

[[gnu::visibility("default")]] void* calloc(std::size_t count, std::size_t size) noexcept {
    return counted(__libc_calloc(count, size), 1);
}

[[gnu::visibility("default")]] void* realloc(void* block, std::size_t size) noexcept {
    return counted(__libc_realloc(counted(block, -1), size), 1);
}

[[gnu::visibility("default")]] void free(void* block) noexcept {
    __libc_free(counted(block, -1));
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
#endif

namespace {

double cpu_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

} // namespace

void growth::measure(benchmark::State& timer, const std::function<Work(int)>& prepare) {
    const std::array sizes{static_cast<int>(timer.range(0)), static_cast<int>(timer.range(1))};
    std::array seconds{HUGE_VAL, HUGE_VAL};
    while (timer.KeepRunning()) {
        for (std::size_t k = 0; k < 2; ++k) {
            const Work work = prepare(sizes[k]);
            const double start = cpu_seconds();
            work();
            seconds[k] = std::min(seconds[k], cpu_seconds() - start);
        }
    }
    std::array<double, 2> bytes{};
    for (std::size_t k = 0; k < 2; ++k) {
        const Work work = prepare(sizes[k]);
        heap_count = {true, 0, 0};
        work();
        heap_count.is_on = false;
        bytes[k] = heap_count.peak;
    }
    const auto exponent = [&](const std::array<double, 2>& costs) {
        return std::log(costs[1] / costs[0]) / std::log(1.0 * sizes[1] / sizes[0]);
    };
    timer.counters["small_ms"] = 1e3 * seconds[0];
    timer.counters["large_ms"] = 1e3 * seconds[1];
    timer.counters["time_exponent"] = exponent(seconds);
    if (bytes[0] > 0) {
        timer.counters["large_MB"] = 1e-6 * bytes[1];
        timer.counters["memory_exponent"] = exponent(bytes);
    }
}
