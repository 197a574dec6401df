#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/polymorphic.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/dense_factorisation.hpp>
#include <routh/nonlinear/detail/constraints/factorisation.hpp>
#include <routh/nonlinear/detail/constraints/row_scales.hpp>
#include <routh/nonlinear/detail/constraints/split_factorisation.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// The constraint manifold near one state: projects the state onto it, and solves the saddle-point
/// system there.
template <class... None>
class Manifold : public ConstraintTerms<> {
public:
    // As a member's initialiser, it would be instantiated in every program.
    Manifold() : factorisation_(DenseFactorisation<None...>()) {}

    /// Replaces the factorisation that is otherwise chosen by the size.
    void use(Polymorphic<Factorisation> factorisation) {
        factorisation_ = std::move(factorisation);
        is_chosen_ = true;
    }

    const Factorisation& factorisation() const { return *factorisation_; }

    /// Prepares `respond` for the rows that hold.
    void factor(const Flags& holds, Metric metric = Metric::mass) {
        fitting()->factor(*this, holds, metric);
    }

    /// Solves M x = load + Gᵀλ and G x + bias = 0. `is_motion` says that x is the acceleration.
    void respond(const Eigen::VectorXd& load, const double* bias, bool is_motion,
                 Eigen::VectorXd& x, Eigen::VectorXd& multipliers) {
        factorisation_->solve(*this, load, bias, is_motion, x, multipliers);
    }

    /// Projects q onto c = 0 by Newton's method, with steps of least norm and a backtracking line
    /// search. Rows with large pivots go first, since a redundant row has a small nonzero pivot
    /// until the others are met.
    void project_positions(const Flags& holds) {
        chosen_ = holds;
        for (Index i = 0; i < count(); ++i) {
            chosen_[i] = holds[i] && binds_positions(kind(i));
        }
        constexpr int most_rounds = 200;
        double threshold = weak_pivot;
        for (int round = 0; round < most_rounds && !is_within(1); ++round) {
            const double next = fitting()->pick_rows(*this, chosen_, threshold);
            if (!step_toward_gaps(round < most_rounds / 2)) {
                if (next == 0 || is_crossing(holds)) {
                    return;
                }
                threshold = next / 10;
            }
        }
    }

    /// Takes out the velocities that the rows forbid, as a plastic impact would.
    void project_velocities(const Flags& holds, Metric metric = Metric::mass) {
        constexpr int most_rounds = 50;
        none_.setZero(size());
        before_.setConstant(count(), std::numeric_limits<double>::infinity());
        for (int round = 0; round < most_rounds && has_speed_to_lose(holds, round > 0); ++round) {
            factor(holds, metric);
            respond(none_, speeds.data(), false, step_, unused_);
            move(v, v, 1);
        }
    }

    void project(const Flags& holds) {
        project_positions(holds);
        project_velocities(holds);
    }

    /// The same for a state that has only drifted. Near a loss of rank the tangent of the
    /// constraints turns fast, and the velocity is turned with it, so that no energy is lost.
    void correct_drift(const Flags& holds) {
        project_positions(holds);
        drifted_ = v;
        project_velocities(holds);
        if (factorisation_->rank() != Rank::regular && drifted_ != v) {
            restore_energy(holds);
        }
    }

private:
    Polymorphic<Factorisation>& fitting() {
        if (!is_chosen_ && is_small_ != layout->is_small()) {
            is_small_ = !is_small_;
            if (is_small_) {
                factorisation_ = DenseFactorisation<None...>();
            } else {
                factorisation_ = SplitFactorisation<None...>();
            }
        }
        return factorisation_;
    }

    /// Whether each chosen gap is within a multiple of its noise.
    bool is_within(double multiple) const {
        for (Index i = 0; i < count(); ++i) {
            if (chosen_[i] && !(std::abs(gaps[i]) <= multiple * noise(i))) {
                return false;
            }
        }
        return true;
    }

    /// Whether the motion goes straight through a loss of rank, where the gap that is left between
    /// the branches must not be closed.
    bool is_crossing(const Flags& holds) {
        if (!is_within(tolerance::rank / epsilon<double>())) {
            return false;
        }
        factor(holds, Metric::diagonal);
        return factorisation_->rank() == Rank::crossing;
    }

    /// Whether the speed of any row exceeds its rounding, and has fallen since the last call.
    ///
    /// A solve spreads the rounding of its fastest rows through their group. Along a chain whose
    /// motion dies away, each further one would only clear the next 16 decades. So after the first,
    /// that rounding counts too, unless the row is a contact's, which is judged by its own speeds.
    bool has_speed_to_lose(const Flags& holds, bool has_solved) {
        size_speeds(sizes_);
        bool any = false;
        bool has_scales = false;
        for (Index i = 0; i < count(); ++i) {
            if (const double speed = std::abs(speeds[i]);
                holds[i] && speed > 2 * epsilon<double>() * sizes_[i] && speed < before_[i] / 2) {
                before_[i] = speed;
                const bool is_shared = has_solved && !can_yield(i);
                if (is_shared && !std::exchange(has_scales, true)) {
                    scales_.set(*this, holds);
                }
                any = any || !is_shared || speed > 2 * epsilon<double>() * scales_.speeds[i];
            }
        }
        return any;
    }

    /// Sets q or v to from + share · step_, with exactly zero where those cancel, and evaluates.
    void move(Eigen::VectorXd& half, const Eigen::VectorXd& from, double share) {
        for (Index j = 0; j < size(); ++j) {
            const double sum = from[j] + share * step_[j];
            half[j] = std::abs(sum) <= tolerance::solved * std::abs(from[j]) ? 0 : sum;
        }
        evaluate();
    }

    /// In each group, scales the free part of v so that it gains the kinetic energy of the part
    /// that the projection took out.
    void restore_energy(const Flags& holds) {
        drifted_ -= v;
        auto& groups = scales_.groups;
        groups.set(*this, holds);
        factor(holds);
        sizes_.setZero(count());
        start_ = mass_times(v.data());
        const Eigen::VectorXd momenta = mass_times(drifted_.data());
        respond(start_, sizes_.data(), false, step_, unused_);
        Eigen::VectorXd lost = Eigen::VectorXd::Zero(size());
        Eigen::VectorXd free = lost;
        for (Index j = 0; j < size(); ++j) {
            lost[groups.of_coordinate(j)] += drifted_[j] * momenta[j];
            free[groups.of_coordinate(j)] += step_[j] * start_[j];
        }
        for (Index j = 0; j < size(); ++j) {
            const Index group = groups.of_coordinate(j);
            step_[j] *=
                lost[group] < free[group] ? std::sqrt(1 + lost[group] / free[group]) - 1 : 0;
        }
        move(v, v, 1);
    }

    /// The share of `step_` that turns no angle by more than half a radian. A longer step could
    /// land on a root that is whole turns away.
    double trusted_share() {
        const auto angles_at = [this](const Eigen::VectorXd& positions) {
            return dynamics->constraints().angles(
                {positions.data(), v.data(), time, nullptr, dynamics->parameters.data()});
        };
        const std::vector<Measured> before = angles_at(q);
        const std::vector<Measured> after = angles_at(q + step_);
        double share = 1;
        for (std::size_t k = 0; k < before.size(); ++k) {
            share = std::min(share, 0.5 / std::abs(after[k].value - before[k].value));
        }
        return share;
    }

    /// One Newton step on the picked rows. Returns false if they are met, or come no closer.
    bool step_toward_gaps(bool is_careful) {
        const std::vector<Index>& rows = factorisation_->picked_rows();
        sizes_ = row_sizes;
        const auto misfit = [&] {
            double sum = 0;
            for (const Index i : rows) {
                sum += std::abs(gaps[i]) <= noise(i) ? 0 : std::pow(gaps[i] / sizes_[i], 2);
            }
            return sum;
        };
        const double before = misfit();
        if (!(before > 0)) {
            return false;
        }
        bool is_close = true;
        bool is_far = false;
        for (const Index i : rows) {
            is_close = is_close && std::abs(gaps[i]) <= tolerance::solved * extents[i];
            is_far =
                is_far || (lengths[i] > 0 && std::abs(gaps[i]) > tolerance::distinct * lengths[i]);
            // Rounding in one row must not disturb another whose terms are far smaller.
            gaps[i] = std::abs(gaps[i]) <= noise(i) ? 0 : gaps[i];
        }
        factorisation_->closing_step(*this, step_);
        start_ = q;
        constexpr int most_halvings = 30;
        double share = is_far && is_careful ? trusted_share() : 1;
        for (int halvings = 0; halvings < (is_close ? 1 : most_halvings); ++halvings, share /= 2) {
            move(q, start_, share);
            if (misfit() < before * (is_close ? 0.25 : 1 - share / 2)) {
                return true;
            }
        }
        q = start_;
        evaluate();
        return false;
    }

    Polymorphic<Factorisation> factorisation_;
    bool is_chosen_ = false;
    bool is_small_ = true;
    Flags chosen_;
    RowScales<None...> scales_;
    Eigen::VectorXd before_;
    Eigen::VectorXd drifted_;
    Eigen::VectorXd none_;
    Eigen::VectorXd sizes_;
    Eigen::VectorXd start_;
    Eigen::VectorXd step_;
    Eigen::VectorXd unused_;
};

} // namespace routh::detail
