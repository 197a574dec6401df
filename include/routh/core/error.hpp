#pragma once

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

/// Joins words and numbers, whatever the program's locale.
template <class... Parts>
std::string text(Parts... parts) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    stream.precision(15);
    (stream << ... << parts);
    return stream.str();
}

template <class... Parts>
[[noreturn]] void fail(Parts... parts) {
    throw Error(text(parts...));
}

} // namespace detail
} // namespace routh
