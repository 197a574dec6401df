#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/integrate/detail/segments.hpp>
#include <routh/linear/detail/coefficients.hpp>
#include <routh/linear/detail/forcing.hpp>
#include <routh/linear/detail/reduction/cancelled_stiffness.hpp>
#include <routh/linear/linear_lagrangian.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/matrix_symmetry.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/joining/junctions.hpp>
#include <routh/vibration/detail/listed_system.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// Products with the matrix L.

namespace routh::detail {

/// Lᵀ A L for one of the matrices. One triangle is summed, so that the other mirrors it exactly.
ROUTH_ENGINE
Nonzeros assembled_matrix(const Junctions& junctions, Nonzeros ListedSystem::*matrix,
                          Mirror mirror) {
    Nonzeros terms;
    for (std::size_t k = 0; k < junctions.components.size(); ++k) {
        const Follower* const followers = junctions.followers.data() + junctions.starts[k];
        for (const Nonzero& entry : junctions.components[k].*matrix) {
            const Follower& row = followers[entry.i];
            const Follower& column = followers[entry.j];
            if (row.leader < column.leader + (mirror == Mirror::skew ? 0 : 1)) {
                terms.push_back(
                    {row.leader, column.leader, row.factor * column.factor * entry.number});
            }
        }
    }
    const Nonzeros upper = summed_nonzeros(std::move(terms));
    Nonzeros all = upper;
    for (const auto& [i, j, number] : upper) {
        if (!is_finite(number)) {
            fail("a term of ", name_of(junctions.names, i),
                 " overflows; check the ratios of the ties, or choose other units");
        }
        if (i != j) {
            all.push_back({j, i, mirror == Mirror::skew ? -number : number});
        }
    }
    return all;
}

/// Lᵀ loads, for loads on the coordinates from the place `first` on.
ROUTH_ENGINE
Dense<double> assembled_loads(const Junctions& junctions, std::size_t first,
                              const Dense<double>& loads) {
    Dense<double> sums = zeros<double>(std::ssize(junctions.kept), loads.cols());
    Dense<double> magnitudes = sums;
    for (Index j = 0; j < loads.cols(); ++j) {
        for (Index i = 0; i < loads.rows(); ++i) {
            const auto [leader, factor] = junctions.followers[first + static_cast<std::size_t>(i)];
            sums(leader, j) += factor * loads(i, j);
            magnitudes(leader, j) += abs(factor * loads(i, j));
        }
    }
    return without_rounding(sums, magnitudes);
}

/// Modes in doubt stay so. A zero level that one component has lowered for its own sake could hide
/// the rigid modes of another, so it passes on only if there is no other.
ROUTH_ENGINE
Rigidity<double> assembled_rigidity(const Junctions& junctions) {
    Rigidity<double> whole;
    for (const ListedSystem& component : junctions.components) {
        const auto& [level, doubtful_count] = component.rigidity;
        if (level && (junctions.components.size() == 1 ||
                      *level > whole.zero_level.value_or(rounding<double>()))) {
            whole.zero_level = level;
        }
        whole.doubtful_count =
            std::min<Index>(whole.doubtful_count + doubtful_count, std::ssize(junctions.kept));
    }
    return whole;
}

ROUTH_ENGINE
ListedSystem assembled_system(const Junctions& junctions) {
    ListedSystem whole;
    whole.mass = assembled_matrix(junctions, &ListedSystem::mass, Mirror::symmetric);
    whole.damping = assembled_matrix(junctions, &ListedSystem::damping, Mirror::symmetric);
    whole.gyroscopic = assembled_matrix(junctions, &ListedSystem::gyroscopic, Mirror::skew);
    whole.stiffness = assembled_matrix(junctions, &ListedSystem::stiffness, Mirror::symmetric);
    whole.circulatory = assembled_matrix(junctions, &ListedSystem::circulatory, Mirror::skew);
    Dense<double> forces = zeros<double>(std::ssize(junctions.followers), 1);
    for (std::size_t k = 0; k < junctions.components.size(); ++k) {
        const ListedSystem& component = junctions.components[k];
        const std::size_t first = junctions.starts[k];
        std::copy_n(component.force.data(), component.force.size(), forces.data() + first);
        for (const Forcing<double>& forcing : component.forcings) {
            whole.forcings.push_back(
                {assembled_loads(junctions, first, forcing.patterns), forcing.signals});
        }
        add_breakpoints(component.breakpoints, whole.breakpoints);
    }
    whole.force = copy_as<Column<double>>(assembled_loads(junctions, 0, forces));
    whole.names = junctions.names;
    whole.rigidity = assembled_rigidity(junctions);
    return whole;
}

/// The diagonal of |L|ᵀ|K| |L|.
ROUTH_ENGINE
Column<double> stiffness_sizes(const Junctions& junctions) {
    Column<double> sizes = zeros<double>(std::ssize(junctions.kept));
    for (std::size_t k = 0; k < junctions.components.size(); ++k) {
        const Follower* const followers = junctions.followers.data() + junctions.starts[k];
        for (const auto& [i, j, number] : junctions.components[k].stiffness) {
            if (followers[i].leader == followers[j].leader) {
                sizes[followers[i].leader] +=
                    abs(followers[i].factor * followers[j].factor * number);
            }
        }
    }
    return sizes;
}

ROUTH_ENGINE
LinearLagrangian<double> assembled_dense_system(const Junctions& junctions) {
    return without_cancelled_stiffness(dense_system(assembled_system(junctions)),
                                       stiffness_sizes(junctions));
}

ROUTH_ENGINE
IndexSpan places_of(const Junctions& junctions, std::optional<std::size_t> component) {
    if (!component) {
        return {0, static_cast<Index>(junctions.followers.size())};
    }
    if (*component >= junctions.components.size()) {
        fail("there is no component ", *component, "; use 0 to ", junctions.components.size() - 1);
    }
    return {static_cast<Index>(junctions.starts[*component]),
            static_cast<Index>(junctions.starts[*component + 1])};
}

ROUTH_ENGINE
Eigen::VectorXd leading_values(const Junctions& junctions, const char* name,
                               const Eigen::VectorXd& q) {
    Column<double> y = zeros<double>(std::ssize(junctions.kept));
    std::transform(junctions.kept.begin(), junctions.kept.end(), y.data(),
                   [&q](std::size_t place) { return q.data()[place]; });
    const Column<double> implied = followed(junctions, places_of(junctions, std::nullopt), y);
    Index i = 0;
    for (const ListedSystem& component : junctions.components) {
        for (const std::string& coordinate : component.names) {
            if (abs(q[i] - implied[i]) > tolerance::given * abs(implied[i])) {
                fail("the state is not consistent: ", name, " has ", q[i], " for ", coordinate,
                     ", where the connections need ", implied[i],
                     "; correct it, or give a state of system()");
            }
            ++i;
        }
    }
    return y;
}

ROUTH_ENGINE
Eigen::VectorXd junction_forces(const Junctions& junctions, IndexSpan places,
                                const State<double>& state, const Eigen::VectorXd& accelerations,
                                double time) {
    Column<double> forces = zeros<double>(places.end - places.first);
    for (std::size_t k = 0; k < junctions.components.size(); ++k) {
        const IndexSpan own = places_of(junctions, k);
        if (own.first < places.first || own.end > places.end) {
            continue;
        }
        const ListedSystem& component = junctions.components[k];
        double* const sum = forces.data() + (own.first - places.first);
        const auto add = [&](const Nonzeros& matrix, const Column<double>& y) {
            add_listed_product(1, matrix, followed(junctions, own, y).data(), sum);
        };
        add(component.mass, accelerations);
        add(component.damping, state.v);
        add(component.gyroscopic, state.v);
        add(component.stiffness, state.q);
        add(component.circulatory, state.q);
        Column<double> load = component.force;
        add_listed_forcings(component, time, load.data());
        add_scaled(-1.0, load.data(), load.size(), sum);
    }
    return forces;
}

} // namespace routh::detail
