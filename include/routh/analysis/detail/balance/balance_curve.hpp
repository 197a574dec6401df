#pragma once

#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/exact_balance.hpp>
#include <routh/analysis/detail/balance/family.hpp>
#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/parameter_range.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/core/state.hpp>
#include <routh/nonlinear/detail/model/dynamics.hpp>
#include <routh/nonlinear/detail/model/forces.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/symmetry/symmetry_search.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/newton.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// The curve of equilibria or steady motions (balances) of a family of systems, by pseudo-arclength
/// continuation. A point u of it has the unknowns of `BalanceEquations`, and then the parameter.
template <Real Scalar>
class BalanceCurve {
public:
    using Vector = Column<Scalar>;

    /// q is the balance at the range's start.
    BalanceCurve(Family family, const Balance& balance, const Vector& q,
                 const ParameterRange& range)
        : family_(std::move(family)), member_(family_(range.from)),
          equations_(*member_.dynamics, without_shifts(balance, range), q, member_.v),
          span_(abs(range.to - range.from)), middle_(range.at(range.steps / 2.0)),
          first_(equations_.size() + 1), weights_(equations_.size()) {
        first_ << exact_balance(equations_), range.from;
        const Forces<Scalar> forces = forces_at(first_);
        for (Index k = 0; k < last(); ++k) {
            weights_[k] = 1 / forces.weight(equations_.coordinate(k));
        }
        milestone_ = range.from;
        set_reach(forces, range);
    }

    /// The index of the parameter in a point.
    Index last() const { return equations_.size(); }
    const Vector& first() const { return first_; }
    Member member(const Vector& u) const { return family_(u[last()]); }

    State<Scalar> state(const Vector& u) { return {forces_at(u).q, member_.v}; }

    /// The mass-weighted change of the positions in a step, as a fraction of `reach_`.
    Scalar move(const Vector& step) const { return extent(step) / reach_; }

    /// The arclength norm √(uᵀW u), with the W of `across`.
    Scalar length(const Vector& step) const { return sqrt(across(step).dot(step)); }

    /// W d, the normal of the hyperplanes orthogonal to a direction d. The diagonal metric W
    /// divides the mass-weighted positions by `reach_`, and the parameter by its span.
    Vector across(Vector direction) const {
        direction.head(last()).array() *= (weights_ / reach_).array().square();
        direction[last()] /= span_ * span_;
        return direction;
    }

    /// The normal of the hyperplanes of constant parameter.
    Vector across_parameter() const { return Vector::Unit(last() + 1, last()); }

    /// Extends `reach_` to a point of the curve. Throws if the curve runs off to infinity: if it
    /// has grown `runaway` times while the parameter stayed within a hundredth of its span.
    void note(const Vector& u) {
        reach_ = std::max(reach_, extent(u - first_));
        if (reach_ > farthest_) {
            fail("the balance runs off to infinity");
        }
        if (abs(u[last()] - milestone_) > span_ / 100) {
            milestone_ = u[last()];
            farthest_ = std::max(farthest_, runaway * reach_);
        }
    }

    /// The unit tangent t at u, oriented so that normal · t > 0.
    Vector tangent(const Vector& u, const Vector& normal) {
        const Vector direction = solve(u, forces_at(u), normal, 1);
        if (!(length(direction) > 0) || !all_finite(direction)) {
            fail("the branch has no single direction here; start away from a fold or a fork");
        }
        return direction / length(direction);
    }

    /// The corrector: the point of the curve in the hyperplane through u with this normal. Throws
    /// if Newton's method does not converge, or the contact state changes.
    Vector corrected(const Vector& u, const Vector& normal) {
        Corrector corrector{this, &normal};
        auto at = corrector.evaluate(u);
        if (int steps = 20; !newton(corrector, at, steps)) {
            fail("no balance was found beyond it");
        }
        if (BalanceEquations<Scalar>(equations_).mend(at.x.head(last()))) {
            fail("a contact opens, closes or slips");
        }
        return at.x;
    }

private:
    /// The least and the greatest `reach_`, as multiples of the displacement that is foreseen.
    static constexpr Scalar shortest_reach = 0x1p-24;
    static constexpr Scalar runaway = 1e6;

    /// The `NewtonProblem` of the balance within one hyperplane. Each step must be below 0.7 of the
    /// last, or the guess is too far from the curve to be sure of its branch.
    struct Corrector {
        struct Iterate {
            Vector x;
            Forces<Scalar> forces;
        };

        Iterate evaluate(Vector u) const {
            const Index last = curve->last();
            for (Index k = 0; k < last; ++k) {
                // A relative test of convergence never passes at a root of zero, so round to zero.
                u[k] =
                    abs(u[k]) * curve->weights_[k] < rounding<Scalar>() * curve->reach_ ? 0 : u[k];
            }
            Forces<Scalar> forces = curve->forces_at(u);
            u.head(last) = curve->equations_.with_positions(u.head(last), forces.q);
            if (!all_finite(forces.values.col(0))) {
                fail(forces.breach.empty() ? "a force is not finite" : forces.breach);
            }
            return {std::move(u), std::move(forces)};
        }

        bool is_root(const Iterate& at) const {
            return curve->equations_.unbalanced(at.forces, rounding<Scalar>()).empty() ||
                   stride < 4 * epsilon<Scalar>();
        }

        std::optional<Vector> correction(const Iterate& at) {
            Vector step = curve->solve(at.x, at.forces, *normal, 0);
            const Scalar before = std::exchange(stride, curve->length(step));
            return stride < std::max(0.7 * before, tolerance::solved)
                       ? std::optional(std::move(step))
                       : std::nullopt;
        }

        BalanceCurve* curve;
        const Vector* normal;
        /// The length of the last step.
        Scalar stride = 1;
    };

    /// Holds one coordinate of each translational symmetry, along which the balances would form a
    /// line and the Jacobian be singular.
    Balance without_shifts(Balance balance, const ParameterRange& range) const {
        std::vector<Index> still = balance.held;
        still.insert(still.end(), balance.accelerating.begin(), balance.accelerating.end());
        const Member typical = family_(range.at(0.381966));
        for (const Index own : shifts_of(*typical.dynamics, still).own) {
            balance.held.push_back(own);
        }
        return balance;
    }

    /// Sets the first `reach_`: how far the positions would move over the range if the stiffness
    /// stayed as it is, but no farther than it does stay so. Neither depends on the origin, or on a
    /// body that does not move.
    void set_reach(const Forces<Scalar>& forces, const ParameterRange& range) {
        const Vector slope = tangent(first_, across_parameter());
        Vector foreseen = slope.head(last()) / slope[last()] * (range.to - range.from);
        const Vector weights = forces.reduced_weights();
        const Elimination<Scalar> springs(equations_.jacobian(forces), weights, weights);
        const auto deflection = [&](const Vector& load) {
            return equations_.expanded(forces, springs.solve(-load));
        };
        // The tangent says nothing of a load that begins later, or as the parameter's square.
        for (const Scalar share : {0.25, 0.5, 0.75, 1.0}) {
            Vector loaded = first_;
            loaded[last()] = range.at(share * range.steps);
            if (const auto there = unless_refused([&] { return forces_at(loaded); })) {
                const Vector secant =
                    deflection(imbalance(*there, forces)) +
                    equations_.with_positions(zeros<Scalar>(last()), there->q - forces.q);
                const bool is_longer = extent(secant) > extent(foreseen) && all_finite(secant);
                foreseen = is_longer ? secant : foreseen;
            }
        }
        if (!(extent(foreseen) > 0) || !is_finite(extent(foreseen))) {
            // The positions stay where they are, so that any scale will do.
            reach_ = std::max(extent(first_), last() > 0 ? weights_.maxCoeff() : 1);
            farthest_ = runaway * reach_;
            return;
        }
        farthest_ = runaway * extent(foreseen);
        Vector step = foreseen * shortest_reach;
        for (; 2 * extent(step) < extent(foreseen); step *= 2) {
            Vector moved_on = first_;
            moved_on.head(last()) += step;
            const Forces<Scalar> beyond = forces_at(moved_on);
            // Newton's step from there, with the first stiffness, should lead back.
            if (beyond.free != forces.free ||
                !(extent(deflection(imbalance(beyond, beyond)) + step) <= extent(step))) {
                break;
            }
        }
        reach_ = extent(step);
    }

    Scalar extent(const Vector& u) const { return u.head(last()).cwiseProduct(weights_).norm(); }

    Forces<Scalar> forces_at(const Vector& u) {
        Member next = member(u);
        equations_.rebind(*next.dynamics, next.v);
        member_ = std::move(next);
        return equations_.forces(u.head(last()), equations_.time());
    }

    /// Solves the bordered system [J, ∂R/∂p; normalᵀ] δu = (−R, 0) for Newton's step if `advance`
    /// is 0, and otherwise = (0, advance) for the tangent. ∂R/∂p is a finite difference, which
    /// affects the convergence but not the points found.
    Vector solve(const Vector& u, const Forces<Scalar>& forces, const Vector& normal,
                 Scalar advance) {
        const auto [nudge, there] = nudged(u, forces);
        const Index count = forces.basis.cols();
        // A basis of the changes of u that satisfy the linearised constraints.
        Dense<Scalar> moves = zeros<Scalar>(last() + 1, count + 1);
        for (Index l = 0; l < count; ++l) {
            moves.col(l).head(last()) = equations_.expanded(forces, Vector::Unit(count, l));
        }
        moves.col(count) << equations_.with_positions(zeros<Scalar>(last()), there.q - forces.q) /
                                nudge,
            1;
        Dense<Scalar> matrix(count + 1, count + 1);
        matrix.topLeftCorner(count, count) = equations_.jacobian(forces);
        matrix.col(count).head(count) = change_of_residual(forces, there) / nudge;
        matrix.row(count) = normal.transpose().lazyProduct(moves);
        Vector wanted = advance * Vector::Unit(count + 1, count);
        if (advance == 0) {
            wanted.head(count) = -imbalance(forces, forces);
        }
        if (!all_finite(matrix)) {
            fail("a force has no finite derivative");
        }
        Vector columns(count + 1);
        Vector rows(count + 1);
        for (Index l = 0; l <= count; ++l) {
            columns[l] = 1 / length(moves.col(l));
        }
        for (Index l = 0; l <= count; ++l) {
            const Scalar size = matrix.row(l).transpose().cwiseProduct(columns).norm();
            rows[l] = size > 0 ? 1 / size : 1;
        }
        return product<Scalar>(moves, Elimination<Scalar>(matrix, rows, columns).solve(wanted));
    }

    /// A small change of the parameter, and the forces after it. It is larger if a force's change
    /// would be lost in its rounding, as it may far from the origin.
    std::pair<Scalar, Forces<Scalar>> nudged(const Vector& u, const Forces<Scalar>& forces) {
        const auto by = [&](Scalar share) {
            Vector beside = u;
            beside[last()] +=
                (u[last()] < middle_ ? 1 : -1) *
                std::min(share * span_ + tolerance::solved * abs(u[last()]), span_ / 4);
            return std::pair(beside[last()] - u[last()], forces_at(beside));
        };
        auto small = by(tolerance::negligible);
        const bool is_resolved = !equations_.unbalanced(small.second, tolerance::solved).empty() ||
                                 small.second.q != forces.q;
        return is_resolved ? small : by(tolerance::distinct);
    }

    /// Zᵀ times the change of R. A force that is only rounding at both ends has not changed.
    Vector change_of_residual(const Forces<Scalar>& from, const Forces<Scalar>& to) const {
        Vector change(last());
        for (Index k = 0; k < last(); ++k) {
            const Index i = equations_.coordinate(k);
            change[k] = from(i, 0) == 0 && to(i, 0) == 0 ? 0 : to.values(i, 0) - from.values(i, 0);
        }
        return equations_.reduced(from, change);
    }

    /// The reduced residual ZᵀR, with Z from `frame`, and entries of R that are rounding as zero.
    Vector imbalance(const Forces<Scalar>& forces, const Forces<Scalar>& frame) const {
        Vector residual(last());
        for (Index k = 0; k < last(); ++k) {
            residual[k] = forces(equations_.coordinate(k), 0);
        }
        return equations_.reduced(frame, residual);
    }

    Family family_;
    /// What `equations_` is bound to.
    Member member_;
    BalanceEquations<Scalar> equations_;
    Scalar span_;
    Scalar middle_;
    Vector first_;
    /// √M_ii.
    Vector weights_;
    /// The scale of the positions: the largest mass-weighted distance from `first_` so far, or at
    /// first an estimate of it.
    Scalar reach_ = 1;
    /// The `reach_` at which the curve is taken to have run off to infinity, and the parameter at
    /// which that was set.
    Scalar farthest_ = 1;
    Scalar milestone_ = 0;
};

} // namespace routh::detail
