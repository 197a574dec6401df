#pragma once

// The cases of a sweep, and what is measured of each.

#include "../answers/run.hpp"
#include "../answers/verdict.hpp"
#include "point.hpp"

#include <routh/analysis/cases.hpp>
#include <routh/analysis/sweep.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace program {

inline constexpr double most_cases = 1e6;

/// From "l", "l=0.5:2" or "l=0.5:2:16".
inline routh::GridAxis axis_in(const std::string& word, const Job& job) {
    const Assignment given = assignment_in(word, "--vary");
    const std::string name = settable_name(job.model, given.name, "--vary");
    const routh::FileParameter* const parameter = parameter_named(job.model, name);
    std::vector<double> numbers = given.values;
    if (numbers.empty() && parameter != nullptr && parameter->range) {
        numbers.assign(parameter->range->begin(), parameter->range->end());
    }
    if (numbers.size() < 2 || numbers.size() > 3 || numbers[0] == numbers[1]) {
        refuse(text("--vary ", word, ": ", numbers.empty() ? "the file has no range for it; " : "",
                    "give two different ends and perhaps a count, as in --vary ", name, "=1:2:11"));
    }
    for (const std::string& set : job.request.assignments) {
        if (settable_name(job.model, assignment_in(set, "--set").name, "--set") == name) {
            refuse(text("--set ", set, " does not go with --vary ", word));
        }
    }
    const auto points = static_cast<double>(job.request.points == 0 ? 21 : job.request.points);
    const double count = numbers.size() == 3 ? numbers[2] : points;
    if (count < 2 || count > most_cases || count != std::floor(count)) {
        refuse("--vary " + word + ": the count of values is " + shown(count) +
               "; give a whole number from 2 to 1000000");
    }
    std::vector<double> values =
        routh::evenly_spaced(numbers[0], numbers[1], static_cast<Index>(count));
    if (parameter != nullptr && parameter->is_whole) {
        for (double& value : values) {
            value = std::round(value);
        }
        values.erase(std::unique(values.begin(), values.end()), values.end());
    }
    return {name, values};
}

/// Without --vary, the file's only parameter with a range.
inline std::vector<routh::GridAxis> axes_of(const Job& job) {
    Names words = job.request.varied;
    if (words.empty()) {
        for (const routh::FileParameter& parameter : job.model.parameters) {
            if (parameter.range) {
                words.push_back(parameter.name);
            }
        }
        if (words.size() != 1) {
            refuse("sweep: say what to vary, as in --vary NAME=1:2" +
                   (words.empty() ? "" : "; the name alone will do for " + joined(words)));
        }
    }
    if (words.size() > 2) {
        refuse("--vary: give one or two names");
    }
    std::vector<routh::GridAxis> axes;
    double count = 1;
    for (const std::string& word : words) {
        count *= static_cast<double>(axes.emplace_back(axis_in(word, job)).values.size());
    }
    const auto has_count = [](const std::string& word) {
        return assignment_in(word, "--vary").values.size() == 3;
    };
    if (job.request.points != 0 && std::all_of(words.begin(), words.end(), has_count)) {
        refuse("--points does not go with a count in --vary");
    }
    if (axes.size() == 2 && axes[0].name == axes[1].name) {
        refuse("--vary: " + in_quotes(axes[0].name) + " is given twice");
    }
    if (count > most_cases) {
        refuse("--vary: there are " + shown(count, 15) + " cases; give at most 1000000");
    }
    return axes;
}

/// What one case gives.
struct Measures {
    /// Under the names of their columns. The first `drawn` are plotted.
    std::vector<std::pair<std::string, Cell>> cells = {};
    std::size_t drawn = 0;
    Names notes = {};
};

inline Measures measures_of_point(const Model& model, const Request& request) {
    const OperatingPoint point = answers::operating_point(model, point_settings(request, model));
    Measures result{.notes = point.notes};
    if (request.measure == "stability") {
        const answers::Judgement verdict = answers::judge(point);
        result.cells = {{"verdict", to_string(verdict.verdict)},
                        {"growth_rate", verdict.growth_rate + 0.0},
                        {"conclusive", verdict.is_conclusive ? "yes" : "no"}};
        result.drawn = 2;
    } else {
        double growth = 0;
        for (const answers::Mode& mode : answers::modes_about(point).modes) {
            growth = std::max(growth, mode.pole.real());
            if (request.mode_count == 0 || result.drawn < request.mode_count) {
                result.cells.emplace_back(text("frequency_", ++result.drawn, "_hz"),
                                          mode.frequency_hz() + 0.0);
            }
        }
        result.cells.emplace_back("growth_rate", growth);
    }
    for (Index i = 0; const std::string& name : model.system.names()) {
        result.cells.emplace_back("about_" + name, point.state.q[i++]);
    }
    return result;
}

/// The columns of a run that --output names, or else the coordinates and the file's outputs.
inline Names measured_columns(const Model& model, const Request& request) {
    Names names = model.system.names();
    names.insert(names.end(), model.outputs.names().begin(), model.outputs.names().end());
    return request.outputs.empty() ? names : request.outputs;
}

inline Measures measures_of_run(const Model& model, const Request& request) {
    answers::RunSettings settings = request.run;
    settings.keeps_samples = false;
    const answers::Run run =
        answers::run(model, settings, [](const answers::Row& /*row*/) { return !is_interrupted; });
    if (!run.failure.empty() || run.was_stopped) {
        throw routh::Error(run.was_stopped ? "interrupted" : run.failure);
    }
    Measures result;
    for (const std::string& name : measured_columns(model, request)) {
        if (!has(run.columns, name)) {
            continue; // A varied count gives other cases this column.
        }
        const auto k = static_cast<std::size_t>(place_of(name, run.columns, "--output", "column"));
        result.cells.insert(result.cells.end(), {{name + "_min", run.lowest[k]},
                                                 {name + "_max", run.highest[k]},
                                                 {name + "_final", run.last[k]}});
    }
    result.drawn = result.cells.size();
    result.cells.emplace_back("end_time", run.last[0]);
    result.cells.emplace_back("events", static_cast<double>(run.happenings.size()));
    return result;
}

using Swept = routh::SweepResult<Measures>;

/// The names of all cases' measures. Cases differ in them if the number of modes changes.
inline Names columns_of(const Swept& swept, bool only_drawn) {
    Names columns;
    for (const auto& measures : swept.values()) {
        const std::size_t count = measures ? measures->cells.size() : 0;
        auto next = columns.begin();
        for (std::size_t k = 0; k < count && (!only_drawn || k < measures->drawn); ++k) {
            const std::string& name = measures->cells[k].first;
            const auto known = std::find(columns.begin(), columns.end(), name);
            next = (known == columns.end() ? columns.insert(next, name) : known) + 1;
        }
    }
    return columns;
}

/// It is empty if the case has failed, or has no such measure.
inline Cell cell_of(const Swept& swept, std::size_t index, const std::string& column) {
    if (swept.has(index)) {
        for (const auto& [name, cell] : swept[index].cells) {
            if (name == column) {
                return cell;
            }
        }
    }
    return "";
}

/// A row for each case that was run, without the failures' messages.
inline routh::Table table_of_cases(const routh::Cases& cases, const Swept& swept) {
    routh::Table table{cases.names()};
    const Names columns = columns_of(swept, false);
    table.columns.insert(table.columns.end(), columns.begin(), columns.end());
    const auto has_value = [](const auto& measures) { return measures.has_value(); };
    const auto count = static_cast<std::size_t>(
                           std::count_if(swept.values().begin(), swept.values().end(), has_value)) +
                       swept.failures().size();
    for (std::size_t index = 0; index < count; ++index) {
        Cells& row = table.rows.emplace_back();
        for (std::size_t place = 0; place < cases.names().size(); ++place) {
            row.emplace_back(cases[index][place]);
        }
        for (const std::string& column : columns) {
            row.push_back(cell_of(swept, index, column));
        }
    }
    return table;
}

} // namespace program
