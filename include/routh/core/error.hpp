#pragma once

#include <initializer_list>
#include <locale>
#include <sstream>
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

inline std::string joined(std::initializer_list<Printable> parts) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    stream.precision(15);
    for (const Printable& part : parts) {
        part.print(stream, part.address);
    }
    return stream.str();
}

[[noreturn]] inline void fail_with(std::initializer_list<Printable> parts) {
    throw Error(joined(parts));
}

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
