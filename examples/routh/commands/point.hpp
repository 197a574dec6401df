#pragma once

// What the commands about an equilibrium or a steady motion share.

#include "../answers/modes.hpp"
#include "../answers/operating_point.hpp"
#include "../report.hpp"

#include <complex>
#include <numbers>
#include <string>
#include <vector>

namespace program {

using answers::OperatingPoint;
using answers::Role;

inline answers::PointSettings point_settings(const Request& request, const Model& model) {
    answers::PointSettings settings{.balance = {.time = request.time}};
    if (request.about != "either") {
        settings.about =
            request.about == "rest" ? answers::About::rest : answers::About::steady_motion;
    }
    const Names& names = model.system.names();
    for (const std::string& name : request.held) {
        settings.balance.held.push_back(place_of(name, names, "--hold", "coordinate"));
    }
    for (const std::string& name : request.accelerating) {
        if (has(request.held, name)) {
            refuse("--accelerating " + name + ": that coordinate is held; give it to one option");
        }
        settings.balance.accelerating.push_back(
            place_of(name, names, "--accelerating", "coordinate"));
    }
    return settings;
}

/// A report that begins by saying which point it is about, and that draws it.
inline Report report_about(const Job& job, const OperatingPoint& point, const std::string& method) {
    Report report{.method = method};
    report.say({"About " + point.in_words() + "."});
    if (!job.request.held.empty()) {
        report.say({"Held as at the start: " + joined(job.request.held) + "."});
    }
    if (!job.request.accelerating.empty()) {
        report.say({"Left to accelerate: " + joined(job.request.accelerating) + "."});
    }
    report.say(point.notes);
    if (job.wants_page()) {
        report.draw(point.is_steady_motion() ? "Steady motion" : "Equilibrium", [&] {
            return routh::drawing(point.system, point.state, point.balance.time.value_or(0));
        });
    }
    return report;
}

inline routh::Table table_of_poles(const std::vector<std::complex<double>>& poles) {
    routh::Table table{
        {"pole", "growth_rate", "angular_frequency", "frequency_hz", "damping_ratio"}};
    for (const std::complex<double>& pole : poles) {
        table.rows.push_back({static_cast<double>(table.rows.size() + 1), pole.real() + 0.0,
                              pole.imag() + 0.0, pole.imag() / (2 * std::numbers::pi) + 0.0,
                              pole.imag() > 0 ? Cell(answers::damping_ratio(pole)) : Cell("")});
    }
    return table;
}

inline constexpr const char* title_of_poles = "Poles: growth rate ± iω";

} // namespace program
