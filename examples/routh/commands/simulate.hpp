#pragma once

// The command simulate.

#include "../answers/close_up.hpp"
#include "../answers/run.hpp"
#include "../destinations.hpp"
#include "../report.hpp"

#include <routh/drawing/drawing.hpp>
#include <routh/io/figures.hpp>
#include <routh/io/plots.hpp>

#include <algorithm>
#include <cstddef>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace program {

inline routh::TimeGrid<> checked_grid(const Job& job) {
    try {
        return answers::grid_of(job.model, job.request.run);
    } catch (const routh::Error& error) {
        refuse(error.what());
    }
}

/// Such as "For 10 s, sampled every 0.01 s, by Dormand-Prince ...".
inline std::string run_in_words(const Model& model, const answers::RunSettings& settings) {
    const routh::TimeGrid<> grid = answers::grid_of(model, settings);
    return "For " + shown(grid.last()) + " s, sampled every " + shown(grid.step()) + " s, by " +
           answers::method_in_words(settings) + ".";
}

/// Runs the model, and writes each row to the CSV, if there is one, as soon as it is known.
inline answers::Run run_into(const Job& job, std::ostream* csv) {
    answers::RunSettings settings = job.request.run;
    settings.keeps_samples = job.wants_page();
    const routh::TimeGrid<> grid = checked_grid(job);
    const double numbers = static_cast<double>(grid.size()) *
                           static_cast<double>(answers::column_names(job.model).size());
    if (job.wants_page() && numbers > 5e7) {
        refuse(text("--html: ", grid.size(),
                    " samples are too many for a page; give a longer --step, or only --csv"));
    }
    std::string header = answers::csv_header(job.model);
    catch_interrupts();
    return answers::run(job.model, settings, [&](const answers::Row& row) {
        job.progress.reach(grid.last() > 0 ? row[0] / grid.last() : 1);
        if (csv != nullptr) {
            *csv << std::exchange(header, "") << answers::csv_line(row);
        }
        return !is_interrupted && (csv == nullptr || csv->good());
    });
}

/// The first `most` happenings, each with the state after it or without.
inline routh::Table table_of_events(const answers::Run& run, std::size_t most, Index coordinates) {
    routh::Table table{{"t", "kind", "subject"}};
    table.columns.insert(table.columns.end(), run.columns.begin() + 1,
                         run.columns.begin() + 1 + 2 * coordinates);
    for (std::size_t i = 0; i < std::min(most, run.happenings.size()); ++i) {
        const answers::Happened& one = run.happenings[i];
        Cells& row = table.rows.emplace_back(Cells{one.time, one.kind, one.subject});
        row.insert(row.end(), one.after.q.data(), one.after.q.data() + coordinates);
        row.insert(row.end(), one.after.v.data(), one.after.v.data() + coordinates);
    }
    return table;
}

/// Some columns of a run against the time.
inline routh::Plot history(const answers::Run& run, const std::string& title,
                           const routh::PlotAxis& axis, std::size_t first, std::size_t count) {
    const auto column = [&run](std::size_t place) {
        Eigen::VectorXd values(run.rows.size());
        double* next = values.data();
        for (const answers::Row& row : run.rows) {
            *next++ = row[place];
        }
        return values;
    };
    routh::Plot plot{title, {"time", "s"}, axis};
    for (std::size_t k = first; k < first + count; ++k) {
        plot.curves.push_back({count == 1 ? "" : heading(run.columns[k]), column(0), column(k)});
    }
    return plot;
}

inline void add_figures(Report& report, const Model& model, const answers::Run& run) {
    report.draw("Motion", [&] {
        return routh::animation(model.system, *run.path, {.traces = model.traces});
    });
    answers::succeeds([&] {
        if (auto close_up = answers::close_up_animation(model.system, *run.path)) {
            report.figures.emplace_back(std::move(*close_up));
        }
    });
    // Coordinates and outputs have units of their own, so each has its own plot if they are few.
    constexpr std::size_t most_apart = 8;
    const std::size_t size = model.system.names().size();
    for (std::size_t first = 0, count = size <= most_apart ? 1 : most_apart; first < size;
         first += count) {
        std::vector<Index> some;
        for (std::size_t i = first; i < std::min(size, first + count); ++i) {
            some.push_back(static_cast<Index>(i));
        }
        routh::Plot plot = routh::time_history(model.system, *run.path, some);
        plot.title = "Coordinates";
        if (count == 1) {
            plot.title = std::exchange(plot.curves[0].name, "");
        }
        report.figures.emplace_back(plot);
    }
    const std::size_t outputs = model.outputs.names().size();
    for (std::size_t k = 0, count = outputs <= most_apart ? 1 : most_apart; k < outputs;
         k += count) {
        const std::string name = count == 1 ? model.outputs.names()[k] : "Outputs";
        report.figures.emplace_back(
            history(run, name, {name}, 2 * size + 4 + k, std::min(count, outputs - k)));
    }
    report.figures.emplace_back(history(run, "Energies", {"energy", "J"}, 2 * size + 1, 3));
}

inline Report simulate(const Job& job) {
    const Request& request = job.request;
    answers::Run run;
    if (request.csv.empty()) {
        run = run_into(job, nullptr);
    } else {
        write_to(request.csv, [&](std::ostream& stream) { run = run_into(job, &stream); });
    }
    if (!request.events.empty()) {
        write_text(request.events,
                   csv_text(table_of_events(run, run.happenings.size(), job.model.system.size())));
    }
    for (const std::string& warning : run.warnings) {
        warn(warning);
    }

    Report report{.method = run_in_words(job.model, request.run)};
    const std::string samples =
        counted(run.sample_count, "sample") + " from t = 0 to " + shown(run.last[0]) + " s";
    report.say({samples + "."});
    if (!run.failure.empty() || run.was_stopped) {
        report.status = run.was_stopped ? Status::interrupted : Status::failed;
        report.complaint = (run.was_stopped ? "interrupted" : run.failure) + ". Kept: " + samples;
    } else if (run.last[0] < answers::grid_of(job.model, request.run).last() &&
               !run.happenings.empty()) {
        report.say({"The event " + in_quotes(run.happenings.back().subject) + " ended the run."});
    }

    routh::Table summary{{"quantity", "lowest", "highest", "final"}};
    for (std::size_t k = 1; k < run.columns.size(); ++k) {
        summary.rows.push_back(
            {heading(run.columns[k]), run.lowest[k], run.highest[k], run.last[k]});
    }
    report.tables.emplace_back("Over the samples", summary);
    if (constexpr std::size_t most = 20; !run.happenings.empty()) {
        report.tables.emplace_back(
            run.happenings.size() <= most
                ? "Events"
                : text("The first ", most, " of ", run.happenings.size(), " events"),
            table_of_events(run, most, 0));
    }
    if (job.wants_page()) {
        add_figures(report, job.model, run);
    }
    return report;
}

} // namespace program
