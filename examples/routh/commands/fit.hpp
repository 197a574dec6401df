#pragma once

// The command fit.

#include "fit_record.hpp"

#include <routh/analysis/fit.hpp>
#include <routh/io/fit_plots.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace program {

/// What --fit asks for.
struct Unknowns {
    Names names;
    routh::FitOptions options;
    routh::detail::FitSource source;
};

/// From "NAME=LOW:HIGH", in which either end may be left out.
inline routh::FitBound bound_in(const std::string& word, const std::string& name, double guess) {
    routh::FitBound bound{name};
    const std::size_t mark = word.find('=');
    if (mark == std::string::npos) {
        return bound;
    }
    const std::size_t colon = word.find(':', mark);
    const auto end_in = [&](const std::string& end, double otherwise) {
        return trimmed(end).empty() ? otherwise : number_in(end, "--fit " + name);
    };
    if (colon != std::string::npos) {
        bound.lower = end_in(word.substr(mark + 1, colon - mark - 1), bound.lower);
        bound.upper = end_in(word.substr(colon + 1), bound.upper);
    }
    if (colon == std::string::npos || bound.lower > bound.upper) {
        refuse(text("--fit ", word, ": give the lower and the upper bound, as in --fit ", name,
                    "=0:2, and the guess by --set"));
    }
    if (guess < bound.lower || guess > bound.upper) {
        refuse(text("--fit ", word, ": the guess, ", shown(guess),
                    ", is outside these bounds; give another by --set"));
    }
    return bound;
}

/// The value of a parameter, or the start of a coordinate or a rate.
inline double guess_of(const Model& model, const std::string& name) {
    const routh::FileParameter* const parameter = parameter_named(model, name);
    return parameter != nullptr
               ? parameter->value
               : routh::to_phase_vector(model.start)[place_of(name, state_names(model.system),
                                                              "--fit", "coordinate or rate")];
}

inline Unknowns unknowns_of(const Job& job) {
    if (job.request.unknowns.empty()) {
        refuse("fit: say what to fit, as in --fit NAME, or with bounds --fit NAME=LOW:HIGH");
    }
    const Model& model = job.model;
    Unknowns all;
    all.options.events = model.events;
    all.options.grows_windows = job.request.grows_windows;
    all.options.tolerance = job.request.run.tolerance.value_or(all.options.tolerance);
    for (const std::string& word : job.request.unknowns) {
        const std::string name =
            settable_name(model, trimmed(word.substr(0, word.find('='))), "--fit");
        const routh::FileParameter* const parameter = parameter_named(model, name);
        if (has(all.names, name) || (parameter != nullptr && parameter->is_whole)) {
            refuse(text("--fit ", word, ": ", name,
                        has(all.names, name) ? " is listed twice" : " is a count or an index"));
        }
        all.names.push_back(name);
        all.options.bounds.push_back(bound_in(word, name, guess_of(model, name)));
        // A file's events keep the values with which it was read.
        if (parameter != nullptr && (parameter->needs_rereading || !model.events.empty())) {
            all.source.parameters.emplace_back(name, parameter->value);
        }
    }
    return all;
}

/// A number, or an empty cell for a NaN.
inline Cell cell_of(double value) {
    return std::isnan(value) ? Cell("") : Cell(value);
}

inline routh::Table table_of_values(const routh::Fit& best) {
    routh::Table table{{"unknown", "value", "standard_error", "remark"}};
    for (Index j = 0; const std::string& name : best.names) {
        const int side = best.on_bound[static_cast<std::size_t>(j)];
        const double error = best.standard_errors[j];
        const char* const bound = side < 0 ? "on its lower bound" : "on its upper bound";
        const char* const doubt = std::isinf(error) ? "undetermined" : "";
        table.rows.push_back({name, best.values[j], std::isfinite(error) ? Cell(error) : Cell(""),
                              side != 0 ? bound : doubt});
        ++j;
    }
    return table;
}

/// Of the unknowns that have a standard error.
inline routh::Table table_of_correlations(const routh::Fit& best) {
    routh::Table table{{"unknown"}};
    for (Index i = 0; const std::string& name : best.names) {
        if (!std::isnan(best.correlations(i, i))) {
            table.columns.push_back(name);
            Cells& row = table.rows.emplace_back(Cells{name});
            for (Index j = 0; j < best.correlations.cols(); ++j) {
                if (!std::isnan(best.correlations(i, j))) {
                    row.emplace_back(std::round(1e4 * best.correlations(i, j)) / 1e4);
                }
            }
        }
        ++i;
    }
    return table;
}

inline routh::Table table_of_residuals(const routh::FittedRun& run) {
    routh::Table table{{"t"}};
    for (std::string name : run.names) {
        name = name.ends_with('\'') ? name.substr(0, name.size() - 1) + "_rate" : name;
        table.columns.insert(table.columns.end(), {name, name + "_fitted", name + "_residual"});
    }
    for (Index i = 0; i < run.times.size(); ++i) {
        Cells& row = table.rows.emplace_back(Cells{run.times[i]});
        for (Index j = 0; j < run.measured.cols(); ++j) {
            row.insert(row.end(), {cell_of(run.measured(i, j)), run.fitted(i, j),
                                   cell_of(run.measured(i, j) - run.fitted(i, j))});
        }
    }
    return table;
}

inline Names findings_of(const routh::Fit& best, const Record& record) {
    const routh::FittedRun& run = best.runs[0];
    const auto count = static_cast<std::size_t>(best.residuals.size());
    const auto gaps = static_cast<std::size_t>(run.measured.size()) - count;
    Names findings{
        text("Fitted to ", counted(count, "value"), " of ", joined(run.names),
             " from t = ", shown(run.times[0]), " to ", shown(run.times[run.times.size() - 1]),
             " s", gaps > 0 ? ", with " + counted(gaps, "gap") : "", '.'),
        text(record.data.sigma.size() == 0 ? "The sum of squares is " : "χ² is ",
             shown(best.sum_of_squares), ", with ",
             counted(static_cast<std::size_t>(best.degrees_of_freedom), "degree"), " of freedom.")};
    if (!record.ignored.empty()) {
        findings.push_back("Columns that were not used: " + joined(record.ignored) + ".");
    }
    for (const std::string& warning : best.warnings) {
        findings.push_back("Warning: " + warning + ".");
    }
    return findings;
}

inline Report fit(const Job& job) {
    const Request& request = job.request;
    Unknowns unknowns = unknowns_of(job);
    const Record record = record_of(job);
    unknowns.source.make = [&](const Values& values) {
        const Model model = job.source.with(values);
        return routh::detail::FitModel{model.system, model.start, outputs_of(model, record.outputs),
                                       model.events};
    };
    const routh::Fit best = routh::detail::fit_runs(
        job.model.system, {routh::MeasuredRun(job.model.start, record.data)}, unknowns.names,
        unknowns.options, unknowns.source);
    const routh::FittedRun& run = best.runs[0];

    Report report{.method =
                      "Least squares by Levenberg and Marquardt's method, with the model's "
                      "values and start as the guess. The standard errors are those of the "
                      "linearised model, " +
                      std::string(request.sigmas.empty() ? "from the scatter of the residuals."
                                                         : "for the noise of --sigma.")};
    report.say(findings_of(best, record));
    report.is_from_guess = true;
    report.csv = table_of_values(best);
    report.tables.emplace_back("Fitted values, in SI units and radians",
                               without_dull_columns(*report.csv, {{"remark", ""}}));
    if (const routh::Table table = table_of_correlations(best); table.rows.size() > 1) {
        report.tables.emplace_back("Correlations", table);
    }
    if (!request.residuals.empty()) {
        write_text(request.residuals, csv_text(table_of_residuals(run)));
    }
    for (Index j = 0; j < run.measured.cols() && job.wants_page(); ++j) {
        report.figures.emplace_back(routh::fit_plot(best, {j}));
        report.figures.emplace_back(routh::residual_plot(best, {j}));
    }
    return report;
}

} // namespace program
