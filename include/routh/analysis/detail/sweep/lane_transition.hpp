#pragma once

#include <routh/analysis/detail/sweep/lane_modes.hpp>
#include <routh/analysis/detail/sweep/lane_start.hpp>
#include <routh/core/scalar.hpp>
#include <routh/numerics/lanes.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// C and G of several small systems.
template <int N>
class LaneDamping {
public:
    using Lanes = LanesFor<N>;
    using Matrix = Eigen::Matrix<double, N, N>;

    void load(Index lane, const Matrix& damping, const Matrix& gyroscopic) {
        for (Index j = 0; j < N; ++j) {
            for (Index i = 0; i < N; ++i) {
                damping_(i, j)[lane] = damping(i, j);
                gyroscopic_(i, j)[lane] = gyroscopic(i, j);
            }
        }
    }

    /// Wᵀ(C + G) W, with exact zeros where the terms of a part cancel, as in `modal_matrices`.
    LaneTable<N, N> modal(const LaneTable<N, N>& shapes) const {
        LaneTable<N, N> sum;
        for (Index j = 0; j < N; ++j) {
            const LaneTable<N> symmetric = column(damping_, shapes, j);
            const LaneTable<N> skew = column(gyroscopic_, shapes, j);
            for (Index i = 0; i < j; ++i) {
                sum(i, j) = symmetric(i) + skew(i);
                sum(j, i) = symmetric(i) - skew(i);
            }
            sum(j, j) = symmetric(j);
        }
        return sum;
    }

private:
    /// Column j of Wᵀ matrix W, down to the diagonal.
    static LaneTable<N> column(const LaneTable<N, N>& matrix, const LaneTable<N, N>& shapes,
                               Index j) {
        LaneTable<N> forces;
        LaneTable<N> sizes;
        for (Index i = 0; i < N; ++i) {
            forces(i).setZero();
            sizes(i).setZero();
            for (Index k = 0; k < N; ++k) {
                forces(i) += matrix(i, k) * shapes(k, j);
                sizes(i) += (matrix(i, k) * shapes(k, j)).abs();
            }
        }
        LaneTable<N> entries;
        for (Index i = 0; i <= j; ++i) {
            Lanes sum = Lanes::Zero();
            Lanes magnitude = Lanes::Zero();
            for (Index k = 0; k < N; ++k) {
                sum += shapes(k, i) * forces(k);
                magnitude += (shapes(k, i) * sizes(k)).abs();
            }
            entries(i) = lanes_unless_rounding(sum, magnitude);
        }
        return entries;
    }

    LaneTable<N, N> damping_;
    LaneTable<N, N> gyroscopic_;
};

/// 2N affine functions of x = (η, η'). Each is a row of coefficients of (x, 1).
template <int N>
using LaneAffine = LaneTable<2 * N, 2 * N + 1>;

/// `Transition` for several small systems at once: the exact step of x = (η, η') under
/// η'' + D η' + ω² η = load. Nothing is diagonalised, so the poles may be repeated or defective.
template <int N>
class LaneTransition {
public:
    using Lanes = LanesFor<N>;
    static constexpr Index order = Index{2} * N;

    /// `rate` is a finite bound on the norm of the balanced first-order matrix, in 1/s. Each lane
    /// halves the time as often as its own rate asks.
    LaneTransition(const LaneStart<N>& start, const LaneTable<N, N>& damping, const Lanes& rate,
                   double time) {
        Lanes step = Lanes::Constant(time);
        for (Index lane = 0; lane < lane_count; ++lane) {
            while (2 * rate[lane] * abs(step[lane]) > 1) {
                step[lane] /= 2;
            }
        }
        sum_series(start, damping, step);
        while (step.abs().minCoeff() < abs(time)) {
            const LaneTransition before = *this;
            double_step();
            for (Index lane = 0; lane < lane_count; ++lane) {
                if (step[lane] == time) {
                    copy_lane(before, lane);
                } else {
                    step[lane] *= 2;
                }
            }
        }
    }

    /// The state a step after x.
    LaneTable<order> after(const LaneTable<order>& x) const {
        LaneTable<order> next;
        for (Index i = 0; i < order; ++i) {
            Lanes sum = change_(i, order);
            for (Index j = 0; j < order; ++j) {
                sum += change_(i, j) * x(j);
            }
            next(i) = sum + ones_(i) * x(i);
        }
        return next;
    }

    /// From functions of the state after a step, the same as functions of the state before it.
    void precede(const LaneAffine<N>& later, LaneAffine<N>& earlier) const {
        for (Index j = 0; j <= order; ++j) {
            const Lanes one = j < order ? ones_(j) : Lanes(Lanes::Ones());
            for (Index i = 0; i < order; ++i) {
                Lanes sum = later(i, 0) * change_(0, j);
                for (Index k = 1; k < order; ++k) {
                    sum += later(i, k) * change_(k, j);
                }
                earlier(i, j) = sum + later(i, j) * one;
            }
        }
    }

    /// Becomes the step over twice the time.
    void double_step() {
        LaneAffine<N> product;
        precede(change_, product);
        for (Index j = 0; j <= order; ++j) {
            for (Index i = 0; i < order; ++i) {
                change_(i, j) = product(i, j) + ones_(i) * change_(i, j);
            }
        }
        for (Index j = 0; j < order; ++j) {
            Lanes decayed;
            for (Index lane = 0; lane < lane_count; ++lane) {
                decayed[lane] = change_(j, j)[lane] < -0.5 ? 1 : 0;
            }
            change_(j, j) += decayed * ones_(j);
            ones_(j) -= decayed * ones_(j);
        }
    }

private:
    /// Horner's rule for Σ_(k ≥ 1) (A h)^k / k!, where A acts on (x, 1) and |A h| ≤ 1/2.
    void sum_series(const LaneStart<N>& start, const LaneTable<N, N>& damping, const Lanes& step) {
        // 2^−15/15! is below ε, and the smallest entries first appear in the third power.
        constexpr int last_power = 17;
        for (Index j = 0; j <= order; ++j) {
            for (Index i = 0; i < order; ++i) {
                change_(i, j).setZero();
                ones_(i).setOnes();
            }
        }
        for (int power = last_power; power > 0; --power) {
            const Lanes factor = step * (1.0 / power);
            for (Index j = 0; j <= order; ++j) {
                LaneTable<order> x;
                for (Index i = 0; i < order; ++i) {
                    x(i) = change_(i, j) + (i == j ? 1.0 : 0.0);
                }
                for (Index i = 0; i < N; ++i) {
                    Lanes force = start.loads(i) * (j == order ? 1.0 : 0.0);
                    force -= start.modes.squares(i) * x(i);
                    for (Index k = 0; k < N; ++k) {
                        force -= damping(i, k) * x(N + k);
                    }
                    change_(i, j) = factor * x(N + i);
                    change_(N + i, j) = factor * force;
                }
            }
        }
    }

    void copy_lane(const LaneTransition& other, Index lane) {
        for (Index i = 0; i < order; ++i) {
            ones_(i)[lane] = other.ones_(i)[lane];
            for (Index j = 0; j <= order; ++j) {
                change_(i, j)[lane] = other.change_(i, j)[lane];
            }
        }
    }

    // x becomes diag(ones_) x + change_ (x, 1).
    LaneTable<order> ones_;
    LaneAffine<N> change_;
};

} // namespace routh::detail
