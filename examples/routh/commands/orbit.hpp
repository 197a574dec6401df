#pragma once

// The command orbit.

#include "../answers/response.hpp"
#include "simulate.hpp"
#include "stability.hpp"

#include <routh/analysis/orbit.hpp>
#include <routh/io/plots.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <string>

namespace program {

inline double unless_negligible(double value, double scale) {
    return std::abs(value) < 1e-10 * scale ? 0 : value;
}

/// The orbit's start, with 0 for each entry that is negligible beside the coordinate's amplitude.
inline State clean_start(const routh::Orbit& found) {
    State start = found.start;
    for (Index i = 0; i < start.q.size(); ++i) {
        start.q[i] = unless_negligible(start.q[i], found.amplitudes[i]);
        start.v[i] = unless_negligible(start.v[i], found.amplitudes[i] / found.period);
    }
    return start;
}

inline routh::Table table_of_extents(const Names& names, const routh::Orbit& found) {
    routh::Table table{{"coordinate", "amplitude", "lowest", "highest", "gain in a period", "mean",
                        "harmonic 1", "harmonic 2", "harmonic 3"}};
    for (Index i = 0; const std::string& name : names) {
        const auto cleaned = [&](double value) {
            return unless_negligible(value, found.amplitudes[i]);
        };
        Cells& row = table.rows.emplace_back(
            Cells{name, found.amplitudes[i], cleaned(found.lowest[i]), cleaned(found.highest[i]),
                  found.advance[i], cleaned(found.harmonics(i, 0).real())});
        for (Index k = 1; k <= 3; ++k) {
            row.emplace_back(cleaned(std::abs(found.harmonics(i, k))));
        }
        ++i;
    }
    return without_dull_columns(table, {{"gain in a period", 0.0}});
}

/// One period, as `simulate` would give it, for the CSV and the page.
inline void add_one_period(const Job& job, const routh::Orbit& found, Report& report) {
    Model model = job.model;
    model.start = found.start;
    for (routh::Event& event : model.events) {
        event.stop = false;
    }
    const answers::Run run = answers::run(
        model, {.duration = found.period, .step = found.period / 500, .tolerance = 1e-12});
    if (!run.failure.empty()) {
        throw routh::Error(run.failure);
    }
    report.csv = routh::Table{run.columns};
    for (const answers::Row& row : run.rows) {
        report.csv->rows.emplace_back(row.begin(), row.end());
    }
    if (job.wants_page()) {
        for (Index i = 0; i < std::min<Index>(model.system.size(), 8); ++i) {
            report.figures.emplace_back(routh::phase_portrait(model.system, *run.path, i));
        }
        add_figures(report, model, run);
    }
}

inline Report orbit(const Job& job) {
    const Request& request = job.request;
    const Model& model = job.model;
    const routh::FileParameter* const frequency =
        request.period ? nullptr : answers::frequency_of(model);
    if (!request.period && (frequency == nullptr || frequency->value <= 0)) {
        refuse("orbit: give --period: that of the forcing, or a guess if the model has none");
    }
    const double period =
        request.period ? *request.period : answers::forcing_period(model, frequency->name);
    routh::OrbitOptions options;
    options.events = answers::resets_of(model);
    options.holds_period = request.holds_period;
    for (const std::string& name : request.held) {
        options.held.push_back(
            known_name(name, state_names(model.system), "--hold", "coordinate or rate"));
    }
    const routh::Orbit found = routh::periodic_orbit(
        model.system, answers::settled(model, period, request.settling), period, options);

    Report report{.method =
                      "Multiple shooting from the start" +
                      (request.settling == 0
                           ? ""
                           : ", after " + counted(request.settling, "period") + " of its motion") +
                      ", and Floquet's multipliers from the variational equations."};
    report.say({"A motion with a period of " + shown(found.period) + " s from " +
                answers::state_in_words(model.system, clean_start(found)) + "."});
    if (found.is_equilibrium) {
        report.say({"It is a state of rest."});
    } else if (found.repeats > 1) {
        report.say({text("It repeats ", found.repeats, " times within that period.")});
    }
    report.tables.emplace_back("Over one period", table_of_extents(model.system.names(), found));
    conclude_by_multipliers(report, request, found.floquet, found.period);
    if (job.wants_page() || !request.csv.empty()) {
        add_one_period(job, found, report);
    }
    return report;
}

} // namespace program
