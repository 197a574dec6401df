#pragma once

// The solved problems as a page, with symbols and words for the names that the program prints.

#include "../description.hpp"
#include "problems.hpp"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <map>
#include <sstream>
#include <string>
#include <variant>

namespace textbook {

using Dictionary = std::map<std::string, std::string>;

inline std::string looked_up(const Dictionary& dictionary, const std::string& key,
                             const std::string& otherwise) {
    const auto found = dictionary.find(key);
    return found == dictionary.end() ? otherwise : found->second;
}

/// "Example 8.6" for example_8_6_down.
inline std::string numbered(const std::string& id) {
    std::string title = id.substr(0, id.find_last_of("0123456789") + 1);
    title[0] = static_cast<char>(std::toupper(title[0]));
    title[title.find('_')] = ' ';
    std::replace(title.begin(), title.end(), '_', '.');
    return title;
}

/// "θ′ at the end" for theta_dot_end.
inline std::string name_in_words(const std::string& name) {
    static const Dictionary symbols{
        {"theta", "θ"},          {"alpha", "α"},    {"mu", "μ"},
        {"omega", "ω"},          {"pi", "π"},       {"lambda0", "λ0"},
        {"lambda1", "λ1"},       {"lambda2", "λ2"}, {"delta", "change of"},
        {"mathieu", "Mathieu's"}};
    static const Dictionary endings{{"dot", "′"},
                                    {"ddot", "″"},
                                    {"deg", ""},
                                    {"theta", "θ"},
                                    {"m11", " monodromy (1, 1)"},
                                    {"m12", " monodromy (1, 2)"},
                                    {"m21", " monodromy (2, 1)"},
                                    {"m22", " monodromy (2, 2)"},
                                    {"eq", " at equilibrium"},
                                    {"approx", ", nearly"},
                                    {"start", " at the start"},
                                    {"end", " at the end"},
                                    {"bottom", " at the bottom"},
                                    {"turn", " at the turn"},
                                    {"stop", " at the stop"},
                                    {"leave", " on leaving"},
                                    {"stuck", " once stuck"},
                                    {"stick", " that holds it"},
                                    {"singular", " that jams it"},
                                    {"wall", " of the wall"},
                                    {"floor", " of the floor"},
                                    {"re", ", real part"},
                                    {"im", ", imaginary part"}};
    if (name.starts_with("example_") || name.starts_with("problem_")) {
        return numbered(name);
    }
    std::istringstream pieces(name);
    std::string first;
    std::getline(pieces, first, '_');
    std::string words = looked_up(symbols, first, first);
    for (std::string piece; std::getline(pieces, piece, '_');) {
        const bool is_subscript = first.size() == 1 && piece.size() == 1;
        words += looked_up(endings, piece, is_subscript ? piece : ' ' + piece);
    }
    return words;
}

/// The same for each name in a text.
inline std::string in_words(const std::string& text) {
    std::string words;
    std::string name;
    for (const char letter : text) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
            name += letter;
        } else {
            words += name_in_words(name) + letter;
            name.clear();
        }
    }
    return words + name_in_words(name);
}

/// Without the terminal's line breaks and indents.
inline std::string paragraph(const std::string& lines) {
    std::istringstream stream(in_words(lines));
    std::string joined;
    for (std::string word; stream >> word;) {
        joined += (joined.empty() ? "" : " ") + word;
    }
    return joined;
}

inline std::string with_unit(const Answer& answer, const Sheet& sheet) {
    static const Dictionary usual{
        {"M", "kg"},         {"m", "kg"},         {"I", "kg m²"},     {"g", "m/s²"},
        {"GM", "m³/s²"},     {"C", "kg/m"},       {"R", "m"},         {"h", "m"},
        {"L", "m"},          {"l", "m"},          {"r", "m"},         {"s", "m"},
        {"x", "m"},          {"y", "m"},          {"z", "m"},         {"yA", "m"},
        {"yB", "m"},         {"delta", "m"},      {"v", "m/s"},       {"speed", "m/s"},
        {"alpha", "rad"},    {"theta", "rad"},    {"omega", "rad/s"}, {"b", "rad/s"},
        {"growth", "1/s"},   {"t", "s"},          {"period", "s"},    {"N", "N"},
        {"tension", "N"},    {"multiplier", "N"}, {"T", "J"},         {"energy", "J"},
        {"rotational", "J"}, {"angular", "J s"}};
    const std::string& name = answer.name;
    const auto has = [&name](const char* part) { return name.find(part) != std::string::npos; };
    std::string unit =
        has("_deg") ? "degrees" : looked_up(usual, name.substr(0, name.find_first_of("_123")), "");
    unit += has("_dot") ? "/s" : "";
    unit += has("_ddot") ? "/s²" : "";
    unit = looked_up(sheet.units, name, unit);
    return description::words(std::setprecision(10), answer.value, unit.empty() ? "" : " ", unit);
}

inline routh::Page first_page() {
    return {"The textbook's problems",
            {routh::Note{"Source", "Chapter 8 of Jaime E. Villate's Dynamics and Dynamical "
                                   "Systems, with the statements rewritten."},
             routh::Note{"Method",
                         "Lagrange's equations are derived from each model, with a multiplier for "
                         "each constraint. Motions take adaptive Dormand-Prince steps, with a "
                         "tolerance of 1e-13 for the answers and 1e-10 for the figures. Equilibria "
                         "come from Newton's method, and stability from the linearised equations. "
                         "An answer marked linear comes from the same mechanism as matrices."}}};
}

inline void add_to_page(const Problem& problem, const Sheet& sheet, routh::Page& page) {
    const auto add = [&page](const std::string& title, const std::string& text) {
        page.figures.emplace_back(routh::Note{title, text});
    };
    std::string values;
    for (const Answer& value : sheet.parameters) {
        values +=
            (values.empty() ? "" : ", ") + in_words(value.name) + " = " + with_unit(value, sheet);
    }
    add(numbered(problem.id) + ": " + problem.title, "");
    add("Model", paragraph(sheet.statement));
    add("Values", values.empty() ? "Those above, in SI units." : values + '.');
    add("Start", sheet.start);
    std::string findings;
    for (const std::string& finding : sheet.findings) {
        findings += finding + ' ';
    }
    if (!findings.empty()) {
        add("Findings", paragraph(findings));
    }
    for (const std::string& correction : sheet.corrections) {
        add("Correction", "The book is wrong: " + paragraph(correction));
    }
    std::string answers = "quantity\tvalue\tin the book\n";
    for (const Answer& answer : sheet.answers) {
        answers += in_words(answer.name) + '\t' + with_unit(answer, sheet) + '\t' +
                   in_words(answer.book) + '\n';
    }
    add("Equations", in_words(sheet.equations));
    add("Answers", answers);
    for (routh::Figure figure : sheet.figures) {
        if (auto* const plot = std::get_if<routh::Plot>(&figure)) {
            plot->x.name = in_words(plot->x.name);
            plot->y.name = in_words(plot->y.name);
        }
        page.figures.push_back(figure);
    }
}

} // namespace textbook
