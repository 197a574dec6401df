#pragma once

// The command modes.

#include "../answers/mode_picture.hpp"
#include "../answers/modes.hpp"
#include "point.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <string>
#include <vector>

namespace program {

inline routh::Table table_of_modes(const answers::Modes& found) {
    routh::Table table{
        {"mode", "frequency_hz", "angular_frequency", "growth_rate", "damping_ratio", "kind"}};
    for (const answers::Mode& mode : found.modes) {
        table.rows.push_back({static_cast<double>(table.rows.size() + 1), mode.frequency_hz() + 0.0,
                              mode.pole.imag() + 0.0, mode.pole.real() + 0.0,
                              mode.pole.imag() > 0 ? Cell(mode.damping_ratio) : Cell(""),
                              mode.kind()});
    }
    return table;
}

/// The same with the shapes. Of a complex one it has the amplitudes, and then the phases in rad.
inline routh::Table csv_of_modes(const answers::Modes& found) {
    routh::Table table = table_of_modes(found);
    table.columns.insert(table.columns.end(), found.names.begin(), found.names.end());
    for (std::size_t j = 0; j < found.modes.size(); ++j) {
        for (const answers::Complex& entry : found.modes[j].shape) {
            table.rows[j].emplace_back(found.are_undamped ? entry.real() + 0.0 : std::abs(entry));
        }
    }
    for (std::size_t i = 0; i < found.names.size() && !found.are_undamped; ++i) {
        table.columns.push_back(found.names[i] + "_phase");
        for (std::size_t j = 0; j < found.modes.size(); ++j) {
            table.rows[j].emplace_back(std::arg(found.modes[j].shape[i] + answers::Complex(0)));
        }
    }
    return table;
}

inline routh::Table table_of_shapes(const answers::Modes& found) {
    routh::Table table{{"coordinate"}};
    for (const std::string& name : found.names) {
        table.rows.push_back({name});
    }
    for (const answers::Mode& mode : found.modes) {
        table.columns.push_back(text("mode ", table.columns.size()));
        for (std::size_t i = 0; const answers::Complex& entry : mode.shape) {
            table.rows[i++].push_back(
                entry.imag() == 0 ? Cell(entry.real())
                                  : Cell(shown(std::abs(entry), 4) + " at " +
                                         shown(std::arg(entry) * 180 / std::numbers::pi, 4) + "°"));
        }
    }
    return table;
}

inline routh::Animation animation_of(const OperatingPoint& point, const answers::Mode& mode) {
    const auto displaced = [&](double amplitude, double phase) {
        return answers::displaced(point, mode, amplitude, phase);
    };
    return answers::mode_animation(point.system, displaced,
                                   mode.pole.imag() > 0 ? 1 / mode.frequency_hz() : 1);
}

inline Report modes(const Job& job) {
    const OperatingPoint point =
        answers::operating_point(job.model, point_settings(job.request, job.model));
    answers::Modes found = answers::modes_about(point);
    Report report = report_about(job, point,
                                 "The equations are linearised, by exact derivatives, about the "
                                 "balance that is nearest to the start.");
    if (!found.are_undamped) {
        report.say({"Gyroscopic or circulatory forces act, so the modes are complex, and include "
                    "the damping. Poles at zero have no mode here."});
    }
    if (std::any_of(found.poles.begin(), found.poles.end(),
                    [](answers::Complex pole) { return pole.real() > 0; })) {
        report.say({"It is unstable. For another, start near that with --set; the command "
                    "equilibria lists them."});
    }
    report.say(found.notes);
    if (const std::size_t count = job.request.mode_count; count > 0 && count < found.modes.size()) {
        found.modes.resize(count);
        found.poles.resize(std::min(found.poles.size(), 2 * count));
    }
    if (!found.modes.empty()) {
        report.tables.emplace_back(
            found.are_undamped ? "Undamped modes" : "Modes",
            without_dull_columns(
                table_of_modes(found),
                {{"growth_rate", 0.0}, {"damping_ratio", 0.0}, {"kind", "oscillates"}}));
        report.tables.emplace_back("Shapes, each with a largest entry of 1",
                                   table_of_shapes(found));
    }
    if (job.request.lists_poles || (found.are_undamped && found.has_damping)) {
        report.tables.emplace_back(title_of_poles, table_of_poles(found.poles));
    }
    report.csv = job.request.lists_poles ? table_of_poles(found.poles) : csv_of_modes(found);
    if (job.wants_page()) {
        for (std::size_t j = 0; j < std::min<std::size_t>(found.modes.size(), 6); ++j) {
            const answers::Mode& mode = found.modes[j];
            report.draw(
                text("Mode ", j + 1, ": ",
                     mode.pole.imag() > 0 ? shown(mode.frequency_hz(), 4) + " Hz" : mode.kind()),
                [&] { return animation_of(point, mode); });
        }
    }
    return report;
}

} // namespace program
