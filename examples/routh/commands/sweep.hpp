#pragma once

// The command sweep. Each case reads the model anew, so that all that depends on a value follows
// it.

#include "formulas.hpp"
#include "simulate.hpp"
#include "sweep_cases.hpp"

#include <routh/analysis/sweep.hpp>
#include <routh/io/figures.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <variant>
#include <vector>

namespace program {

inline Names verdict_names() {
    Names names;
    for (int verdict = 0; verdict <= static_cast<int>(routh::Verdict::unstable); ++verdict) {
        names.push_back(to_string(static_cast<routh::Verdict>(verdict)));
    }
    return names;
}

/// A measure of every case: a number, a verdict's place in `verdict_names`, or NaN.
inline Eigen::VectorXd numbers_of(const Swept& swept, const std::string& column) {
    const Names verdicts = verdict_names();
    Eigen::VectorXd numbers(swept.size());
    for (std::size_t index = 0; index < swept.size(); ++index) {
        const Cell cell = cell_of(swept, index, column);
        double& number = numbers[static_cast<Index>(index)];
        if (const std::string* const words = std::get_if<std::string>(&cell)) {
            number = words->empty() ? std::numeric_limits<double>::quiet_NaN()
                                    : static_cast<double>(place_of(*words, verdicts, "", ""));
        } else {
            number = std::get<double>(cell);
        }
    }
    return numbers;
}

inline Eigen::VectorXd as_vector(const std::vector<double>& values) {
    Eigen::VectorXd vector(values.size());
    std::copy(values.begin(), values.end(), vector.data());
    return vector;
}

/// A map's axes must ascend, and those of a sweep may descend.
inline routh::ColourMap map_of(std::vector<routh::GridAxis> axes, const Swept& swept,
                               const std::string& column) {
    const Eigen::VectorXd numbers = numbers_of(swept, column);
    const auto rows = std::ssize(axes[0].values);
    const auto columns = std::ssize(axes[1].values);
    const auto descends = [](const routh::GridAxis& axis) {
        return axis.values.back() < axis.values.front();
    };
    Eigen::MatrixXd values(rows, columns);
    for (Index k = 0; k < numbers.size(); ++k) {
        values(descends(axes[0]) ? rows - 1 - k / columns : k / columns,
               descends(axes[1]) ? columns - 1 - k % columns : k % columns) = numbers[k];
    }
    for (routh::GridAxis& axis : axes) {
        if (descends(axis)) {
            std::reverse(axis.values.begin(), axis.values.end());
        }
    }
    return {heading(column),
            {axes[0].name},
            {axes[1].name},
            {heading(column)},
            as_vector(axes[0].values),
            as_vector(axes[1].values),
            values,
            column == "verdict" ? verdict_names() : Names{}};
}

inline void add_figures(Report& report, const Job& job, const std::vector<routh::GridAxis>& axes,
                        const Swept& swept) {
    Names columns = columns_of(swept, true);
    columns.resize(std::min<std::size_t>(columns.size(), 12));
    if (axes.size() == 2) {
        for (const std::string& column : columns) {
            report.figures.emplace_back(map_of(axes, swept, column));
        }
        return;
    }
    std::erase(columns, "verdict");
    // A run has three measures of each quantity, which share a plot.
    const bool is_run = job.request.measure == "run";
    const std::size_t together = is_run ? 3 : columns.size();
    for (std::size_t first = 0; first < columns.size(); first += together) {
        const std::string& name = columns[first];
        const std::string common = name == "growth_rate" ? heading(name) : "frequency (Hz)";
        const std::string title = is_run ? name.substr(0, name.rfind('_')) : common;
        routh::Plot plot{title, {axes[0].name}, {title}};
        for (std::size_t k = first; k < first + together; ++k) {
            plot.curves.push_back(
                {is_run ? columns[k].substr(title.size() + 1) : heading(columns[k]),
                 as_vector(axes[0].values), numbers_of(swept, columns[k]),
                 swept.size() <= 50 ? routh::Stroke::line_and_points : routh::Stroke::solid});
        }
        report.figures.emplace_back(plot);
    }
}

/// Lists the failed cases in a last column of the CSV, and the first of them in the complaint.
inline void add_failures(Report& report, const routh::Cases& cases, const Swept& swept) {
    report.csv->columns.emplace_back("failure");
    for (Cells& row : report.csv->rows) {
        row.emplace_back("");
    }
    Names listed;
    for (const auto& [index, message] : swept.failures()) {
        const std::string reason = answers::in_plain_words(message.substr(0, message.find('\n')));
        report.csv->rows[index].back() = reason;
        Names values;
        for (const std::string& name : cases.names()) {
            values.push_back(name + " = " + shown(cases[index][name]));
        }
        if (listed.size() < 5) {
            listed.push_back(joined(values) + ": " + reason);
        }
    }
    if (is_interrupted) {
        report.status = Status::interrupted;
        report.complaint =
            text("interrupted. Kept: ", report.csv->rows.size(), " of ", cases.size(), " cases");
    } else if (!listed.empty()) {
        report.status = Status::failed;
        report.complaint = text(swept.failures().size(), " of ", cases.size(), " cases failed",
                                listed.size() < swept.failures().size() ? ", first" : "", ":\n  ",
                                joined(listed, "\n  "));
    }
}

inline Model model_of(const Job& job, const routh::Case& one) {
    Values values;
    for (const std::string& name : one.names()) {
        values.emplace_back(name, one[name]);
    }
    return job.source.with(values);
}

/// The first or the last case may have columns that the file's own model lacks.
inline void require_known_outputs(const Job& job, const routh::Cases& cases) {
    Names columns = answers::column_names(job.model);
    for (const std::string& name : job.request.outputs) {
        for (const std::size_t index : {std::size_t{0}, cases.size() - 1}) {
            answers::succeeds([&] {
                if (!has(columns, name) &&
                    has(answers::column_names(model_of(job, cases[index])), name)) {
                    columns.push_back(name);
                }
            });
        }
        place_of(name, columns, "--output", "column");
    }
}

inline Report sweep(const Job& job) {
    const Request& request = job.request;
    const std::vector<routh::GridAxis> axes = axes_of(job);
    const routh::Cases cases = routh::grid_cases(axes);
    // A wrong name is refused here, before it can fail every case.
    point_settings(request, job.model);
    checked_grid(job);
    require_known_outputs(job, cases);

    const bool is_run = request.measure == "run";
    catch_interrupts();
    const Swept swept = routh::sweep(
        cases,
        [&](const routh::Case& one) {
            const Model model = model_of(job, one);
            return is_run ? measures_of_run(model, request) : measures_of_point(model, request);
        },
        {.threads = 1,
         .progress =
             [&](std::size_t done, std::size_t total) {
                 job.progress.reach(static_cast<double>(done) / static_cast<double>(total));
             },
         .cancel = &is_interrupted});

    Report report{.method = is_run ? "Each case is run from its start. " +
                                         run_in_words(job.model, request.run)
                                   : "Each case is linearised about the equilibrium or steady "
                                     "motion that is nearest to its start."};
    Names ranges;
    ranges.reserve(axes.size());
    for (const routh::GridAxis& axis : axes) {
        ranges.push_back(text(axis.name, " from ", shown(axis.values.front()), " to ",
                              shown(axis.values.back())));
    }
    report.say({counted(cases.size(), "case") + ", with " + joined(ranges, " and ") + "."});
    for (const auto& measures : swept.values()) {
        for (const std::string& note : measures ? measures->notes : Names{}) {
            if (!has(report.findings, note)) {
                report.say({note});
            }
        }
    }
    report.csv = table_of_cases(cases, swept);
    if (cases.size() <= 200 || destinations(request).empty()) {
        report.tables.emplace_back("Cases",
                                   without_dull_columns(*report.csv, {{"growth_rate", 0.0}}));
    }
    add_failures(report, cases, swept);
    draw_start(job, report);
    if (job.wants_page()) {
        add_figures(report, job, axes, swept);
    }
    return report;
}

} // namespace program
