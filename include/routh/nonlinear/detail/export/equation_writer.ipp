#pragma once

#include <routh/core/detail/ambiguity.hpp>
#include <routh/core/detail/notation.hpp>
#include <routh/core/error.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/printing/expansion.hpp>
#include <routh/expression/detail/printing/polynomial.hpp>
#include <routh/expression/detail/printing/printer.hpp>
#include <routh/nonlinear/detail/export/equation_writer.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>

#include <cstddef>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

/// A line for each constraint, and for each friction's two laws.
ROUTH_ENGINE
void add_constraint_lines(const Dynamics& dynamics, const Expansion& expansion,
                          const Printer& printer, const Notation& notation,
                          std::vector<std::string>& lines) {
    const ConstraintModel& constraints = dynamics.constraints();
    const std::vector<FrictionLaw>& frictions = dynamics.model->description.frictions;
    const auto output = [&](Index i) {
        return printer.sum(expansion.polynomials[static_cast<std::size_t>(dynamics.size() + i)]);
    };
    const auto line = [&](const std::string& left, const char* plain, const char* latex,
                          const std::string& right) {
        lines.push_back(Notation::list({left, right}, notation.latex ? latex : plain));
    };
    for (Index i = 0; i < constraints.size(); ++i) {
        if (constraints.kind(i) == ConstraintKind::one_sided) {
            line(output(i), " >= ", " &\\ge ", "0");
        } else if (constraints.kind(i) != ConstraintKind::slip) {
            line(output(i), " = ", " &= ", "0");
        }
    }
    Index limit = constraints.size();
    for (const FrictionLaw& friction : frictions) {
        std::vector<std::string> forces;
        std::vector<std::string> slips;
        for (Index i = friction.first; i < friction.first + friction.count; ++i) {
            forces.push_back(notation.symbol(multiplier_name(static_cast<std::size_t>(i))));
            slips.push_back(output(i));
        }
        const auto words = [&](const char* given) {
            return notation.latex ? text(" \\text{ ", given, " } ") : text(" ", given, " ");
        };
        const std::string size = text("|", Notation::list(forces, ", "), "|");
        const std::string slip = notation.bracket(Notation::list(slips, ", "));
        line(size, " = ", " &= ", text(output(limit), words("against the slip"), slip));
        line(size, " <= ", " &\\le ",
             text(output(limit++ + std::ssize(frictions)), words("without slip")));
        while (lines.back().back() == ' ') {
            lines.back().pop_back();
        }
    }
}

/// A notation in which no two of a system's names have one symbol. Throws if two names are equal.
ROUTH_ENGINE
Notation notation_for(const Dynamics& dynamics, bool is_latex) {
    const Recording& recording = dynamics.model->recording;
    std::vector<std::string> names = dynamics.names;
    names.insert(names.end(), recording.parameter_names.begin(), recording.parameter_names.end());
    std::vector<std::string> reserved;
    if ((dynamics.model->inputs & input_bit(Op::time)) != 0) {
        reserved.emplace_back("t");
    }
    for (std::size_t i = 0; i < recording.multiplier_count; ++i) {
        reserved.push_back(multiplier_name(i));
    }
    std::set<std::string_view> seen;
    for (const std::string& name : reserved) {
        seen.insert(std::string_view(name));
    }
    for (const std::string& name : names) {
        if (!seen.insert(std::string_view(name)).second) {
            fail("\"", name,
                 "\" would stand for two things in the equations; rename the coordinate or the "
                 "parameter");
        }
    }
    const Notation usual{is_latex};
    for (std::string& name : reserved) {
        name = usual.symbol(name);
    }
    for (std::size_t i = 0; i < dynamics.names.size() && !dynamics.callbacks.empty(); ++i) {
        reserved.push_back(usual.force_symbol(dynamics.names[i]));
    }
    return {is_latex, ambiguous_names(names, reserved, is_latex)};
}

/// The definitions, then the equations, each as "left = right".
ROUTH_ENGINE
std::vector<std::string> equation_lines(const Dynamics& dynamics, const Notation& notation) {
    const Recording& recording = dynamics.model->recording;
    Graph graph = recording.graph;
    const ConstraintModel& constraints = dynamics.constraints();
    std::vector<Id> outputs =
        concatenated(dynamics.model->residuals(graph), constraints.as_written());
    outputs.insert(outputs.end(), constraints.laws.begin() + dynamics.size(),
                   constraints.laws.end());
    const Expansion expansion(graph, outputs, recording.size, recording.parameter_names.size());
    const Printer printer(expansion, notation, dynamics.names, recording.parameter_names);
    const char* const equals = notation.latex ? " &= " : " = ";

    std::vector<std::string> lines;
    for (const auto& [name, body] : printer.definitions()) {
        lines.push_back(Notation::list({name, body}, equals));
    }
    for (std::size_t i = 0; i < recording.size; ++i) {
        Polynomial left;
        Polynomial right;
        for (const auto& [monomial, coefficient] : expansion.polynomials[i]) {
            const unsigned inputs = expansion.atoms.inputs_of(monomial);
            const bool drives = (inputs & moving_inputs & ~input_bit(Op::time)) == 0 ||
                                (inputs & input_bit(Op::multiplier)) != 0;
            (drives ? right : left)[monomial] = drives ? coefficient : -coefficient;
        }
        std::vector<std::string> drivers;
        if (!right.empty() || dynamics.callbacks.empty()) {
            drivers.push_back(printer.sum(right));
        }
        if (!dynamics.callbacks.empty()) {
            drivers.push_back(notation.force_symbol(dynamics.names[i]));
        }
        lines.push_back(
            Notation::list({printer.sum(left), Notation::list(drivers, " + ")}, equals));
    }
    add_constraint_lines(dynamics, expansion, printer, notation, lines);
    return lines;
}

ROUTH_ENGINE
std::string written_equations(const Dynamics& dynamics, bool is_latex) {
    const Notation notation = notation_for(dynamics, is_latex);
    return notation.block(equation_lines(dynamics, notation));
}

} // namespace routh::detail
