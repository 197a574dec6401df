#pragma once

#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/balance_search.hpp>
#include <routh/analysis/detail/balance/balanced_positions.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <vector>

// All the equilibria in a box, by searches from many starts.

namespace routh::detail {

/// Point `number` of a low-discrepancy (Kronecker) sequence in the unit cube of n dimensions:
/// x_i = frac(1/2 + number/φ^i) for i = 1 … n, where φ^(n+1) = φ + 1.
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

/// Whether two searches in a box of some width have found the same value of a coordinate.
inline bool is_same_place(double a, double b, double width) {
    return abs(a - b) <= tolerance::rank * width + tolerance::solved * abs(a);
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
            for (Index i = 0; i < a.size(); ++i) {
                if (!is_same_place(a[i], b[i], width[i])) {
                    return false;
                }
            }
            return true;
        };
        const auto is_balanced = [&](Scalar share) {
            const Forces<Scalar> forces =
                equations.forces(z + share * (other.z - z), equations.time());
            return equations.unbalanced(forces, tolerance::solved).empty() &&
                   is_near(forces.q, q + share * (other.q - q));
        };
        return is_near(q, other.q) || (is_balanced(0.381966011) && is_balanced(0.707106781));
    }
};

/// See `equilibria`.
template <Real Scalar>
std::vector<Column<Scalar>> balances_within(const Dynamics& dynamics, const Balance& balance,
                                            const Column<Scalar>& corner,
                                            const Column<Scalar>& high) {
    using Vector = Column<Scalar>;
    const Vector width = high - corner;
    for (Index i = 0; i < width.size(); ++i) {
        if (width[i] < 0) {
            fail("high is below low in ", name_of(dynamics.names, i),
                 "; give the box's lower corner first");
        }
        require_finite("the box's width", width[i]);
    }
    const Vector margin = tolerance::solved * (width + corner.cwiseAbs());
    std::vector<Found<Scalar>> found;
    int last_find = 0;
    for (int number = 0; number < std::max(256, 4 * last_find); ++number) {
        Vector fractions = spread_point<Vector>(number, width.size());
        // Held and accelerating coordinates stay in the middle of the box.
        for (const auto* listed : {&balance.held, &balance.accelerating}) {
            for (const Eigen::Index coordinate : *listed) {
                require_coordinate(coordinate, width.size());
                fractions[coordinate] = 0.5;
            }
        }
        BalanceEquations<Scalar> equations(dynamics, balance,
                                           corner + width.cwiseProduct(fractions));
        const auto [is_found, z] =
            search_with_contacts(equations, {number % 4 == 0 ? Tactic::careful : Tactic::bold});
        if (!is_found) {
            continue;
        }
        const Found<Scalar> latest{equations, z, equations.positions(z)};
        const Vector offset = latest.q - corner;
        const auto is_known = [&](const auto& other) { return latest.is_joined_to(other, width); };
        if ((offset + margin).minCoeff() >= 0 && (width + margin - offset).minCoeff() >= 0 &&
            std::none_of(found.begin(), found.end(), is_known) &&
            !time_of_imbalance(equations, z)) {
            found.push_back(latest);
            last_find = number;
        }
        if (found.size() > 500) {
            fail("the box holds more than 500 equilibria, perhaps a whole curve of them; make "
                 "it smaller, or list a coordinate along the curve in Balance::held");
        }
    }
    std::vector<Vector> result;
    for (const Found<Scalar>& one : found) {
        const Vector& q = one.q;
        const auto comes_later = [&](const Vector& other) {
            Eigen::Index i = 0;
            while (i + 1 < q.size() && is_same_place(q[i], other[i], width[i])) {
                ++i;
            }
            return q[i] < other[i];
        };
        result.insert(std::find_if(result.begin(), result.end(), comes_later), q);
    }
    return result;
}

} // namespace routh::detail
