#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/constraints/grip_sharing.hpp>
#include <routh/nonlinear/detail/constraints/law_values.hpp>
#include <routh/nonlinear/detail/constraints/manifold.hpp>
#include <routh/nonlinear/detail/constraints/multiplier_coupling.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

/// What the unknown x of `ConstraintSolver` stands for.
enum class Problem {
    /// x is the acceleration.
    motion,
    /// x is a jump of the velocity, and the multipliers are impulses.
    impact,
    /// x is the acceleration that remains at a trial equilibrium or steady motion.
    balance,
};

/// Solves M x = load + Q(λ) + Gᵀλ, with G x + bias = 0 in the active rows (those that hold) and
/// Coulomb's law in those that slide. Where forces depend on multipliers, it applies Newton's
/// method to the fixed point λ_found(λ_given) = λ_given.
template <class... None>
class ConstraintSolver : public Manifold<> {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;

    /// Takes an independent part of another solver's terms, with its load and bias. That one's
    /// multipliers then serve as working memory.
    void extract(ConstraintSolver& from, const SharedLayout& part) {
        ConstraintTerms<>::extract(from, part);
        gather(from.load.data(), part->coordinates, load);
        gather(from.bias.data(), part->rows, bias);
        laws_.borrow(from.multipliers);
    }

    /// After `factor`. Returns false if there is no solution, or if Newton's method is needed and
    /// `may_couple` forbids it.
    bool solve(const ContactState& contacts, Problem problem, bool may_couple = true) {
        is_motion_ = problem == Problem::motion;
        aim(contacts, problem);
        multipliers.setZero(count());
        const bool is_preloaded = contacts.preloads.size() > 0;
        if (is_preloaded) {
            preload(contacts);
        }
        constexpr int most_rounds = 40;
        for (int round = 0; round < most_rounds; ++round) {
            laws_.evaluate(*this, multipliers);
            if (problem == Problem::impact) {
                laws_.drop_steady_part(*layout, round == 0);
            }
            pass(contacts, laws_.data(), is_preloaded ? preloaded_ : load, bias.data(), is_motion_,
                 x, next_);
            if (is_preloaded) {
                next_ += contacts.preloads;
            }
            if (layout->used.empty() || has_settled(round) || !all_finite(next_)) {
                multipliers = next_;
                return true;
            }
            if (round > 0) {
                if (!may_couple || !factor_coupling(contacts)) {
                    return false;
                }
                take_newton_step(contacts);
            }
            multipliers = next_;
        }
        return false;
    }

    /// The number of unknowns of Newton's method in a contact state.
    Index count_coupled(const ContactState& contacts) const {
        return std::count_if(layout->used.begin(), layout->used.end(),
                             [&](Index row) { return exerts_force(contacts, row); });
    }

    /// In place of `solve`, for the accelerations and multipliers that other solvers have found.
    void adopt(const ContactState& contacts) {
        aim(contacts, Problem::motion);
        laws_.evaluate(*this, multipliers);
        sum_forces(contacts, laws_.data(), load);
    }

    /// After `solve`: whether `share_grips` has load to move.
    bool has_grips_to_share(const ContactState& contacts, Problem problem) const {
        return !factorisation().redundant_rows().empty() &&
               std::any_of(contacts.frictions.begin(), contacts.frictions.end(),
                           [&](const FrictionState& friction) {
                               return friction.grip == Grip::stuck && friction.count > 1 &&
                                      friction.part(multipliers).norm() >
                                          limit(friction, problem == Problem::impact);
                           });
    }

    /// After `solve`: moves load from stuck frictions outside their Coulomb cone to redundant ones;
    /// see `GripSharing`. A one-dimensional friction does not need this, since it can be
    /// `Grip::straining` instead. Returns whether there was load to move.
    bool share_grips(const ContactState& contacts, Problem problem) {
        if (!has_grips_to_share(contacts, problem)) {
            return false;
        }
        std::vector<GripSharing<>::Hold> holds;
        for (const FrictionState& friction : contacts.frictions) {
            if (friction.grip == Grip::stuck) {
                holds.push_back({friction, limit(friction, problem == Problem::impact)});
            }
        }
        GripSharing<>(*this, factorisation().self_stresses(), std::move(holds)).share(multipliers);
        return true;
    }

    /// After `solve`: the radius of the Coulomb cone, μ |N| if sliding and μ_s |N| otherwise.
    double limit(const FrictionState& friction, bool is_sliding) const {
        return limit_in(laws_.data(), friction, is_sliding);
    }

    /// The rows whose multipliers are in a friction's normal force.
    const std::vector<Index>& supports_of(const FrictionState& friction) const {
        return layout->frictions[friction.index].supports;
    }

    /// After `solve`: whether a friction has no normal force because all its contacts are open.
    bool is_airborne(const ContactState& contacts, const FrictionState& friction) const {
        const std::vector<Index>& supports = supports_of(friction);
        return !supports.empty() && limit(friction, false) == 0 &&
               std::all_of(supports.begin(), supports.end(), [&](Index row) {
                   return kind(row) == ConstraintKind::one_sided && !contacts.holds[row];
               });
    }

    /// After `solve`: the force that depends on multipliers.
    double coupled_force(Index coordinate) const { return laws_.data()[coordinate]; }

    /// After `solve`: G x + bias.
    double response(Index row) const { return along(row, x) + bias[row]; }

    /// The same in a friction's rows: its slip's acceleration, or its velocity after an impact.
    Vector slip_response(const FrictionState& friction) const {
        Vector slip(friction.count);
        for (Index k = 0; k < friction.count; ++k) {
            slip[k] = response(friction.first + k);
        }
        return slip;
    }

    /// Factorises the Newton matrix I − ∂λ_found/∂λ_given, and returns false if it is singular.
    /// Call it once after `solve` and before `differentiate`.
    bool factor_coupling(const ContactState& contacts) {
        zeros_.setZero(count());
        no_load_.setZero(size());
        coupling_.clear();
        for (const Index j : layout->used) {
            if (exerts_force(contacts, j)) {
                law_changes_.setZero(layout->law_count());
                laws_.add_slopes(*layout, j, 1, law_changes_);
                pass(contacts, law_changes_.data(), no_load_, zeros_.data(), false, trial_,
                     coupling_.add(j));
            }
        }
        return coupling_.factor(row_sizes);
    }

    /// Implicit differentiation: the changes of x and λ for a change of the model's
    /// `whole_residuals`. `total()` is then the change of all forces but the active rows'
    /// reactions.
    void differentiate(const ContactState& contacts, const double* residuals, Vector& x_change,
                       Vector& multiplier_change) {
        const std::vector<Index>& used = layout->used;
        const Index block = layout->law_count();
        const double* const slips = residuals + block + count();
        pass(contacts, residuals, no_load_, residuals + block, false, x_change, multiplier_change,
             slips);
        if (used.empty()) {
            return;
        }
        coupling_.solve(used, multiplier_change, change_);
        next_ = Eigen::Map<const Vector>(residuals, block);
        for (const Index j : used) {
            laws_.add_slopes(*layout, j, change_[j], next_);
        }
        pass(contacts, next_.data(), no_load_, residuals + block, false, x_change,
             multiplier_change, slips);
    }

    const Vector& total() const { return total_; }

    /// The inputs of `solve`.
    Vector load;
    Vector bias;
    /// Its results.
    Vector x;
    Vector multipliers;

private:
    void preload(const ContactState& contacts) {
        preloaded_ = load;
        for (Index i = 0; i < count(); ++i) {
            if (contacts.preloads[i] != 0) {
                add_row(i, contacts.preloads[i], preloaded_);
            }
        }
    }

    /// After `factor_coupling`: turns `next_` from the multipliers found into the next guess.
    void take_newton_step(const ContactState& contacts) {
        next_ -= multipliers;
        coupling_.solve(layout->used, next_, change_);
        next_ = multipliers + change_;
        // The rounding of the step must not give an open contact a force.
        for (const Index i : layout->used) {
            if (!contacts.holds[i] && kind(i) == ConstraintKind::one_sided) {
                next_[i] = contacts.preloads.size() > 0 ? contacts.preloads[i] : 0;
            }
        }
    }

    /// Whether a multiplier is in a force on a coordinate, or in a friction that is at its limit.
    bool exerts_force(const ContactState& contacts, Index row) const {
        const Pattern& pattern = layout->law_slopes;
        for (Index k = pattern.begin(row); k < pattern.end(row); ++k) {
            if (pattern[k] < size() ||
                contacts.frictions[static_cast<std::size_t>(layout->friction_of(pattern[k]))]
                    .pushes()) {
                return true;
            }
        }
        return false;
    }

    double limit_in(const double* laws, const FrictionState& friction, bool is_sliding) const {
        const Index frictions = layout->frictions.count();
        return laws[size() + friction.index + (is_sliding ? 0 : frictions)];
    }

    /// Sets the directions of friction. Each follows its slip but does not reverse with it, so that
    /// the equations stay smooth in the step in which the slip stops.
    void aim(const ContactState& contacts, Problem problem) {
        directions_ = contacts.directions;
        turning_.setZero(std::ssize(contacts.frictions));
        for (const FrictionState& friction : contacts.frictions) {
            if (friction.count > 1 && friction.grip == Grip::sliding &&
                problem != Problem::impact) {
                turning_[friction.index] = friction.steer(speeds, directions_);
            }
        }
    }

    /// One linear solve for x (`result`) and λ (`found`), with the values of the laws held fixed.
    /// `given` is the load and `offsets` the bias.
    void pass(const ContactState& contacts, const double* laws, const Vector& given,
              const double* offsets, bool is_motion, Vector& result, Vector& found,
              const double* slips = nullptr) {
        sum_forces(contacts, laws, given, slips);
        respond(total_, offsets, is_motion, result, found);
        found += rubbing_;
    }

    /// Sets `total_` and `rubbing_`. `slips`, if given, is a change of the slip velocities, which
    /// turns the sliding friction.
    void sum_forces(const ContactState& contacts, const double* laws, const Vector& given,
                    const double* slips = nullptr) {
        total_ = given + Eigen::Map<const Vector>(laws, size());
        rubbing_.setZero(count());
        for (const FrictionState& friction : contacts.frictions) {
            if (!friction.pushes()) {
                continue;
            }
            const auto direction = friction.part(directions_);
            friction.part(rubbing_) =
                -limit_in(laws, friction, friction.grip == Grip::sliding) * direction;
            if (slips != nullptr) {
                const Eigen::Map<const Vector> slip(slips + friction.first, friction.count);
                friction.part(rubbing_) -= limit(friction, true) * turning_[friction.index] *
                                           (slip - direction.dot(slip) * direction);
            }
            for (Index i = friction.first; i < friction.first + friction.count; ++i) {
                add_row(i, rubbing_[i], total_);
            }
        }
    }

    /// Whether the iteration has converged in the multipliers on which forces depend. Each is
    /// judged by its own size. After a Newton step, which is exact for linear laws, the rounding of
    /// all forces is allowed for, and after several that of an ill-conditioned solve.
    bool has_settled(int round) const {
        double scale = 0;
        for (Index j = 0; j < size() && round >= 2; ++j) {
            scale += std::abs(total_[j]) * weights[j];
        }
        for (Index i = 0; i < count() && round >= 2; ++i) {
            scale += std::abs(next_[i]) * row_sizes[i];
        }
        const double share = round < 5 ? rounding<double>() : tolerance::rank;
        const std::vector<Index>& used = layout->used;
        return std::all_of(used.begin(), used.end(), [&](Index i) {
            return std::abs(next_[i] - multipliers[i]) <=
                   share * (std::abs(next_[i]) + scale / row_sizes[i]);
        });
    }

    bool is_motion_ = true;
    LawValues<> laws_;
    Vector directions_;
    /// For each friction, the result of `FrictionState::steer`: ±1/|slip| above its `crawl`.
    Vector turning_;
    /// The multipliers of the frictions that slide or strain: −limit · direction.
    Vector rubbing_;
    Vector total_;
    /// The load and the force of the `preloads`.
    Vector preloaded_;
    MultiplierCoupling<> coupling_;
    Vector law_changes_;
    Vector zeros_;
    Vector no_load_;
    Vector next_;
    Vector change_;
    Vector trial_;
};

} // namespace routh::detail
