#pragma once

#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/factorisation.hpp>
#include <routh/numerics/pattern.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <cmath>

namespace routh::detail {

/// Tells how the motion meets a loss of rank, at which a combination uᵀG of the rows vanishes. The
/// `rows` of its members are an `Echelon` or `SparseRows`, which give u for a weak row.
template <class... None>
class RankLoss {
public:
    void begin(const ConstraintTerms<None...>& terms) {
        terms.write_jerks(jerks_);
        terms.size_speeds(speeds_);
        slopes_ = terms.force.cwiseProduct(terms.weights.cwiseAbs2());
        terms.size_products(slopes_, accelerations_);
    }

    /// b₃, and then the entries of J, from `ConstraintModel::jerks`.
    const double* jerks() const { return jerks_.data(); }

    /// Sets `slopes` to Jᵀu. Returns how fast the combined rows turn, in 1/s.
    template <class Rows>
    double combine(const ConstraintTerms<None...>& terms, const Rows& rows, Index row) {
        const Pattern& reach = terms.layout->reach;
        slopes_.setZero(terms.size());
        double turning = 0;
        for (Index i = 0; i < terms.count(); ++i) {
            const double share = rows.share(row, i);
            double square = 0;
            for (Index k = reach.begin(i); k < reach.end(i) && share != 0; ++k) {
                const double slope = share * jerks_[terms.count() + k];
                slopes_[reach[k]] += slope;
                square += std::pow(slope * terms.weights[reach[k]], 2);
            }
            turning += std::sqrt(square);
        }
        return turning;
    }

    const Eigen::VectorXd& slopes() const { return slopes_; }

    /// `growth` is the weighted length of what the solved rows leave of `slopes` / `turning`.
    template <class Rows>
    Rank judge(const ConstraintTerms<None...>& terms, const Rows& rows, Index row, double turning,
               double growth) const {
        if (!(growth > weak_pivot / 2)) {
            return Rank::weak;
        }
        double rate = 0;
        double bias = 0;
        double speed = 0;
        double breach = 0;
        double acceleration = 0;
        for (Index i = 0; i < terms.count(); ++i) {
            if (const double share = rows.share(row, i); share != 0) {
                // A contact or a friction gives way under the forces near a loss of rank.
                if (terms.can_yield(i) && std::abs(share) * terms.row_sizes[i] > weak_pivot) {
                    return Rank::weak;
                }
                rate += share * terms.speeds[i];
                bias += share * terms.biases[i];
                breach += std::abs(share * terms.speeds[i]);
                speed += std::abs(share) * speeds_[i];
                acceleration += std::abs(share) * (accelerations_[i] + std::abs(terms.biases[i]));
            }
        }
        // A row that is redundant on its constraints grows too, at a velocity that leaves them.
        if (rows.remainder(row) <= tolerance::rank && breach > tolerance::negligible * speed) {
            return Rank::weak;
        }
        // The angles of the velocity from the branch, on which uᵀb vanishes, and from the tangent
        // of the constraints. In a bend it follows that tangent.
        const double off_branch = 3 * std::abs(bias) / (turning * growth * speed);
        const double off_tangent = std::abs(rate) / (rows.remainder(row) * speed);
        if (off_branch > straight && off_tangent < off_branch / 4) {
            return Rank::bending;
        }
        // The motion must pass before the forces change its speed appreciably.
        const double distance = rows.remainder(row) / growth;
        return distance < crossing_zone && distance / turning * acceleration < speed / 100
                   ? Rank::crossing
                   : Rank::weak;
    }

private:
    /// A motion that comes this near a loss of rank, in rad, may go straight through it.
    static constexpr double crossing_zone = 1e-4;
    /// It does unless it has by then turned off its branch by this angle. Branches that miss each
    /// other by less than straight · crossing_zone² are thus taken to cross.
    static constexpr double straight = 1e-3;

    Eigen::VectorXd jerks_;
    /// The sizes of the terms of each s and s'.
    Eigen::VectorXd speeds_;
    Eigen::VectorXd accelerations_;
    Eigen::VectorXd slopes_;
};

} // namespace routh::detail
