#pragma once

#include <routh/analysis/detail/periodic/variations.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constrained_motion.hpp>
#include <routh/nonlinear/detail/constraints/contact_margins.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace routh::detail {

/// The derivative of an impact, by implicit differentiation of
///
///     M Δv = GᵀΛ,    G Δv + (1 + e) s = 0 in the rows that hold,
///
/// with Coulomb's law for the impulses of the frictions that slide. Which rows hold, rebound or
/// slide is read from the velocities after it.
template <class... None>
class ImpactSlopes {
public:
    using Numbers = std::vector<double>;

    /// The impact in one group takes x to `after`. `struck` has the contacts that are known to
    /// touch, and `peak` is the group's largest speed so far, in the metric of the masses.
    ImpactSlopes(Variations<None...>& equations, std::size_t group, const double* x,
                 const double* after, double time, const Flags& struck, double peak)
        : equations_(&equations), at_(&equations.terms), time_(time), rebounds_(equations.m) {
        const std::size_t n = equations.n;
        at_->begin(*equations.dynamics, equations.point(after, time));
        leaving_ = at_->speeds;
        at_->begin(*equations.dynamics, equations.point(x, time));
        double jump = 0;
        for (std::size_t i = 0; i < n; ++i) {
            if (equations.coupling.groups[i] == group) {
                jump = std::max(jump, equations.weight(i) * std::abs(after[n + i] - x[n + i]));
            }
        }
        choose_rows(struck, 1e-6 * jump + tolerance::solved * peak);
        at_->load.setZero(at_->size());
        at_->bias = at_->speeds;
        for (Index i = 0; i < at_->count(); ++i) {
            at_->bias[i] *= 1 + restitution(i);
        }
        at_->factor(contacts_.holds);
        bool is_same = at_->solve(contacts_, Problem::impact) && at_->factor_coupling(contacts_);
        for (std::size_t i = 0; i < n && is_same; ++i) {
            const double miss = x[n + i] + at_->x[static_cast<Index>(i)] - after[n + i];
            is_same = equations.coupling.groups[i] != group ||
                      equations.weight(i) * std::abs(miss) <= 1e-5 * peak;
        }
        if (!is_same) {
            equations.give_up(x, time,
                              "the impact's restitution was lowered so that it gains no energy, or "
                              "its impulses are not unique, and it has no derivative here; lower "
                              "the restitution or the friction");
        }
    }

    /// Takes the columns of y, which belong to times that are later by `delays`, across the impact.
    void apply(double* y, const Numbers& delays) {
        Variations<None...>& equations = *equations_;
        const std::size_t n = equations.n;
        const std::size_t m = equations.m;
        const std::size_t whole = equations.whole_size();
        const Tangents columns = equations.columns_of(y, delays.data());
        // The impact's equations are the residuals at (Δv, Λ) less those at (0, 0).
        const Numbers none(n + m);
        BoundTangents<None...>& tape = equations.tape(Varied::residuals);
        const double* const unloaded =
            tape({y, y + n, time_, nullptr, nullptr, none.data()}, columns);
        const Numbers steady(unloaded, unloaded + whole * (1 + columns.count));
        double* const all =
            tape({y, y + n, time_, at_->x.data(), nullptr, at_->multipliers.data()}, columns);
        const double* const laws =
            equations.tape(Varied::constraints)(equations.point(y, time_), columns);
        for (std::size_t c = 1; c <= columns.count; ++c) {
            double* const residuals = all + c * whole;
            add_scaled(-1.0, &steady[c * whole], static_cast<Index>(whole - m), residuals);
            double* const rows = residuals + whole - 2 * m;
            for (std::size_t i = 0; i < m; ++i) {
                const auto row = static_cast<Index>(i);
                rows[i] += (1 + restitution(row)) * rows[m + i] +
                           rebounds_[i] * laws[3 * m * c + 2 * m + i] * at_->speeds[row];
            }
            solve(residuals);
            add_scaled(1.0, change_.data(), at_->size(), y + 2 * n * c + n);
        }
    }

private:
    double restitution(Index row) const {
        return rebounds_[static_cast<std::size_t>(row)] * equations_->dynamics->restitution(row);
    }

    /// Sets `contacts_` and `rebounds_`. A weighted speed up to `slow` counts as none.
    void choose_rows(const Flags& struck, double slow) {
        const Dynamics& dynamics = *equations_->dynamics;
        const Margins<None...> margins = margins_for_a_user<None...>(*at_, at_->applied);
        contacts_.reset(dynamics.description());
        for (Index i = 0; i < at_->count(); ++i) {
            if (at_->kind(i) == ConstraintKind::one_sided) {
                const double back = -dynamics.restitution(i) * at_->speeds[i];
                const bool rebounds = back > 0 && std::abs(leaving_[i] - back) < 1e-3 * back;
                rebounds_[static_cast<std::size_t>(i)] = rebounds ? 1 : 0;
                contacts_.holds[i] =
                    dynamics.contacts->holds[i] ||
                    ((struck[i] || margins.touches(*at_, i)) &&
                     (rebounds || std::abs(leaving_[i]) <= slow * at_->row_sizes[i]));
            }
        }
        for (FrictionState& friction : contacts_.frictions) {
            const std::vector<Index>& supports = at_->supports_of(friction);
            const double speed = slip_of(friction);
            if (std::none_of(supports.begin(), supports.end(),
                             [this](Index row) { return contacts_.holds[row]; })) {
                contacts_.set(friction, Grip::idle);
            } else if (speed > slow * at_->row_sizes[friction.first]) {
                contacts_.set(friction, Grip::sliding);
                for (Index i = friction.first; i < friction.first + friction.count; ++i) {
                    contacts_.directions[i] = leaving_[i] / speed;
                    if (friction.count > 1) {
                        turning_.push_back(i);
                    }
                }
            }
        }
    }

    double slip_of(const FrictionState& friction) const {
        double sum = 0;
        for (Index i = friction.first; i < friction.first + friction.count; ++i) {
            sum += leaving_[i] * leaving_[i];
        }
        return std::sqrt(sum);
    }

    /// Sets `change_` to that of Δv. The impulse of a friction that slides in a plane turns with
    /// the slip s after the impact, by u = −μ Λ (I − d dᵀ) δs/|s|, and δs in turn depends on u.
    void solve(const double* residuals) {
        at_->differentiate(contacts_, residuals, change_, unused_);
        const Index count = std::ssize(turning_);
        if (count == 0) {
            return;
        }
        const double* const rows = residuals + equations_->whole_size() - 2 * equations_->m;
        const Column<double> first = turns(change_, rows);
        const Column<double> ones = filled<Column<double>>(count, 1, 1);
        Dense<double> matrix = identity<double>(count);
        Dense<double> responses = zeros<double>(at_->size(), count);
        Column<double> response;
        for (Index k = 0; k < count; ++k) {
            Column<double> load = zeros<double>(static_cast<Index>(equations_->whole_size()));
            at_->add_row(turning_[static_cast<std::size_t>(k)], 1, load);
            at_->differentiate(contacts_, load.data(), response, unused_);
            std::copy_n(response.data(), at_->size(), column_of(responses, k));
            add_scaled(-1.0, turns(response, nullptr).data(), count, column_of(matrix, k));
        }
        add_product(responses, Elimination<double>(matrix, ones, ones).solve(first).data(),
                    change_.data());
    }

    /// u for a change of Δv, and for further changes of the slips, if any.
    Column<double> turns(const Column<double>& jump, const double* slips) const {
        Column<double> result = zeros<double>(std::ssize(turning_));
        double* next = result.data();
        for (const FrictionState& friction : contacts_.frictions) {
            if (friction.grip != Grip::sliding || friction.count == 1) {
                continue;
            }
            const double* const direction = contacts_.directions.data() + friction.first;
            double ahead = 0;
            for (Index k = 0; k < friction.count; ++k) {
                const Index row = friction.first + k;
                next[k] = at_->along(row, jump) + (slips == nullptr ? 0 : slips[row]);
                ahead += next[k] * direction[k];
            }
            for (Index k = 0; k < friction.count; ++k, ++next) {
                *next =
                    (ahead * direction[k] - *next) * at_->limit(friction, true) / slip_of(friction);
            }
        }
        return result;
    }

    Variations<None...>* equations_;
    ConstrainedMotion<None...>* at_;
    double time_;
    /// Each s after the impact.
    Eigen::VectorXd leaving_;
    /// 1 for a row that rebounds, and otherwise 0.
    Numbers rebounds_;
    ContactState contacts_;
    /// The rows of the frictions that slide in a plane or in space.
    std::vector<Index> turning_;
    Eigen::VectorXd change_;
    Eigen::VectorXd unused_;
};

} // namespace routh::detail
