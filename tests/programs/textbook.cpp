#include "textbook/problems.hpp"
#include "textbook_reference.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <string>

TEST_CASE("the textbook program's answers, by geometry and as linear systems") {
    std::map<std::string, double> answers;
    for (const textbook::Problem& problem : textbook::problems) {
        textbook::Sheet sheet;
        problem.solve(sheet);
        for (const textbook::Answer& answer : sheet.answers) {
            answers[problem.id + (" " + answer.name)] = answer.value;
        }
    }
    int linear = 0;
    for (const TextbookReference& reference : textbook_references) {
        const std::string key = reference.id + (" " + std::string(reference.name));
        CAPTURE(key);
        CHECK(std::abs(answers.at(key) / reference.value - 1) < reference.tolerance);
        if (answers.contains(key + " (linear)")) {
            CHECK(std::abs(answers.at(key + " (linear)") / reference.value - 1) <
                  reference.tolerance);
            ++linear;
        }
    }
    CHECK(linear == 10);
    // The Floquet multipliers of the hanging position are −1.1695 and of size 1.
    CHECK(answers.at("problem_9_resonance growth_in_60_periods") > std::pow(1.1695, 59) / 2);
    CHECK(answers.at("problem_9_inverted growth_in_60_periods") < 1.5);
}
