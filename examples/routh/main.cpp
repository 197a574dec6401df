// The program routh: the equations, motion, modes and stability of a mechanism in a text file.

#include "commands/equilibria.hpp"
#include "commands/fit.hpp"
#include "commands/formulas.hpp"
#include "commands/linearize.hpp"
#include "commands/modes.hpp"
#include "commands/orbit.hpp"
#include "commands/response.hpp"
#include "commands/simulate.hpp"
#include "commands/stability.hpp"
#include "commands/sweep.hpp"
#include "destinations.hpp"
#include "options.hpp"

#include <routh/io/page.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstddef>
#include <exception>
#include <iostream>
#include <new>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace program {
namespace {

Report carry_out(const std::string& command, const Job& job) {
    constexpr std::array commands{std::pair{"equations", &equations},
                                  std::pair{"simulate", &simulate},
                                  std::pair{"equilibria", &equilibria},
                                  std::pair{"modes", &modes},
                                  std::pair{"symmetries", &symmetries},
                                  std::pair{"stability", &stability},
                                  std::pair{"linearize", &linearize},
                                  std::pair{"sweep", &sweep},
                                  std::pair{"orbit", &orbit},
                                  std::pair{"response", &response},
                                  std::pair{"fit", &fit},
                                  std::pair{"generate", &generate}};
    return std::find_if(commands.begin(), commands.end(),
                        [&](const auto& one) { return one.first == command; })
        ->second(job);
}

/// Advice in the terms of the program's options. Only some commands have --method.
std::string with_options(const std::string& message, bool has_methods) {
    static constexpr auto without_methods = std::to_array<answers::Rewording>({
        {"shorten the run, loosen the tolerance, or if the system is stiff use the stiff method",
         "give a start and values at which the model is less stiff, or a shorter time"},
        {"take the guess and its period from the end of a long simulation",
         "give another start or --period, or let the motion --settle first"},
    });
    static constexpr auto rewordings = std::to_array<answers::Rewording>({
        {"try another start, or give what moves a support or a spring",
         "try another start by --set, or --hold a coordinate that nothing holds, or declare it "
         "--accelerating"},
        {"make it smaller, or hold a coordinate",
         "make it smaller by --range, or --hold a coordinate"},
        {"use the stiff method", "use --method stiff"},
        {"use the adaptive or the stiff method", "use --method adaptive or stiff"},
        {"loosen the tolerance", "loosen --tolerance"},
        {"take smaller steps", "take a smaller --step"},
        {"give a better guess or bounds, or raise max_iterations",
         "give a better guess by --set, or bounds"},
        {"freeze it at one instant", "freeze it by --time"},
    });
    const std::string plain = answers::in_plain_words(message);
    return answers::reworded(has_methods ? plain : answers::reworded(plain, without_methods),
                             rewordings);
}

/// A bare number is in radians, which is rarely meant where the file has degrees.
void warn_of_radians(const Request& request, const Model& model) {
    for (const std::string& word : request.assignments) {
        const Assignment given = assignment_in(word, "--set");
        const routh::FileParameter* const parameter = parameter_named(model, given.name);
        const std::string value = trimmed(word.substr(word.find('=') + 1));
        if (std::abs(given.values[0]) <= 2 * std::numbers::pi ||
            !command_line::finite_number(value).empty()) {
            continue;
        }
        const Names& names = model.system.names();
        const auto place = static_cast<std::size_t>(
            std::find(names.begin(), names.end(), given.name) - names.begin());
        if (parameter != nullptr
                ? parameter->is_in_degrees
                : place < names.size() &&
                      answers::roles_of(model.system, model.start)[place] == Role::angle) {
            warn(text("--set ", word, " is in radians; for degrees write ", value, "deg"));
        }
    }
}

/// The files come first, so that a reader who closes standard output loses none.
void deliver(const Job& job, const Report& report) {
    const Request& request = job.request;
    std::vector<std::pair<std::string, std::string>> texts;
    if (report.csv && !request.csv.empty()) {
        texts.emplace_back(request.csv, csv_text(*report.csv));
    }
    if (!request.out.empty()) {
        texts.emplace_back(request.out, report.listing);
    }
    for (const auto& [file, content] : texts) {
        if (file != "-") {
            write_text(file, content);
        }
    }
    if (job.wants_page()) {
        write_text(request.html, routh::to_html(as_page(job, report)));
    }
    for (const auto& [file, content] : texts) {
        if (file == "-") {
            write_text(file, content);
        }
    }
    bool is_output_taken = !request.out.empty();
    for (const auto& [option, file] : destinations(request)) {
        is_output_taken = is_output_taken || file == "-";
        std::cerr << (file == "-" ? "" : "Wrote " + file + '\n');
    }
    if (!is_output_taken) {
        write_text("-", as_text(report));
    } else if (report.csv) {
        // A table alone does not say which equilibrium it is about.
        std::cerr << as_text({.findings = report.findings});
    }
}

void run(const std::string& command, const Request& request) {
    check_destinations(request);
    ModelSource source(request);
    Progress progress("routh", command);
    const Model model = source.model();
    for (const std::string& warning : model.warnings) {
        warn(warning);
    }
    warn_of_radians(request, model);
    const Job job{request, source, model, progress};
    const Report report = carry_out(command, job);
    deliver(job, report);
    if (report.status != Status::success) {
        throw Failure(report.status, report.complaint);
    }
}

int ended_by(Status status, const std::string& message, const std::string& command = "") {
    const bool has_methods = command == "simulate" || command == "sweep";
    std::cerr << "routh: " +
                     (status == Status::failed ? with_options(message, has_methods) : message) +
                     '\n';
    return static_cast<int>(status);
}

} // namespace
} // namespace program

int main(int argc, char** argv) {
    using program::Status;
#ifdef SIGPIPE
    // A closed pipe ends the program quietly, even if its parent ignores that signal.
    std::signal(SIGPIPE, SIG_DFL);
#endif
    program::Request request;
    CLI::App app{"The equations, motion, modes and stability of a mechanism in a text file.",
                 "routh"};
    std::string command;
    try {
        program::declare_commands(app, request);
        app.parse(argc, argv);
        command = program::checked_command(app, request);
        program::run(command, request);
        return 0;
    } catch (const CLI::Success& asked) {
        return app.exit(asked);
    } catch (const CLI::RequiredError&) {
        return program::ended_by(Status::bad_command_line,
                                 "give a .routh or URDF file after the command");
    } catch (const CLI::ParseError& error) {
        return program::ended_by(Status::bad_command_line, error.what());
    } catch (const program::Failure& failure) {
        return program::ended_by(failure.status(), failure.what(), command);
    } catch (const std::bad_alloc&) {
        return program::ended_by(Status::failed, "out of memory; ask for fewer samples or cases");
    } catch (const std::exception& error) {
        return program::ended_by(Status::failed, answers::with_short_numbers(error.what()),
                                 command);
    }
}
