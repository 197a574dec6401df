#pragma once

// What the commands about an equilibrium or a steady motion share.

#include "../answers/modes.hpp"
#include "../answers/operating_point.hpp"
#include "../report.hpp"

#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/energy.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <string>
#include <vector>

namespace program {

using answers::OperatingPoint;

inline answers::PointSettings point_settings(const Request& request, const Model& model) {
    answers::PointSettings settings{.balance = {.time = request.time}};
    if (request.about != "either") {
        settings.about =
            request.about == "rest" ? answers::About::rest : answers::About::steady_motion;
    }
    const Names& names = model.system.names();
    for (const std::string& name : request.held) {
        settings.balance.held.push_back(place_of(name, names, "--hold", "coordinate"));
    }
    for (const std::string& name : request.accelerating) {
        if (has(request.held, name)) {
            refuse("--accelerating " + name + ": that coordinate is held; give it to one option");
        }
        settings.balance.accelerating.push_back(
            place_of(name, names, "--accelerating", "coordinate"));
    }
    return settings;
}

/// A report that begins by saying which point it is about, and that draws it.
inline Report report_about(const Job& job, const OperatingPoint& point, const std::string& method) {
    Report report{.method = method};
    report.say({"About " + point.in_words() + "."});
    if (!job.request.held.empty()) {
        report.say({"Held as at the start: " + joined(job.request.held) + "."});
    }
    if (!job.request.accelerating.empty()) {
        report.say({"Left to accelerate: " + joined(job.request.accelerating) + "."});
    }
    report.say(point.notes);
    if (job.wants_page()) {
        report.draw(point.is_steady_motion() ? "Steady motion" : "Equilibrium", [&] {
            return routh::drawing(point.system, point.state, point.balance.time.value_or(0));
        });
    }
    return report;
}

inline routh::Table table_of_poles(const std::vector<std::complex<double>>& poles) {
    routh::Table table{
        {"pole", "growth_rate", "angular_frequency", "frequency_hz", "damping_ratio"}};
    for (const std::complex<double>& pole : poles) {
        table.rows.push_back({static_cast<double>(table.rows.size() + 1), pole.real() + 0.0,
                              pole.imag() + 0.0, pole.imag() / (2 * std::numbers::pi) + 0.0,
                              pole.imag() > 0 ? Cell(answers::damping_ratio(pole)) : Cell("")});
    }
    return table;
}

inline constexpr const char* title_of_poles = "Poles: growth rate ± iω";

/// How the equations depend on a coordinate.
enum class Role {
    absent,
    /// They repeat after 2π.
    angle,
    quaternion,
    other,
};

/// Each coordinate's role, from L, the forces and the constraints at one state beside the start.
/// Only defaults rest on this: where to search, and how far to move a picture.
inline std::vector<Role> roles_of(const Model& model) {
    const routh::Lagrangian<>& system = model.system;
    std::vector<Role> roles(system.names().size(), Role::other);
    for (const auto& attitude : routh::detail::dynamics_of(system).description().attitudes) {
        std::fill_n(roles.begin() + attitude.first, 4, Role::quaternion);
    }
    State beside = model.start;
    for (Index i = 0; const Role role : roles) {
        const double offset =
            role == Role::quaternion ? 0 : 1 / std::sqrt(17.0 + 3 * static_cast<double>(i));
        beside.q[i] += offset;
        beside.v[i++] += offset;
    }
    const auto terms_at = [&](Index coordinate, double shift) {
        State state = beside;
        state.q[coordinate] += shift;
        std::vector<double> terms{routh::lagrangian_value(system, state)};
        for (const Eigen::VectorXd& more :
             {routh::applied_forces(system, state), routh::constraint_residuals(system, state)}) {
            terms.insert(terms.end(), more.data(), more.data() + more.size());
        }
        return terms;
    };
    const auto repeats = [&](Index coordinate, double shift) {
        const std::vector<double> here = terms_at(coordinate, 0);
        return std::equal(
            here.begin(), here.end(), terms_at(coordinate, shift).begin(),
            [](double a, double b) { return std::abs(a - b) <= 1e-11 * std::abs(a); });
    };
    for (Index i = 0; Role & role : roles) {
        answers::succeeds([&] {
            if (role == Role::other && repeats(i, 2 * std::numbers::pi)) {
                role = repeats(i, 1) ? Role::absent : Role::angle;
            }
        });
        ++i;
    }
    return roles;
}

} // namespace program
