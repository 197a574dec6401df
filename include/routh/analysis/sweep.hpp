#pragma once

#include <routh/analysis/sweep_result.hpp>
#include <routh/core/error.hpp>

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <exception>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace routh {

/// `Cases`, or any other list with `size()` and `[]`, such as a `std::vector` of states.
template <class List>
concept CaseList = requires(const List& list, std::size_t index) {
    { list.size() } -> std::convertible_to<std::size_t>;
    list[index];
};

/// What a function gives for one of a list's cases.
template <class Function, class List>
using CaseResult = std::remove_cvref_t<std::invoke_result_t<
    const Function&,
    const std::remove_cvref_t<decltype(std::declval<const List&>()[std::size_t{}])>&>>;

/// A function that gives a value for each of a list's cases.
template <class Function, class List>
concept CaseFunction = std::move_constructible<CaseResult<Function, List>>;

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

namespace detail {

template <class Value>
concept EigenExpression = requires {
    typename Value::PlainObject;
}
&&!std::same_as<Value, typename Value::PlainObject>;

/// Hands out a range of cases in batches, and collects what becomes of them.
template <class Value>
class SweepRun {
    static_assert(!EigenExpression<Value>, "routh: the function returns an Eigen expression, whose "
                                           "operands would be gone; end it with .eval()");

public:
    SweepRun(std::size_t case_count, const SweepOptions& options) : options_(&options) {
        if (options.first > options.end) {
            fail("the range begins at case ", options.first, ", beyond its end at ", options.end,
                 "; give first <= end");
        }
        const std::size_t end = std::clamp(case_count, options.first, options.end);
        if (options.threads < 0 || options.threads > 1024) {
            fail("threads is ", options.threads, "; give 1 to 1024, or 0 to leave it to OpenMP");
        }
        if (end - options.first > max_sweep_bytes / sizeof(std::optional<Value>)) {
            fail("the results of ", end - options.first,
                 " cases would take more than 4 GiB; run them in ranges, by first and end");
        }
        values_.resize(end - options.first);
    }

    std::optional<Value>& value(std::size_t index) { return values_[index - options_->first]; }

    /// Does some work for a case. Returns false, and notes why, if that throws.
    template <class Work>
    bool attempt(std::size_t index, const Work& work) {
        try {
            work();
            return true;
        } catch (const std::exception& error) {
            note({index, error.what()});
        } catch (...) {
            note({index, "an exception that is no std::exception"});
        }
        return false;
    }

    /// Calls `batch(first, count)` for the whole range, with at most `width` cases each time.
    template <class Batch>
    SweepResult<Value> finish(std::size_t width, const Batch& batch) {
#ifdef _OPENMP
#pragma omp parallel num_threads(options_->threads > 0 ? options_->threads : omp_get_max_threads())
        {
            // Otherwise Eigen's large products would round by the number of threads.
            omp_set_num_threads(1);
            work_through(width, batch);
        }
#else
        work_through(width, batch);
#endif
        if (interruption_) {
            std::rethrow_exception(interruption_);
        }
        return {options_->first, std::move(values_), std::move(failures_)};
    }

private:
    void note(SweepFailure failure) {
        const std::scoped_lock lock(mutex_);
        failures_.push_back(std::move(failure));
    }

    bool is_stopped() const {
        return is_interrupted_ || (options_->cancel != nullptr && *options_->cancel);
    }

    /// A thread takes a share of a thousandth at a time, so that quick cases seldom meet at a lock.
    template <class Batch>
    void work_through(std::size_t width, const Batch& batch) {
        const std::size_t total = values_.size();
        const std::size_t share = width * (total / (1024 * width) + 1);
        try {
            for (std::size_t place = next_.fetch_add(share); place < total && !is_stopped();
                 place = next_.fetch_add(share)) {
                const std::size_t first = place;
                const std::size_t end = std::min(place + share, total);
                while (place < end && !is_stopped()) {
                    const std::size_t count = std::min(width, end - place);
                    batch(options_->first + place, count);
                    place += count;
                }
                if (options_->progress && place > first) {
                    const std::scoped_lock lock(mutex_);
                    options_->progress(done_ += place - first, total);
                }
            }
        } catch (...) {
            if (!is_interrupted_.exchange(true)) {
                interruption_ = std::current_exception();
            }
        }
    }

    const SweepOptions* options_;
    std::vector<std::optional<Value>> values_;
    std::vector<SweepFailure> failures_;
    std::mutex mutex_;
    std::size_t done_ = 0;
    std::exception_ptr interruption_;
    std::atomic<bool> is_interrupted_ = false;
    std::atomic<std::size_t> next_ = 0;
};

} // namespace detail

/// `function(case)` for each case: a peak, a frequency, a verdict. A case that throws is listed as
/// a failure, and the others go on. The results depend neither on the threads nor on the range.
///
/// Under OpenMP the function is called from several threads at once. Throws `Error` if an option is
/// out of range, or the results would take more than `max_sweep_bytes`.
template <CaseList List, CaseFunction<List> Function>
SweepResult<CaseResult<Function, List>> sweep(const List& cases, const Function& function,
                                              const SweepOptions& options = {}) {
    detail::SweepRun<CaseResult<Function, List>> run(static_cast<std::size_t>(cases.size()),
                                                     options);
    return run.finish(1, [&](std::size_t index, std::size_t /*count*/) {
        run.attempt(index, [&] {
            const auto& one = cases[index];
            run.value(index).emplace(function(one));
        });
    });
}

} // namespace routh
