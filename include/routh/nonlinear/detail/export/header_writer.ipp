#pragma once

#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/expression/detail/graph.hpp>
#include <routh/expression/detail/printing/cpp_writer.hpp>
#include <routh/expression/detail/symbolic_ldlt.hpp>
#include <routh/nonlinear/detail/export/class_name.hpp>
#include <routh/nonlinear/detail/export/generated_class.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/lagrangian.hpp>
#include <routh/nonlinear/to_cpp.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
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

/// Fills in `generated_class`.
template <class...>
class HeaderWriter {
public:
    explicit HeaderWriter(const Dynamics& dynamics)
        : dynamics_(&dynamics), model_(dynamics.model.get()), graph_(model_->recording.graph),
          writer_(graph_) {}

    std::string write(std::map<std::string, std::string> parts) {
        parts["accelerate"] = accelerate();
        parts["functions"] = functions();
        const std::string checked = checks();
        parts["bind"] = writer_.binding() + checked;
        parts["fixed count"] = text(writer_.fixed_count());
        parts["helpers"] = CppWriter<>::helpers;
        parts["size"] = text(dynamics_->size());
        parts["names"] = joined_by(", ", dynamics_->names, cpp_string);
        parts["parameter names"] = joined_by(", ", model_->recording.parameter_names, cpp_string);
        parts["parameter count"] = text(dynamics_->parameters.size());
        parts["parameters"] = joined_by(", ", dynamics_->parameters, cpp_number);
        parts["breakpoints"] = joined_by(", ", dynamics_->breakpoints, cpp_number);

        std::string header;
        std::string_view rest = generated_class;
        for (bool is_key = false; !rest.empty(); is_key = !is_key) {
            const std::string piece(rest.substr(0, rest.find('@')));
            header += is_key ? parts.at(piece) : piece;
            rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
        }
        return header;
    }

private:
    bool is_too_long(const std::vector<Id>& outputs) const {
        return graph_.size() > 40 * max_generated_operations ||
               graph_.needed_by(outputs).size() > max_generated_operations;
    }

    std::string accelerate() {
        const SymbolicLdlt solve(graph_, model_->mass_triangle(graph_), model_->quick_forces,
                                 40 * max_generated_operations);
        // All are positive if M is clearly definite.
        std::vector<Id> margins = solve.pivots;
        for (std::size_t j = 0; j < margins.size(); ++j) {
            margins[j] = graph_.subtract(
                margins[j],
                graph_.scale(rounding<double>(), graph_.function(Op::abs, solve.diagonal[j])));
        }
        const std::vector<Id> outputs = concatenated(solve.solution, margins);
        if (is_too_long(outputs)) {
            fail("the accelerations take more than ", max_generated_operations,
                 " operations, too many to compile; use the recorded system");
        }
        std::string code = writer_.statements(outputs);
        std::size_t index = 0;
        for (const Id id : solve.solution) {
            code += text("        result[", index++, "] = ", writer_.value(id), ";\n");
        }
        const auto value = [this](Id id) { return writer_.value(id); };
        code +=
            "        return std::isfinite(" + joined_by(" + ", solve.solution, value) + ") &&\n";
        return code + "               " + joined_by(" > 0 && ", margins, value) + " > 0;\n";
    }

    std::string functions() {
        std::string code = function("F, then the lower triangle of M by columns", "forces_and_mass",
                                    model_->dense_terms(graph_));
        code += function("L, dL/dt, the momenta p and the applied forces", "energy_terms",
                         model_->derive(graph_, Outputs::energies));
        code += function("p, p' and the triangle of M", "canonical_terms",
                         model_->derive(graph_, Outputs::canonical));
        const std::vector<Id> slopes = model_->derive(graph_, Outputs::by_state);
        if (!is_too_long(slopes)) {
            code += function("The derivatives of F - M a by q, v and t, by columns",
                             "residual_slopes", slopes, ", [[maybe_unused]] const double* a");
        }
        return code;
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

ROUTH_ENGINE
std::string generated_header(const Dynamics& dynamics, const std::string& class_name) {
    require_class_name(class_name);
    if (dynamics.size() == 0) {
        fail("the system has no coordinates, so there is nothing to write");
    }
    if (dynamics.is_constrained()) {
        fail("the system has constraints, whose rank and contacts are decided as it moves; "
             "write it in independent coordinates, or use the recorded system");
    }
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
