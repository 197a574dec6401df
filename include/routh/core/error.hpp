#pragma once

#include <routh/detail/prologue.hpp>

#include <initializer_list>
#include <ostream>
#include <stdexcept>
#include <string>

namespace routh {

/// Base of everything routh throws. `what()` names the culprit and the remedy. The checks behind
/// it run in release builds too.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

namespace detail {

/// Anything printable, by reference. It spares the compiler a stream for every message.
struct Printable {
    template <class Value>
    explicit Printable(const Value* value)
        : address(value), print([](std::ostream& stream, const void* erased) {
              stream << *static_cast<const Value*>(erased);
          }) {}

    const void* address;
    void (*print)(std::ostream&, const void*);
};

ROUTH_ENGINE
std::string joined(std::initializer_list<Printable> parts);

ROUTH_ENGINE
[[noreturn]] void fail_with(std::initializer_list<Printable> parts);

/// Joins words and numbers, whatever the program's locale.
template <class... Parts>
std::string text(Parts... parts) {
    return joined({Printable(&parts)...});
}

template <class... Parts>
[[noreturn]] void fail(Parts... parts) {
    fail_with({Printable(&parts)...});
}

} // namespace detail
} // namespace routh

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/core/detail/error.ipp>
#endif

#include <routh/detail/epilogue.hpp>
