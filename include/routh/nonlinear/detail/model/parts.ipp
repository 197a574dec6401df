#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/detail/recording.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace routh::detail {

ROUTH_ENGINE
Ingredients::Ingredients(const std::vector<Expr>& expressions) {
    Recording recording;
    recording.size = recording.multiplier_count = std::numeric_limits<std::size_t>::max();
    Importer import_expr(recording);
    std::vector<Id> outputs;
    outputs.reserve(expressions.size());
    for (const Expr& expression : expressions) {
        outputs.push_back(import_expr(expression));
    }
    for (const Id id : recording.graph.needed_by(outputs)) {
        const Node node = recording.graph[id];
        if (node.op != Op::position && node.op != Op::velocity) {
            continue;
        }
        const auto place = std::lower_bound(coordinates.begin(), coordinates.end(), node.index());
        if (place == coordinates.end() || *place != node.index()) {
            coordinates.insert(place, node.index());
        }
    }
    parameters = recording.parameter_names;
}

ROUTH_ENGINE
std::string describe_part(const char* kind, const std::string& name,
                          const std::vector<Expr>& places, const std::vector<std::string>& names) {
    constexpr int most_shown = 6;
    std::string list;
    int shown = 0;
    for (const std::size_t i : Ingredients(places).coordinates) {
        if (i < names.size() && shown <= most_shown) {
            list += shown == 0 ? " on (" : ", ";
            list += shown++ < most_shown ? names[i].c_str() : "...";
        }
    }
    return text("the ", kind, name.empty() ? "" : " \"", name.c_str(), name.empty() ? "" : "\"",
                list.c_str(), shown == 0 ? "" : ")");
}

/// The last part whose `first` is at most an index.
ROUTH_ENGINE
const Part* part_with(const Description& description, std::size_t Part::*first, std::size_t index) {
    const Part* const all = description.parts.data();
    const Part* const next =
        std::partition_point(all, all + description.parts.size(),
                             [=](const Part& part) { return part.*first <= index; });
    return next != all && next[-1].kind != nullptr ? next - 1 : nullptr;
}

ROUTH_ENGINE
const Part* part_with_constraint(const Description& description, std::size_t row) {
    return part_with(description, &Part::first_constraint, row);
}

ROUTH_ENGINE
std::string describe_constraint(const Description& description, std::size_t row,
                                const std::vector<std::string>& names) {
    const Constraint& constraint = description.constraints[row];
    if (const Part* const part = part_with_constraint(description, row)) {
        return describe_part(part->kind, part->name, {constraint.value}, names);
    }
    const char* const one_sided =
        constraint.kind == ConstraintKind::one_sided ? "contact" : "constraint";
    return describe_part(constraint.kind == ConstraintKind::slip ? "friction" : one_sided, {},
                         {constraint.value}, names);
}

ROUTH_ENGINE
std::string describe_limit(const Description& description, std::size_t limit,
                           const std::vector<std::string>& names) {
    const Part* const part = part_with(description, &Part::first_limit, limit);
    std::string words = "for ";
    words +=
        part == nullptr ? "a part" : describe_part(part->kind, part->name, part->places, names);
    const char* lead = " with ";
    for (const std::string& name : Ingredients({description.limits[limit].value}).parameters) {
        words += std::exchange(lead, " and ") + name;
    }
    return words + ", " + description.limits[limit].name;
}

} // namespace routh::detail
