#pragma once

namespace routh::detail {

/// −1, 0 or 1 as a comes before b, with it or after it. Pairs and containers, nested in any way,
/// are compared lexicographically.
template <class Value>
int order_between(const Value& a, const Value& b) {
    if constexpr (requires { a.second; }) {
        const int order = order_between(a.first, b.first);
        return order != 0 ? order : order_between(a.second, b.second);
    } else if constexpr (requires { a.begin(); }) {
        auto other = b.begin();
        for (const auto& item : a) {
            if (const int order = other == b.end() ? 1 : order_between(item, *other++);
                order != 0) {
                return order;
            }
        }
        return other == b.end() ? 0 : -1;
    } else {
        return (b < a ? 1 : 0) - (a < b ? 1 : 0);
    }
}

/// The order of `std::less`, for keys that are containers. Their own `<=>` is slow to compile.
struct Lexicographic {
    template <class Key>
    [[gnu::noinline]] bool operator()(const Key& a, const Key& b) const {
        return order_between(a, b) < 0;
    }
};

} // namespace routh::detail
