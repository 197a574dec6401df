#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/detail/stop.hpp>
#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/outputs/force_balance.hpp>
#include <routh/nonlinear/detail/outputs/needed_forces.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/packed_ldlt.hpp>
#include <routh/numerics/row_space.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// For each coordinate, 1 if it or its joint is in the list, and otherwise 0.
ROUTH_ENGINE
Column<double> actuated_mask(const Dynamics& dynamics, const std::vector<std::string>& actuated) {
    Column<double> mask = zeros<double>(dynamics.size());
    for (const std::string& name : actuated) {
        const std::vector<Part>& parts = dynamics.description().parts;
        const auto joint = std::find_if(parts.begin(), parts.end(), [&name](const Part& part) {
            return part.is_joint && part.name == name && !part.places.empty();
        });
        if (joint == parts.end() ||
            std::count(dynamics.names.begin(), dynamics.names.end(), name) > 0) {
            mask[index_of_coordinate(dynamics.names, name)] = 1;
            continue;
        }
        for (const std::size_t j : Ingredients(joint->places).coordinates) {
            mask[static_cast<Index>(j)] = 1;
        }
    }
    return mask;
}

/// Changes x along each quaternion q so that q·x = −|v|², or 0 if v is null.
ROUTH_ENGINE
void set_radial_parts(const Dynamics& dynamics, const double* q, const double* v, double* x) {
    for (const Attitude& attitude : dynamics.description().attitudes) {
        const Index first = attitude.first;
        const double wanted = v == nullptr ? 0 : -overlap(v + first, v + first);
        add_scaled((wanted - overlap(q + first, x + first)) / overlap(q + first, q + first),
                   q + first, 4, x + first);
    }
}

/// One Gauss-Newton step of the free multipliers toward the least Q that is zero outside the mask.
/// Returns the change of Q, as a share of the larger of Q and that change.
template <class... None>
double shift_to_actuators(ForceBalance<None...>& balance, const Column<double>& mask) {
    const ConstraintTerms<>& terms = balance.terms;
    Column<double> weights = terms.weights;
    for (const Attitude& attitude : terms.dynamics->description().attitudes) {
        double* const own = weights.data() + attitude.first;
        std::fill_n(
            own, 4,
            1 / std::hypot(std::hypot(1 / own[0], 1 / own[1]), std::hypot(1 / own[2], 1 / own[3])));
    }
    Column<double> force = balance.force();
    Dense<double> slopes = zeros<double>(terms.size(), terms.count());
    for (Index i = 0; i < terms.count(); ++i) {
        const Column<double> slope = balance.slope(i);
        for (Index j = 0; j < terms.size() && balance.frees(i); ++j) {
            slopes(j, i) = slope[j] * weights[j] / terms.row_sizes[i];
        }
    }
    // Along the allowed motions Z no multiplier changes Q, so the actuators must give Zᵀ Q.
    const Dense<double> allowed = RowSpace<double>(slopes, tolerance::rank).null_space();
    Dense<double> reached = allowed;
    for (Index j = 0; j < terms.size(); ++j) {
        force[j] *= weights[j];
        for (Index k = 0; k < reached.cols(); ++k) {
            reached(j, k) *= mask[j];
        }
    }
    const Column<double> least = RowSpace<double>(reached, tolerance::rank)
                                     .shortest(times_vector(transposed(allowed), force));
    const Column<double> excess = moved(force, -1.0, least);
    const Column<double> change =
        RowSpace<double>(transposed(slopes), tolerance::rank).shortest(excess);
    for (Index i = 0; i < terms.count(); ++i) {
        balance.multipliers[i] += change[i] / terms.row_sizes[i];
    }
    balance.settle();
    return one_norm(excess) == 0 ? 0
                                 : one_norm(excess) / std::max(one_norm(excess), one_norm(force));
}

/// Q with all coordinates actuated, or those of a mask.
template <class... None>
Column<double> balanced_force(ForceBalance<None...>& balance, const Column<double>* mask) {
    const Dynamics& dynamics = *balance.terms.dynamics;
    const int most_steps = dynamics.constraints().used.empty() ? 2 : 30;
    std::string limited;
    for (;;) {
        for (int step = 0; mask != nullptr && dynamics.is_constrained() && step < most_steps;
             ++step) {
            if (shift_to_actuators(balance, *mask) <= rounding<double>()) {
                break;
            }
        }
        Column<double> force = balance.force();
        set_radial_parts(dynamics, balance.terms.q.data(), nullptr, force.data());
        Column<double> lacking = zeros<double>(force.size());
        for (Index j = 0; mask != nullptr && j < force.size(); ++j) {
            if ((*mask)[j] == 0) {
                std::swap(force[j], lacking[j]);
            }
        }
        if (const std::vector<Index> culprits = balance.loaded(lacking); !culprits.empty()) {
            fail("the actuated coordinates cannot give these accelerations",
                 limited.empty() ? "" : text(" within what ", limited, " can bear"),
                 ", as a force is lacking on ", list_names(dynamics.names, culprits),
                 "; actuate more coordinates, or ask for other accelerations");
        }
        const Index row = balance.limit_one();
        if (row < 0) {
            return force;
        }
        limited = balance.terms.part_of(row);
    }
}

ROUTH_ENGINE
NeededForces needed_forces(const Dynamics& dynamics, const GivenState& at,
                           const std::vector<std::string>* actuated) {
    at.check(dynamics.names);
    const Index n = dynamics.size();
    GivenState valid = at;
    const double* const v = at.v.data();
    set_radial_parts(dynamics, at.q.data(), v, valid.a.data());
    NeededForces needed{zeros<double>(n)};
    if (actuated == nullptr && !dynamics.is_constrained()) {
        const Point point{at.q.data(), v, at.time};
        dynamics.add_callbacks(point, needed.forces.data());
        const double* const terms = dynamics.forces_and_mass(point);
        for (Index j = 0; j < n; ++j) {
            needed.forces[j] = -(needed.forces[j] + terms[j]);
        }
        add_product(from_triangle(terms + n, n), valid.a.data(), needed.forces.data());
        set_radial_parts(dynamics, at.q.data(), nullptr, needed.forces.data());
    } else {
        const Column<double> mask =
            actuated == nullptr ? needed.forces : actuated_mask(dynamics, *actuated);
        ForceBalance<> balance(dynamics, valid);
        needed.forces = balanced_force(balance, actuated == nullptr ? nullptr : &mask);
        needed.multipliers = balance.multipliers;
        balance.require_reproduced(needed.forces);
    }
    if (const auto culprits = non_finite(needed.forces.data(), needed.forces.data(), n);
        !culprits.empty()) {
        stop_at(at.time, at.q.data(), v, dynamics.names, culprits,
                "NaN or infinity has entered the equation of",
                "check the roots, logarithms, divisions and forces in it at that state");
    }
    return needed;
}

} // namespace routh::detail
