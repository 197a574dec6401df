#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_solver.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/model/model_description.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <random>
#include <vector>

namespace routh::detail {

/// Solves the complementarity problem of contact and friction by pivoting: finds the contact state
/// in which no contact pulls or penetrates, and no friction leaves its Coulomb cone or drives its
/// slip. Each pivot switches the first violated row (Murty's least-index rule). With friction that
/// can cycle, so later pivots are chosen at random.
template <std::derived_from<ConstraintSolver<>> Solver>
class ContactSearch {
public:
    /// The solver's load and bias must be set. `undecided` marks the one-sided rows that touch and
    /// the first rows of the frictions that may stick. `scale` is the size of the load.
    ContactSearch(Solver& solver, ContactState& contacts, const Flags& undecided, Problem problem,
                  double scale)
        : solver_(&solver), contacts_(&contacts), problem_(problem), tolerance_(1e-12 * scale),
          is_released_(Flags::Constant(undecided.size(), problem == Problem::impact)) {
        for (Index i = 0; i < undecided.size(); ++i) {
            if (undecided[i]) {
                undecided_.push_back(i);
            }
        }
    }

    /// Whether there is such a contact state. If so the solver has its solution.
    bool run() {
        // Solve with the static limits first. Frictions that slip even so get their kinetic limits,
        // and the search is repeated.
        while (search()) {
            if (!release()) {
                return true;
            }
        }
        return false;
    }

private:
    /// Pivots until no row is violated. Returns false if it runs out of rounds.
    bool search() {
        // Always the same sequence, so that a run can be repeated.
        std::minstd_rand random;
        const std::size_t orderly = 8 + 4 * undecided_.size();
        for (std::size_t round = 0; round < 30 * orderly; ++round) {
            const bool is_solved = solve();
            const bool is_shared = is_solved && solver_->share_grips(*contacts_, problem_);
            std::vector<Index> faults = undecided_;
            if (is_solved) {
                std::erase_if(faults, [this](Index row) { return !is_at_fault(row); });
            }
            if (faults.empty()) {
                return is_solved;
            }
            const bool is_orderly = is_solved && round < orderly;
            // Frictions that cannot share a load give way together.
            if (is_orderly && is_shared && is_stuck(faults[0])) {
                std::erase_if(faults, [this](Index row) { return !is_stuck(row); });
                for (const Index row : faults) {
                    flip(row, true, true);
                }
                continue;
            }
            const std::vector<Index>& choices = !is_orderly && round % 4 == 0 ? undecided_ : faults;
            flip(choices[is_orderly ? 0 : random() % choices.size()], is_solved, random() % 2 == 0);
        }
        return false;
    }

    /// Solves in the present contact state. The direction of each friction that begins to slide is
    /// found by damped fixed-point iteration, until the force opposes the slip that results.
    bool solve() {
        solver_->factor(contacts_->holds);
        double stride = 1;
        double before = std::numeric_limits<double>::infinity();
        for (int round = 0; round < 500; ++round) {
            if (!solver_->solve(*contacts_, problem_)) {
                return false;
            }
            double worst = 0;
            for (const Index row : undecided_) {
                if (const FrictionState* const friction = friction_at(row);
                    friction != nullptr && friction->count > 1 && friction->pushes()) {
                    worst = std::max(worst, turn(*friction, stride));
                }
            }
            if (worst < 1e-13) {
                break;
            }
            stride /= worst > before ? 2 : 1;
            before = worst;
        }
        return true;
    }

    /// Turns a friction's direction toward its slip, with the relaxation factor `stride`. Returns
    /// the error that the direction had, roughly as an angle.
    double turn(const FrictionState& friction, double stride) {
        const double size = size_of(friction);
        auto direction = friction.part(contacts_->directions);
        const Eigen::VectorXd slip = slip_of(friction);
        const Eigen::VectorXd across = slip - slip.dot(direction) * direction;
        if (across.norm() <= tolerance_ * size) {
            return 0;
        }
        const double reach =
            std::abs(solver_->limit(friction, friction.grip == Grip::sliding)) * size * size +
            std::abs(slip.dot(direction)) + tolerance_ * size;
        direction = (direction + stride * across / reach).normalized();
        return across.norm() / reach;
    }

    FrictionState* friction_at(Index row) const {
        const auto found =
            std::find_if(contacts_->frictions.begin(), contacts_->frictions.end(),
                         [row](const FrictionState& other) { return other.first == row; });
        return found == contacts_->frictions.end() ? nullptr : &*found;
    }

    bool is_stuck(Index row) const {
        return friction_at(row) != nullptr && friction_at(row)->grip == Grip::stuck;
    }

    double size_of(const FrictionState& friction) const {
        return friction.part(solver_->row_sizes).maxCoeff();
    }

    /// G x + bias in a friction's rows: the slip's acceleration, or its velocity after an impact.
    Eigen::VectorXd slip_of(const FrictionState& friction) const {
        Eigen::VectorXd slip(friction.count);
        for (Index k = 0; k < friction.count; ++k) {
            slip[k] = solver_->response(friction.first + k);
        }
        return slip;
    }

    /// Whether a contact, or the friction that begins at this row, violates its law.
    bool is_at_fault(Index row) const {
        // An active row can have G x + bias ≠ 0 if it is redundant and the others contradict it.
        const double overruled = 1e4 * tolerance_;
        const FrictionState* const friction = friction_at(row);
        if (friction == nullptr) {
            const double size = solver_->row_sizes[row];
            return contacts_->holds[row] ? solver_->multipliers[row] * size < -tolerance_ ||
                                               std::abs(solver_->response(row)) > overruled * size
                                         : solver_->response(row) < -10 * tolerance_ * size;
        }
        if (solver_->is_airborne(*contacts_, *friction)) {
            return friction->grip == Grip::stuck;
        }
        const double size = size_of(*friction);
        if (friction->grip == Grip::stuck) {
            const double limit = solver_->limit(*friction, problem_ == Problem::impact);
            return (friction->part(solver_->multipliers).norm() - limit) * size > tolerance_ ||
                   slip_of(*friction).norm() > overruled * size;
        }
        return slip_of(*friction).dot(friction->part(contacts_->directions)) <
               -10 * tolerance_ * size;
    }

    /// One pivot: opens or closes a contact, or sticks or frees a friction. `coin` picks the
    /// direction of slip where the solution gives none.
    void flip(Index row, bool is_solved, bool coin) {
        FrictionState* const friction = friction_at(row);
        if (friction == nullptr) {
            contacts_->holds[row] = !contacts_->holds[row];
        } else if (friction->grip != Grip::stuck) {
            contacts_->set(*friction, Grip::stuck);
        } else {
            Eigen::VectorXd way = slip_of(*friction);
            if (way.norm() <= 1e4 * tolerance_ * size_of(*friction)) {
                way = -friction->part(solver_->multipliers);
            }
            if (!is_solved || !(way.norm() > 0)) {
                way.setConstant(coin ? 1 : -1);
            }
            friction->part(contacts_->directions) = way.normalized();
            contacts_->set(*friction, is_released_[row] ? Grip::sliding : Grip::straining);
        }
    }

    /// Changes straining frictions to sliding, if the active rows allow slip. Returns whether any
    /// did.
    bool release() {
        bool any = false;
        for (FrictionState& friction : contacts_->frictions) {
            if (friction.grip == Grip::straining && can_slip(friction)) {
                contacts_->set(friction, Grip::sliding);
                is_released_[friction.first] = true;
                any = true;
            }
        }
        return any;
    }

    bool can_slip(const FrictionState& friction) const {
        const Factorisation& factors = solver_->factorisation();
        const double size = size_of(friction);
        Index column = 0;
        for (const Index free : factors.free_coordinates()) {
            const Eigen::VectorXd motion =
                factors.allowed_motions().col(column++) * solver_->weights[free];
            for (Index k = 0; k < friction.count; ++k) {
                if (std::abs(solver_->along(friction.first + k, motion)) > 1e-8 * size) {
                    return true;
                }
            }
        }
        return slip_of(friction).norm() > 1e4 * tolerance_ * size;
    }

    Solver* solver_;
    ContactState* contacts_;
    Problem problem_;
    double tolerance_;
    std::vector<Index> undecided_;
    /// The frictions that slide at their kinetic limit when freed, instead of straining.
    Flags is_released_;
};

} // namespace routh::detail
