#pragma once

#include <routh/analysis/detail/balance/attitude_approach.hpp>
#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/balance_search.hpp>
#include <routh/analysis/detail/balance/balanced_positions.hpp>
#include <routh/analysis/detail/balance/lasting_contacts.hpp>
#include <routh/nonlinear/detail/attitudes/quaternions.hpp>
#include <routh/nonlinear/detail/model/chart.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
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

/// A balance with the equations, and so the chart and the contacts, under which it was found.
template <Real Scalar>
struct Found {
    using Vector = Column<Scalar>;

    std::shared_ptr<const Chart> chart;
    BalanceEquations<Scalar> equations;
    Vector z;
    /// The positions in the chart, and in the system's own coordinates.
    Vector y;
    Vector q;

    /// Whether two balances are one, or lie on a straight line of balances in the chart. `width` is
    /// that of the box there.
    bool is_joined_to(const Found& other, const Vector& width) const {
        const auto is_near = [&](const Vector& a, const Vector& b) {
            for (Index i = 0; i < a.size(); ++i) {
                if (!is_same_place(a[i], b[i], width[i])) {
                    return false;
                }
            }
            return true;
        };
        const Vector other_y = chart->coordinates(other.q);
        const Vector other_z = equations.with_positions(other.z, other_y);
        const auto is_balanced = [&](Scalar share) {
            const Forces<Scalar> forces =
                equations.forces(z + share * (other_z - z), equations.time());
            return equations.unbalanced(forces, tolerance::solved).empty() &&
                   is_near(forces.q, y + share * (other_y - y));
        };
        return is_near(y, other_y) || (is_balanced(0.381966011) && is_balanced(0.707106781));
    }
};

/// See `equilibria`.
template <Real Scalar>
class Multistart {
public:
    using Vector = Column<Scalar>;

    Multistart(const Dynamics& dynamics, const Balance& balance, const Vector& low,
               const Vector& high)
        : dynamics_(&dynamics), balance_(&balance), corner_(low), width_(high - low) {
        for (Index i = 0; i < width_.size(); ++i) {
            if (width_[i] < 0) {
                fail("high is below low in ", name_of(dynamics.names, i),
                     "; give the box's lower corner first");
            }
            require_finite("the box's width", width_[i]);
        }
    }

    /// Each search has a copy of the chart about its own start. `balance` is in the chart.
    std::vector<Vector> run(const Chart& chart, const Balance& balance) const {
        Vector chart_width = zeros<Scalar>(chart.dynamics->size());
        for (Index i = 0; const Index place : chart.places(indices(width_.size()))) {
            chart_width[place] = std::max(chart_width[place], width_[i++]);
        }
        std::vector<Found<Scalar>> found;
        int last_find = 0;
        for (int number = 0; number < std::max(256, 4 * last_find); ++number) {
            const std::optional<Found<Scalar>> latest =
                search(chart.centred(start(number)), balance, number);
            const auto is_known = [&](const auto& other) {
                return latest->is_joined_to(other, chart_width);
            };
            if (latest && std::none_of(found.begin(), found.end(), is_known) &&
                !time_of_imbalance(latest->equations, latest->z) &&
                !time_of_release(latest->equations, latest->z)) {
                found.push_back(*latest);
                last_find = number;
            }
            if (found.size() > 500) {
                fail("the box holds more than 500 equilibria, perhaps a whole curve of them; make "
                     "it smaller, or list a coordinate along the curve in Balance::held");
            }
        }
        return sorted(found);
    }

private:
    Vector start(int number) const {
        Vector fractions = spread_point<Vector>(number, width_.size());
        // Held and accelerating coordinates stay in the middle of the box.
        for (const auto* listed : {&balance_->held, &balance_->accelerating}) {
            for (const Eigen::Index coordinate : *listed) {
                require_coordinate(coordinate, width_.size());
                fractions[coordinate] = 0.5;
            }
        }
        State<Scalar> state{corner_ + width_.cwiseProduct(fractions), zeros<Scalar>(width_.size())};
        normalise_attitudes(dynamics_->description(), state);
        return state.q;
    }

    bool is_in_box(const Vector& q, Index first, Index count) const {
        for (Index i = first; i < first + count; ++i) {
            const Scalar margin = tolerance::solved * (width_[i] + abs(corner_[i]));
            if (!(q[i] - corner_[i] + margin >= 0 && width_[i] + margin >= q[i] - corner_[i])) {
                return false;
            }
        }
        return true;
    }

    /// The balance that a search from a chart's own state finds, if it is in the box. Of the two
    /// quaternions of an attitude it has the one with w ≥ 0, unless only the other is in the box.
    std::optional<Found<Scalar>> search(const std::shared_ptr<const Chart>& chart,
                                        const Balance& balance, int number) const {
        BalanceEquations<Scalar> equations(*chart->dynamics, balance,
                                           starting_positions<Scalar>(*dynamics_, *chart, balance));
        const auto [is_found, z] =
            search_with_contacts(equations, {number % 4 == 0 ? Tactic::careful : Tactic::bold});
        if (!is_found) {
            return std::nullopt;
        }
        const Vector y = equations.positions(z);
        Vector q = chart->lifted({y, chart->state.v}).q;
        for (const Attitude& attitude : dynamics_->description().attitudes) {
            for (int pass = 0; pass < 2; ++pass) {
                if (pass == 0 ? q[attitude.first] < 0 : !is_in_box(q, attitude.first, 4)) {
                    std::transform(&q[attitude.first], &q[attitude.first] + 4, &q[attitude.first],
                                   [](Scalar entry) { return 0 - entry; });
                }
            }
        }
        return is_in_box(q, 0, q.size()) ? std::optional<Found<Scalar>>({chart, equations, z, y, q})
                                         : std::nullopt;
    }

    std::vector<Vector> sorted(const std::vector<Found<Scalar>>& found) const {
        std::vector<Vector> result;
        for (const Found<Scalar>& one : found) {
            const Vector& q = one.q;
            const auto comes_later = [&](const Vector& other) {
                Eigen::Index i = 0;
                while (i + 1 < q.size() && is_same_place(q[i], other[i], width_[i])) {
                    ++i;
                }
                return q[i] < other[i];
            };
            result.insert(std::find_if(result.begin(), result.end(), comes_later), q);
        }
        return result;
    }

    const Dynamics* dynamics_;
    const Balance* balance_;
    Vector corner_;
    Vector width_;
};

} // namespace routh::detail
