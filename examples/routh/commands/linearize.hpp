#pragma once

// The command linearize.

#include "../destinations.hpp"
#include "point.hpp"

#include <routh/analysis/state_space.hpp>
#include <routh/io/write_state_space.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace program {

/// Shows a matrix, and lists its entries in the CSV.
inline void add_matrix(Report& report, const std::string& symbol, const std::string& meaning,
                       const Eigen::MatrixXd& matrix, const Names& rows, const Names& columns) {
    if (matrix.size() == 0) {
        return;
    }
    routh::Table table{{symbol}};
    table.columns.insert(table.columns.end(), columns.begin(), columns.end());
    for (Index i = 0; const std::string& row : rows) {
        Cells& cells = table.rows.emplace_back(Cells{row});
        for (Index j = 0; const std::string& column : columns) {
            cells.emplace_back(matrix(i, j++) + 0.0);
            report.csv->rows.push_back({symbol, row, column, cells.back()});
        }
        ++i;
    }
    report.tables.emplace_back(meaning, table);
}

inline bool constrains_rates(const routh::Lagrangian<>& system) {
    const auto& all = routh::detail::dynamics_of(system).description().constraints;
    return std::any_of(all.begin(), all.end(), [](const routh::detail::Constraint& constraint) {
        return !routh::detail::binds_positions(constraint.kind);
    });
}

inline void add_second_order_form(Report& report, const OperatingPoint& point) {
    const routh::LinearLagrangian<double> linear = answers::linear_model(point);
    const Names& names = linear.names();
    const bool has_g = !routh::detail::all_zero(linear.gyroscopic());
    const bool has_n = !routh::detail::all_zero(linear.circulatory());
    report.say(
        {text("M q'' + ", has_g ? "(C + G)" : "C", " q' + ", has_n ? "(K + N)" : "K",
              " q = 0, for small changes q of ", names.empty() ? "nothing" : joined(names), ".")});
    if (point.is_steady_motion() && constrains_rates(point.system)) {
        report.say({"A constraint on rates, or a friction that sticks, removes no coordinate here. "
                    "It adds poles at zero, and its reactions are part of the matrices, which are "
                    "thus no physical mass and stiffness. --output gives the fewest states."});
    }
    add_matrix(report, "M", "Mass", linear.mass(), names, names);
    add_matrix(report, "C", "Damping", linear.damping(), names, names);
    if (has_g) {
        add_matrix(report, "G", "Gyroscopic terms", linear.gyroscopic(), names, names);
    }
    add_matrix(report, "K", "Stiffness", linear.stiffness(), names, names);
    if (has_n) {
        add_matrix(report, "N", "Circulatory terms", linear.circulatory(), names, names);
    }
}

inline Names inputs_of(const Job& job, const OperatingPoint& point) {
    for (const std::string& name : job.request.inputs) {
        const routh::FileParameter* const named = parameter_named(job.model, name);
        if (named != nullptr && named->is_built_in) {
            refuse("--input: " + built_in_words(*named) +
                   "; define what follows from an input without the word parameter, and turn an "
                   "axis by a frame");
        }
        if (has(point.system.parameter_names(), name)) {
            continue;
        }
        if (named == nullptr) {
            Names names;
            for (const routh::FileParameter& parameter : job.model.parameters) {
                names.push_back(parameter.name);
            }
            place_of(name, names, "--input", "parameter");
        }
        refuse("--input: the parameter " + in_quotes(name) +
               " is not in the equations about this point; give one that stands in a force");
    }
    return job.request.inputs;
}

/// The outputs are those of --output, or else the file's, or else the states.
inline routh::Ports ports_of(const Job& job, const OperatingPoint& point) {
    const Model& model = job.model;
    Names names = state_names(model.system);
    std::vector<routh::Expr> expressions;
    for (const bool is_rate : {false, true}) {
        for (Index i = 0; i < model.system.size(); ++i) {
            const routh::Expr coordinate = model.mechanism.coordinate(i);
            expressions.push_back(is_rate ? routh::rate(coordinate) : coordinate);
        }
    }
    names.insert(names.end(), model.outputs.names().begin(), model.outputs.names().end());
    expressions.insert(expressions.end(), model.outputs.expressions().begin(),
                       model.outputs.expressions().end());
    routh::Ports ports{.inputs = inputs_of(job, point)};
    for (const std::string& given :
         job.request.outputs.empty() ? model.outputs.names() : job.request.outputs) {
        const std::string name = known_name(given, names, "--output", "coordinate, rate or output");
        ports.output_names.push_back(name);
        ports.outputs.push_back(
            expressions.at(static_cast<std::size_t>(place_of(name, names, "--output", "output"))));
        if (std::isnan(ports.outputs.back().constant().value_or(0))) {
            refuse("the output " + in_quotes(name) +
                   " is a reaction, which a plant cannot have; choose others by --output");
        }
    }
    return ports;
}

inline void add_plant(Report& report, const Job& job, const OperatingPoint& point) {
    const routh::Plant plant =
        routh::state_space(point.system, point.state, ports_of(job, point), point.balance);
    report.say({"x' = A x + B u and y = C x + D u, for small changes of the states x, the inputs u "
                "and the outputs y."});
    for (Index k = 0; const std::string& name : plant.input_names) {
        const auto is_zero = [k](const Eigen::MatrixXd& matrix) {
            const double* const column = matrix.data() + k * matrix.rows();
            return std::count(column, column + matrix.rows(), 0.0) == matrix.rows();
        };
        if (is_zero(plant.b) && is_zero(plant.d)) {
            warn("the input " + in_quotes(name) + " has no effect at this point, to first order");
        }
        ++k;
    }
    add_matrix(report, "A", "State matrix", plant.a, plant.state_names, plant.state_names);
    add_matrix(report, "B", "Input matrix", plant.b, plant.state_names, plant.input_names);
    add_matrix(report, "C", "Output matrix", plant.c, plant.output_names, plant.state_names);
    add_matrix(report, "D", "Feedthrough", plant.d, plant.output_names, plant.input_names);
    if (!job.request.mat.empty()) {
        try {
            routh::write_state_space(job.request.mat, plant);
        } catch (const routh::Error& error) {
            throw Failure(Status::cannot_write, error.what());
        }
    }
}

inline Report linearize(const Job& job) {
    const Request& request = job.request;
    const OperatingPoint point =
        answers::operating_point(job.model, point_settings(request, job.model));
    Report report =
        report_about(job, point, "Exact derivatives at the balance that is nearest to the start.");
    report.csv = routh::Table{{"matrix", "row", "column", "value"}};
    if (request.inputs.empty() && request.outputs.empty() && request.mat.empty()) {
        add_second_order_form(report, point);
    } else {
        add_plant(report, job, point);
    }
    return report;
}

} // namespace program
