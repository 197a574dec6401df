#pragma once

#include <routh/core/error.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/row_scales.hpp>
#include <routh/nonlinear/detail/model/parts.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <string>

namespace routh::detail {

/// Tests whether a state obeys its constraints.
template <class...>
class Breaches {
public:
    /// `share` is the relative residual allowed. `duration` is that of the motion that starts here,
    /// or zero if there is none.
    Breaches(const ConstraintTerms<>& terms, double share, double duration = 0)
        : terms_(&terms), share_(share), duration_(duration) {}

    /// Describes the first residual that is too large, among the gaps of the rows in `no_gap` and
    /// the speeds of those in `no_speed`. Empty if there is none.
    std::string first(const Flags& no_gap, const Flags& no_speed) {
        const ConstraintTerms<>& terms = *terms_;
        scales_.set(terms, no_gap);
        terms.size_speeds(speeds_);
        slope_sums_.setZero(terms.count());
        terms.for_slopes(
            [this](Index i, Index, double slope) { slope_sums_[i] += std::abs(slope); });
        farthest_ = terms.q.template lpNorm<Eigen::Infinity>();
        fastest_ = terms.v.template lpNorm<Eigen::Infinity>();
        for (Index i = 0; i < terms.count(); ++i) {
            if (no_gap[i] &&
                (!(std::abs(terms.gaps[i]) <= allowed_gap(i)) || !is_finite(terms.gaps[i]))) {
                return is_finite(terms.extents[i]) || !is_finite(terms.gaps[i])
                           ? text("for ", terms.part_of(i), ", constraint ", i,
                                  " has the residual ", terms.gaps[i], terms.remark_on(i))
                           : text("for ", terms.part_of(i), ", constraint ", i,
                                  " has no slope, as a rod of no length has none");
            }
        }
        for (Index i = 0; i < terms.count(); ++i) {
            if (no_speed[i] && !(std::abs(terms.speeds[i]) <= allowed_speed(i))) {
                return text("for ", terms.part_of(i),
                            binds_positions(terms.kind(i)) ? ", the rate of constraint "
                                                           : ", constraint ",
                            i, " has the residual ", terms.speeds[i]);
            }
        }
        return {};
    }

    /// The same for the two-sided constraints, and the gaps that are negative.
    std::string first() {
        const Flags two_sided = terms_->two_sided();
        Flags closed = two_sided;
        for (Index i = 0; i < terms_->count(); ++i) {
            closed[i] = closed[i] || !(terms_->gaps[i] >= 0);
        }
        return first(closed, two_sided);
    }

private:
    /// The share is of the terms of c. Far from the origin those are large, so it is limited by
    /// what does not depend on the origin: the constraint's own length, or how far the motion may
    /// go.
    double allowed_gap(Index row) const {
        const double reach =
            (scales_.speeds[row] + scales_.accelerations[row] * duration_) * duration_;
        const double own = std::max(std::max(tolerance::distinct, share_) * terms_->lengths[row],
                                    tolerance::negligible * reach);
        const double typed = share_ * terms_->extents[row];
        return (own > 0 ? std::min(own, typed) : typed) + tolerance::solved * scales_.gaps[row] +
               rounding<double>() * (reach + slope_sums_[row] * farthest_);
    }

    double allowed_speed(Index row) const {
        return share_ * speeds_[row] + tolerance::solved * scales_.speeds[row] +
               rounding<double>() *
                   (scales_.accelerations[row] * duration_ +
                    std::abs(terms_->time * terms_->biases[row]) + slope_sums_[row] * fastest_);
    }

    const ConstraintTerms<>* terms_;
    double share_;
    double duration_;
    RowScales<> scales_;
    /// The sizes of the terms of each s.
    Eigen::VectorXd speeds_;
    /// Σ |G_ij| of each row, and the largest |q_j| and |v_j|. A user may have computed a zero along
    /// with the state's other entries, as r sin π is with r cos π, and a row then has the rounding
    /// of these products.
    Eigen::VectorXd slope_sums_;
    double farthest_ = 0;
    double fastest_ = 0;
};

} // namespace routh::detail
