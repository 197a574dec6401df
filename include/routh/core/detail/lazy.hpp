#pragma once

#include <atomic>
#include <mutex>
#include <new>

namespace routh::detail {

/// A value that is made on first use, by whichever thread comes first.
template <class Value>
class Lazy {
public:
    Lazy() {} // NOLINT(modernize-use-equals-default): the union would delete that
    Lazy(const Lazy&) = delete;
    Lazy& operator=(const Lazy&) = delete;

    ~Lazy() {
        if (is_made_) {
            value.~Value();
        }
    }

    template <class Make>
    const Value& get(const Make& make) const {
        if (!is_made_.load(std::memory_order_acquire)) {
            const std::scoped_lock lock(mutex_);
            if (!is_made_) {
                new (&value) Value(make());
            }
            is_made_.store(true, std::memory_order_release);
        }
        return value;
    }

    /// The value if it has been made, or null. Only for an owner that no other thread can see.
    Value* if_made() { return is_made_ ? &value : nullptr; }

private:
    mutable std::mutex mutex_;
    mutable std::atomic<bool> is_made_ = false;
    // Each `std::optional` would cost the compiler a megabyte.
    union {
        mutable Value value;
    };
};

} // namespace routh::detail
