#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/expansion.hpp>
#include <routh/expression/graph.hpp>
#include <routh/expression/notation.hpp>
#include <routh/expression/polynomial.hpp>
#include <routh/expression/printer.hpp>
#include <routh/nonlinear/bound_model.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace routh {
namespace detail {

/// The definitions, then the equations, each as "left = right".
inline std::vector<std::string> equation_lines(const Dynamics& dynamics, Notation notation) {
    const Recording& recording = dynamics.model->recording;
    std::vector<std::string> symbols = dynamics.names;
    symbols.insert(symbols.end(), recording.parameter_names.begin(),
                   recording.parameter_names.end());
    if ((dynamics.model->inputs & input_bit(Op::time)) != 0) {
        symbols.emplace_back("t");
    }
    for (const std::string& symbol : symbols) {
        if (std::count(symbols.begin(), symbols.end(), symbol) > 1) {
            fail("\"", symbol,
                 "\" would stand for two things in the equations; rename the coordinate or the "
                 "parameter");
        }
    }
    Graph graph = recording.graph;
    const std::vector<Id> residuals = dynamics.model->residuals(graph);
    const Expansion expansion(graph, residuals, recording.size, recording.parameter_names.size());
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
            const bool drives =
                (expansion.atoms.inputs_of(monomial) & moving_inputs & ~input_bit(Op::time)) == 0;
            (drives ? right : left)[monomial] = drives ? coefficient : -coefficient;
        }
        std::vector<std::string> drivers;
        if (!right.empty() || dynamics.callbacks.empty()) {
            drivers.push_back(printer.sum(right));
        }
        if (!dynamics.callbacks.empty()) {
            drivers.push_back(notation.latex ? "Q_{" + notation.symbol(dynamics.names[i]) + "}"
                                             : "Q_" + dynamics.names[i]);
        }
        lines.push_back(
            Notation::list({printer.sum(left), Notation::list(drivers, " + ")}, equals));
    }
    return lines;
}

} // namespace detail

/// The equations of motion as text, a line for each coordinate, in the user's names:
///
///     m*l^2*theta'' + m*l*g*sin(theta) = 0
///
/// What depends on neither q nor v is on the right, where a numeric force stands as `Q_<name>`.
/// Numbers have 15 digits. If the equations are too long to multiply out, lines before them define
/// subexpressions w1, w2, …. Throws `Error` if a coordinate, a parameter and the time t do not all
/// have different names.
template <int N>
std::string equations_text(const Lagrangian<N>& system) {
    return detail::Notation::list(detail::equation_lines(detail::dynamics_of(system), {false}),
                                  "\n") +
           "\n";
}

/// The same as an `aligned` environment of LaTeX's amsmath. The names of Greek letters become those
/// letters, and what follows an underscore or begins with a digit becomes a subscript.
template <int N>
std::string equations_latex(const Lagrangian<N>& system) {
    return "\\begin{aligned}\n" +
           detail::Notation::list(detail::equation_lines(detail::dynamics_of(system), {true}),
                                  " \\\\\n") +
           "\n\\end{aligned}\n";
}

} // namespace routh
