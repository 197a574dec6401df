#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace routh::detail {

/// A priority queue of integers, in which equal ones count as one.
class Heap {
public:
    bool is_empty() const { return keys_.empty(); }

    void push(std::uint64_t key) {
        keys_.push_back(key);
        std::push_heap(keys_.data(), keys_.data() + keys_.size());
    }

    /// Removes and returns the largest. For the smallest, push the complements.
    [[gnu::noinline]] std::uint64_t pop() {
        const std::uint64_t key = keys_.front();
        while (!keys_.empty() && keys_.front() == key) {
            std::pop_heap(keys_.data(), keys_.data() + keys_.size());
            keys_.pop_back();
        }
        return key;
    }

private:
    std::vector<std::uint64_t> keys_;
};

} // namespace routh::detail
