#include "textbook_reference.hpp"
#include "textbook_sheets.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <string>

TEST_CASE("the textbook program's answers, by geometry and as linear systems") {
    std::map<std::string, double> answers;
    for (const auto& [id, sheet] : textbook_sheets()) {
        for (const textbook::Answer& answer : sheet.answers) {
            answers[id + (" " + answer.name)] = answer.value;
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
}
