#pragma once

#include <routh/detail/prologue.hpp>

#include <routh/core/error.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace routh {

/// A case that threw, with its exception's `what()`.
struct SweepFailure {
    std::size_t index;
    std::string message;
};

/// What a sweep has found. Indices are those of all the cases, even if only a range was run.
template <class Value>
class SweepResult {
public:
    /// From an entry for each case from `first` on, and the failures in any order.
    SweepResult(std::size_t first, std::vector<std::optional<Value>> values,
                std::vector<SweepFailure> failures)
        : first_(first), values_(std::move(values)), failures_(std::move(failures)) {
        std::sort(failures_.begin(), failures_.end(),
                  [](const SweepFailure& a, const SweepFailure& b) { return a.index < b.index; });
    }

    /// The first index of the range.
    std::size_t first() const { return first_; }
    /// The number of cases in the range.
    std::size_t size() const { return values_.size(); }

    /// Whether a case has a value.
    bool has(std::size_t index) const {
        return index >= first_ && index - first_ < size() && values_[index - first_].has_value();
    }

    /// A case's value. Throws `Error`, with the reason, if it has none.
    const Value& operator[](std::size_t index) const {
        if (has(index)) {
            return *values_[index - first_];
        }
        for (const SweepFailure& failure : failures_) {
            if (failure.index == index) {
                detail::fail("case ", index, " has failed: ", failure.message);
            }
        }
        detail::fail("case ", index,
                     " was not run, as it is outside the range or the sweep was "
                     "cancelled; ask has() first");
    }

    /// An entry for each case of the range. It is empty if that has failed or was not run.
    const std::vector<std::optional<Value>>& values() const { return values_; }
    /// By ascending index.
    const std::vector<SweepFailure>& failures() const { return failures_; }

    /// Whether cancelling has left some case of the range not run.
    bool was_cancelled() const {
        return std::count_if(values_.begin(), values_.end(), [](const auto& value) {
                   return !value.has_value();
               }) > std::ssize(failures_);
    }

private:
    std::size_t first_;
    std::vector<std::optional<Value>> values_;
    std::vector<SweepFailure> failures_;
};

} // namespace routh

#include <routh/detail/epilogue.hpp>
