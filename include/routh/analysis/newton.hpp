#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/core/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/linear/dense.hpp>
#include <routh/linear/elimination.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace routh::detail {

/// Newton's method for a balance, made global in two ways. A step is shortened until the equations
/// are nearly linear over it, which keeps to the equilibrium in whose basin the guess lies. Where
/// Newton's step leads nowhere, as on a slack spring, the search slides along the force instead.
template <Real Scalar>
class NewtonSearch {
public:
    using Vector = Column<Scalar>;

    explicit NewtonSearch(const BalanceEquations<Scalar>& equations)
        : equations_(&equations), z_(equations.start()), forces_(at(z_)), weights_(z_),
          reach_(z_.cwiseAbs()) {
        for (Index k = 0; k < z_.size(); ++k) {
            const Index i = equations.coordinate(k);
            const Scalar mass = abs(forces_(i, forces_.mass_column(i)));
            weights_[k] = mass > 0 && is_finite(mass) ? 1 / sqrt(mass) : 1;
        }
    }

    /// Whether a balance was found. Either way `unknowns` is where the search ended.
    bool run() {
        int slides = 0;
        for (int step = 0; step < 500 && all_finite(equations_->residual(forces_)); ++step) {
            if (is_balanced(forces_)) {
                // One more step takes out the error that the test allows.
                return step == 0 || polish();
            }
            if (!newton_step() && (++slides > 20 || !slide())) {
                break;
            }
            if (snap_to_zero()) {
                return true;
            }
        }
        return false;
    }

    const Vector& unknowns() const { return z_; }
    const Forces<Scalar>& forces() const { return forces_; }

private:
    Forces<Scalar> at(const Vector& z) const { return equations_->forces(z, equations_->time()); }

    bool is_balanced(const Forces<Scalar>& forces) const {
        return equations_->unbalanced(forces, rounding<Scalar>(), 0).empty();
    }

    Scalar length(const Vector& step) const { return step.cwiseQuotient(weights_).stableNorm(); }

    void move_to(const Vector& z, Forces<Scalar> forces) {
        reach_ = reach_.cwiseMax(z.cwiseAbs());
        last_force_ = one_norm(equations_->residual(forces_));
        z_ = z;
        forces_ = std::move(forces);
    }

    /// A force that has only faded out of the range of numbers, far away, is no balance.
    bool polish() {
        const Vector z = z_ - factorised().solve(equations_->residual(forces_));
        const bool has_faded = last_force_ < 1e-280;
        if (Forces<Scalar> forces = at(z); is_balanced(forces)) {
            move_to(z, std::move(forces));
        }
        snap_to_zero();
        return !has_faded;
    }

    Elimination<Scalar> factorised() const {
        Dense<Scalar> jacobian = equations_->jacobian(forces_);
        for (Index i = 0; i < jacobian.size(); ++i) {
            jacobian(i) = is_finite(jacobian(i)) ? jacobian(i) : 0;
        }
        return {jacobian, weights_, weights_};
    }

    bool newton_step() {
        const Elimination<Scalar> factors = factorised();
        const Vector residual = equations_->residual(forces_);
        const Vector step = -factors.solve(residual);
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
                       length(factors.solve(bend)) <= 0.45 * part * length(step);
            };
            const auto is_straight_at = [&](Scalar part) {
                return is_straight(part, at(z_ + part * step));
            };
            if (is_balanced(forces) ||
                (is_straight(share, forces) && is_straight_at(0.382 * share) &&
                 is_straight_at(0.146 * share))) {
                move_to(z, std::move(forces));
                return true;
            }
        }
        return false;
    }

    /// Goes along the force, in doubling strides, until it turns round; then closes in on that
    /// place.
    bool slide() {
        Vector direction =
            equations_->residual(forces_).cwiseProduct(weights_).cwiseProduct(weights_);
        direction /= direction.cwiseAbs().maxCoeff();
        const auto still_pushes = [&](Scalar distance) {
            return equations_->residual(at(z_ + distance * direction)).dot(direction) > 0;
        };
        Scalar near = 0;
        Scalar far = 1e-6;
        while (still_pushes(far)) {
            near = far;
            far *= 2;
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
    Vector z_;
    Forces<Scalar> forces_;
    /// 1/√M_ii.
    Vector weights_;
    /// The largest that each unknown has been.
    Vector reach_;
    Scalar last_force_ = 1;
};

} // namespace routh::detail
