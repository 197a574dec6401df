#pragma once

#include <routh/core/error.hpp>
#include <routh/expression/functions.hpp>
#include <routh/formats/detail/language/arithmetic.hpp>
#include <routh/formats/detail/language/part_calls.hpp>
#include <routh/formats/detail/language/signature.hpp>
#include <routh/nonlinear/inertias.hpp>

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

// The functions of a mechanism's file, and the members of its frames and vectors.

namespace routh::detail {

/// The multipliers of a labelled part: one number, or a vector.
template <class... None>
FileValue<None...> multipliers_labelled(FileDraft<None...>& draft, const std::string& label) {
    const Description& description = draft.parts().description;
    const std::size_t part = draft.part_labelled(label);
    const std::size_t end = part + 1 < description.parts.size()
                                ? description.parts[part + 1].first_constraint
                                : description.constraints.size();
    std::vector<FileValue<None...>> all;
    for (std::size_t row = description.parts[part].first_constraint; row < end; ++row) {
        all.emplace_back(draft.mechanism.multiplier(static_cast<Index>(row)));
    }
    if (all.empty()) {
        fail("the ", description.parts[part].kind, " ", in_quotes(label),
             " has no constraint, and so no multiplier or reaction");
    }
    FileValue<None...> several = all;
    several.has_axes = false;
    return all.size() == 1 ? all[0] : several;
}

/// A loop's bound or an index.
template <class... None>
int whole_number(FileDraft<None...>& draft, const FileValue<None...>& value, const char* what) {
    if (!value.is_number()) {
        fail(what, " is ", value.described(), ", and must be a whole number");
    }
    const double number = draft.ledger.number(value.number(), what, as_count);
    constexpr double largest = 1e9;
    // A quotient such as 6/n may be off by rounding.
    if (std::abs(number - std::round(number)) > 1e-14 * std::abs(number) ||
        std::abs(number) > largest) {
        fail(what, " is ", number, "; give a whole number of at most nine digits");
    }
    return static_cast<int>(std::round(number));
}

// clang-format off
template <class... None>
void add_frame_signatures(FileSignatures<None...>& table) {
    table.role = CallRole::member;
    table.both("origin frame:F", [](auto& c) { c.result = c.frame(0).origin(); });
    table.both("rotation frame:F", [](auto& c) { c.result = c.frame(0).rotation(); });
    table.add("angle frame:F", [](auto& c) { c.result = c.frame(0).angle(); });
    table.both("angular_velocity frame:F", [](auto& c) { c.result = c.frame(0).angular_velocity(); });
    table.both("direction frame:F local:D", [](auto& c) { c.result = c.frame(0).direction(c.vector(1)); });
    table.both("point frame:F local:D", [](auto& c) { c.result = c.frame(0).point(c.vector(1)); });
    table.both("velocity_at frame:F point:D", [](auto& c) { c.result = c.frame(0).velocity_at(c.vector(1)); });
    table.both("translated frame:F offset:D", [](auto& c) { c.result = c.frame(0).translated(c.vector(1)); });
    table.add("rotated frame:F angle:n", [](auto& c) { c.result = c.frame(0).rotated(c.number(1)); });
    table.spatial("rotated frame:F axis:D angle:n", [](auto& c) { c.result = c.frame(0).rotated(c.axis(1), c.number(2)); });
    table.spatial("rotated_x frame:F angle:n", [](auto& c) { c.result = c.frame(0).rotated_x(c.number(1)); });
    table.spatial("rotated_y frame:F angle:n", [](auto& c) { c.result = c.frame(0).rotated_y(c.number(1)); });
    table.spatial("rotated_z frame:F angle:n", [](auto& c) { c.result = c.frame(0).rotated_z(c.number(1)); });
    table.add("x vector:w", [](auto& c) { c.result = c.values[0].items()[0]; });
    table.add("y vector:w", [](auto& c) { c.result = c.values[0].items()[1]; });
    table.spatial("z vector:D", [](auto& c) { c.result = c.values[0].items()[2]; });

    table.role = CallRole::function;
    table.add("frame origin:D angle:n?", [](auto& c) { c.result = Frame<2>(c.vector(0), c.number(1)); });
    table.spatial("frame origin:D rotation:M?", [](auto& c) { c.result = c.has(1) ? Frame<3>(c.vector(0), c.matrix(1)) : c.frame(1).translated(c.vector(0)); });
    table.spatial("rotation_vector frame:F reference:F?", [](auto& c) { c.result = rotation_vector(c.frame(0), c.frame(1)); });
    table.add("clockwise pulley:F radius:n", [](auto& c) { c.result = Waypoint::clockwise(c.frame(0), c.number(1)); });
    table.add("anticlockwise pulley:F radius:n", [](auto& c) { c.result = Waypoint::anticlockwise(c.frame(0), c.number(1)); });
    table.add("box_inertia mass:n x:n y:n z:n", [](auto& c) { c.result = box_inertia(c.number(0), c.number(1), c.number(2), c.number(3)); });
    table.add("ellipsoid_inertia mass:n x:n y:n z:n", [](auto& c) { c.result = ellipsoid_inertia(c.number(0), c.number(1), c.number(2), c.number(3)); });
    table.add("sphere_inertia mass:n radius:n", [](auto& c) { c.result = sphere_inertia(c.number(0), c.number(1)); });
    table.add("shell_inertia mass:n radius:n", [](auto& c) { c.result = shell_inertia(c.number(0), c.number(1)); });
    table.add("tube_inertia mass:n inner:n outer:n length:n", [](auto& c) { c.result = tube_inertia(c.number(0), c.number(1), c.number(2), c.number(3)); });
    table.add("cylinder_inertia mass:n radius:n length:n", [](auto& c) { c.result = cylinder_inertia(c.number(0), c.number(1), c.number(2)); });
    table.add("cone_inertia mass:n radius:n height:n", [](auto& c) { c.result = cone_inertia(c.number(0), c.number(1), c.number(2)); });
    table.spatial("shifted_inertia central:M mass:n offset:D", [](auto& c) { c.result = shifted_inertia(c.matrix(0), c.number(1), c.vector(2)); });
}

template <class... None>
void add_function_signatures(FileSignatures<None...>& table) {
    using Arithmetic = FileArithmetic<None...>;
    table.role = CallRole::function_or_member;
    table.add("dot a:v b:v", [](auto& c) { c.result = Arithmetic::dot(c.values[0], c.values[1]); });
    table.add("cross a:w b:w", [](auto& c) { c.result = Arithmetic::cross(c.values[0], c.values[1]); });
    table.add("norm vector:v", [](auto& c) { c.result = sqrt(Arithmetic::dot(c.values[0], c.values[0])); });
    table.add("transpose matrix:m", [](auto& c) { c.result = Arithmetic::transposed(c.values[0]); });

    table.role = CallRole::function;
    const auto next = [](Op op) { return static_cast<Op>(static_cast<int>(op) + 1); };
    for (Op op = Op::sqrt; op <= Op::atanh; op = next(op)) {
        table.add(function_name(op) + std::string(" x:n"), [](auto& c) {
            auto named = static_cast<int>(Op::sqrt);
            while (c.called != function_name(static_cast<Op>(named))) {
                ++named;
            }
            c.result = operation(static_cast<Op>(named), c.number(0));
        });
    }
    table.add("fabs x:n", [](auto& c) { c.result = fabs(c.number(0)); });
    table.add("exp2 x:n", [](auto& c) { c.result = exp2(c.number(0)); });
    table.add("log2 x:n", [](auto& c) { c.result = log2(c.number(0)); });
    table.add("log10 x:n", [](auto& c) { c.result = log10(c.number(0)); });
    table.add("pow x:n y:n", [](auto& c) { c.result = pow(c.number(0), c.number(1)); });
    table.add("atan2 y:n x:n", [](auto& c) { c.result = atan2(c.number(0), c.number(1)); });
    table.add("hypot x:n y:n z:n?", [](auto& c) { c.result = hypot(c.number(0), c.number(1), c.number(2)); });
    table.add("min x:n y:n", [](auto& c) { c.result = min(c.number(0), c.number(1)); });
    table.add("max x:n y:n", [](auto& c) { c.result = max(c.number(0), c.number(1)); });
    table.add("select condition:b when:x otherwise:x", [](auto& c) {
        if (!Arithmetic::have_one_shape(c.values[1], c.values[2])) {
            fail("select chooses between ", c.values[1].described(), " and ", c.values[2].described(), "; give two alike");
        }
        const auto choose = [&](const Expr& a, const Expr& b) { return select(Condition(c.number(0)), a, b); };
        c.result = Arithmetic::by_entries(c.values[1], c.values[2], choose);
    });
    table.add("rate x:x", [](auto& c) { c.result = c.draft.rate_of(c.values[0]); });
    table.add("multiplier label:t", [](auto& c) { c.result = multipliers_labelled(c.draft, c.name(0)); });
    table.add("multiplier index:n", [](auto& c) { c.result = c.parts.multiplier(whole_number(c.draft, c.values[0], "the index")); });
    table.both("reaction name:t axes:F?", [](auto& c) {
        if (!c.draft.parts().description.parts[c.draft.part_labelled(c.name(0))].is_joint) {
            multipliers_labelled(c.draft, c.name(0)); // It refuses a part without constraints.
        }
        c.result = {c.values, ValueKind::reaction};
    });
}
// clang-format on

/// All statements and functions that are written as calls, each with its overloads.
template <class... None>
const auto& file_signatures() {
    static const FileSignatures<None...> all = [] {
        FileSignatures<None...> table;
        add_mass_and_force_signatures(table);
        add_constraint_signatures(table);
        add_joint_signatures(table);
        add_frame_signatures(table);
        add_function_signatures(table);
        return table;
    }();
    return all.by_name;
}

} // namespace routh::detail
