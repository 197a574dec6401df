#pragma once

// The commands and their options, for CLI11.

#include "../command_line.hpp"
#include "request.hpp"

#include <routh/version.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace program {

/// Declares the options of one command. Each writes into a `Request`.
class Options {
public:
    Options(CLI::App& program, Request& request, const char* name, const char* about)
        : app_(program.add_subcommand(name, about)), request_(&request) {
        app_->group("Commands")->footer("");
        app_->add_option("FILE", request.file, "A .routh or URDF file, or - for standard input")
            ->type_name("")
            ->required();
        list("--set", request.assignments, "NAME=VALUE",
             "A parameter, or the start of a coordinate x or of its rate x_rate");
        const auto urdf = [this](const char* flag, bool& value, const char* help) {
            app_->add_flag(flag, value, help)->group("For a URDF file");
        };
        urdf("--floating-base", request.urdf.floating_base, "Let the root link move freely");
        urdf("--damping", request.urdf.damping, "Include the joints' damping");
        urdf("--friction", request.urdf.friction, "Include the joints' dry friction");
        urdf("--limits", request.urdf.limits, "Stop the joints at their limits");
        urdf("!--no-mimic", request.urdf.mimic, "Give a joint that mimics its own coordinate");
    }

    Options& flag(const char* name, bool& value, const char* help) {
        app_->add_flag(name, value, help);
        return *this;
    }

    Options& word(const char* name, std::string& value, const char* type, const char* help) {
        app_->add_option(name, value, help)->type_name(type);
        return *this;
    }

    Options& file(const char* name, std::string& value, const char* help) {
        app_->add_option(name, value, help)->type_name("FILE")->check([](const std::string& given) {
            return command_line::file_name(given.starts_with("--") ? "" : given);
        });
        return *this;
    }

    /// An option that may be repeated.
    Options& list(const char* name, Names& values, const char* type, const char* help) {
        app_->add_option(name, values, help)->type_name(type)->allow_extra_args(false);
        return *this;
    }

    Options& choice(const char* name, std::string& value, const Names& choices,
                    const std::string& help) {
        return read(name, "WORD", help + ": " + joined(choices) + "; by default " + value,
                    [name, &value, choices](const std::string& given) {
                        if (!has(choices, given)) {
                            refuse(text(name, ' ', given, ": give one of ", joined(choices)));
                        }
                        value = given;
                    });
    }

    /// `rule` says which numbers `is_good` takes.
    Options& number(
        const char* name, std::optional<double>& value, const char* help,
        const char* rule = "a positive number",
        bool (*is_good)(double) = [](double x) { return x > 0; }) {
        return read(name, "NUMBER", help, [=, &value](const std::string& given) {
            value = number_in(given, name);
            if (!is_good(*value)) {
                refuse(text(name, ' ', given, ": give ", rule));
            }
        });
    }

    Options& count(const char* name, std::size_t& value, const char* help) {
        return read(name, "COUNT", help, [name, &value](const std::string& given) {
            const double read_value = number_in(given, name);
            if (read_value < 1 || read_value > 1e6 || read_value != std::floor(read_value)) {
                refuse(text(name, ' ', given, ": give a whole number from 1 to 1000000"));
            }
            value = static_cast<std::size_t>(read_value);
        });
    }

    Options& page() {
        return file("--html", request_->html, "Write a report with pictures, for a browser");
    }

    Options& table_and_page() {
        return file("--csv", request_->csv, "Write the results as CSV; - is standard output")
            .page();
    }

    Options& run() {
        answers::RunSettings& settings = request_->run;
        number("--duration", settings.duration, "In s; by default the file's, or 10",
               "a time of zero or more", [](double x) { return x >= 0; });
        number("--step", settings.step,
               "The time between samples; by default the file's, or about a 1000th of the run");
        choice("--method", settings.method,
               {answers::method_names.begin(), answers::method_names.end()}, "The method");
        return number("--tolerance", settings.tolerance,
                      "The error in a step of adaptive (1e-10) or stiff (1e-8)",
                      "a number from 1e-15 to 0.1",
                      [](double x) { return x >= 1e-15 && x <= 0.1; });
    }

    Options& balance() {
        list("--hold", request_->held, "NAME", "Hold a coordinate as it is at the start");
        list("--accelerating", request_->accelerating, "NAME",
             "Let a coordinate accelerate, while the others keep still");
        return number("--time", request_->time, "Freeze all that depends on t at this instant", "",
                      [](double /*time*/) { return true; });
    }

    Options& point() {
        return choice("--about", request_->about, {"rest", "steady", "either"},
                      "An equilibrium or a steady motion")
            .balance();
    }

private:
    Options& read(const char* name, const char* type, const std::string& help,
                  const std::function<void(const std::string&)>& take) {
        app_->add_option_function<std::string>(name, take, help)->type_name(type)->take_last();
        return *this;
    }

    CLI::App* app_;
    Request* request_;
};

inline void declare_commands(CLI::App& app, Request& request) {
    app.set_version_flag("--version", text("routh ", ROUTH_VERSION_MAJOR, '.', ROUTH_VERSION_MINOR,
                                           '.', ROUTH_VERSION_PATCH));
    app.allow_extras()->require_subcommand(0, 1);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND FILE");
    const auto command = [&](const char* name, const char* about) {
        return Options(app, request, name, about);
    };
    command("equations", "Print the equations of motion")
        .flag("--latex", request.is_latex, "As LaTeX")
        .file("-o,--out", request.out, "Write them to a file")
        .page();
    command("simulate", "Follow the motion from the start")
        .run()
        .table_and_page()
        .file("--events", request.events, "Write the events and impacts as CSV");
    command("equilibria", "Search for all equilibria, and judge each")
        .list("--range", request.ranges, "NAME=LOW:HIGH", "Where to search in a coordinate")
        .balance()
        .table_and_page();
    command("modes", "Frequencies, shapes and poles, about the balance nearest the start")
        .count("--count", request.mode_count, "Only so many of the lowest")
        .flag("--poles", request.lists_poles, "List the poles, and make them the CSV")
        .point()
        .table_and_page();
    command("symmetries", "List the conserved momenta and energy, with their values")
        .table_and_page();
    command("stability", "Judge the equilibrium or steady motion nearest the start")
        .number("--period", request.period, "Judge the motion that repeats after this time instead")
        .flag("--require-stable", request.requires_stable,
              "Exit with 5 if the verdict is unstable or not conclusive")
        .point()
        .table_and_page();
    command("linearize", "The matrices M, C and K, or with inputs A, B, C and D")
        .list("--input", request.inputs, "NAME", "A parameter that is an input")
        .list("--output", request.outputs, "NAME",
              "A coordinate, rate or output; by default the file's outputs, or the states")
        .point()
        .table_and_page()
        .file("--mat", request.mat, "Write A, B, C and D for MATLAB or SciPy");
    command("sweep", "Frequencies, verdicts or runs over one or two parameters")
        .list("--vary", request.varied, "NAME[=FROM:TO[:COUNT]]",
              "What to vary; by default over its range in the file")
        .count("--points", request.points, "The count of values of each; by default 21")
        .choice("--measure", request.measure, {"frequencies", "stability", "run"}, "Of each case")
        .count("--count", request.mode_count, "Only so many of the lowest frequencies")
        .point()
        .list("--output", request.outputs, "NAME", "The columns of a run to measure")
        .run()
        .table_and_page();
    command("orbit", "Find the periodic motion near the start, and judge it")
        .number("--period", request.period,
                "The forcing's, or a guess of a free motion's; by default 2 pi over the parameter "
                "that is the forcing's frequency")
        .count("--settle", request.settling, "Simulate so many periods before the search")
        .list("--hold", request.held, "NAME",
              "A coordinate or rate of a free motion that keeps its start, in place of the energy")
        .flag("--hold-period", request.holds_period, "Keep --period in place of the energy")
        .flag("--require-stable", request.requires_stable,
              "Exit with 5 if the verdict is unstable or not conclusive")
        .table_and_page();
    command("response", "Follow the periodic motions over the forcing's frequency")
        .list("--vary", request.varied, "NAME[=FROM:TO[:COUNT]]",
              "The forcing's frequency, in rad/s or Hz; by default it is found, with its range, in "
              "the file")
        .count("--points", request.points,
               "The count of even values, to which bends add more; by default 101")
        .count("--cycles", request.cycles, "The period, in periods of the forcing; by default 1")
        .number("--period", request.period,
                "Follow any parameter instead, from the motion of this period")
        .count("--settle", request.settling, "Simulate so many periods before the first search")
        .word("--coordinate", request.coordinate, "NAME",
              "Whose peaks to locate; by default the first")
        .table_and_page();
    command("fit", "Fit parameters and starting values to measurements")
        .file("--data", request.data,
              "A table with the columns t and coordinates, rates or outputs")
        .list("--fit", request.unknowns, "NAME[=LOW:HIGH]",
              "A parameter or a start to fit, perhaps within bounds")
        .list("--column", request.columns, "NAME[=HEADING]",
              "What was measured, or t, and its column; by default all that the headings name")
        .list("--sigma", request.sigmas, "NAME=VALUE",
              "The standard deviation of the noise in a measured quantity")
        .number("--start-time", request.time, "When the model was at its start; by default 0", "",
                [](double /*time*/) { return true; })
        .flag("!--no-windows", request.grows_windows, "Fit the whole record at once")
        .number("--tolerance", request.run.tolerance, "The error in a time step (1e-11)",
                "a number from 1e-14 to 1e-6", [](double x) { return x >= 1e-14 && x <= 1e-6; })
        .table_and_page()
        .file("--residuals", request.residuals, "Write the data, the model and their difference");
    command("generate", "Write the equations as a C++ header")
        .word("--class", request.class_name, "NAME", "By default it is named after the file")
        .file("-o,--out", request.out, "Write it to a file");
    app.footer("Examples:\n"
               "  routh simulate cart.routh --set l=1 --duration 10 --csv cart.csv\n"
               "  routh modes cart.routh --set theta=180deg --html modes.html\n"
               "  routh sweep --help\n\n"
               "Exit codes: 0 success, 1 the computation failed or was refused, 2 bad command "
               "line,\n3 bad model or data file, 4 cannot write, 5 not stable, 130 interrupted.");
}

/// Refuses a word that no option of a command took.
[[noreturn]] inline void refuse_extra(const CLI::App& app, const CLI::App& command,
                                      const std::string& word) {
    if (word.size() < 2 || word[0] != '-') {
        refuse(text(command.get_name(), " takes one file, and not also ", in_quotes(word),
                    word.find('=') == std::string::npos ? ""
                                                        : "; give each value its own option, "
                                                          "as in --set a=1 --set b=2"));
    }
    const std::string option = word.substr(0, word.find('='));
    Names owners;
    for (const CLI::App* const other : app.get_subcommands({})) {
        if (other->get_option_no_throw(option) != nullptr) {
            owners.push_back(other->get_name());
        }
    }
    Names own;
    for (const CLI::Option* const known : command.get_options()) {
        for (const std::string& name : known->get_lnames()) {
            own.push_back("--" + name);
        }
    }
    if (has(own, option)) {
        refuse("put the command first, as in: routh " + command.get_name() + " FILE " + word);
    }
    refuse(command.get_name() + " has no option " + option + "; " +
           (owners.empty() ? nearest(option, own) : "it is for " + joined(owners)));
}

/// Refuses options that would have no effect together.
inline void refuse_conflicts(const CLI::App& command, const Request& request) {
    const auto forbid = [&command](bool applies, const Names& options, const std::string& cause) {
        for (const std::string& name : options) {
            const CLI::Option* const option = command.get_option_no_throw(name);
            if (applies && option != nullptr && option->count() > 0) {
                refuse(text(name, " does not go with ", cause));
            }
        }
    };
    const Names of_point{"--about", "--hold", "--accelerating", "--time"};
    const bool is_sweep = command.get_name() == "sweep";
    const std::string measure = "--measure " + request.measure;
    forbid(request.run.method != "adaptive" && request.run.method != "stiff", {"--tolerance"},
           "--method " + request.run.method + ", whose error --step sets");
    forbid(request.period && command.get_name() == "stability", of_point, "--period");
    forbid(request.period.has_value(), {"--cycles"}, "--period");
    forbid(is_sweep && request.measure == "run", of_point, measure);
    forbid(is_sweep && request.measure != "frequencies", {"--count"}, measure);
    forbid(is_sweep && request.measure != "run",
           {"--duration", "--step", "--method", "--tolerance", "--output"},
           measure + "; add --measure run");
}

/// The name of the command that was parsed, once its command line is known to be whole.
inline std::string checked_command(const CLI::App& app, const Request& request) {
    Names extras = app.remaining(true);
    std::erase(extras, "--");
    if (app.get_subcommands().empty()) {
        Names names;
        for (const CLI::App* const command : app.get_subcommands({})) {
            names.push_back(command->get_name());
        }
        if (extras.empty() || extras[0].find_first_of("-./") != std::string::npos) {
            refuse(
                "give a command and a file, as in: routh simulate cart.routh. The commands are " +
                joined(names) + "; see routh --help");
        }
        refuse("there is no command " + in_quotes(extras[0]) + "; " + nearest(extras[0], names));
    }
    const CLI::App& command = *app.get_subcommands()[0];
    if (!extras.empty()) {
        refuse_extra(app, command, extras[0]);
    }
    refuse_conflicts(command, request);
    return command.get_name();
}

} // namespace program
