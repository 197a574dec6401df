#pragma once

#include <routh/core/detail/ambiguity.hpp>
#include <routh/core/detail/notation.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/vibration/detail/listed_system.hpp>
#include <routh/vibration/equations.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// For each coordinate, whether a forcing acts on it.
ROUTH_ENGINE
std::vector<char> forced_coordinates(const ListedSystem& system) {
    std::vector<char> is_forced(system.names.size());
    for (const Forcing<double>& forcing : system.forcings) {
        for (Index k = 0; k < forcing.patterns.size(); ++k) {
            if (forcing.patterns.data()[k] != 0) {
                is_forced[static_cast<std::size_t>(k) % is_forced.size()] = 1;
            }
        }
    }
    return is_forced;
}

/// A notation for each name, which spells out at most that one: a mesh may have a million names
/// that are numbers, and one list of them all would be searched for each term.
ROUTH_ENGINE
std::vector<Notation> notations_for(const std::vector<std::string>& names,
                                    const std::vector<char>& is_forced, bool is_latex) {
    const Notation usual{is_latex};
    std::vector<std::string> reserved;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (is_forced[i] != 0) {
            reserved.push_back(usual.force_symbol(names[i]));
        }
    }
    const std::vector<std::string> ambiguous = ambiguous_names(names, reserved, is_latex);
    std::vector<Notation> notations(names.size(), usual);
    auto next = ambiguous.begin();
    for (std::size_t i = 0; i < names.size() && next != ambiguous.end(); ++i) {
        if (names[i] == *next) {
            notations[i].spelled_out.push_back(*next++);
        }
    }
    return notations;
}

ROUTH_ENGINE
std::string linear_equations(const ListedSystem& system, bool is_latex) {
    const Notation usual{is_latex};
    const std::vector<char> is_forced = forced_coordinates(system);
    const std::vector<Notation> notations = notations_for(system.names, is_forced, is_latex);
    std::vector<std::string> lines(system.names.size());
    const auto add_terms = [&](const Nonzeros& matrix, std::size_t derivatives) {
        for (const Nonzero& entry : matrix) {
            const auto j = static_cast<std::size_t>(entry.j);
            usual.append_term(lines[static_cast<std::size_t>(entry.i)], entry.number,
                              {notations[j].symbol(system.names[j], derivatives)});
        }
    };
    const auto sum = [](Nonzeros both, const Nonzeros& second) {
        both.insert(both.end(), second.begin(), second.end());
        return summed_nonzeros(std::move(both));
    };
    add_terms(system.mass, 2);
    add_terms(sum(system.damping, system.gyroscopic), 1);
    add_terms(sum(system.stiffness, system.circulatory), 0);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        std::string right;
        if (const double force = system.force[static_cast<Index>(i)]; force != 0) {
            usual.append_term(right, force, {});
        }
        if (is_forced[i] != 0) {
            usual.append_term(right, 1, {notations[i].force_symbol(system.names[i])});
        }
        lines[i] += lines[i].empty() ? "0" : "";
        lines[i] += is_latex ? " &= " : " = ";
        lines[i] += right.empty() ? "0" : right;
    }
    return usual.block(lines);
}

} // namespace routh::detail
