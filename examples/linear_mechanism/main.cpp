// Modes, stability and responses of a mechanism from files. See docs/structures/matrix-files.md.

#include "../command_line.hpp"
#include "page.hpp"
#include "report.hpp"

#include <routh/io/table.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace {

using namespace linear_mechanism;
using Indices = std::vector<Eigen::Index>;

struct Options {
    Files files;
    int modes = 10;
    std::optional<Eigen::Index> rigid;
    std::optional<double> duration;
    std::optional<double> step;
    std::vector<double> band;
    int points = 201;
    std::string input;
    Names outputs;
    std::string csv;
    std::string html;
};

void declare(CLI::App& app, Options& options) {
    const auto add_file = [&app](const char* flag, std::string& name, const char* help) {
        return app.add_option(flag, name, help)->type_name("FILE")->check(command_line::file_name);
    };
    add_file("--mass", options.files.mass, "M, as Matrix Market or delimited text")->required();
    add_file("--stiffness", options.files.stiffness, "K; it need not be symmetric")->required();
    add_file("--damping", options.files.damping, "C; likewise");
    add_file("--force", options.files.force, "f, as a row or a column");
    app.add_option("--modes", options.modes,
                   "How many to list; a sparse motion's steps resolve these [10]")
        ->check(CLI::Range(1, 10'000));
    app.add_option("--rigid", options.rigid,
                   "How many modes are rigid, where rounding leaves that in doubt [as found]")
        ->check(CLI::Range(0, 10'000));
    add_file("--csv", options.csv, "Where a motion or a sweep goes; - is standard output");
    command_line::add_html(app, options.html);
    app.add_option("--output", options.outputs,
                   "The coordinates in it, by name [all, if they are few]");

    app.option_defaults()->group("Motion under the constant force");
    auto* const simulate = app.add_option("--simulate", options.duration, "For so many seconds")
                               ->check(command_line::finite_number);
    app.add_option("--step", options.step, "Time between samples, s [a thousandth of the run]")
        ->check(command_line::finite_number)
        ->needs(simulate);
    add_file("--start", options.files.start, "The positions from which it is let go [0]")
        ->needs(simulate);

    app.option_defaults()->group("Frequency response");
    auto* const sweep = app.add_option("--sweep", options.band, "From one frequency to another, Hz")
                            ->expected(2)
                            ->check(command_line::finite_number)
                            ->excludes(simulate);
    app.add_option("--points", options.points, "How many frequencies [201]")
        ->check(CLI::Range(2, 1'000'000))
        ->needs(sweep);
    app.add_option("--input", options.input,
                   "The coordinate of a unit force [the pattern of --force]")
        ->needs(sweep);
}

Indices outputs_of(const Options& options, const Input& input, std::size_t rows) {
    if (options.outputs.empty() && input.size() > Model::most_dense) {
        throw routh::Error(
            "there are too many coordinates to write them all; name some by --output");
    }
    Indices outputs;
    for (const std::string& name : options.outputs.empty() ? input.names : options.outputs) {
        outputs.push_back(input.coordinate(name));
    }
    if (rows > 10'000'000 / outputs.size()) {
        throw routh::Error("the table would have more than 10,000,000 values; take fewer rows, or "
                           "fewer by --output");
    }
    return outputs;
}

routh::Table motion(const Options& options, const Input& input, const Model& model) {
    const double duration = *options.duration;
    if (duration <= 0) {
        throw routh::Error("--simulate must be a positive number of seconds");
    }
    if (options.files.force.empty() && options.files.start.empty()) {
        std::cerr << "Nothing moves without --force or --start.\n";
    }
    const routh::TimeGrid grid{0.0, duration, options.step.value_or(duration / 1000)};
    const Indices outputs = outputs_of(options, input, grid.size());
    routh::Table table{{"t"}};
    for (const Eigen::Index i : outputs) {
        table.columns.push_back(input.names[static_cast<std::size_t>(i)]);
    }
    Progress progress("Simulating");
    const auto record = [&](const routh::State<double>& state, double time) {
        table.rows.push_back({time});
        for (const Eigen::Index i : outputs) {
            table.rows.back().emplace_back(state.q[i]);
        }
        progress.reach(time / duration);
    };
    const routh::State<double> start{input.start, 0 * input.start};
    if (model.condensed) {
        routh::simulate(*model.dense, model.condensed->project(start), grid,
                        [&](const routh::State<double>& state, double time) {
                            record(model.condensed->lift(state), time);
                        });
    } else if (model.dense) {
        routh::simulate(*model.dense, start, grid, record);
    } else {
        const double fastest =
            std::sqrt(model.modes().squared_angular_frequencies().cwiseAbs().maxCoeff());
        if (duration * fastest > 3e6) {
            throw routh::Error("following the highest listed mode would take ten million steps; "
                               "simulate a shorter time, or list fewer --modes");
        }
        routh::simulate(*model.sparse, start, grid,
                        routh::GeneralizedAlpha{.max_step = two_pi / fastest / 20}, record);
    }
    return table;
}

routh::Table sweep(const Options& options, const Input& input, const Model& model) {
    if (options.input.empty() && input.force.isZero(0)) {
        throw routh::Error(
            "nothing drives the sweep; name a coordinate by --input, or give --force");
    }
    const Eigen::VectorXd pattern =
        options.input.empty()
            ? input.force
            : Eigen::VectorXd::Unit(input.size(), input.coordinate(options.input));
    const Indices outputs = outputs_of(options, input, static_cast<std::size_t>(options.points));
    routh::Table table{{"frequency_hz"}};
    for (const Eigen::Index i : outputs) {
        for (const char* part : {"_amplitude", "_phase_rad"}) {
            table.columns.push_back(input.names[static_cast<std::size_t>(i)] + part);
        }
    }
    Progress progress("Sweeping");
    for (int k = 0; k < options.points; ++k) {
        const double hertz =
            options.band[0] + (options.band[1] - options.band[0]) * k / (options.points - 1);
        const Eigen::Vector<double, 1> rate(two_pi * hertz);
        const Eigen::MatrixXcd response =
            model.sparse ? routh::frequency_response(*model.sparse, pattern, outputs, rate)
                         : routh::frequency_response(*model.dense, pattern, outputs, rate);
        table.rows.push_back({hertz});
        for (const std::complex<double>& value : response.row(0)) {
            table.rows.back().insert(table.rows.back().end(), {std::abs(value), std::arg(value)});
        }
        progress.reach((k + 1.0) / options.points);
    }
    return table;
}

description::Description described(const Options& options, const Input& input, const Model& model) {
    using description::words;
    description::Description about = description_of(options.files, input, model);
    if (options.duration) {
        about.start = words("At rest, with ",
                            in_words("q", input.start.sparseView(), options.files.start), '.');
        about.method += words(model.dense ? " The motion is the exact solution"
                                          : " The motion is by the generalised-α method",
                              ", for ", *options.duration, " s, sampled every ",
                              options.step.value_or(*options.duration / 1000), " s.");
    } else if (!options.band.empty()) {
        about.start = words(
            "The steady response, once any start has died away, to a harmonic force ",
            options.input.empty() ? "of the amplitudes f" : "of amplitude 1 on " + options.input,
            '.');
        about.method +=
            words(" The response is solved for directly, at ", options.points, " frequencies from ",
                  options.band[0], " to ", options.band[1], " Hz.");
    }
    return about;
}

void run(const Options& options) {
    const bool has_table = options.duration || !options.band.empty();
    if (has_table && options.csv.empty() && options.html.empty()) {
        throw routh::Error("--simulate and --sweep need --csv or --html");
    }
    if (!has_table && !options.csv.empty()) {
        throw routh::Error("--csv needs --simulate or --sweep");
    }
    const auto& [mass, stiffness, damping, force, start] = options.files;
    for (const std::string& file : {mass, stiffness, damping, force, start}) {
        if (std::error_code absent; std::filesystem::equivalent(file, options.csv, absent) ||
                                    std::filesystem::equivalent(file, options.html, absent)) {
            throw routh::Error("an output would overwrite the input " + file +
                               "; name another file");
        }
    }
    const Input input(options.files);
    const Model model(input, options.modes, options.rigid);
    if (options.csv != "-") {
        model.dense ? print_dense(model, input, options.modes) : print_sparse(model);
    }
    warn_of_rounding(model, options.csv != "-");
    routh::Table table;
    if (has_table) {
        table = options.duration ? motion(options, input, model) : sweep(options, input, model);
    }
    command_line::write_page(options.html, [&] {
        return page_of(described(options, input, model), model, table, !options.duration);
    });
    if (options.csv == "-") {
        routh::write_csv(std::cout, table);
    } else if (!options.csv.empty()) {
        routh::write_csv(std::filesystem::path(options.csv), table);
        std::printf("Wrote %s\n", options.csv.c_str());
    }
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run("linear_mechanism", [&] {
        CLI::App app{"Analyses M q'' + C q' + K q = f from files. There are samples in "
                     "examples/linear_mechanism/samples.",
                     "linear_mechanism"};
        Options options;
        declare(app, options);
        CLI11_PARSE(app, argc, argv);
        run(options);
        return 0;
    });
}
