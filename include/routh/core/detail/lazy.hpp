#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace routh::detail {

/// A value that is made on first use, by whichever thread comes first.
template <class Value>
class Lazy {
public:
    template <class Make>
    const Value& get(const Make& make) const {
        if (!is_made_.load(std::memory_order_acquire)) {
            const std::scoped_lock lock(mutex_);
            if (!value_) {
                value_.emplace(make());
            }
            is_made_.store(true, std::memory_order_release);
        }
        return *value_;
    }

    /// The value if it has been made, or null. Only for an owner that no other thread can see.
    Value* if_made() { return value_ ? &*value_ : nullptr; }

private:
    mutable std::mutex mutex_;
    mutable std::atomic<bool> is_made_ = false;
    mutable std::optional<Value> value_;
};

} // namespace routh::detail
