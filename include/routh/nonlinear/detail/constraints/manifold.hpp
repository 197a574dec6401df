#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/detail/polymorphic.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/dense_factorisation.hpp>
#include <routh/nonlinear/detail/constraints/factorisation.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace routh::detail {

/// The constraint manifold near one state: projects the state onto it, and solves the saddle-point
/// system there.
class Manifold : public ConstraintTerms {
public:
    /// Replaces the default `DenseFactorisation`.
    void use(Polymorphic<Factorisation> factorisation) {
        factorisation_ = std::move(factorisation);
    }

    const Factorisation& factorisation() const { return *factorisation_; }

    /// Prepares `respond` for the rows that hold.
    void factor(const Flags& holds, Metric metric = Metric::mass) {
        factorisation_->factor(*this, holds, metric);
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
        double threshold = weak_pivot;
        for (int round = 0; round < 100 && !is_met(); ++round) {
            const double next = factorisation_->pick_rows(*this, chosen_, threshold);
            if (!step_toward_gaps()) {
                if (next == 0) {
                    return;
                }
                threshold = next / 10;
            }
        }
    }

    /// Takes out the velocities that the rows forbid, as a plastic impact would.
    void project_velocities(const Flags& holds, Metric metric = Metric::mass) {
        none_.setZero(size());
        double before = std::numeric_limits<double>::infinity();
        for (int round = 0; round < 50; ++round) {
            double worst = 0;
            for (Index i = 0; i < count(); ++i) {
                worst = holds[i] ? std::max(worst, std::abs(speeds[i]) / row_sizes[i]) : worst;
            }
            if (worst <= 2 * epsilon<double>() * speed_scale() || !(worst < 0.9 * before)) {
                return;
            }
            before = worst;
            factor(holds, metric);
            respond(none_, speeds.data(), false, step_, unused_);
            for (Index j = 0; j < size(); ++j) {
                // A velocity that cancels to rounding is made exactly zero.
                v[j] = std::abs(v[j] + step_[j]) <= 1e-13 * std::abs(v[j]) ? 0 : v[j] + step_[j];
            }
            evaluate();
        }
    }

    void project(const Flags& holds) {
        project_positions(holds);
        project_velocities(holds);
    }

private:
    bool is_met() const {
        for (Index i = 0; i < count(); ++i) {
            if (chosen_[i] && !(std::abs(gaps[i]) <= noise(i))) {
                return false;
            }
        }
        return true;
    }

    /// One Newton step on the picked rows. Returns false if they are met, or come no closer.
    bool step_toward_gaps() {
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
        const bool is_close = std::all_of(rows.begin(), rows.end(), [this](Index i) {
            return std::abs(gaps[i]) < 1e4 * noise(i);
        });
        factorisation_->closing_step(*this, step_);
        start_ = q;
        for (int halvings = 0; halvings < (is_close ? 1 : 30); ++halvings) {
            q = start_ + std::ldexp(1.0, -halvings) * step_;
            evaluate();
            if (misfit() < before * (is_close ? 0.25 : 1 - std::ldexp(0.5, -halvings))) {
                return true;
            }
        }
        q = start_;
        evaluate();
        return false;
    }

    Polymorphic<Factorisation> factorisation_ = DenseFactorisation();
    Flags chosen_;
    Eigen::VectorXd none_;
    Eigen::VectorXd sizes_;
    Eigen::VectorXd start_;
    Eigen::VectorXd step_;
    Eigen::VectorXd unused_;
};

} // namespace routh::detail
