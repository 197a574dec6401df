#pragma once

// A model's motion from its start, as rows of numbers and as CSV.

#include "words.hpp"

#include <routh/formats/mechanism_file.hpp>
#include <routh/io/csv.hpp>
#include <routh/nonlinear.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <exception>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace answers {

inline constexpr std::array method_names{"adaptive", "stiff", "rk4", "gauss2", "gauss4", "gauss6"};

struct RunSettings {
    /// In s. What is not given here or in the file follows from `grid_of`.
    std::optional<double> duration = {};
    std::optional<double> step = {};
    /// One of `method_names`.
    std::string method = "adaptive";
    /// For "adaptive" and "stiff".
    std::optional<double> tolerance = {};
    /// If not, the `Run` has no `rows` and no `path`, and its memory does not grow with them.
    bool keeps_samples = true;
};

/// By default 10 s, at the longest step of 1, 2 or 5 times a power of ten that gives 1,000 or more.
inline routh::TimeGrid<> grid_of(const routh::MechanismFile& model, const RunSettings& settings) {
    const double duration = settings.duration.value_or(model.duration.value_or(10));
    const double span = duration > 0 ? duration : 1;
    const double exponent = std::floor(std::log10(span) + 1e-9);
    const double lead = span / std::pow(10, exponent) + 1e-9;
    const double below_five = lead < 2 ? 1 : 2;
    const double round_step = (lead < 5 ? below_five : 5) / std::pow(10, 3 - exponent);
    return {0, duration, settings.step.value_or(model.step.value_or(round_step))};
}

/// Such as "Dormand-Prince 5(4) with adaptive steps, at a tolerance of 1e-10".
inline std::string method_in_words(const RunSettings& settings) {
    const std::string& name = settings.method;
    if (name == "adaptive") {
        return "Dormand-Prince 5(4) with adaptive steps, at a tolerance of " +
               shown(settings.tolerance.value_or(1e-10));
    }
    if (name == "stiff") {
        return "the Rosenbrock method RODAS with adaptive steps, at a tolerance of " +
               shown(settings.tolerance.value_or(1e-8));
    }
    return text(name == "rk4" ? "Runge-Kutta" : "Gauss-Legendre", " of order ", name.back(),
                ", one step for each sample");
}

/// An event, an impact or a change of contact.
struct Happened {
    double time;
    /// "event", "impact", "closes", "opens", "sticks" or "slips".
    std::string kind;
    /// See `subject_of`.
    std::string subject;
    /// The state from which the motion went on.
    State after;
};

/// A sample's numbers: t, q, v, the kinetic, potential and total energy, and the outputs.
using Row = std::vector<double>;

struct Run {
    /// A name for each entry of a row, as in the CSV but without its quoting.
    std::vector<std::string> columns = {};
    std::vector<Row> rows = {};
    /// The same samples, for the library's plots and animations.
    std::optional<routh::Trajectory<double>> path = {};
    std::size_t sample_count = 0;
    /// For each column, over all samples.
    Row last = {};
    Row lowest = {};
    Row highest = {};
    std::vector<Happened> happenings = {};
    /// Why the motion could not be followed to its end, or empty. The samples before are kept.
    std::string failure = {};
    /// Whether the watcher has ended it.
    bool was_stopped = false;
    std::vector<std::string> warnings = {};
};

/// Sees each row as it is computed, and returns whether to go on.
using Watcher = std::function<bool(const Row&)>;

inline std::vector<std::string> column_names(const routh::MechanismFile& model) {
    const std::vector<std::string>& coordinates = model.system.names();
    std::vector<std::string> columns{"t"};
    columns.insert(columns.end(), coordinates.begin(), coordinates.end());
    for (const std::string& name : coordinates) {
        columns.push_back(name + "_rate");
    }
    columns.insert(columns.end(), {"kinetic_energy", "potential_energy", "energy"});
    columns.insert(columns.end(), model.outputs.names().begin(), model.outputs.names().end());
    return columns;
}

/// The name of an event or of a contact's part. A part without one is described.
inline std::string subject_of(const routh::MechanismFile& model,
                              const routh::Occurrence<>& occurrence) {
    if (occurrence.kind == routh::Happening::event) {
        return model.event_names.at(occurrence.index);
    }
    const auto& description = routh::detail::dynamics_of(model.system).description();
    const auto* const part = routh::detail::part_with_constraint(description, occurrence.index);
    return part != nullptr && !part->name.empty()
               ? part->name
               : routh::detail::describe_constraint(description, occurrence.index,
                                                    model.system.names());
}

/// The observer that fills a `Run`.
class RunRecorder {
public:
    /// Is thrown through `simulate` to end it.
    struct Stopped : std::exception {};

    RunRecorder(const routh::MechanismFile& model, const routh::TimeGrid<>& grid,
                bool keeps_samples, Watcher watcher)
        : model_(&model), watcher_(std::move(watcher)), rest_(model.start) {
        rest_.v.setZero();
        run_.columns = column_names(model);
        run_.last.resize(run_.columns.size());
        run_.lowest.assign(run_.columns.size(), not_a_number);
        run_.highest = run_.lowest;
        if (keeps_samples) {
            path_.emplace(grid, model.system.size());
        }
    }

    void operator()(const State& state, double time) {
        fill_row(state, time);
        const Row& row = run_.last;
        for (std::size_t k = 0; k < row.size(); ++k) {
            run_.lowest[k] = std::fmin(run_.lowest[k], row[k]);
            run_.highest[k] = std::fmax(run_.highest[k], row[k]);
        }
        ++run_.sample_count;
        if (path_) {
            (*path_)(state, time);
            run_.rows.push_back(row);
        }
        if (watcher_ && !watcher_(row)) {
            throw Stopped{};
        }
    }

    void on_event(const routh::Occurrence<>& occurrence) {
        run_.happenings.push_back({occurrence.time, to_string(occurrence.kind),
                                   subject_of(*model_, occurrence), occurrence.after});
        if (path_) {
            path_->on_event(occurrence);
        }
    }

    Run finish() {
        if (path_) {
            run_.path = path_->finish();
        }
        return std::move(run_);
    }

private:
    static constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

    /// The energies are those of `routh::write_csv` to the last digit, from fewer evaluations.
    void fill_row(const State& state, double time) {
        const Index size = state.q.size();
        std::copy_n(state.q.data(), size, rest_.q.data());
        const double potential = 0 - routh::lagrangian_value(model_->system, rest_, time);
        const double kinetic = routh::energy(model_->system, state, time) - potential;
        double* next = run_.last.data();
        *next++ = time;
        next = std::copy_n(state.v.data(), size, std::copy_n(state.q.data(), size, next));
        *next++ = kinetic;
        *next++ = potential;
        *next++ = kinetic + potential;
        try {
            const Eigen::VectorXd outputs = model_->outputs(state, time);
            std::copy_n(outputs.data(), outputs.size(), next);
        } catch (const routh::Error& error) {
            fill_outputs_apart(next, state, time);
            if (run_.warnings.empty()) {
                run_.warnings.push_back("an output is nan at some samples, first at t = " +
                                        shown(time) + ": " + in_plain_words(error.what()));
            }
        }
    }

    /// So that one output that is not defined does not take the others with it.
    void fill_outputs_apart(double* next, const State& state, double time) {
        const std::vector<routh::Expr>& expressions = model_->outputs.expressions();
        apart_.resize(expressions.size());
        for (std::size_t k = 0; k < expressions.size(); ++k) {
            next[k] = not_a_number;
            succeeds([&] {
                if (!apart_[k]) {
                    apart_[k] = routh::output(model_->system, expressions[k]);
                }
                next[k] = (*apart_[k])(state, time)[0];
            });
        }
    }

    const routh::MechanismFile* model_;
    std::vector<std::optional<routh::Output>> apart_;
    Watcher watcher_;
    State rest_;
    Run run_;
    std::optional<routh::detail::Recorder<double, Eigen::Dynamic>> path_;
};

inline void simulate_into(RunRecorder& recorder, const routh::MechanismFile& model,
                          const routh::TimeGrid<>& grid, const RunSettings& settings) {
    const auto by = [&](const auto& method) {
        if (model.events.empty()) {
            routh::simulate(model.system, model.start, grid, method, recorder);
        } else {
            routh::simulate(model.system, model.start, grid, model.events, method, recorder);
        }
    };
    const std::string& name = settings.method;
    if (name == "adaptive") {
        by(routh::Adaptive{.tolerance = settings.tolerance});
    } else if (name == "stiff") {
        by(routh::Stiff<>(settings.tolerance.value_or(1e-8)));
    } else if (name == "rk4") {
        by(routh::RungeKutta4{});
    } else if (name == "gauss2") {
        by(routh::GaussLegendre<2>{});
    } else if (name == "gauss4") {
        by(routh::GaussLegendre<4>{});
    } else if (name == "gauss6") {
        by(routh::GaussLegendre<6>{});
    } else {
        routh::detail::fail("there is no method \"", name, "\"; give ",
                            joined({method_names.begin(), method_names.end()}));
    }
}

/// A message of the library, which knows the events only by their places.
inline std::string with_names_of_events(std::string message, const routh::MechanismFile& model) {
    for (std::size_t k = 0; k < model.event_names.size(); ++k) {
        const std::string by_place = text("of event ", k, ' ');
        const std::string by_name = text("of the event \"", model.event_names[k], "\" ");
        message = reworded(message, std::array{Rewording{by_place, by_name}});
    }
    return message.find("after a reset") == std::string::npos
               ? message
               : reworded(message, std::array{Rewording{"change the start",
                                                        "give the event values that obey it"}});
}

/// The motion, with the file's events. Throws `routh::Error` only if it fails before the second
/// sample.
inline Run run(const routh::MechanismFile& model, const RunSettings& settings = {},
               const Watcher& watcher = {}) {
    const routh::TimeGrid<> grid = grid_of(model, settings);
    RunRecorder recorder(model, grid, settings.keeps_samples, watcher);
    std::string failure;
    bool was_stopped = false;
    try {
        simulate_into(recorder, model, grid, settings);
    } catch (const RunRecorder::Stopped&) {
        was_stopped = true;
    } catch (const routh::Error& error) {
        failure = with_names_of_events(in_plain_words(error.what()), model);
    }
    Run result = recorder.finish();
    if (!failure.empty() && result.sample_count <= 1) {
        throw routh::Error(failure);
    }
    result.failure = failure;
    result.was_stopped = was_stopped;
    return result;
}

/// The first line of the CSV, as `routh::write_csv` has it.
inline std::string csv_header(const routh::MechanismFile& model) {
    return routh::detail::motion_header(model.system.names(), model.outputs.names());
}

inline std::string csv_line(const Row& row) {
    std::string line;
    for (const double value : row) {
        routh::detail::append_number(line, value);
    }
    line.back() = '\n';
    return line;
}

inline std::string csv_of(const routh::MechanismFile& model, const Run& result) {
    std::string csv = csv_header(model);
    for (const Row& row : result.rows) {
        csv += csv_line(row);
    }
    return csv;
}

} // namespace answers
