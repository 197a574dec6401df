#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <utility>

namespace routh::detail {

/// How a search goes about it.
enum class Tactic {
    /// Steps are shortened until the equations are nearly linear over them, which keeps to the
    /// equilibrium in whose basin the guess lies.
    careful,
    /// Whole steps, which cut across a stiff, curved valley where careful ones would creep.
    bold,
    /// Along the force first, for a guess on the outer slope of a well.
    downhill,
};

/// Newton's method for a balance. Where its step leads nowhere, as on a slack spring, the search
/// slides along the force instead.
template <Real Scalar>
class NewtonSearch {
public:
    using Vector = Column<Scalar>;

    NewtonSearch(const BalanceEquations<Scalar>& equations, Tactic tactic)
        : equations_(&equations), tactic_(tactic), z_(equations.start()), forces_(at(z_)),
          weights_(z_), reach_(z_.cwiseAbs()) {
        for (Index k = 0; k < z_.size(); ++k) {
            const Index i = equations.coordinate(k);
            const Scalar mass = abs(forces_(i, forces_.mass_column(i)));
            weights_[k] = mass > 0 && is_finite(mass) ? 1 / sqrt(mass) : 1;
        }
        z_ = equations.with_positions(z_, forces_.q);
    }

    /// Whether a balance was found. Either way `unknowns` is where the search ended.
    bool run() {
        int slides = 0;
        for (int step = 0;
             step < 300 && growing_steps_ < 30 && all_finite(equations_->residual(forces_));
             ++step) {
            if (is_balanced(forces_)) {
                // One more step takes out the error that the test allows.
                if (step > 0) {
                    polish();
                }
                return true;
            }
            if (((tactic_ == Tactic::downhill && step == 0) || !newton_step()) &&
                (++slides > 20 || !slide())) {
                break;
            }
            if (snap_to_zero()) {
                return true;
            }
        }
        return false;
    }

    const Vector& unknowns() const { return z_; }

private:
    Forces<Scalar> at(const Vector& z) const { return equations_->forces(z, equations_->time()); }

    bool is_balanced(const Forces<Scalar>& forces) const {
        return equations_->unbalanced(forces, rounding<Scalar>(), 0).empty();
    }

    Scalar length(const Vector& step) const { return step.cwiseQuotient(weights_).stableNorm(); }

    void move_to(const Vector& z, Forces<Scalar> forces, bool is_whole = false) {
        reach_ = reach_.cwiseMax(z.cwiseAbs());
        // Whole steps that do not shrink are on their way to infinity.
        const Scalar stride = length(z - z_);
        growing_steps_ = is_whole && stride > 0.97 * last_stride_ ? growing_steps_ + 1 : 0;
        last_stride_ = stride;
        z_ = equations_->with_positions(z, forces.q);
        forces_ = std::move(forces);
    }

    void polish() {
        const Vector z = z_ - solve(factorised(), equations_->residual(forces_));
        if (Forces<Scalar> forces = at(z); is_balanced(forces)) {
            move_to(z, std::move(forces));
        }
        snap_to_zero();
    }

    Elimination<Scalar> factorised() const {
        Dense<Scalar> jacobian = equations_->jacobian(forces_);
        for (Index i = 0; i < jacobian.size(); ++i) {
            jacobian(i) = is_finite(jacobian(i)) ? jacobian(i) : 0;
        }
        Vector weights(jacobian.cols());
        for (Index k = 0, l = 0; l < weights.size(); ++k) {
            if (equations_->coordinate(k) == forces_.free[static_cast<std::size_t>(l)]) {
                weights[l++] = weights_[k];
            }
        }
        return {jacobian, weights, weights};
    }

    Vector solve(const Elimination<Scalar>& factors, const Vector& force) const {
        return equations_->expanded(forces_, factors.solve(equations_->reduced(forces_, force)));
    }

    bool newton_step() {
        const Elimination<Scalar> factors = factorised();
        const Vector residual = equations_->residual(forces_);
        const Vector step = -solve(factors, residual);
        for (int halvings = 0; halvings < 30; ++halvings) {
            const Scalar share = std::ldexp(1.0, -halvings);
            const Vector z = z_ + share * step;
            if (!(length(z - z_) >
                  4 * epsilon<Scalar>() * length(z_.cwiseProduct(step.cwiseSign())))) {
                return false;
            }
            Forces<Scalar> forces = at(z);
            // A long step may land well by luck, on another period, so points on the way count too.
            const auto is_straight = [&](Scalar part, const Forces<Scalar>& there) {
                const Vector bend = equations_->residual(there) - (1 - part) * residual;
                return all_finite(bend) &&
                       length(solve(factors, bend)) <= 0.45 * part * length(step);
            };
            const auto is_straight_at = [&](Scalar part) {
                return is_straight(part, at(z_ + part * step));
            };
            const bool is_taken = tactic_ == Tactic::bold
                                      ? all_finite(equations_->residual(forces))
                                      : is_balanced(forces) || (is_straight(share, forces) &&
                                                                is_straight_at(0.382 * share) &&
                                                                is_straight_at(0.146 * share));
            if (is_taken) {
                move_to(z, std::move(forces), halvings == 0);
                return true;
            }
        }
        return false;
    }

    /// Goes along the force, in growing strides, until it turns round; then closes in on that
    /// place.
    bool slide() {
        Vector direction =
            equations_->residual(forces_).cwiseProduct(weights_).cwiseProduct(weights_);
        direction /= direction.cwiseAbs().maxCoeff();
        const auto still_pushes = [&](Scalar distance) {
            return equations_->residual(at(z_ + distance * direction)).dot(direction) > 0;
        };
        Scalar near = 0;
        Scalar far = 1e-6 * (all_zero(z_) ? 1 : one_norm(z_));
        while (still_pushes(far)) {
            near = far;
            far = 1.3 * far + 1e-30;
            if (far > 1e15) {
                return false;
            }
        }
        for (int halvings = 0; halvings < 50; ++halvings) {
            const Scalar middle = (near + far) / 2;
            (still_pushes(middle) ? near : far) = middle;
        }
        const Vector z = z_ + far * direction;
        move_to(z, at(z));
        return true;
    }

    /// A root at zero never comes within rounding of itself, so unknowns that have all but vanished
    /// are tried at exactly zero.
    bool snap_to_zero() {
        const Scalar tiny = 1e-12 * length(reach_);
        const Vector z = (z_.cwiseQuotient(weights_).array().abs() <= tiny).select(0, z_);
        if (z == z_) {
            return false;
        }
        Forces<Scalar> forces = at(z);
        if (!is_balanced(forces)) {
            return false;
        }
        move_to(z, std::move(forces));
        return true;
    }

    const BalanceEquations<Scalar>* equations_;
    Tactic tactic_;
    Vector z_;
    Forces<Scalar> forces_;
    /// 1/√M_ii.
    Vector weights_;
    /// The largest that each unknown has been.
    Vector reach_;
    Scalar last_stride_ = 0;
    int growing_steps_ = 0;
};

/// The first of the tactics that finds a balance, or else where the first one ended.
template <Real Scalar>
std::pair<bool, Column<Scalar>> search_for_balance(const BalanceEquations<Scalar>& equations,
                                                   std::initializer_list<Tactic> tactics) {
    Column<Scalar> first_end;
    for (const Tactic tactic : tactics) {
        NewtonSearch<Scalar> search(equations, tactic);
        if (search.run()) {
            return {true, search.unknowns()};
        }
        first_end = tactic == *tactics.begin() ? search.unknowns() : first_end;
    }
    return {false, first_end};
}

/// The same, changing which contacts are closed and which stick until they agree with the balance.
template <Real Scalar>
std::pair<bool, Column<Scalar>> search_with_contacts(BalanceEquations<Scalar>& equations,
                                                     std::initializer_list<Tactic> tactics) {
    for (Index changes = 4 * equations.dynamics().constraints().size();; --changes) {
        auto [is_found, z] = search_for_balance(equations, tactics);
        const bool has_changed = is_found ? equations.mend(z) : equations.close_another();
        if (!has_changed || changes == 0) {
            return {is_found && !has_changed, std::move(z)};
        }
    }
}

} // namespace routh::detail
