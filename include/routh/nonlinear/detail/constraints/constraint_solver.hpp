#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/nonlinear/detail/constraints/grip_sharing.hpp>
#include <routh/nonlinear/detail/constraints/manifold.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/numerics/echelon.hpp>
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
template <class...>
class ConstraintSolver : public Manifold<> {
public:
    /// After `factor`. Returns false if there is no solution.
    bool solve(const ContactState& contacts, Problem problem) {
        const std::vector<Index>& used = dynamics->constraints().used;
        is_motion_ = problem == Problem::motion;
        aim(contacts, problem);
        multipliers.setZero(count());
        const bool is_preloaded = contacts.preloads.size() > 0;
        if (is_preloaded) {
            preload(contacts);
        }
        constexpr int most_rounds = 40;
        for (int round = 0; round < most_rounds; ++round) {
            evaluate_laws(problem, round == 0);
            pass(contacts, laws_.data(), is_preloaded ? preloaded_ : load, bias.data(), is_motion_,
                 x, next_);
            if (is_preloaded) {
                next_ += contacts.preloads;
            }
            if (used.empty() || has_settled(round) || !all_finite(next_)) {
                multipliers = next_;
                return true;
            }
            if (round > 0) {
                if (!factor_coupling(contacts)) {
                    return false;
                }
                take_newton_step(contacts);
            }
            multipliers = next_;
        }
        return false;
    }

    /// After `solve`: moves load from stuck frictions outside their Coulomb cone to redundant ones;
    /// see `GripSharing`. A one-dimensional friction does not need this, since it can be
    /// `Grip::straining` instead. Returns whether there was load to move.
    bool share_grips(const ContactState& contacts, Problem problem) {
        std::vector<GripSharing<>::Hold> holds;
        bool is_needed = false;
        for (const FrictionState& friction : contacts.frictions) {
            if (friction.grip == Grip::stuck && factorisation().self_stresses().cols() > 0) {
                holds.push_back({friction, limit(friction, problem == Problem::impact)});
                is_needed = is_needed || (friction.count > 1 &&
                                          friction.part(multipliers).norm() > holds.back().limit);
            }
        }
        if (is_needed) {
            GripSharing<>(*this, factorisation().self_stresses(), std::move(holds))
                .share(multipliers);
        }
        return is_needed;
    }

    /// After `solve`: the radius of the Coulomb cone, μ |N| if sliding and μ_s |N| otherwise.
    double limit(const FrictionState& friction, bool is_sliding) const {
        return limit_in(laws_.data(), friction, is_sliding);
    }

    /// The rows whose multipliers are in a friction's normal force.
    const std::vector<Index>& supports_of(const FrictionState& friction) const {
        return dynamics->constraints().supports[static_cast<std::size_t>(friction.index)];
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
    double coupled_force(Index coordinate) const { return laws_[coordinate]; }

    /// After `solve`: G x + bias.
    double response(Index row) const { return along(row, x) + bias[row]; }

    /// The same in a friction's rows: its slip's acceleration, or its velocity after an impact.
    Eigen::VectorXd slip_response(const FrictionState& friction) const {
        Eigen::VectorXd slip(friction.count);
        for (Index k = 0; k < friction.count; ++k) {
            slip[k] = response(friction.first + k);
        }
        return slip;
    }

    /// Factorises the Newton matrix I − ∂λ_found/∂λ_given, and returns false if it is singular.
    /// Call it once after `solve` and before `differentiate`.
    bool factor_coupling(const ContactState& contacts) {
        const Index m = count();
        const std::vector<Index>& used = dynamics->constraints().used;
        const Index block = std::ssize(dynamics->constraints().laws);
        slopes_.setZero(m, m);
        is_used_.setConstant(m, false);
        scales_.setZero(m);
        zeros_.setZero(std::max(m, size()));
        no_load_.setZero(size());
        const double* laws = laws_.data();
        for (const Index j : used) {
            laws += block;
            pass(contacts, laws, no_load_, zeros_.data(), false, trial_, change_);
            for (const Index i : used) {
                slopes_(j, i) = (i == j ? 1 : 0) - change_[i];
            }
            is_used_[j] = true;
            scales_[j] = 1 / row_sizes[j];
        }
        coupling_.start(slopes_, is_used_, scales_, scales_);
        coupling_.reduce();
        return coupling_.waiting().empty();
    }

    /// Implicit differentiation: the changes of x and λ for a change of the model's
    /// `whole_residuals`. `total()` is then the change of all forces but the active rows'
    /// reactions.
    void differentiate(const ContactState& contacts, const double* residuals,
                       Eigen::VectorXd& x_change, Eigen::VectorXd& multiplier_change) {
        const std::vector<Index>& used = dynamics->constraints().used;
        const Index block = std::ssize(dynamics->constraints().laws);
        const double* const slips = residuals + block + count();
        pass(contacts, residuals, no_load_, residuals + block, false, x_change, multiplier_change,
             slips);
        if (used.empty()) {
            return;
        }
        coupling_.solve(1, multiplier_change.data(), nullptr, change_);
        next_ = Eigen::Map<const Eigen::VectorXd>(residuals, block);
        Index start = 0;
        for (const Index j : used) {
            next_ += change_[j] * laws_.segment(start += block, block);
        }
        pass(contacts, next_.data(), no_load_, residuals + block, false, x_change,
             multiplier_change, slips);
    }

    const Eigen::VectorXd& total() const { return total_; }

    /// The inputs of `solve`.
    Eigen::VectorXd load;
    Eigen::VectorXd bias;
    /// Its results.
    Eigen::VectorXd x;
    Eigen::VectorXd multipliers;

private:
    void preload(const ContactState& contacts) {
        preloaded_ = load;
        for (Index i = 0; i < count(); ++i) {
            if (contacts.preloads[i] != 0) {
                preloaded_ += contacts.preloads[i] * gradients.col(i);
            }
        }
    }

    /// After `factor_coupling`: turns `next_` from the multipliers found into the next guess.
    void take_newton_step(const ContactState& contacts) {
        next_ -= multipliers;
        coupling_.solve(1, next_.data(), nullptr, change_);
        next_ = multipliers + change_;
        // The rounding of the step must not give an open contact a force.
        for (const Index i : dynamics->constraints().used) {
            if (!contacts.holds[i] && kind(i) == ConstraintKind::one_sided) {
                next_[i] = contacts.preloads.size() > 0 ? contacts.preloads[i] : 0;
            }
        }
    }

    double limit_in(const double* laws, const FrictionState& friction, bool is_sliding) const {
        const Index frictions = std::ssize(dynamics->constraints().supports);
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

    /// Evaluates `laws_` at the present multipliers. For an impact their values at λ = 0 are
    /// subtracted, since a finite force has no impulse.
    void evaluate_laws(Problem problem, bool is_first) {
        const ConstraintModel& model = dynamics->constraints();
        const Index block = std::ssize(model.laws);
        laws_.setZero(block * (std::ssize(model.used) + 1));
        if (!model.used.empty() || model.has_contacts) {
            std::copy_n(dynamics->run(Outputs::laws, {q.data(), v.data(), time, nullptr, nullptr,
                                                      multipliers.data()}),
                        laws_.size(), laws_.data());
        }
        if (problem == Problem::impact) {
            if (is_first) {
                steady_laws_ = laws_.head(block);
            }
            laws_.head(block) -= steady_laws_;
        }
    }

    /// One linear solve for x (`result`) and λ (`found`), with the values of the laws held fixed.
    /// `given` is the load and `offsets` the bias. `slips`, if given, is a change of the slip
    /// velocities, which turns the sliding friction.
    void pass(const ContactState& contacts, const double* laws, const Eigen::VectorXd& given,
              const double* offsets, bool is_motion, Eigen::VectorXd& result,
              Eigen::VectorXd& found, const double* slips = nullptr) {
        total_ = given + Eigen::Map<const Eigen::VectorXd>(laws, size());
        rubbing_.setZero(count());
        for (const FrictionState& friction : contacts.frictions) {
            if (!friction.pushes()) {
                continue;
            }
            const auto direction = friction.part(directions_);
            friction.part(rubbing_) =
                -limit_in(laws, friction, friction.grip == Grip::sliding) * direction;
            if (slips != nullptr) {
                const Eigen::Map<const Eigen::VectorXd> slip(slips + friction.first,
                                                             friction.count);
                friction.part(rubbing_) -= limit(friction, true) * turning_[friction.index] *
                                           (slip - direction.dot(slip) * direction);
            }
            for (Index i = friction.first; i < friction.first + friction.count; ++i) {
                total_ += rubbing_[i] * gradients.col(i);
            }
        }
        respond(total_, offsets, is_motion, result, found);
        found += rubbing_;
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
        const std::vector<Index>& used = dynamics->constraints().used;
        return std::all_of(used.begin(), used.end(), [&](Index i) {
            return std::abs(next_[i] - multipliers[i]) <=
                   share * (std::abs(next_[i]) + scale / row_sizes[i]);
        });
    }

    bool is_motion_ = true;
    /// The model's `laws_and_slopes`.
    Eigen::VectorXd laws_;
    /// In an impact, the laws at λ = 0.
    Eigen::VectorXd steady_laws_;
    Eigen::VectorXd directions_;
    /// For each friction, the result of `FrictionState::steer`: ±1/|slip| above its `crawl`.
    Eigen::VectorXd turning_;
    /// The multipliers of the frictions that slide or strain: −limit · direction.
    Eigen::VectorXd rubbing_;
    Eigen::VectorXd total_;
    /// The load and the force of the `preloads`.
    Eigen::VectorXd preloaded_;
    /// I − ∂λ_found/∂λ_given, transposed, and its factors.
    Eigen::MatrixXd slopes_;
    Echelon<> coupling_;
    Flags is_used_;
    Eigen::VectorXd scales_;
    Eigen::VectorXd zeros_;
    Eigen::VectorXd no_load_;
    Eigen::VectorXd next_;
    Eigen::VectorXd change_;
    Eigen::VectorXd trial_;
};

} // namespace routh::detail
