#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/nonlinear/detail/constraints/constraint_terms.hpp>
#include <routh/nonlinear/detail/constraints/contact_state.hpp>
#include <routh/numerics/packed_ldlt.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace routh::detail {

/// Distributes a statically indeterminate load among stuck frictions, such as a table's feet, so
/// that each stays in its Coulomb cone if that is possible. A damped Newton method minimises the
/// convex Σ max(0, |λ_k| − limit_k)², scaled by the row sizes, over the states of self-stress. Any
/// excess that remains points along the motion by which the body gives way.
template <class... None>
class GripSharing {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;
    using Matrix = Deferred<Eigen::MatrixXd, None...>;

    /// A stuck friction and the radius of its Coulomb cone.
    struct Hold {
        FrictionState friction;
        double limit;
    };

    /// The columns of `spare` are the states of self-stress, Gᵀλ = 0. Only those combinations are
    /// used that change no contact force and no multiplier on which a force or a limit depends.
    GripSharing(const ConstraintTerms<None...>& terms, const Matrix& spare, std::vector<Hold> holds)
        : terms_(&terms), holds_(std::move(holds)) {
        for (Index k = 0; k < spare.cols(); ++k) {
            sets_.emplace_back(spare.col(k) / spare.col(k).cwiseProduct(terms.row_sizes).norm());
        }
        for (Index row = 0; row < terms.count(); ++row) {
            if (terms.kind(row) == ConstraintKind::one_sided || terms.layout->is_used(row)) {
                leave_alone(row);
            }
        }
    }

    void share(Vector& multipliers) {
        double scale = 0;
        for (const Hold& hold : holds_) {
            const double force = hold.friction.part(multipliers).norm();
            scale += force > hold.limit ? force * size_of(hold) : 0;
        }
        double excess = excess_of(multipliers);
        constexpr int most_rounds = 100;
        for (int round = 0;
             round < most_rounds && excess > rounding<double>() * scale && !sets_.empty();
             ++round) {
            // Levenberg's damping, which vanishes with the excess.
            Vector step = newton_step(multipliers, excess / scale / 1000 + 4 * epsilon<double>());
            int halvings = 0;
            for (; halvings < 30 && !(excess_of(multipliers + step) < excess); ++halvings) {
                step /= 2;
            }
            if (halvings == 30) {
                return;
            }
            multipliers += step;
            const double before = std::exchange(excess, excess_of(multipliers));
            if (before - excess < epsilon<double>() * scale) {
                return;
            }
        }
    }

private:
    /// Restricts the states of self-stress to those that are zero in a row, by one elimination
    /// step.
    void leave_alone(Index row) {
        const auto pivot = std::max_element(sets_.begin(), sets_.end(), [row](auto& a, auto& b) {
            return std::abs(a[row]) < std::abs(b[row]);
        });
        if (pivot != sets_.end() &&
            std::abs((*pivot)[row]) * terms_->row_sizes[row] > tolerance::negligible) {
            const Vector removed = *pivot / (*pivot)[row];
            sets_.erase(pivot);
            for (Vector& set : sets_) {
                set -= set[row] * removed;
            }
        }
    }

    double size_of(const Hold& hold) const { return hold.friction.largest(terms_->row_sizes); }

    /// The square root of the objective.
    double excess_of(const Vector& multipliers) const {
        double sum = 0;
        for (const Hold& hold : holds_) {
            const double over = hold.friction.part(multipliers).norm() - hold.limit;
            sum += over > 0 ? std::pow(over * size_of(hold), 2) : 0;
        }
        return std::sqrt(sum);
    }

    Vector newton_step(const Vector& multipliers, double damping) const {
        const std::size_t count = sets_.size();
        std::vector<double> lower(count * (count + 1) / 2);
        std::vector<double> amounts(count);
        auto entry = lower.begin();
        for (std::size_t l = 0; l < count; ++l) {
            for (std::size_t k = l; k < count; ++k, ++entry) {
                *entry = k == l ? damping : 0;
                for (const Hold& hold : holds_) {
                    const auto force = hold.friction.part(multipliers);
                    const double size = force.norm();
                    if (size > hold.limit) {
                        const auto a = hold.friction.part(sets_[l]);
                        const auto b = hold.friction.part(sets_[k]);
                        const double weight = std::pow(size_of(hold), 2);
                        const double over = 1 - hold.limit / size;
                        *entry += weight * (over * a.dot(b) + (1 - over) * a.dot(force) *
                                                                  b.dot(force) / (size * size));
                        amounts[l] -= k == l ? weight * over * a.dot(force) : 0;
                    }
                }
            }
        }
        Vector step = Vector::Zero(multipliers.size());
        if (solve_definite<Eigen::Dynamic>(lower.data(), amounts.data(), std::ssize(sets_))) {
            for (std::size_t k = 0; k < count; ++k) {
                step += amounts[k] * sets_[k];
            }
        }
        return step;
    }

    const ConstraintTerms<None...>* terms_;
    std::vector<Hold> holds_;
    /// A basis of the states of self-stress that may be added.
    std::vector<Vector> sets_;
};

} // namespace routh::detail
