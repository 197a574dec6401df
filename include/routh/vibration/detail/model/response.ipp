#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/simulation_error.hpp>
#include <routh/core/trajectory.hpp>
#include <routh/io/detail/text/csv_rows.hpp>
#include <routh/io/detail/text/output_file.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/vibration/detail/model/channels.hpp>
#include <routh/vibration/detail/model/dense_run.hpp>
#include <routh/vibration/detail/model/penalty_springs.hpp>
#include <routh/vibration/detail/model/sparse_run.hpp>
#include <routh/vibration/detail/model/time_run.hpp>
#include <routh/vibration/response.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace routh {
namespace detail {

struct ExcitationAccess {
    static const std::string& input(const Excitation& excitation) { return excitation.input_; }
    static const InputSignal& signal(const Excitation& excitation) { return excitation.signal_; }
};

/// The signals of the system's own forces, in the order of their channels.
template <class...>
std::vector<InputSignal> own_signals(const OwnLoads& loads) {
    std::vector<InputSignal> signals{input_signal(Harmonic<double>{})};
    for (const Forcing<double>& forcing : loads.forcings) {
        for (Index j = 0; j < forcing.patterns.cols(); ++j) {
            const auto entry = [&forcing, j](double time) {
                Eigen::VectorXd values = zeros<double>(forcing.patterns.cols());
                forcing.signals(time, values.data());
                return values[j];
            };
            signals.push_back(input_signal(entry, loads.breakpoints));
        }
    }
    return signals;
}

/// Makes an unbalance or a complex load into two real ones, under its harmonic signal and under
/// that a quarter of a period earlier. The second becomes the last input.
template <class...>
void split_phases(TimeRun& run, std::size_t j) {
    if (!run.signals[j].harmonic) {
        require_real_load(run.channels.inputs[j]);
    }
    Harmonic<double> wave = *run.signals[j].harmonic;
    const auto part_of = [&wave](const TimeOperator& by, bool is_imaginary) {
        const std::complex<double> value = value_at(by, wave.angular_frequency);
        return is_imaginary ? value.imag() : value.real();
    };
    std::vector<InputChannel>& inputs = run.channels.inputs;
    inputs.push_back(inputs[j]);
    for (const std::size_t i : {j, inputs.size() - 1}) {
        inputs[i].whole.clear();
        for (LoadTerm& term : inputs[i].absolute) {
            term = {scaled(part_of(term.by, i != j), term.pattern), {0}};
        }
    }
    for (OutputChannel& output : run.channels.outputs) {
        std::vector<DirectTerm> directs;
        for (const DirectTerm& term : output.directs) {
            if (term.input != j) {
                directs.push_back(term);
                continue;
            }
            directs.push_back({j, {0}, term.absolute * part_of(term.by, false)});
            directs.push_back({inputs.size() - 1, {0}, term.absolute * part_of(term.by, true)});
        }
        output.directs = std::move(directs);
    }
    wave.phase += pi<double>() / 2;
    run.signals.push_back(input_signal(wave));
}

/// A start's q or v in working coordinates.
template <class...>
Eigen::VectorXd working_start(const ModelData& model, const Channels& channels, const char* name,
                              const Eigen::VectorXd& given) {
    const HeldSystem& held = held_system(model);
    if (given.size() == 0) {
        return zeros<double>(held.size);
    }
    const auto x = checked_vector<double, Eigen::Dynamic>(name, given, model.size());
    for (Index i = 0; i < x.size(); ++i) {
        const auto moves = [i](const InputChannel& input) {
            return input.support != nullptr && input.order == 0 && input.support->imposed[i] != 0;
        };
        if (x[i] != 0 && place_of(held, i) < 0 &&
            std::none_of(channels.inputs.begin(), channels.inputs.end(), moves)) {
            fail(name, " is ", x[i], " for the support ", name_of(model.whole->names, i),
                 "; give 0 there, and the support's motion as an excitation");
        }
    }
    return working_position(*model.whole, held, dense(x));
}

template <class...>
Response empty_response(const VibrationModel& model, const std::vector<std::string>& outputs,
                        const TimeGrid<double>& grid) {
    Response response{{}, outputs, {}};
    if (outputs.empty()) {
        response.names = model.names();
        const std::vector<std::string> further = model.output_names();
        response.names.insert(response.names.end(), further.begin(), further.end());
    }
    const double bytes = static_cast<double>(grid.size()) * sizeof(double) *
                         static_cast<double>(response.names.size() + 1);
    if (bytes > static_cast<double>(max_trajectory_bytes)) {
        fail("the response is too large to store: ", grid.size(), " samples of ",
             response.names.size(), " outputs need ", ceil(bytes / (1U << 30U)),
             " GiB; ask for fewer outputs, a larger step or a shorter duration");
    }
    response.times.resize(static_cast<Index>(grid.size()));
    response.values.resize(response.times.size(), std::ssize(response.names));
    return response;
}

template <class...>
void require_whole(const Response& response) {
    if (response.values.rows() != response.times.size() ||
        response.values.cols() != std::ssize(response.names)) {
        fail("the response's values are ", response.values.rows(), " x ", response.values.cols(),
             "; give a row for each time and a column for each name");
    }
}

template <class...>
void write_response(std::ostream& stream, const Response& response) {
    require_whole(response);
    std::string line = "t";
    for (const std::string& name : response.names) {
        line += "," + csv_text(name == "t" ? "t_2" : name);
    }
    stream << line << '\n';
    for (Index i = 0; i < response.times.size(); ++i) {
        line.clear();
        append_number(line, response.times[i]);
        for (Index j = 0; j < response.values.cols(); ++j) {
            append_number(line, response.values(i, j));
        }
        line.back() = '\n';
        stream << line;
    }
}

} // namespace detail

ROUTH_ENGINE
Eigen::VectorXd Response::operator[](const std::string& name) const {
    detail::require_whole(*this);
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) {
        detail::fail("the response has no \"", name, "\"; list it among the outputs of simulate");
    }
    return detail::columns_as<Eigen::VectorXd>(values, found - names.begin(), 1);
}

ROUTH_ENGINE
Response simulate(const VibrationModel& model, const std::vector<Excitation>& excitations,
                  const std::vector<std::string>& outputs, const TimeGrid<double>& grid,
                  const ResponseOptions& options) {
    detail::require_viscous(detail::ModelAccess::data(model), "a motion in time");
    Response response = detail::empty_response(model, outputs, grid);
    detail::TimeRun run{
        {}, detail::own_signals(detail::ModelAccess::data(model).whole->loads), {}, grid, {}};
    std::vector<std::string> inputs;
    for (const Excitation& excitation : excitations) {
        inputs.push_back(detail::ExcitationAccess::input(excitation));
        run.signals.push_back(detail::ExcitationAccess::signal(excitation));
    }
    const VibrationModel loaded = detail::with_local_shapes(model, inputs, true);
    const detail::ModelData& data = detail::ModelAccess::data(loaded);
    run.channels = detail::channels_of(data, inputs, response.names, true);
    for (std::size_t j = run.signals.size(); j-- > 0;) {
        const std::vector<detail::LoadTerm>& terms = run.channels.inputs[j].whole;
        if (std::any_of(terms.begin(), terms.end(), [](const detail::LoadTerm& term) {
                return term.by != detail::TimeOperator{0};
            })) {
            detail::split_phases(run, j);
        }
    }
    run.start = {detail::working_start(data, run.channels, "start.q", options.start.q),
                 detail::working_start(data, run.channels, "start.v", options.start.v)};

    Eigen::Index row = 0;
    run.record = [&](const Eigen::VectorXd& values) {
        const double time = grid.time(static_cast<std::size_t>(row));
        for (Eigen::Index j = 0; j < values.size(); ++j) {
            if (!detail::is_finite(values[j])) {
                throw SimulationError(detail::text("at t = ", time, ", ",
                                                   detail::name_of(response.names, j),
                                                   " overflows; the system is unstable, so end "
                                                   "the run sooner"),
                                      time);
            }
            response.values(row, j) = values[j];
        }
        response.times[row++] = time;
        if (options.progress) {
            options.progress(time);
        }
    };
    if (model.is_sparse()) {
        detail::run_sparse(data, run, options.max_step);
    } else {
        detail::require_moderate_penalties(*data.whole, detail::held_system(data), "the motion");
        detail::run_dense(detail::held_system(data), std::move(run), options.exact);
    }
    return response;
}

ROUTH_ENGINE
Plot time_history(const Response& response, const std::vector<std::string>& names,
                  const std::string& unit) {
    Plot plot{"Time history", {"time", "s"}, {"output", unit}};
    for (const std::string& name : names.empty() ? response.names : names) {
        plot.curves.push_back({name, response.times, response[name]});
    }
    plot.y.name = plot.curves.size() == 1 ? plot.curves[0].name : plot.y.name;
    return plot;
}

ROUTH_ENGINE
void write_csv(std::ostream& stream, const Response& response) {
    detail::write_response(stream, response);
    detail::require_written(stream);
}

ROUTH_ENGINE
void write_csv(const std::filesystem::path& file, const Response& response) {
    detail::write_file(file,
                       [&](std::ostream& stream) { detail::write_response(stream, response); });
}

} // namespace routh
