#pragma once

#include <routh/analysis/sweep_options.hpp>
#include <routh/analysis/sweep_result.hpp>
#include <routh/core/error.hpp>

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

// What a sweep does depends on OpenMP, which may be on in one file of a program and off in another.
// So it and its callers are in an inline namespace of one name or the other, which keeps the linker
// from taking either file's copy for both.

#ifdef _OPENMP
#include <omp.h>
#define ROUTH_DETAIL_THREADING with_openmp
#else
#define ROUTH_DETAIL_THREADING without_openmp
#endif

namespace routh::detail {

template <class Value>
concept EigenExpression = requires {
    typename Value::PlainObject;
}
&&!std::same_as<Value, typename Value::PlainObject>;

inline namespace ROUTH_DETAIL_THREADING {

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

    /// One thread's loop. It claims about a thousandth of the cases at a time, so that threads with
    /// quick cases seldom contend.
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

} // namespace ROUTH_DETAIL_THREADING

} // namespace routh::detail
