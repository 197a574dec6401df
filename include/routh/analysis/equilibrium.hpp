#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/balance_search.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/nonlinear/lagrangian.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <vector>

namespace routh {
namespace detail {

/// A time at which the balance z fails, if there is one.
template <Real Scalar>
std::optional<Scalar> time_of_imbalance(const BalanceEquations<Scalar>& equations,
                                        const Eigen::VectorX<Scalar>& z) {
    for (const Scalar time : equations.other_times()) {
        if (!equations.unbalanced(equations.forces(z, time), 1e-9, 0).empty()) {
            return time;
        }
    }
    return std::nullopt;
}

/// The positions of an equilibrium near a guess, or of a steady motion at the rates v.
template <Real Scalar>
Column<Scalar> balanced_positions(const Dynamics& dynamics, const Balance& balance,
                                  const Column<Scalar>& guess, const Column<Scalar>& v = {}) {
    BalanceEquations<Scalar> equations(dynamics, balance, guess, v);
    const auto [is_found, z] =
        search_with_contacts(equations, {Tactic::careful, Tactic::bold, Tactic::downhill});
    const bool moves = equations.is_moving();
    if (!is_found) {
        equations.refuse(
            moves ? "no steady motion was found" : "no equilibrium was found", z, equations.time(),
            equations.unbalanced(equations.forces(z, equations.time()), rounding<Scalar>(), 0),
            moves ? "try another guess, or other rates"
                  : "try another guess, or list a coordinate that nothing holds in "
                    "Balance::accelerating");
    }
    if (const auto time = time_of_imbalance(equations, z)) {
        equations.refuse("the balance at t = 0 does not last", z, *time,
                         equations.unbalanced(equations.forces(z, *time), 1e-9, 0),
                         moves
                             ? "give rates along a symmetry, or those at which the system is driven"
                             : "set Balance::time to freeze the system at one instant");
    }
    return equations.positions(z);
}

/// Point `number` of a sequence that fills the unit cube evenly in any dimension: multiples of the
/// powers of the root of x^(n+1) = x + 1.
template <class Vector>
Vector spread_point(int number, Index size) {
    double root = 2;
    for (int i = 0; i < 60; ++i) {
        root = std::pow(1 + root, 1 / static_cast<double>(size + 1));
    }
    Vector point = Vector::Zero(size);
    for (Index i = 0; i < size; ++i) {
        point[i] = std::fmod(0.5 + number * std::pow(root, -static_cast<double>(i + 1)), 1.0);
    }
    return point;
}

/// A balance with the equations, and so the contacts, under which it was found.
template <Real Scalar>
struct Found {
    BalanceEquations<Scalar> equations;
    Eigen::VectorX<Scalar> z;
    Eigen::VectorX<Scalar> q;

    /// Whether two balances are one, or lie on a straight line of balances.
    bool is_joined_to(const Found& other, const Eigen::VectorX<Scalar>& width) const {
        const auto is_near = [&](const Eigen::VectorX<Scalar>& a, const Eigen::VectorX<Scalar>& b) {
            return ((a - b).cwiseAbs().array() <= 1e-9 * width.array()).all();
        };
        const auto is_balanced = [&](Scalar share) {
            const Forces<Scalar> forces =
                equations.forces(z + share * (other.z - z), equations.time());
            return equations.unbalanced(forces, 1e-12, 0).empty() &&
                   is_near(forces.q, q + share * (other.q - q));
        };
        return is_near(q, other.q) || (is_balanced(0.381966011) && is_balanced(0.707106781));
    }
};

} // namespace detail

/// A q, in m or rad, at which the system can stay at rest: the one in whose basin the guess lies,
/// stable or not. Along a free direction one coordinate keeps its value in the guess. The guess
/// need not be on the constraints, and a friction that can hold stays where it is. Throws `Error`
/// if the guess has the wrong size or is not finite, and `SimulationError`, with the forces that
/// are left, if the search fails or the balance does not last.
template <int N, class Derived>
Eigen::Vector<double, N> equilibrium(const Lagrangian<N>& system,
                                     const Eigen::MatrixBase<Derived>& guess,
                                     const Balance& balance = {}) {
    return detail::balanced_positions<typename Derived::Scalar>(
        detail::dynamics_of(system), balance,
        detail::checked_vector<double, Eigen::Dynamic>("guess", guess, system.size()));
}

/// The same from a list of numbers.
template <int N>
Eigen::Vector<double, N> equilibrium(const Lagrangian<N>& system,
                                     std::initializer_list<double> guess,
                                     const Balance& balance = {}) {
    return equilibrium(system, detail::as_vector(guess), balance);
}

/// The equilibria with low ≤ q ≤ high, in lexicographic order; of a straight line of them, one.
///
/// Searches start from points spread over the box, until three quarters of them have found
/// nothing new. That is thorough, but no proof: an equilibrium with a very small basin can be
/// missed. Throws `Error` if the box is not finite or is inside out, or holds more than 500
/// equilibria, as it does if they form a curve.
template <int N, class Low, class High>
std::vector<Eigen::Vector<double, N>>
equilibria(const Lagrangian<N>& system, const Eigen::MatrixBase<Low>& low,
           const Eigen::MatrixBase<High>& high, const Balance& balance = {}) {
    using Scalar = typename Low::Scalar;
    using Vector = Eigen::VectorX<Scalar>;
    const Vector corner = detail::checked_vector<double, Eigen::Dynamic>("low", low, system.size());
    const Vector width =
        detail::checked_vector<double, Eigen::Dynamic>("high", high, system.size()) - corner;
    if (width.minCoeff() < 0) {
        detail::fail("high is below low in some coordinate; give the box's lower corner first");
    }
    const Vector margin = 1e-12 * (width + corner.cwiseAbs());
    std::vector<detail::Found<Scalar>> found;
    int last_find = 0;
    for (int number = 0; number < std::max(256, 4 * last_find); ++number) {
        Vector fractions = detail::spread_point<Vector>(number, width.size());
        // Held and accelerating coordinates stay in the middle of the box.
        for (const auto* listed : {&balance.held, &balance.accelerating}) {
            for (const Eigen::Index coordinate : *listed) {
                detail::require_coordinate(coordinate, width.size());
                fractions[coordinate] = 0.5;
            }
        }
        detail::BalanceEquations<Scalar> equations(detail::dynamics_of(system), balance,
                                                   corner + width.cwiseProduct(fractions));
        const auto [is_found, z] = detail::search_with_contacts(
            equations, {number % 4 == 0 ? detail::Tactic::careful : detail::Tactic::bold});
        if (!is_found) {
            continue;
        }
        const detail::Found<Scalar> latest{equations, z, equations.positions(z)};
        const Vector offset = latest.q - corner;
        const auto is_known = [&](const auto& other) { return latest.is_joined_to(other, width); };
        if ((offset + margin).minCoeff() >= 0 && (width + margin - offset).minCoeff() >= 0 &&
            std::none_of(found.begin(), found.end(), is_known) &&
            !detail::time_of_imbalance(equations, z)) {
            found.push_back(latest);
            last_find = number;
        }
        if (found.size() > 500) {
            detail::fail(
                "the box holds more than 500 equilibria, perhaps a whole curve of them; make "
                "it smaller, or list a coordinate along the curve in Balance::held");
        }
    }
    std::vector<Eigen::Vector<double, N>> result;
    for (const detail::Found<Scalar>& one : found) {
        const Vector& q = one.q;
        const auto comes_later = [&](const Vector& other) {
            Eigen::Index i = 0;
            while (i + 1 < q.size() && std::abs(q[i] - other[i]) <= 1e-9 * width[i]) {
                ++i;
            }
            return q[i] < other[i];
        };
        result.insert(std::find_if(result.begin(), result.end(), comes_later), q);
    }
    return result;
}

/// The same from two lists of numbers.
template <int N>
std::vector<Eigen::Vector<double, N>>
equilibria(const Lagrangian<N>& system, std::initializer_list<double> low,
           std::initializer_list<double> high, const Balance& balance = {}) {
    return equilibria(system, detail::as_vector(low), detail::as_vector(high), balance);
}

} // namespace routh
