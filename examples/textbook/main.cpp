// Solves the textbook's problems. See docs/textbook.md.

#include "problems.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

namespace {

void print_set_up(const textbook::Sheet& sheet, bool latex) {
    std::printf("\n%s\n\n", sheet.statement.c_str());
    for (const textbook::Answer& parameter : sheet.parameters) {
        std::printf("  %s = %.10g\n", parameter.name.c_str(), parameter.value);
    }
    std::printf("\n%s\n", (latex ? sheet.latex : sheet.equations).c_str());
    if (sheet.linear) {
        const Eigen::IOFormat row(10, Eigen::DontAlignCols, " ", "; ", "", "", "[", "]");
        std::cout << "As a LinearLagrangian: mass " << sheet.linear->mass().format(row)
                  << ", stiffness " << sheet.linear->stiffness().format(row) << ", force "
                  << sheet.linear->force().format(row) << "\n\n";
    }
}

void solve(const textbook::Problem& problem, bool in_full, bool latex) {
    textbook::Sheet sheet;
    problem.solve(sheet);
    std::printf("%s: %s\n", problem.id, problem.title);
    if (in_full) {
        print_set_up(sheet, latex);
    }
    for (const auto& [name, value, book] : sheet.answers) {
        std::printf("  %-24s %#17.10g%s%s\n", name.c_str(), value,
                    book.empty() ? "" : "   book: ", book.c_str());
    }
    for (const std::string& finding : sheet.findings) {
        std::printf("  %s\n", finding.c_str());
    }
    for (const std::string& correction : sheet.corrections) {
        std::printf("  The book is wrong: %s\n", correction.c_str());
    }
}

const textbook::Problem& problem_with(const std::string& id) {
    std::string known;
    for (const textbook::Problem& problem : textbook::problems) {
        if (problem.id == id) {
            return problem;
        }
        known += std::string(" ") + problem.id;
    }
    throw routh::Error("there is no case \"" + id + "\"; give one of:" + known);
}

} // namespace

int main(int argc, char** argv) {
    try {
        CLI::App app{
            "Solves the problems of chapter 8 of Villate's Dynamics and Dynamical Systems.",
            "textbook"};
        std::vector<std::string> ids;
        bool latex = false;
        app.add_option("id", ids,
                       "Cases to show with their set-up and equations, such as problem_5");
        app.add_flag("--latex", latex, "Write the equations in LaTeX");
        CLI11_PARSE(app, argc, argv);
        for (const std::string& id : ids) {
            solve(problem_with(id), true, latex);
        }
        if (ids.empty()) {
            for (const textbook::Problem& problem : textbook::problems) {
                solve(problem, latex, latex);
            }
        }
        if (std::fflush(stdout) != 0) {
            throw routh::Error("cannot write to standard output; check that it has room");
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "textbook: " << error.what() << '\n';
        return 1;
    }
}
