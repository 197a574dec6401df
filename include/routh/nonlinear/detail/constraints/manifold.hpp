#pragma once

#include <routh/core/detail/checks.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/allowed_motions.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/numerics/echelon.hpp>
#include <routh/nonlinear/detail/model/model.hpp>
#include <routh/nonlinear/detail/constraints/redundancy.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace routh::detail {

/// The states that some constraints allow, near one state: moves it onto them, and gives the
/// response to a force there.
class Manifold : public ConstraintTerms {
public:
    /// Below this a pivot may belong to a redundant row that is off its constraint, or to a
    /// position at which the rows lose rank.
    static constexpr double weak_pivot = 0.02;

    /// Prepares `respond` for the rows that hold.
    void factor(const Flags& holds, Metric metric = Metric::mass) {
        rows_.start(gradients, holds, row_sizes, weights);
        rows_.reduce(weak_pivot);
        is_delicate_ = !rows_.waiting().empty();
        is_singular_ = is_delicate_ && take_limits();
        rows_.reduce();
        motions_.set(*this, is_singular_ ? limits_ : rows_, metric);
        redundancy_.set(*this, rows_);
    }

    /// Whether the factors are only to be trusted at a state that has been projected.
    bool is_delicate() const { return is_delicate_; }
    /// Whether the motion is passing a position at which the rows lose rank.
    bool is_singular() const { return is_singular_; }
    const Echelon& rows() const { return rows_; }
    const Redundancy& redundancy() const { return redundancy_; }
    const AllowedMotions& motions() const { return motions_; }

    /// Solves M x = load + Gᵀλ and G x + bias = 0. `is_motion` says that x is the acceleration.
    void respond(const Eigen::VectorXd& load, const double* bias, bool is_motion,
                 Eigen::VectorXd& x, Eigen::VectorXd& multipliers) {
        (is_singular_ ? limits_ : rows_).solve(-1, bias, is_motion ? jerks_.data() : nullptr, x);
        motions_.complete(*this, load, x);
        rows_.solve_transposed(motions_.reaction(), multipliers);
        redundancy_.minimise(multipliers);
    }

    /// Newton's method for the nearest positions with no gaps. Strong rows go first, since a
    /// redundant row looks weakly independent until they are met. A distant start takes steps that
    /// are shortened until the gaps shrink.
    void project_positions(const Flags& holds) {
        chosen_ = holds;
        for (Index i = 0; i < count(); ++i) {
            chosen_[i] = holds[i] && binds_positions(kind(i));
        }
        none_.setZero(size());
        double threshold = weak_pivot;
        for (int round = 0; round < 100 && !is_met(); ++round) {
            rows_.start(gradients, chosen_, row_sizes, weights);
            const double next = rows_.reduce(threshold);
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
                // What has been stopped is at rest exactly.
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

    /// Returns false if the solved rows are met, or come no closer.
    bool step_toward_gaps() {
        sizes_ = row_sizes;
        const auto misfit = [this] {
            double sum = 0;
            for (const Index i : rows_.solved()) {
                sum += std::abs(gaps[i]) <= noise(i) ? 0 : std::pow(gaps[i] / sizes_[i], 2);
            }
            return sum;
        };
        const double before = misfit();
        if (!(before > 0)) {
            return false;
        }
        const bool is_close =
            std::all_of(rows_.solved().begin(), rows_.solved().end(),
                        [this](Index i) { return std::abs(gaps[i]) < 1e4 * noise(i); });
        motions_.set(*this, rows_, Metric::diagonal);
        rows_.solve(-1, gaps.data(), nullptr, step_);
        motions_.complete(*this, none_, step_);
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

    /// Close to a position at which a combination uᵀG of the rows vanishes, it gives the
    /// acceleration as a quotient of two roundings. By L'Hôpital's rule its derivative along the
    /// motion stands in, which also keeps the motion on its branch. Returns whether one does.
    bool take_limits() {
        none_.setZero(size());
        const double* const outputs =
            dynamics->run(Model::Outputs::jerks, {q.data(), v.data(), time, none_.data()});
        jerks_.assign(outputs, outputs + count() * (size() + 1));
        limits_ = rows_;
        exchanged_.clear();
        for (const Index row : rows_.waiting()) {
            const double turning = combine_slopes(row);
            if (!(turning > 0)) {
                continue;
            }
            limits_.exchange(row, step_, turning);
            const double growth = limits_.remainder(row);
            const double angle = rows_.remainder(row) / growth;
            // The speed must carry the motion through, whatever the forces do meanwhile.
            if (growth > 1e-2 && angle < 1e-4 &&
                angle / turning * force_scale(none_) < 1e-2 * speed_scale()) {
                exchanged_.push_back(row);
            } else {
                limits_.copy_row(row, rows_);
            }
        }
        if (exchanged_.empty()) {
            return false;
        }
        limits_.reduce(1e-2);
        for (const Index row : exchanged_) {
            limits_.drop(row);
        }
        limits_.reduce();
        return true;
    }

    /// Writes Jᵀu for a waiting row to `step_`, and returns how fast the rows in it turn, in 1/s.
    double combine_slopes(Index row) {
        step_.setZero(size());
        double turning = 0;
        for (Index i = 0; i < count(); ++i) {
            double square = 0;
            for (Index j = 0; j < size() && rows_.share(row, i) != 0 && !is_void(i); ++j) {
                const double slope =
                    rows_.share(row, i) * jerks_[static_cast<std::size_t>(count() * (j + 1) + i)];
                step_[j] += slope;
                square += std::pow(slope * weights[j], 2);
            }
            turning += std::sqrt(square);
        }
        return turning;
    }

    Echelon rows_;
    /// The same with the vanishing rows exchanged.
    Echelon limits_;
    AllowedMotions motions_;
    Redundancy redundancy_;
    bool is_delicate_ = false;
    bool is_singular_ = false;
    std::vector<double> jerks_;
    std::vector<Index> exchanged_;
    Flags chosen_;
    Eigen::VectorXd none_;
    Eigen::VectorXd sizes_;
    Eigen::VectorXd start_;
    Eigen::VectorXd step_;
    Eigen::VectorXd unused_;
};

} // namespace routh::detail
