#pragma once

#include <routh/io/detail/text/csv_rows.hpp>

#include <cstddef>
#include <iomanip>
#include <ostream>
#include <set>
#include <string>
#include <vector>

namespace routh::detail {

inline bool is_formula(const std::string& cell) {
    const std::size_t sign = cell.find_first_of("=+-@");
    return sign != std::string::npos && sign == cell.find_first_not_of(" \t\r\n");
}

ROUTH_ENGINE
std::string csv_text(std::string name) {
    const bool formula = is_formula(name);
    if (formula) {
        name.insert(0, 1, '\'');
    }
    if (formula || name.find_first_of(",;\" \t\r\n") != std::string::npos) {
        return text(std::quoted(name, '"', '"'));
    }
    return name;
}

ROUTH_ENGINE
std::string motion_header(const std::vector<std::string>& coordinates,
                          const std::vector<std::string>& outputs) {
    std::vector<std::string> columns = coordinates;
    for (const std::string& name : coordinates) {
        columns.push_back(name + "_rate");
    }
    const auto as_read = [](const std::string& name) {
        return (is_formula(name) ? "'" : "") + name;
    };
    std::set<std::string> taken{"t", "kinetic_energy", "potential_energy", "energy"};
    const auto as_cells = [&](std::vector<std::string> names) {
        // Each name is claimed before any is changed, so that only those that collide change.
        std::vector<std::string*> colliding;
        for (std::string& name : names) {
            if (!taken.insert(as_read(name)).second) {
                colliding.push_back(&name);
            }
        }
        for (std::string* const name : colliding) {
            int number = 2;
            while (!taken.insert(as_read(text(*name, '_', number))).second) {
                ++number;
            }
            *name += text('_', number);
        }
        std::string cells;
        for (const std::string& name : names) {
            cells += ',' + csv_text(name);
        }
        return cells;
    };
    // The motion's own columns claim their names first, so that no output changes them.
    const std::string own = "t" + as_cells(columns) + ",kinetic_energy,potential_energy,energy";
    return own + as_cells(outputs) + '\n';
}

ROUTH_ENGINE
void require_written(std::ostream& stream) {
    if (!stream.flush()) {
        fail("cannot write the CSV: the stream has failed; check that it is open and has room");
    }
}

} // namespace routh::detail
