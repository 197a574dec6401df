#pragma once

#include <routh/io/detail/text/csv_rows.hpp>

#include <iomanip>
#include <ostream>
#include <string>

namespace routh::detail {

ROUTH_ENGINE
std::string csv_text(std::string name) {
    const bool formula =
        !name.empty() && name.find_first_of("=+-@") == name.find_first_not_of(" \t\r\n");
    if (formula) {
        name.insert(0, 1, '\'');
    }
    if (formula || name.find_first_of(",;\" \t\r\n") != std::string::npos) {
        return text(std::quoted(name, '"', '"'));
    }
    return name;
}

ROUTH_ENGINE
void require_written(std::ostream& stream) {
    if (!stream.flush()) {
        fail("cannot write the CSV: the stream has failed; check that it is open and has room");
    }
}

} // namespace routh::detail
