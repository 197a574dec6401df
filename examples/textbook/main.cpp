// Solves the textbook's problems. See docs/examples/textbook.md.

#include "../command_line.hpp"
#include "page.hpp"
#include "problems.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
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

void solve(const textbook::Problem& problem, bool in_full, bool latex, routh::Page& page) {
    textbook::Sheet sheet;
    problem.solve(sheet);
    textbook::add_to_page(problem, sheet, page);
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
    return command_line::run("textbook", [&] {
        CLI::App app{
            "Solves the problems of chapter 8 of Villate's Dynamics and Dynamical Systems.",
            "textbook"};
        std::vector<std::string> ids;
        bool latex = false;
        app.add_option("id", ids,
                       "Cases to show with their set-up and equations, such as problem_5");
        app.add_flag("--latex", latex, "Write the equations in LaTeX");
        std::string html;
        command_line::add_html(app, html);
        CLI11_PARSE(app, argc, argv);
        routh::Page page = textbook::first_page();
        for (const std::string& id : ids) {
            solve(problem_with(id), true, latex, page);
        }
        if (ids.empty()) {
            for (const textbook::Problem& problem : textbook::problems) {
                solve(problem, latex, latex, page);
            }
        }
        command_line::write_page(html, [&]() -> const routh::Page& { return page; });
        return 0;
    });
}
