#pragma once

#include <routh/core/error.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/formats/detail/language/limits.hpp>
#include <routh/formats/detail/language/signature.hpp>
#include <routh/nonlinear/mechanism.hpp>

#include <cstddef>
#include <optional>
#include <vector>

// The members of `Mechanism` as statements and joints of a file. The parameters have their C++
// names.

namespace routh::detail {

/// From the arguments `friction` and `static_coefficient`, which begin at `first`.
template <class Call>
std::optional<Friction> friction_in(const Call& c, std::size_t first) {
    const std::vector<Expr> given = c.values[first].entries();
    if (c.has(first + 1) && (!c.has(first) || given.size() > 1)) {
        fail("static_coefficient goes with one kinetic coefficient, as in friction = 0.3");
    }
    if (!c.has(first)) {
        return {};
    }
    return Friction{given[0], given.size() > 1 ? given[1] : c.if_given(first + 1)};
}

template <class Call>
void add_string_in(const Call& c) {
    c.draft.require_within(c.values[0].items().size(), file_limit::waypoints,
                           "waypoints on a string");
    Deferred<std::vector<Waypoint>, Call> route;
    for (const auto& item : c.values[0].items()) {
        route.push_back(item.length() == 2 ? Waypoint(item.template matrix<2>())
                                           : item.template as<Waypoint>());
    }
    if (c.has(1)) {
        std::vector<double> taut_at;
        for (const Expr& position : c.values[1].entries()) {
            taut_at.push_back(c.draft.ledger.number(position, "taut_at"));
        }
        c.parts.add_string(route, taut_at);
    } else if (const std::vector<double>& start = c.draft.taut_at; !start.empty()) {
        c.parts.add_string(route,
                           std::vector<double>(start.begin(), start.begin() + c.parts.size()));
    } else {
        // The stand-in is a friction of zero for each of the string's constraints. So multipliers
        // have their indices and a massless pulley is allowed, but the start is not restricted.
        c.draft.has_stand_in = true;
        c.draft.parts().begin("string");
        Expr length;
        for (std::size_t i = 1; i < route.size(); ++i) {
            const auto& [from, to] = std::pair(route[i - 1].frame(), route[i].frame());
            length += distance(from.origin(), to.origin()) + to.angle() - from.angle();
            if (route[i].grips() || i + 1 == route.size()) {
                c.draft.parts().description.add_friction({rate(std::exchange(length, 0))}, 0, {0});
            }
        }
    }
}

// clang-format off
template <class... None>
void add_mass_and_force_signatures(FileSignatures<None...>& table) {
    table.role = CallRole::setting;
    table.add("gravity gravity:p", [](auto& c) { c.parts.set_gravity(c.point(0)); });
    table.add("trace point:p", [](auto& c) { c.draft.traces.push_back(c.point(0)); });

    table.role = CallRole::part;
    table.add("particle mass:n position:p", [](auto& c) { c.parts.add_particle(c.number(0), c.point(1)); });
    table.add("inertia inertia:n angle:n", [](auto& c) { c.parts.add_inertia(c.number(0), c.number(1)); });
    table.add("body mass:n inertia:n frame:F", [](auto& c) { c.parts.add_body(c.number(0), c.number(1), c.frame(2)); });
    table.spatial("body mass:n moments:p frame:F", [](auto& c) { c.parts.add_body(c.number(0), c.point(1), c.frame(2)); });
    table.spatial("body mass:n tensor:M frame:F", [](auto& c) { c.parts.add_body(c.number(0), c.matrix(1), c.frame(2)); });
    table.add("spring stiffness:n stretch:n", [](auto& c) { c.parts.add_spring(c.number(0), c.number(1)); });
    table.add("spring stiffness:n from:p to:p length:n", [](auto& c) { c.parts.add_spring(c.number(0), c.point(1), c.point(2), c.number(3)); });
    table.spatial("spring stiffness:n body:F other:F", [](auto& c) { c.parts.add_spring(c.number(0), c.frame(1), c.frame(2)); });
    table.add("damper damping:n stretch:n", [](auto& c) { c.parts.add_damper(c.number(0), c.number(1)); });
    table.add("damper damping:n from:p to:p", [](auto& c) { c.parts.add_damper(c.number(0), c.point(1), c.point(2)); });
    table.spatial("damper damping:n body:F other:F", [](auto& c) { c.parts.add_damper(c.number(0), c.frame(1), c.frame(2)); });
    table.add("force force:p point:p", [](auto& c) { c.parts.add_force(c.point(0), c.point(1)); });
    table.add("torque torque:n angle:n", [](auto& c) {
        if (c.values[1].preferably_frame().is(ValueKind::planar)) {
            fail("this name is both a joint's angle and its frame, on which a torque acts otherwise; give the frame another name");
        }
        c.parts.add_torque(c.number(0), c.number(1));
    });
    table.add("torque torque:n frame:F", [](auto& c) { c.parts.add_torque(c.number(0), c.frame(1)); });
    table.spatial("torque torque:p frame:F", [](auto& c) { c.parts.add_torque(c.point(0), c.frame(1)); });
    table.add("potential potential:n", [](auto& c) { c.parts.add_potential(c.number(0)); });
    table.add("lagrangian term:n", [](auto& c) { c.parts.add_lagrangian(c.number(0)); });
}

template <class... None>
void add_constraint_signatures(FileSignatures<None...>& table) {
    table.role = CallRole::part;
    table.add("holonomic constraint:n", [](auto& c) { c.parts.add_holonomic(c.number(0)); });
    table.add("nonholonomic constraint:n", [](auto& c) { c.parts.add_nonholonomic(c.number(0)); });
    table.add("one_sided gap:n restitution:n?", [](auto& c) { c.parts.add_one_sided(c.number(0), c.number(1)); });
    table.add("friction slip:p normal:n friction:u static_coefficient:n?", [](auto& c) { c.parts.add_friction(c.point(0), c.number(1), *friction_in(c, 2)); });
    table.add("pin point:p other:p", [](auto& c) { c.parts.add_pin(c.point(0), c.point(1)); });
    table.spatial("hinge body:F other:F", [](auto& c) { c.parts.add_hinge(c.frame(0), c.frame(1)); });
    table.spatial("hinge body:F other:F axis:D", [](auto& c) { c.parts.add_hinge(c.frame(0), c.frame(1), c.axis(2)); });
    table.spatial("universal body:F other:F", [](auto& c) { c.parts.add_universal(c.frame(0), c.frame(1)); });
    table.both("weld body:F other:F", [](auto& c) { c.parts.add_weld(c.frame(0), c.frame(1)); });
    table.add("drive driven:n motion:n", [](auto& c) { c.parts.add_drive(c.number(0), c.number(1)); });
    table.add("rod from:p to:p length:n", [](auto& c) { c.parts.add_rod(c.point(0), c.point(1), c.number(2)); });
    table.both("slider point:p guide:F", [](auto& c) { c.parts.add_slider(c.point(0), c.frame(1)); });
    table.both("slider body:F guide:F", [](auto& c) { c.parts.add_slider(c.frame(0), c.frame(1)); });
    table.add("wheel wheel:F radius:n track:F?", [](auto& c) { c.parts.add_wheel(c.frame(0), c.number(1), c.frame(2)); });
    table.both("rolling body:F point:p other:F?", [](auto& c) { c.parts.add_rolling(c.frame(0), c.point(1), c.frame(2)); });
    table.spatial("rolling_disc body:F radius:n axle:D plane:F?", [](auto& c) { c.parts.add_rolling_disc(c.frame(0), c.number(1), c.axis(2), c.frame(3)); });
    table.spatial("rolling_sphere body:F radius:n plane:F?", [](auto& c) { c.parts.add_rolling_sphere(c.frame(0), c.number(1), c.frame(2)); });
    table.spatial("rolling_ellipsoid body:F semi_axes:D plane:F?", [](auto& c) { c.parts.add_rolling_ellipsoid(c.frame(0), c.vector(1), c.frame(2)); });
    table.add("string route:r taut_at:x?", [](auto& c) { add_string_in(c); });
    table.add("tether points:l length:n restitution:n?", [](auto& c) {
        Deferred<std::vector<Components>, None...> points;
        for (const auto& point : c.values[0].items()) {
            points.push_back(c.components(point));
        }
        c.parts.add_tether(points, c.number(1), c.number(2));
    });
    table.both("contact ball:F radius:n surface:F restitution:n? friction:u? static_coefficient:n?", [](auto& c) {
        c.parts.add_contact(c.frame(0), c.number(1), c.frame(2), {c.number(3), friction_in(c, 4)});
    });
    table.both("contact point:p surface:F restitution:n? friction:u? static_coefficient:n?", [](auto& c) {
        c.parts.add_contact(c.point(0), c.frame(1), {c.number(2), friction_in(c, 3)});
    });
}

template <class... None>
void add_joint_signatures(FileSignatures<None...>& table) {
    table.role = CallRole::joint;
    table.add("revolute_joint name:t parent:F angle:n?", [](auto& c) { c.result = c.parts.revolute_joint(c.name(0), c.frame(1), c.if_given(2)); });
    table.spatial("revolute_joint name:t parent:F axis:D angle:n?", [](auto& c) { c.result = c.parts.revolute_joint(c.name(0), c.frame(1), c.axis(2), c.if_given(3)); });
    table.both("prismatic_joint name:t parent:F axis:D travel:n?", [](auto& c) { c.result = c.parts.prismatic_joint(c.name(0), c.frame(1), c.axis(2), c.if_given(3)); });
    table.spatial("universal_joint name:t parent:F first:D? second:D?", [](auto& c) { c.result = c.parts.universal_joint(c.name(0), c.frame(1), c.axis(2, 0), c.axis(3, 1)); });
    table.spatial("ball_joint name:t parent:F", [](auto& c) { c.result = c.parts.ball_joint(c.name(0), c.frame(1)); });
    table.both("free_joint name:t parent:F", [](auto& c) { c.result = c.parts.free_joint(c.name(0), c.frame(1)); });
    table.both("rolling_disc name:t plane:F radius:n", [](auto& c) { c.result = c.parts.rolling_disc(c.name(0), c.frame(1), c.number(2)); });
    table.spatial("rolling_sphere name:t plane:F radius:n", [](auto& c) { c.result = c.parts.rolling_sphere(c.name(0), c.frame(1), c.number(2)); });
}
// clang-format on

} // namespace routh::detail
