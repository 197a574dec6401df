#pragma once

// Which of a model's coordinates are angles.

#include "words.hpp"

#include <routh/nonlinear/constraints.hpp>
#include <routh/nonlinear/energy.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

namespace answers {

/// How the equations depend on a coordinate.
enum class Role {
    absent,
    /// They repeat after 2π.
    angle,
    quaternion,
    other,
};

/// Each coordinate's role, from L, the forces and the constraints at one state beside the start.
/// Only defaults rest on this: where to search, and which turn to report.
inline std::vector<Role> roles_of(const routh::Lagrangian<>& system, const State& start) {
    std::vector<Role> roles(system.names().size(), Role::other);
    for (const auto& attitude : routh::detail::dynamics_of(system).description().attitudes) {
        std::fill_n(roles.begin() + attitude.first, 4, Role::quaternion);
    }
    State beside = start;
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
        succeeds([&] {
            if (role == Role::other && repeats(i, 2 * std::numbers::pi)) {
                role = repeats(i, 1) ? Role::absent : Role::angle;
            }
        });
        ++i;
    }
    return roles;
}

/// The same positions with each angle within half a turn of the start.
inline Eigen::VectorXd on_nearest_turn(const routh::Lagrangian<>& system, Eigen::VectorXd q,
                                       const State& start) {
    std::vector<Role> roles;
    for (Index i = 0; i < q.size(); ++i) {
        const double turns = (q[i] - start.q[i]) / (2 * std::numbers::pi);
        // Half a turn either way stays as it was found.
        if (std::abs(turns) > 0.5001) {
            roles = roles.empty() ? roles_of(system, start) : roles;
            if (roles[static_cast<std::size_t>(i)] == Role::angle) {
                const double within = q[i] - 2 * std::numbers::pi * std::round(turns);
                q[i] = routh::detail::is_rounding(within, std::abs(q[i])) ? 0 : within;
            }
        }
    }
    return q;
}

} // namespace answers
