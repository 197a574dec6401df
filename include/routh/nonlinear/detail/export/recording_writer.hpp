#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/printing/cpp_writer.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/export/stored_operations.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// Writes a model's L, loads, constraints and attitudes as the member `routh_record`, which hands
/// them to a `RecordingReader`.
template <class...>
class RecordingWriter {
public:
    explicit RecordingWriter(const Model& model)
        : description_(&model.description), recording_{description_->size,
                                                       description_->constraints.size(),
                                                       {},
                                                       model.recording.parameter_names,
                                                       model.recording.parameter_values} {}

    std::string write() {
        // Rates are kept as such, since that is shorter, and so are the forces derived from it.
        Importer import_expr(recording_, &held_);
        std::vector<Id> outputs{import_expr(description_->lagrangian)};
        for (const Load& load : description_->loads) {
            outputs.insert(outputs.end(), {import_expr(load.force), import_expr(load.speed)});
        }
        for (const Constraint& constraint : description_->constraints) {
            outputs.push_back(import_expr(constraint.value));
        }
        std::string code =
            "    static constexpr bool routh_has_recording = true;\n\n"
            "    /// The model as it was recorded. A term's operands are earlier terms.\n"
            "    template <class Reader>\n    static void routh_record(Reader& reader) {\n"
            "        struct Term { const char* operation; unsigned a, b, c; double number; };\n"
            "        static const Term terms[] = {\n" +
            terms(outputs) +
            "        };\n        for (const Term& term : terms) {\n"
            "            reader.term(term.operation, term.a, term.b, term.c, term.number);\n"
            "        }\n";
        auto next = outputs.begin();
        code += call("lagrangian", places_[*next++]);
        for (std::size_t k = 0; k < description_->loads.size(); ++k, next += 2) {
            code += call("load", places_[next[0]], ", ", places_[next[1]]);
        }
        for (std::size_t row = 0; row < description_->constraints.size(); ++row) {
            code += constraint(row, *next++);
        }
        for (const Attitude& attitude : description_->attitudes) {
            code += call("attitude", cpp_string(attitude.name), ", ", attitude.first, ", ",
                         attitude.travel_count);
        }
        return code + "    }\n\n";
    }

private:
    template <class... Arguments>
    static std::string call(const char* member, const Arguments&... arguments) {
        return text("        reader.", member, "(", arguments..., ");\n");
    }

    std::string terms(std::vector<Id> outputs) {
        const Graph& g = recording_.graph;
        for (const HeldRate& rate : held_) {
            outputs.push_back(rate.position);
        }
        places_.resize(g.size());
        std::string rows;
        std::size_t count = 0;
        for (const Id id : g.needed_by(outputs)) {
            Node node = g[id];
            if (node.op == Op::acceleration) {
                node = {Op::rate, {held_[node.index()].position}};
            }
            const auto [a, b, c] = node.operands;
            rows += text("            {\"", stored_name(node.op), "\", ", places_[a], ", ",
                         places_[b], ", ", places_[c], ", ", cpp_number(node.number), "},\n");
            places_[id] = count++;
        }
        return rows;
    }

    /// A constraint, with what messages say of its part.
    std::string constraint(std::size_t row, Id value) const {
        const Part* const part = part_with_constraint(*description_, row);
        const auto literal = [](const char* words) {
            return words == nullptr ? "nullptr" : cpp_string(words);
        };
        const bool is_holonomic = binds_positions(description_->constraints[row].kind);
        return call(is_holonomic ? "holonomic" : "nonholonomic", places_[value], ", ",
                    literal(part == nullptr ? nullptr : part->kind), ", ",
                    cpp_string(part == nullptr ? "" : part->name), ", ",
                    literal(part == nullptr ? nullptr : part->remark));
    }

    const Description* description_;
    Recording recording_;
    std::vector<HeldRate> held_;
    /// For each node, its place among the terms.
    std::vector<std::size_t> places_;
};

} // namespace routh::detail
