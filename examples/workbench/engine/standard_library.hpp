#pragma once

// Two functions of C++20 that routh uses, and that the libc++ 13 of Debian 12's Emscripten lacks.
// The build puts this before every file.

#include <version>

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 14000

#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace std {

template <class To, class From>
constexpr To bit_cast(const From& from) noexcept {
    return __builtin_bit_cast(To, from);
}

/// Digits that read back as the value.
inline to_chars_result to_chars(char* first, char* last, double value) {
    for (int digits = 15;; ++digits) {
        const int length =
            snprintf(first, static_cast<size_t>(last - first), "%.*g", digits, value);
        if (length >= last - first) {
            return {last, errc::value_too_large};
        }
        if (digits == 17 || strtod(first, nullptr) == value) {
            return {first + length, errc{}};
        }
    }
}

} // namespace std

#endif
