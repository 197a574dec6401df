#pragma once

// The command response.

#include "../answers/response.hpp"
#include "../report.hpp"
#include "sweep_cases.hpp"

#include <routh/io/branch_plots.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <string>
#include <vector>

namespace program {

/// The parameter of --vary, or else the forcing's frequency.
inline const routh::FileParameter& followed_parameter(const Job& job) {
    const Request& request = job.request;
    if (request.varied.size() > 1 || (request.varied.empty() && request.period)) {
        refuse("response: give one parameter to follow, as in --vary NAME=1:2");
    }
    const char* const remedy =
        "make that a parameter, as in cos(omega*t) or cos(2*pi*f*t), or give "
        "--period and --vary to follow any other";
    if (request.varied.empty()) {
        const routh::FileParameter* const frequency = answers::frequency_of(job.model);
        if (frequency == nullptr) {
            refuse(text("response: no parameter is the angular frequency of a forcing; ", remedy));
        }
        return *frequency;
    }
    const std::string& word = request.varied[0];
    const routh::FileParameter* const parameter = parameter_named(
        job.model, settable_name(job.model, assignment_in(word, "--vary").name, "--vary"));
    if (parameter == nullptr || !has(job.model.system.parameter_names(), parameter->name)) {
        refuse("--vary " + word + ": give a parameter that is in the equations of motion");
    }
    if (parameter->is_built_in) {
        refuse("--vary " + word + ": " + built_in_words(*parameter));
    }
    if (!request.period && !answers::is_frequency(job.model, *parameter)) {
        refuse(text("--vary ", word, ": ", parameter->name,
                    " is not the angular frequency of the whole forcing; ", remedy));
    }
    return *parameter;
}

inline answers::ResponseSettings response_settings(const Job& job) {
    const Request& request = job.request;
    const routh::FileParameter& parameter = followed_parameter(job);
    answers::ResponseSettings settings{parameter.name, answers::range_of_frequency(parameter),
                                       request.period};
    const std::string word = request.varied.empty() ? parameter.name : request.varied[0];
    const std::size_t numbers = assignment_in(word, "--vary").values.size();
    if (numbers > 0 || request.period) {
        const std::vector<double> values = axis_in(word, job).values;
        settings.range = {values.front(), values.back(),
                          numbers == 3 ? static_cast<int>(values.size()) - 1 : 100};
    }
    if (request.points > 0 && numbers < 3) {
        settings.range.steps = std::max(1, static_cast<int>(request.points) - 1);
    }
    if (!request.period && std::min(settings.range.from, settings.range.to) <= 0) {
        refuse(text("--vary ", word, ": give positive frequencies, as in --vary ", parameter.name,
                    "=0.5:2"));
    }
    if (request.settling > 0) {
        settings.settling = request.settling;
    }
    settings.options.cycles = static_cast<int>(request.cycles);
    settings.options.harmonics = std::max(settings.options.harmonics, settings.options.cycles);
    if (const Names& names = job.model.system.names(); !request.coordinate.empty()) {
        settings.options.coordinate =
            place_of(known_name(request.coordinate, names, "--coordinate", "coordinate"), names,
                     "--coordinate", "coordinate");
    }
    return settings;
}

inline routh::Table table_of_branch(const routh::OrbitBranch& branch) {
    routh::Table table{{branch.parameter, "period"}};
    for (const char* const suffix : {"_amplitude", "_mean", "_harmonic", "_lag", "", "_rate"}) {
        for (const std::string& name : branch.names) {
            table.columns.push_back(name + suffix);
        }
    }
    table.columns.insert(table.columns.end(), {"largest_multiplier", "verdict", "point"});
    for (const auto& [point, mark] : answers::points_in_order(branch)) {
        const Index size = point->amplitudes.size();
        Cells& row = table.rows.emplace_back(static_cast<std::size_t>(2 + 6 * size));
        row[0] = point->value;
        row[1] = point->period;
        for (Index i = 0; i < size; ++i) {
            const std::complex<double> harmonic = point->harmonics(i, std::max(branch.cycles, 1));
            Index place = 2 + i;
            for (const double value :
                 {point->amplitudes[i], point->harmonics(i, 0).real(), std::abs(harmonic),
                  0 - std::arg(harmonic), point->start.q[i], point->start.v[i]}) {
                row[static_cast<std::size_t>(place)] = value;
                place += size;
            }
        }
        const auto& multipliers = point->floquet.multipliers;
        row.insert(row.end(), {multipliers.empty() ? 0 : std::abs(multipliers[0]),
                               to_string(point->floquet.verdict), mark});
    }
    return table;
}

/// The ends, the peaks and the bifurcations.
inline routh::Table table_of_special_points(const routh::OrbitBranch& branch) {
    routh::Table table{{"point", branch.parameter, "period (s)"}};
    for (const std::string& name : branch.names) {
        table.columns.push_back("amplitude of " + name);
    }
    table.columns.emplace_back("beyond it");
    const std::vector<answers::MarkedPoint> all = answers::points_in_order(branch);
    for (auto one = all.begin(); one != all.end(); ++one) {
        const bool is_end = one == all.begin() || one + 1 == all.end();
        if (one->mark.empty() && !is_end) {
            continue;
        }
        const routh::OrbitBranch::Point& point = *one->point;
        const char* const end = one == all.begin() ? "first" : "last";
        Cells& row = table.rows.emplace_back(
            Cells{one->mark.empty() ? end : one->mark, point.value, point.period});
        row.insert(row.end(), point.amplitudes.data(),
                   point.amplitudes.data() + point.amplitudes.size());
        const auto next = std::find_if(one, all.end(), [](const auto& later) {
            return later.mark.empty() || later.mark == "peak";
        });
        row.emplace_back(one + 1 == all.end() || next == all.end()
                             ? ""
                             : to_string(next->point->floquet.verdict));
    }
    return table;
}

inline Report response(const Job& job) {
    const answers::ResponseSettings settings = response_settings(job);
    catch_interrupts();
    const routh::OrbitBranch branch = answers::response(
        [&](double value) {
            return job.source.with({{settings.parameter, value}});
        },
        settings,
        [&](double share) {
            job.progress.reach(share);
            return !is_interrupted;
        });

    Report report{.method =
                      "Multiple shooting with pseudo-arclength continuation, which goes round "
                      "folds. An amplitude is half the range of a coordinate over a period."};
    report.say({answers::branch_in_words(branch) + "."});
    const auto repeated =
        std::count_if(branch.points.begin(), branch.points.end(),
                      [](const auto& point) { return point.repeats > 1 && !point.is_equilibrium; });
    if (repeated > 0) {
        report.say({text("At ", repeated,
                         " of them a shorter motion repeats within the period. For a "
                         "subharmonic, give a start near it by --set.")});
    }
    if (!branch.stopped.empty()) {
        report.status = is_interrupted ? Status::interrupted : Status::failed;
        report.complaint =
            "the curve ends early: " +
            (is_interrupted ? "interrupted"
                            : answers::with_short_numbers(answers::in_plain_words(branch.stopped)));
    }
    report.tables.emplace_back("Along the curve", table_of_special_points(branch));
    report.csv = table_of_branch(branch);
    for (Index i = 0; i < job.model.system.size() && job.wants_page(); ++i) {
        if (i < 12 || i == settings.options.coordinate) {
            report.figures.emplace_back(routh::response_plot(branch, i));
        }
    }
    return report;
}

} // namespace program
