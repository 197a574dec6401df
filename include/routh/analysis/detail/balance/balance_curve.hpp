#pragma once

#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/analysis/detail/balance/exact_balance.hpp>
#include <routh/analysis/detail/balance/family.hpp>
#include <routh/analysis/detail/balance/unless_refused.hpp>
#include <routh/analysis/detail/curve_follower.hpp>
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
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace routh::detail {

/// The equilibria or steady motions (balances) of a family of systems, as a curve for
/// `CurveFollower`. A point u of it has the unknowns of `BalanceEquations`, and then the parameter.
template <Real Scalar>
class BalanceCurve {
public:
    using Vector = Column<Scalar>;

    struct Iterate {
        Vector x;
        Forces<Scalar> forces;
    };

    static constexpr const char* noun = "balance";
    static constexpr Scalar shortest_step = tolerance::rank;
    static constexpr bool is_square = true;
    static bool extrapolates() { return false; }

    /// q is the balance at the parameter's first `value`.
    BalanceCurve(Family family, const Balance& balance, const Vector& q, Scalar value,
                 const ParameterRange& range)
        : family_(std::move(family)), member_(family_(value)),
          equations_(*member_.dynamics, without_shifts(balance, range), q, member_.v),
          span_(abs(range.to - range.from)), middle_(range.at(range.steps / 2.0)),
          first_(equations_.size() + 1), weights_(equations_.size()) {
        first_ << exact_balance(equations_), value;
        const Forces<Scalar> forces = forces_at(first_);
        for (Index k = 0; k < last(); ++k) {
            weights_[k] = 1 / forces.weight(equations_.coordinate(k));
        }
        milestone_ = value;
        set_reach(forces, range);
    }

    /// The index of the parameter in a point.
    Index last() const { return equations_.size(); }
    const Vector& first() const { return first_; }
    Member member(const Vector& u) const { return family_(u[last()]); }

    State<Scalar> state(const Vector& u) { return {forces_at(u).q, member_.v}; }

    /// The mass-weighted change of the positions in a step, as a fraction of `reach_`.
    Scalar move(const Vector& step) const { return extent(step) / reach_; }

    /// W d, the normal of the hyperplanes orthogonal to a direction d. The diagonal metric W
    /// divides the mass-weighted positions by `reach_`, and the parameter by its span.
    Vector across(Vector direction) const {
        direction.head(last()).array() *= (weights_ / reach_).array().square();
        direction[last()] /= span_ * span_;
        return direction;
    }

    /// The point with these positions and this value of the parameter.
    Vector point(const Vector& q, Scalar value) const {
        Vector u = first_;
        u << equations_.with_positions(first_.head(last()), q), value;
        return u;
    }

    /// The change of u that the stiffness at u resists least, by inverse iteration. Its largest
    /// mass-weighted entry is positive.
    Vector critical_mode(const Vector& u) {
        const Forces<Scalar> forces = forces_at(u);
        const Vector weights = forces.reduced_weights();
        const Elimination<Scalar> springs(equations_.jacobian(forces), weights, weights);
        Vector shape = weights;
        for (Index k = 0; k < shape.size(); ++k) {
            shape[k] *= 2 + sin(Scalar(k * k + 1));
        }
        for (int turn = 0; turn < 4; ++turn) {
            shape = springs.solve(shape.cwiseQuotient(weights.cwiseAbs2()));
            shape /= shape.cwiseQuotient(weights).norm();
        }
        Vector mode = zeros<Scalar>(last() + 1);
        mode.head(last()) = equations_.expanded(forces, shape);
        Scalar largest = 0;
        for (Index k = 0; k < last(); ++k) {
            largest =
                abs(mode[k] * weights_[k]) > 1.001 * abs(largest) ? mode[k] * weights_[k] : largest;
        }
        return largest < 0 ? Vector(-mode) : mode;
    }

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

    Iterate at(const Vector& u) { return {u, forces_at(u)}; }

    Iterate evaluate(Vector u) {
        for (Index k = 0; k < last(); ++k) {
            // A relative test of convergence never passes at a root of zero, so round to zero.
            u[k] = abs(u[k]) * weights_[k] < rounding<Scalar>() * reach_ ? 0 : u[k];
        }
        Forces<Scalar> forces = forces_at(u);
        u.head(last()) = equations_.with_positions(u.head(last()), forces.q);
        if (!all_finite(forces.values.col(0))) {
            fail(forces.breach.empty() ? "a force is not finite" : forces.breach);
        }
        return {std::move(u), std::move(forces)};
    }

    bool is_root(const Iterate& iterate) const {
        return equations_.unbalanced(iterate.forces, rounding<Scalar>()).empty();
    }

    Vector accepted(const Iterate& root, const Vector& /*normal*/) const {
        if (BalanceEquations<Scalar>(equations_).mend(root.x.head(last()))) {
            fail("a contact opens, closes or slips");
        }
        return root.x;
    }

    /// ∂R/∂p is a finite difference, which affects the convergence but not the points found.
    Vector solve(const Iterate& iterate, const Vector& normal, Scalar advance) {
        const Forces<Scalar>& forces = iterate.forces;
        const auto [nudge, there] = nudged(iterate.x, forces);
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
            columns[l] = 1 / arclength(*this, Vector(moves.col(l)));
        }
        for (Index l = 0; l <= count; ++l) {
            const Scalar size = matrix.row(l).transpose().cwiseProduct(columns).norm();
            rows[l] = size > 0 ? 1 / size : 1;
        }
        return product<Scalar>(moves, Elimination<Scalar>(matrix, rows, columns).solve(wanted));
    }

private:
    /// The least and the greatest `reach_`, as multiples of the displacement that is foreseen.
    static constexpr Scalar shortest_reach = 0x1p-24;
    static constexpr Scalar runaway = 1e6;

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
        const Vector slope = unit_tangent(*this, first_, across_parameter(first_));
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
