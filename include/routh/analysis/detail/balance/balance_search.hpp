#pragma once

#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>
#include <routh/numerics/newton.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace routh::detail {

/// How a search for a balance chooses its steps.
enum class Tactic {
    /// Damped Newton: steps are halved until the equations are nearly linear over them, which keeps
    /// to the equilibrium in whose basin the guess lies.
    careful,
    /// Full Newton steps, which cut across a stiff, curved valley where damped ones would be tiny.
    bold,
    /// A line search along the force first, for a guess on the outer slope of a potential well.
    downhill,
};

/// Newton's method for a balance. Where it stalls, as on a slack spring, a line search along the
/// residual force takes over. It moves one group of coupled coordinates, so that no other body has
/// a share in its norms and step lengths.
template <Real Scalar>
class BalanceSearch {
public:
    using Vector = Column<Scalar>;

    /// The unknowns, and the forces there.
    struct Iterate {
        Vector x;
        Forces<Scalar> forces;
    };

    BalanceSearch(const BalanceEquations<Scalar>& equations, Tactic tactic, Index group,
                  const Vector& start)
        : equations_(&equations), tactic_(tactic), group_(group), at_(evaluate(start)),
          weights_(start), reach_(in_group(start)) {
        for (Index k = 0; k < start.size(); ++k) {
            weights_[k] = at_.forces.weight(equations.coordinate(k));
        }
        at_.x = equations.with_positions(at_.x, at_.forces.q);
    }

    /// Whether a balance was found. Either way `unknowns` is where the search ended.
    bool run() {
        int steps_left = most_steps;
        for (int slides = 0; !newton(*this, at_, steps_left); ++slides) {
            // At a multiple root the stiffness may be lost in rounding just before the force is.
            if (may_go_on(at_) && is_balanced(at_.forces, 2 * rounding<Scalar>())) {
                break;
            }
            if (steps_left == 0 || !may_go_on(at_) || slides == most_slides || !slide()) {
                return false;
            }
        }
        if (has_moved_ && !has_snapped_) {
            polish();
        }
        return true;
    }

    const Vector& unknowns() const { return at_.x; }

    // The next four members model the concept `NewtonProblem`.
    Iterate evaluate(const Vector& z) const {
        return {z, equations_->forces(z, equations_->time())};
    }

    bool is_root(const Iterate& at) const { return may_go_on(at) && is_balanced(at.forces); }

    std::optional<Vector> correction(const Iterate& at) {
        if (!may_go_on(at) || (tactic_ == Tactic::downhill && !has_moved_)) {
            return std::nullopt;
        }
        Vector step = whole_step(at);
        return is_lost_in_rounding(at.x, step, 1) ? std::nullopt : std::optional(std::move(step));
    }

    /// A damped step must pass the natural monotonicity test: the Newton correction for the error
    /// of the forces' linear prediction may be at most 0.45 of the step taken.
    Judgement judge(const Iterate& at, const Vector& step, Scalar share, Iterate& trial) {
        if (is_lost_in_rounding(at.x, step, share)) {
            return Judgement::give_up;
        }
        const auto is_straight = [&](Scalar part, const Iterate& there) {
            const Vector bend = moved(residual(there.forces), part - 1, residual(at.forces));
            return all_finite(bend) && length(solve(at.forces, bend)) <= 0.45 * part * length(step);
        };
        // A long step may pass by chance, as by a whole period of an angle, so points on the way
        // are tested too.
        const auto is_straight_at = [&](Scalar part) {
            return is_straight(part, evaluate(moved(at.x, part, step)));
        };
        const bool is_taken = tactic_ == Tactic::bold
                                  ? all_finite(residual(trial.forces))
                                  : is_balanced(trial.forces) || (is_straight(share, trial) &&
                                                                  is_straight_at(0.382 * share) &&
                                                                  is_straight_at(0.146 * share));
        if (is_taken) {
            arrive(at, trial, share == 1);
        }
        return is_taken ? Judgement::take : Judgement::halve;
    }

private:
    /// Limits on the work, far above what a search that succeeds needs. At a root of order p each
    /// step gains only the factor 1 − 1/p.
    static constexpr int most_steps = 300;
    static constexpr int most_slides = 20;
    static constexpr int most_growing_steps = 30;

    /// Zeroes the entries of the other groups.
    [[gnu::noinline]] Vector in_group(Vector z) const {
        for (Index k = 0; k < z.size(); ++k) {
            z[k] = equations_->group_of(equations_->coordinate(k)) == group_ ? z[k] : 0;
        }
        return z;
    }

    Vector residual(const Forces<Scalar>& forces) const {
        return in_group(equations_->residual(forces));
    }

    bool is_balanced(const Forces<Scalar>& forces, Scalar share = rounding<Scalar>()) const {
        const std::vector<Index> left = equations_->unbalanced(forces, share);
        return std::none_of(left.begin(), left.end(),
                            [this](Index i) { return equations_->group_of(i) == group_; });
    }

    bool may_go_on(const Iterate& at) const {
        return growing_steps_ < most_growing_steps && all_finite(residual(at.forces));
    }

    /// The mass-weighted norm √(Σ M_ii step_i²).
    Scalar length(const Vector& step) const {
        Scalar sum = 0;
        for (Index k = 0; k < step.size(); ++k) {
            sum = hypot(sum, step[k] / weights_[k]);
        }
        return sum;
    }

    /// Whether a share of a step changes the unknowns that it moves by no more than their rounding.
    bool is_lost_in_rounding(const Vector& z, const Vector& step, Scalar share) const {
        Vector change = step;
        Vector moving = z;
        for (Index k = 0; k < z.size(); ++k) {
            change[k] = (z[k] + share * step[k]) - z[k];
            moving[k] = step[k] == 0 ? 0 : z[k];
        }
        return !(length(change) > 4 * epsilon<Scalar>() * length(moving));
    }

    /// Accepts a step: updates the record of progress, puts the end on the constraints, and tries
    /// `snap_to_zero`.
    void arrive(const Iterate& from, Iterate& to, bool is_whole_step = false) {
        for (Index k = 0; k < reach_.size(); ++k) {
            reach_[k] = std::max(abs(reach_[k]), abs(to.x[k]));
        }
        reach_ = in_group(reach_);
        // Many full steps in a row that do not shrink mean divergence.
        const Scalar stride = length(in_group(moved(to.x, -1, from.x)));
        growing_steps_ = is_whole_step && stride > 0.97 * last_stride_ ? growing_steps_ + 1 : 0;
        last_stride_ = stride;
        has_moved_ = true;
        to.x = equations_->with_positions(to.x, to.forces.q);
        snap_to_zero(to);
    }

    /// One more step takes out the error that the test of convergence allows.
    void polish() {
        if (Iterate trial = evaluate(moved(at_.x, 1, whole_step(at_))); is_balanced(trial.forces)) {
            arrive(at_, trial);
            at_ = std::move(trial);
        }
    }

    Elimination<Scalar> factorised(const Forces<Scalar>& forces) const {
        Dense<Scalar> jacobian = equations_->jacobian(forces);
        for (Index i = 0; i < jacobian.size(); ++i) {
            jacobian(i) = is_finite(jacobian(i)) ? jacobian(i) : 0;
        }
        Vector weights(jacobian.cols());
        for (Index k = 0, l = 0; l < weights.size(); ++k) {
            if (equations_->coordinate(k) == forces.free[static_cast<std::size_t>(l)]) {
                weights[l++] = weights_[k];
            }
        }
        return {jacobian, weights, weights};
    }

    /// −J⁻¹ R. It leaves the factors of J for `solve`.
    Vector whole_step(const Iterate& at) {
        factors_.emplace(factorised(at.forces));
        return moved(zeros<Scalar>(at.x.size()), -1, solve(at.forces, residual(at.forces)));
    }

    /// J⁻¹ force, with the factors of the Jacobian at `forces`.
    Vector solve(const Forces<Scalar>& forces, const Vector& force) const {
        return equations_->expanded(forces, factors_->solve(equations_->reduced(forces, force)));
    }

    /// A line search along the residual force, scaled by 1/M_ii: growing steps bracket the point at
    /// which its component along the line changes sign, and bisection refines it.
    bool slide() {
        Vector direction = residual(at_.forces);
        Index leader = 0;
        for (Index k = 0; k < direction.size(); ++k) {
            direction[k] *= weights_[k] * weights_[k];
            leader = abs(direction[k]) > abs(direction[leader]) ? k : leader;
        }
        const Scalar largest = abs(direction[leader]);
        for (Index k = 0; k < direction.size(); ++k) {
            direction[k] /= largest;
        }
        const auto still_pushes = [&](Scalar distance) {
            return dot(residual(evaluate(moved(at_.x, distance, direction)).forces), direction) > 0;
        };
        // Nothing gives this search a scale, so it covers those of any units, from the first
        // distance that changes the positions.
        constexpr Scalar shortest = 1e-30;
        constexpr Scalar longest = 1e15;
        constexpr Scalar growth = 1.3;
        Scalar near = 0;
        Scalar far = std::max(tolerance::solved * abs(at_.x[leader]), shortest);
        while (still_pushes(far)) {
            near = far;
            far *= growth;
            if (far > longest) {
                return false;
            }
        }
        for (int halvings = 0; halvings < std::numeric_limits<Scalar>::digits; ++halvings) {
            const Scalar middle = (near + far) / 2;
            (still_pushes(middle) ? near : far) = middle;
        }
        Iterate end = evaluate(moved(at_.x, far, direction));
        arrive(at_, end);
        at_ = std::move(end);
        return true;
    }

    /// Sets negligible unknowns to exactly zero, if that is a balance. A relative test of
    /// convergence would never pass at a root of zero.
    void snap_to_zero(Iterate& at) {
        const Scalar tiny = tolerance::solved * length(reach_);
        Vector z = at.x;
        bool has_changed = false;
        for (Index k = 0; k < z.size(); ++k) {
            if (z[k] != 0 && reach_[k] != 0 && abs(z[k] / weights_[k]) <= tiny) {
                z[k] = 0;
                has_changed = true;
            }
        }
        if (!has_changed) {
            return;
        }
        if (Iterate snapped = evaluate(z); is_balanced(snapped.forces)) {
            at = {equations_->with_positions(z, snapped.forces.q), std::move(snapped.forces)};
            has_snapped_ = true;
            growing_steps_ = 0;
        }
    }

    const BalanceEquations<Scalar>* equations_;
    Tactic tactic_;
    Index group_;
    Iterate at_;
    std::optional<Elimination<Scalar>> factors_;
    bool has_moved_ = false;
    bool has_snapped_ = false;
    /// 1/√M_ii.
    Vector weights_;
    /// The largest that each unknown has been.
    Vector reach_;
    Scalar last_stride_ = 0;
    int growing_steps_ = 0;
};

/// Tries the tactics in turn on one group. Moves z to the first balance found and returns true, or
/// else to the point at which the first tactic ended.
template <Real Scalar>
bool balance_group(const BalanceEquations<Scalar>& equations, std::initializer_list<Tactic> tactics,
                   Index group, Column<Scalar>& z) {
    const Column<Scalar> start = z;
    for (const Tactic tactic : tactics) {
        BalanceSearch<Scalar> search(equations, tactic, group, start);
        const bool is_found = search.run();
        if (is_found || tactic == *tactics.begin()) {
            z = search.unknowns();
        }
        if (is_found) {
            return true;
        }
    }
    return false;
}

/// Searches each group of coupled coordinates that is out of balance. Returns whether all have
/// found one, and where the searches ended.
template <Real Scalar>
std::pair<bool, Column<Scalar>> search_for_balance(const BalanceEquations<Scalar>& equations,
                                                   std::initializer_list<Tactic> tactics) {
    const Forces<Scalar> first = equations.forces(equations.start(), equations.time());
    Column<Scalar> z = equations.with_positions(equations.start(), first.q);
    std::vector<Index> searched;
    bool is_found = true;
    for (const Index i : equations.unbalanced(first, rounding<Scalar>())) {
        if (const Index group = equations.group_of(i);
            std::count(searched.begin(), searched.end(), group) == 0) {
            searched.push_back(group);
            is_found = balance_group(equations, tactics, group, z) && is_found;
        }
    }
    return {is_found, z};
}

/// An active-set loop around `search_for_balance`: changes which contacts are closed and which
/// stick until they agree with the balance.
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
