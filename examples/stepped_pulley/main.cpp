// The stepped pulley on the command line. See docs/examples/stepped-pulley.md.

#include "../command_line.hpp"
#include "page.hpp"
#include "report.hpp"
#include "run.hpp"

#include <routh/routh.hpp>

#include <CLI/CLI.hpp>

#include <array>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>

namespace {

using command_line::finite_number;
using Parameters = routh::PulleyParameters<>;

/// An option that overrides one parameter of the case, wherever it stands on the line.
struct ParameterOption {
    const char* flags;
    const char* help;
    double Parameters::*member;
    std::optional<double> value = std::nullopt;
};

struct Options {
    pulley::Settings settings;
    int case_number = 1;
    std::string variant = "corrected";
    std::optional<std::string> csv;
    std::string html;
    std::array<ParameterOption, 6> parameters{{
        {"-M,--M", "Mass of the cylinder, kg [5]", &Parameters::cylinder_mass},
        {"-m,--m", "Mass on the rim, kg; the drum carries twice it [1]", &Parameters::hanging_mass},
        {"-a,--a", "Radius of the drum, m; the rim's is twice it [1]", &Parameters::drum_radius},
        {"--k1", "Spring that carries the cylinder, N/m [20]", &Parameters::suspension_stiffness},
        {"--k2", "Spring that carries m, N/m [15]", &Parameters::rope_stiffness},
        {"-g,--g", "Gravity, m/s^2 [9.81]", &Parameters::gravity},
    }};
};

void declare(CLI::App& app, Options& options) {
    pulley::Settings& settings = options.settings;
    app.option_defaults()->group("Model");
    app.add_option("--case", options.case_number, "The paper's case, 1 to 6 [1]");
    app.add_option("--variant", options.variant,
                   "paper, velocity_fixed, gravity_fixed or corrected [corrected]");
    for (ParameterOption& parameter : options.parameters) {
        app.add_option(parameter.flags, parameter.value, parameter.help)->check(finite_number);
    }

    app.option_defaults()->group("Initial values [0]");
    app.add_option("--x1", settings.start.q[0], "Stretch of k1, m")->check(finite_number);
    app.add_option("--x2", settings.start.q[1], "Stretch of k2, m")->check(finite_number);
    app.add_option("--phi", settings.start.q[2], "Rotation that lowers m, rad")
        ->check(finite_number);
    app.add_option("--x1-rate", settings.start.v[0], "m/s")->check(finite_number);
    app.add_option("--x2-rate", settings.start.v[1], "m/s")->check(finite_number);
    app.add_option("--phi-rate", settings.start.v[2], "rad/s")->check(finite_number);

    app.option_defaults()->group("Run");
    app.add_option("--duration", settings.duration, "Length of the run, s [20]")
        ->check(finite_number);
    app.add_option("--step", settings.step, "Time between samples, s [0.002]")
        ->check(finite_number);
    app.add_option("--method", settings.method,
                   "exact, rk4, dopri5, bulirsch_stoer or verlet [exact]");
    app.add_option("--csv", options.csv, "Write every sample to FILE; - is standard output")
        ->type_name("FILE")
        ->check(command_line::file_name);
    command_line::add_html(app, options.html);
}

void run_one(const Options& options) {
    pulley::Settings settings = options.settings;
    settings.variant = routh::pulley_variant(options.variant);
    settings.parameters = routh::pulley_case(options.case_number);
    for (const ParameterOption& parameter : options.parameters) {
        if (parameter.value) {
            settings.parameters.*parameter.member = *parameter.value;
        }
    }
    const pulley::Run result = pulley::run(settings);
    command_line::write_page(options.html, [&] { return pulley::page_of(settings, result); });
    if (options.csv == "-") {
        routh::write_csv(std::cout, result.system, result.path);
        return;
    }
    if (options.csv) {
        routh::write_csv(std::filesystem::path(*options.csv), result.system, result.path);
    }
    pulley::print_run(settings, result);
    if (options.csv) {
        std::printf("\nWrote %s\n", options.csv->c_str());
    }
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run("stepped_pulley", [&] {
        CLI::App app{
            "Simulates a spring-suspended stepped pulley. With no options but --html it compares a "
            "paper's six cases\nwith the computed ones; with any, it makes one run.",
            "stepped_pulley"};
        Options options;
        declare(app, options);
        CLI11_PARSE(app, argc, argv);
        if (app.parse_order().size() == app.count("--html")) {
            pulley::print_six_cases();
            command_line::write_page(options.html,
                                     [] { return pulley::page_of({}, pulley::run({})); });
        } else {
            run_one(options);
        }
        return 0;
    });
}
