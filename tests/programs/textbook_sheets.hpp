#pragma once

#include "textbook/problems.hpp"

#include <map>
#include <string>

/// Every problem by its id, solved once for all the tests.
inline const std::map<std::string, textbook::Sheet>& textbook_sheets() {
    static const auto sheets = [] {
        std::map<std::string, textbook::Sheet> solved;
        for (const textbook::Problem& problem : textbook::problems) {
            problem.solve(solved[problem.id]);
        }
        return solved;
    }();
    return sheets;
}
