// The steady rotations of a body on a string. See docs/examples/body-on-a-string.md.

#include "../command_line.hpp"
#include "page.hpp"
#include "rotations.hpp"

#include <CLI/CLI.hpp>

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace {

using string_body::Family;
using string_body::Point;

struct Options {
    routh::BodyOnStringParameters body;
    double fastest = 20;
    int steps = 20;
    std::optional<std::string> csv;
    std::string html;
};

void declare(CLI::App& app, Options& options) {
    const auto add = [&app](const char* flags, double& value, const char* help) {
        app.add_option(flags, value, help)
            ->check(command_line::finite_number)
            ->check([](const std::string& word) {
                return std::stod(word) > 0 ? "" : "give a positive number";
            });
    };
    routh::BodyOnStringParameters& body = options.body;
    add("-M,--M", body.mass, "Mass, kg [1]");
    add("-l,--l", body.string_length, "Length of the string, m [0.5]");
    add("-a,--a", body.knot_distance, "From the knot to the centre of mass, m [0.2]");
    add("-A,--A", body.transverse_inertia, "Central inertia across the axis, kg m^2 [0.02]");
    add("-C,--C", body.axial_inertia, "Inertia about the axis, kg m^2 [0.005]");
    add("-g,--g", body.gravity, "Gravity, m/s^2 [9.81]");
    add("--omega", options.fastest, "The fastest rate of turning, rad/s [20]");
    app.add_option("--steps", options.steps, "How many rates up to that [20]")
        ->check(CLI::Range(2, 10'000));
    app.add_option("--csv", options.csv, "Write every rotation to FILE; - is standard output")
        ->type_name("FILE")
        ->check(command_line::file_name);
    command_line::add_html(app, options.html);
}

double growth_rate(const Point& point) {
    return point.stability.unstable_mode ? point.stability.unstable_mode->pole.real() : 0;
}

routh::Table tabulate(const std::vector<Family>& families) {
    routh::Table table{
        {"branch", "side", "omega", "alpha", "phi", "verdict", "instability", "growth_rate"}};
    double number = 0;
    for (const auto& [side, branch] : families) {
        ++number;
        for (const Point& point : branch.points) {
            table.rows.push_back({number, side, point.value, point.state.q[0], point.state.q[2],
                                  to_string(point.stability.verdict),
                                  to_string(point.stability.instability), growth_rate(point)});
        }
    }
    return table;
}

void print_vertical(const routh::BodyOnStringParameters& body) {
    const std::vector<double> rates = string_body::thresholds(body);
    std::printf("The vertical gives way to an inclined rotation at %.10g rad/s.\n", rates.at(0));
    if (rates.size() > 1) {
        std::printf("A family on opposite sides leaves it at %.10g rad/s.\n", rates[1]);
    }
    for (const double omega : {0.9 * rates[0], 1.1 * rates[0]}) {
        const auto report = routh::stability(routh::body_on_string_near_vertical(body, omega),
                                             string_body::Five::Zero());
        std::printf("  at %.4g rad/s it is %s: %s\n", omega, to_string(report.verdict).c_str(),
                    report.reason.c_str());
    }
}

void print_family(const Family& family, const routh::ParameterRange& rates) {
    std::printf("\nString and axis on %s\n  %9s %12s %12s\n",
                family.side == "same" ? "the same side" : "opposite sides", "omega", "alpha",
                "phi");
    for (const Point& point : family.branch.points) {
        const double step = std::round((rates.from - point.value) / rates.to);
        if (rates.at(step) == point.value) {
            const bool grows = point.stability.unstable_mode.has_value();
            std::printf("  %9.4g %12.9f %12.9f  %s%s%s\n", point.value, point.state.q[0],
                        point.state.q[2], to_string(point.stability.verdict).c_str(),
                        grows ? ", by " : "",
                        grows ? to_string(point.stability.instability).c_str() : "");
        }
    }
    for (const routh::Branch::Change& change : family.branch.changes) {
        std::printf("  from %s to %s at %.10g rad/s\n", to_string(change.before).c_str(),
                    to_string(change.after).c_str(), change.value);
    }
    for (const routh::Branch::Fold& fold : family.branch.folds) {
        std::printf("  turns back at %.10g rad/s\n", fold.value);
    }
    if (!family.branch.stopped.empty()) {
        std::printf("  stopped %s\n", family.branch.stopped.c_str());
    }
}

void print_trials(const routh::Lagrangian<>& system, const std::vector<Family>& families) {
    using string_body::Trial;
    std::map<std::pair<routh::Verdict, routh::Instability>, const Point*> examples;
    for (const Family& family : families) {
        for (const Point& point : family.branch.points) {
            examples.emplace(std::pair(point.stability.verdict, point.stability.instability),
                             &point);
        }
    }
    for (const auto& [kind, point] : examples) {
        const Trial trial = string_body::disturb(system, point->state);
        std::printf("\n%s at %.4g rad/s, phi = %.4f: disturbed by %g rad, it ",
                    to_string(kind.first).c_str(), point->value, point->state.q[2], Trial::nudge);
        if (trial.widest < Trial::limit / 2) {
            std::printf("stays within %.2g rad for 50 turns", trial.widest);
        } else {
            std::printf("is %.2g rad off after %.3g s", trial.widest, trial.duration);
        }
        if (growth_rate(*point) > 0) {
            std::printf("; its %s foretells about %.3g s", to_string(kind.second).c_str(),
                        std::log(Trial::limit / Trial::nudge) / growth_rate(*point));
        }
    }
    std::printf("\n");
}

void report(const Options& options) {
    const routh::Lagrangian<> system = routh::body_on_string(options.body);
    const routh::ParameterRange rates{options.fastest, options.fastest / options.steps,
                                      options.steps - 1};
    std::vector<Family> families;
    for (const auto& [side, apart] :
         {std::pair("same", 0.0), std::pair("opposite", string_body::pi)}) {
        for (routh::Branch& branch : string_body::family(system, apart, rates)) {
            families.push_back({side, std::move(branch)});
        }
    }
    command_line::write_page(options.html,
                             [&] { return string_body::page_of(options.body, rates, families); });
    if (options.csv == "-") {
        routh::write_csv(std::cout, tabulate(families));
        return;
    }
    if (options.csv) {
        routh::write_csv(std::filesystem::path(*options.csv), tabulate(families));
    }
    print_vertical(options.body);
    for (const Family& family : families) {
        print_family(family, rates);
    }
    print_trials(system, families);
}

} // namespace

int main(int argc, char** argv) {
    return command_line::run("string_body", [&] {
        CLI::App app{
            "Finds the steady rotations of a body on a string, and judges their stability.",
            "string_body"};
        Options options;
        declare(app, options);
        CLI11_PARSE(app, argc, argv);
        report(options);
        return 0;
    });
}
