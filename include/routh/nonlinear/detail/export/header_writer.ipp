#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/printing/cpp_writer.hpp>
#include <routh/nonlinear/detail/export/class_name.hpp>
#include <routh/nonlinear/detail/export/generated_class.hpp>
#include <routh/nonlinear/detail/export/recording_writer.hpp>
#include <routh/nonlinear/detail/export/symbolic_solve.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/to_cpp.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace routh::detail {

template <class List, class Write>
std::string joined_by(const char* separator, const List& list, const Write& write) {
    std::string all;
    for (const auto& entry : list) {
        all += (all.empty() ? "" : separator) + write(entry);
    }
    return all;
}

/// The sum of one term or more as a balanced tree, so that its additions do not wait for each
/// other.
template <class...>
std::string sum_in_pairs(std::vector<std::string> terms) {
    for (std::size_t next = 0; next + 1 < terms.size(); next += 2) {
        terms.push_back("(" + terms[next] + " + " + terms[next + 1] + ")");
    }
    return terms.back();
}

/// A text with each @key@ replaced.
template <class...>
std::string filled_in(std::string_view rest, const std::map<std::string, std::string>& parts) {
    std::string all;
    for (bool is_key = false; !rest.empty(); is_key = !is_key) {
        const std::string piece(rest.substr(0, rest.find('@')));
        all += is_key ? parts.at(piece) : piece;
        rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
    }
    return all;
}

/// Fills in `generated_class`.
template <class...>
class HeaderWriter {
public:
    explicit HeaderWriter(const Dynamics& dynamics)
        : dynamics_(&dynamics), model_(dynamics.model.get()), graph_(model_->recording.graph),
          writer_(graph_) {}

    std::string write(std::map<std::string, std::string> parts) {
        parts["accelerate"] = accelerate();
        add_functions(parts);
        const std::string checked = checks();
        parts["bind"] = writer_.binding() + checked;
        parts["fixed count"] = text(writer_.fixed_count());
        parts["helpers"] = generated_helpers;
        parts["size"] = text(dynamics_->size());
        parts["constraint count"] = text(dynamics_->constraint_count());
        parts["constraint force"] = dynamics_->is_constrained() ? " + constraint forces" : "";
        parts["rank failure"] =
            dynamics_->is_constrained() ? ", the constraints are near a loss of rank" : "";
        parts["names"] = joined_by(", ", dynamics_->names, cpp_string);
        parts["parameter names"] = joined_by(", ", model_->recording.parameter_names, cpp_string);
        parts["parameter count"] = text(dynamics_->parameters.size());
        parts["parameters"] = joined_by(", ", dynamics_->parameters, cpp_number);
        parts["breakpoints"] = joined_by(", ", dynamics_->breakpoints, cpp_number);
        return filled_in(generated_class, parts);
    }

private:
    static constexpr std::size_t most_nodes = 40 * max_generated_operations;

    /// Eigen refuses a matrix of a fixed size above this, and `simulate` would ask for one.
    static constexpr Index most_fixed_size = 128;

    std::size_t length_of(const std::vector<Id>& outputs) const {
        return std::max(graph_.needed_by(outputs).size(), outputs.size());
    }

    bool is_too_long(const std::vector<Id>& outputs) const {
        return graph_.size() > most_nodes || length_of(outputs) > max_generated_operations;
    }

    /// The recursion if the recorded system runs that. Otherwise the shorter of the two solves.
    SymbolicAccelerations solve() {
        SymbolicSolve<> solver(*dynamics_, graph_, most_nodes);
        const std::optional<SymbolicAccelerations> tree = solver.by_tree();
        if (tree && model_->route == Route::recursion) {
            return *tree;
        }
        SymbolicAccelerations other = solver.by_mass();
        return tree && length_of(tree->outputs()) < length_of(other.outputs()) ? *tree : other;
    }

    std::string accelerate() {
        const SymbolicAccelerations solved = solve();
        const std::vector<Id> outputs = solved.outputs();
        if (is_too_long(outputs)) {
            fail("the accelerations take more than ", max_generated_operations,
                 " operations, too many to compile; use the recorded system");
        }
        std::string code = writer_.statements(outputs, CppNumbers::generic);
        const auto number = [this](Id id) {
            return graph_[id].op == Op::constant ? "(Number{} + " + writer_.value(id) + ")"
                                                 : writer_.value(id);
        };
        code += "        Number least = Number{} + 1.0;\n";
        for (const Id id : solved.margins) {
            code += text("        least = least < ", number(id), " ? least : ", number(id), ";\n");
        }
        std::vector<std::string> terms(outputs.size());
        std::transform(outputs.begin(), outputs.end(), terms.begin(), number);
        code += "        least += 0.0 * " + sum_in_pairs(terms) + ";\n";
        std::size_t index = 0;
        for (const Id id : solved.accelerations) {
            code += text("        result[", index++, "] = ", number(id), ";\n");
        }
        return code + "        return least;\n";
    }

    /// A class that needs more of routh than these functions serve gets its recording instead.
    void add_functions(std::map<std::string, std::string>& parts) {
        std::string& code = parts["functions"];
        code = function("L, dL/dt, the momenta p and the applied forces", "energy_terms",
                        model_->derive(graph_, Outputs::energies));
        const std::vector<Id> terms = model_->dense_terms(graph_);
        if (dynamics_->is_constrained() || !model_->description.attitudes.empty() ||
            dynamics_->size() > most_fixed_size || is_too_long(terms)) {
            const std::vector<Id> mass(terms.begin() + dynamics_->size(), terms.end());
            parts["mass"] = "";
            if (!is_too_long(mass)) {
                code += function("The lower triangle of M by columns", "routh_mass", mass);
                parts["mass"] = filled_in(generated_mass, {{"mass function", "routh_mass"}});
            }
            code += RecordingWriter<>(*model_).write();
            return;
        }
        parts["mass"] = filled_in(generated_mass, {{"mass function", "forces_and_mass"}});
        code += function("F, then the lower triangle of M by columns", "forces_and_mass", terms);
        code += function("p, p' and the triangle of M", "canonical_terms",
                         model_->derive(graph_, Outputs::canonical));
        const std::vector<Id> slopes = model_->derive(graph_, Outputs::by_state);
        if (!is_too_long(slopes)) {
            code += function("The derivatives of F - M a by q, v and t, by columns",
                             "residual_slopes", slopes, ", [[maybe_unused]] const double* a");
        }
    }

    std::string function(const char* comment, const char* name, const std::vector<Id>& outputs,
                         const char* further = "") {
        const std::string body = writer_.statements(outputs);
        return text("    /// ", comment, ".\n    std::array<double, ", outputs.size(), "> ", name,
                    "([[maybe_unused]] const double* q,\n            [[maybe_unused]] const "
                    "double* v, [[maybe_unused]] double t",
                    further, ") const {\n", body, "        return {",
                    joined_by(", ", outputs, [this](Id id) { return writer_.value(id); }),
                    "};\n    }\n\n");
    }

    /// The generated statements that make the checks of `Model::check`.
    std::string checks() {
        std::string code;
        const auto add = [&code](const std::string& condition, const std::string& message) {
            code += text("        require(", condition, ", ", cpp_string(message), ");\n");
        };
        for (const auto& [index, value] : model_->description.pinned) {
            add(text("parameters_[", index, "] == ", cpp_number(value)),
                text("the symmetry that was removed holds only for ",
                     model_->recording.parameter_names[index], " = ", value));
        }
        for (std::size_t i = 0; i < model_->limited.size(); ++i) {
            if (graph_[model_->limited[i]].op != Op::constant) {
                add(writer_.value(model_->limited[i]) + " >= 0",
                    text(model_->description.limits[i].name, " is negative; give zero or more"));
            }
        }
        return code;
    }

    const Dynamics* dynamics_;
    const Model* model_;
    Graph graph_;
    CppWriter<> writer_;
};

/// Throws `Error`, and names the part, if the accelerations need a search or an iteration.
ROUTH_ENGINE
void require_smooth_constraints(const Dynamics& dynamics) {
    const auto part = [&dynamics](Index row) {
        return describe_constraint(dynamics.description(), static_cast<std::size_t>(row),
                                   dynamics.names);
    };
    for (Index row = 0; row < dynamics.constraint_count(); ++row) {
        const ConstraintKind kind = dynamics.constraints().kind(row);
        if (kind == ConstraintKind::one_sided || kind == ConstraintKind::slip) {
            fail(part(row), " is a contact or has friction, whose state is decided as the system "
                            "moves and cannot be written out; use the recorded system");
        }
    }
    if (const std::vector<Index>& used = dynamics.constraints().used; !used.empty()) {
        fail("a force depends on the multiplier of ", part(used.front()),
             ", which takes an iteration that cannot be written out; use the recorded system");
    }
}

ROUTH_ENGINE
std::string generated_header(const Dynamics& dynamics, const std::string& class_name) {
    require_class_name(class_name);
    if (dynamics.size() == 0) {
        fail("the system has no coordinates, so there is nothing to write");
    }
    require_smooth_constraints(dynamics);
    if (!dynamics.callbacks.empty()) {
        fail("the system has a numeric force, which cannot be written out; record it by "
             "with_force");
    }
    const std::size_t colons = class_name.rfind("::");
    const bool is_nested = colons != std::string::npos;
    return HeaderWriter<>(dynamics).write(
        {{"class", class_name.substr(is_nested ? colons + 2 : 0)},
         {"open", is_nested ? "namespace " + class_name.substr(0, colons) + " {\n\n" : ""},
         {"close", is_nested ? "\n} // namespace\n" : ""},
         {"by velocity", dynamics.depends_on(Op::velocity) ? "true" : "false"},
         {"by time", dynamics.depends_on(Op::time) ? "true" : "false"}});
}

} // namespace routh::detail
