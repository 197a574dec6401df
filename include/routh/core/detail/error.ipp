#pragma once

#include <routh/core/error.hpp>

#include <initializer_list>
#include <locale>
#include <sstream>
#include <string>

namespace routh::detail {

ROUTH_ENGINE
std::string joined(std::initializer_list<Printable> parts) {
    std::ostringstream stream;
    stream.imbue(std::locale::classic());
    stream.precision(15);
    for (const Printable& part : parts) {
        part.print(stream, part.address);
    }
    return stream.str();
}

ROUTH_ENGINE
void fail_with(std::initializer_list<Printable> parts) {
    throw Error(joined(parts));
}

} // namespace routh::detail
