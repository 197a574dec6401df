#pragma once

// The names and the units in a table's header.

#include "request.hpp"

#include <routh/io/detail/text/cells.hpp>
#include <routh/io/detail/text/line_reader.hpp>
#include <routh/io/detail/text/number_text.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace program {

/// The SI units or radians in one of a unit such as "mm", "deg/s" or "(m/s²)", if it is known.
inline std::optional<double> size_of_unit(std::string_view unit) {
    constexpr double degree = std::numbers::pi / 180;
    static constexpr auto sizes =
        std::to_array<std::pair<std::string_view, double>>({{"", 1},         {"-", 1},
                                                            {"1", 1},        {"s", 1},
                                                            {"sec", 1},      {"seconds", 1},
                                                            {"ms", 1e-3},    {"µs", 1e-6},
                                                            {"μs", 1e-6},    {"us", 1e-6},
                                                            {"min", 60},     {"m", 1},
                                                            {"cm", 1e-2},    {"mm", 1e-3},
                                                            {"µm", 1e-6},    {"μm", 1e-6},
                                                            {"um", 1e-6},    {"rad", 1},
                                                            {"mrad", 1e-3},  {"radians", 1},
                                                            {"deg", degree}, {"degrees", degree},
                                                            {"°", degree},   {"N", 1},
                                                            {"kN", 1e3},     {"N m", 1},
                                                            {"Nm", 1},       {"J", 1},
                                                            {"W", 1}});
    if (unit.starts_with('(') || unit.starts_with('[')) {
        unit = routh::detail::trimmed(unit.substr(1, unit.size() - 2));
    }
    for (const std::string_view rate : {"/s", "/s^2", "/s²", "/s2"}) {
        unit.remove_suffix(unit.ends_with(rate) ? rate.size() : 0);
    }
    for (const auto& [name, size] : sizes) {
        if (name == unit || name == routh::detail::lower_case(unit)) {
            return size;
        }
    }
    return std::nullopt;
}

inline bool is_time_heading(std::string_view name) {
    const std::string lower = routh::detail::lower_case(name);
    return lower == "t" || lower == "time";
}

/// Where the unit in brackets begins that ends a heading, or the heading's length without one.
inline std::size_t place_of_unit(std::string_view heading) {
    const std::size_t mark = heading.find_last_of("([");
    if (mark == std::string_view::npos || !(heading.ends_with(')') || heading.ends_with(']'))) {
        return heading.size();
    }
    // The brackets of q[3] hold an index.
    const bool is_index =
        mark > 0 && heading[mark - 1] != ' ' && routh::detail::is_digit(heading[mark + 1]);
    return is_index ? heading.size() : mark;
}

/// One line, read as a header.
struct Headings {
    Headings() = default;

    Headings(std::string_view line, char delimiter) {
        // NumPy writes its header as a comment.
        line.remove_prefix(std::min(line.find_first_not_of("#% "), line.size()));
        routh::detail::Cells cells;
        routh::detail::split(routh::detail::without_comment(line), delimiter, cells);
        for (const std::string_view cell : cells) {
            const std::size_t mark = place_of_unit(cell);
            // Where spaces part the cells, a unit stands alone after its name.
            if (mark > 0 || delimiter != ' ' || names.empty()) {
                names.push_back(trimmed(routh::detail::name_in(cell.substr(0, mark))));
                units.emplace_back();
            }
            units.back() = cell.substr(mark);
        }
    }

    Names names;
    /// With their brackets, or empty.
    Names units;
};

} // namespace program
