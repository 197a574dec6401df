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

/// A state near the start at which no term of the equations vanishes by chance.
inline State state_beside(const routh::Lagrangian<>& system, State state) {
    const auto& attitudes = routh::detail::dynamics_of(system).description().attitudes;
    for (Index i = 0; i < state.q.size(); ++i) {
        if (std::none_of(attitudes.begin(), attitudes.end(),
                         [i](const auto& one) { return one.has(i); })) {
            const double offset = 1 / std::sqrt(17.0 + 3 * static_cast<double>(i));
            state.q[i] += offset;
            state.v[i] += offset;
        }
    }
    return state;
}

/// L, the forces and the constraints.
inline std::vector<double> terms_at(const routh::Lagrangian<>& system, const State& state,
                                    double time = 0) {
    std::vector<double> terms{routh::lagrangian_value(system, state, time)};
    for (const Eigen::VectorXd& more : {routh::applied_forces(system, state, time),
                                        routh::constraint_residuals(system, state, time)}) {
        terms.insert(terms.end(), more.data(), more.data() + more.size());
    }
    return terms;
}

inline bool are_alike(const std::vector<double>& terms, const std::vector<double>& others) {
    return std::equal(terms.begin(), terms.end(), others.begin(),
                      [](double a, double b) { return std::abs(a - b) <= 1e-11 * std::abs(a); });
}

/// Each coordinate's role, from the terms at one state beside the start. Only defaults rest on
/// this: where to search, and which turn to report.
inline std::vector<Role> roles_of(const routh::Lagrangian<>& system, const State& start) {
    std::vector<Role> roles(system.names().size(), Role::other);
    for (const auto& attitude : routh::detail::dynamics_of(system).description().attitudes) {
        std::fill_n(roles.begin() + attitude.first, 4, Role::quaternion);
    }
    const State beside = state_beside(system, start);
    const auto repeats = [&](Index coordinate, double shift) {
        State shifted = beside;
        shifted.q[coordinate] += shift;
        return are_alike(terms_at(system, beside), terms_at(system, shifted));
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
