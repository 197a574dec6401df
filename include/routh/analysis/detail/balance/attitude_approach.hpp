#pragma once

#include <routh/analysis/balance.hpp>
#include <routh/analysis/detail/balance/balance_equations.hpp>
#include <routh/core/scalar.hpp>
#include <routh/nonlinear/detail/model/chart.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/elimination.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace routh::detail {

/// The Levenberg-Marquardt method, toward a balance of the bodies on ball and free joints.
///
/// Such a body is often free to twist at its balance, and nearly so next to it. Newton's method
/// then takes whole turns about that axis, where these steps are the shortest that serve. Their
/// damping falls with the residual, so they still converge quadratically.
template <Real Scalar>
class AttitudeApproach {
public:
    using Vector = Column<Scalar>;

    /// The balance is in the chart's coordinates.
    AttitudeApproach(const Dynamics& dynamics, const Chart& chart, const Balance& balance)
        : equations_(*chart.dynamics, balance, chart.state.q, chart.state.v),
          at_(equations_.forces(equations_.start(), equations_.time())),
          weights_(zeros<Scalar>(at_.size())) {
        const std::vector<Index> places = chart.places(indices(dynamics.size()));
        for (const Attitude& attitude : dynamics.description().attitudes) {
            firsts_.push_back(places[static_cast<std::size_t>(attitude.first)]);
        }
        for (Index i = 0; i < weights_.size(); ++i) {
            weights_[i] = at_.weight(i);
        }
        // A twist of a slender body counts as much as its other turns.
        for (const Index first : firsts_) {
            std::fill_n(&weights_[first], 3,
                        *std::min_element(&weights_[first], &weights_[first] + 3));
        }
    }

    /// The positions at which it ends. It moves one group of coupled coordinates at a time.
    Vector run() {
        for (const Index first : firsts_) {
            group_ = equations_.group_of(first);
            // The damping, in units of what would bound the step by half a radian.
            constexpr Scalar least_damping = 0.1;
            constexpr Scalar most_damping = 1e4;
            constexpr int most_steps = 100;
            Scalar damping = 1;
            for (int steps = 0; steps < most_steps && damping < most_damping && !is_balanced();
                 ++steps) {
                damping = advance(damping * weights_[first]) ? std::max(damping / 3, least_damping)
                                                             : 4 * damping;
            }
        }
        return at_.q;
    }

private:
    bool is_balanced() const {
        const std::vector<Index> left = equations_.unbalanced(at_, rounding<Scalar>());
        return std::none_of(left.begin(), left.end(),
                            [this](Index i) { return equations_.group_of(i) == group_; });
    }

    /// The weighted forces of the group. Under constraints they are what the reactions leave.
    Scalar misfit(const Forces<Scalar>& forces) const {
        Scalar sum = 0;
        for (Index k = 0; k < equations_.size(); ++k) {
            if (const Index i = equations_.coordinate(k); equations_.group_of(i) == group_) {
                sum = hypot(sum, weights_[i] * forces.values(i, 0));
            }
        }
        return sum;
    }

    /// Minimises |R + J x|² + σ² |x|² in weighted coordinates, by [σ, J; Jᵀ, −σ] (s, x) = (−R, 0),
    /// which does not square the condition number.
    Vector damped_step(Scalar sigma) const {
        const Dense<Scalar> jacobian = equations_.jacobian(at_);
        const Vector residual = equations_.reduced(at_, equations_.residual(at_));
        const Index n = residual.size();
        const auto weight = [this](Index k) {
            const Index i = at_.free_coordinate(k);
            return equations_.group_of(i) == group_ ? weights_[i] : 0;
        };
        Dense<Scalar> matrix = zeros<Scalar>(2 * n, 2 * n);
        Vector right = zeros<Scalar>(2 * n);
        for (Index k = 0; k < n; ++k) {
            matrix(k, k) = sigma;
            matrix(n + k, n + k) = -sigma;
            right[k] = -weight(k) * residual[k];
            for (Index l = 0; l < n; ++l) {
                matrix(k, n + l) = matrix(n + l, k) = weight(k) * jacobian(k, l) * weight(l);
            }
        }
        const auto ones = filled<Vector>(2 * n, 1, 1);
        const Vector solution = Elimination<Scalar>(matrix, ones, ones).solve(right);
        Vector step(n);
        for (Index k = 0; k < n; ++k) {
            step[k] = weight(k) * solution[n + k];
        }
        return equations_.expanded(at_, step);
    }

    /// Takes a step with σ = factor · misfit, if that lessens the misfit and turns no body far.
    bool advance(Scalar factor) {
        const Scalar before = misfit(at_);
        if (!is_finite(before) || !all_finite(equations_.jacobian(at_))) {
            return false;
        }
        const Vector z = equations_.with_positions(equations_.start(), at_.q);
        Forces<Scalar> trial =
            equations_.forces(moved(z, 1, damped_step(factor * before)), equations_.time());
        const auto is_near = [&](Index first) {
            const auto change = [&](Index i) { return trial.q[first + i] - at_.q[first + i]; };
            return std::hypot(change(0), change(1), change(2)) <= 1;
        };
        if (!(misfit(trial) < before) || !std::all_of(firsts_.begin(), firsts_.end(), is_near)) {
            return false;
        }
        at_ = std::move(trial);
        return true;
    }

    BalanceEquations<Scalar> equations_;
    Forces<Scalar> at_;
    /// 1/√M_ii.
    Vector weights_;
    /// The first of each attitude's three angles.
    std::vector<Index> firsts_;
    Index group_ = 0;
};

/// The positions in a chart from which Newton's method should search for a balance.
template <Real Scalar>
Column<Scalar> starting_positions(const Dynamics& dynamics, const Chart& chart,
                                  const Balance& balance) {
    return dynamics.description().attitudes.empty() || !balance.accelerating.empty()
               ? chart.state.q
               : AttitudeApproach<Scalar>(dynamics, chart, balance).run();
}

} // namespace routh::detail
