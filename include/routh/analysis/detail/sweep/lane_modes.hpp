#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/lanes.hpp>

#include <Eigen/Core>

#include <array>
#include <cmath>
#include <cstddef>

namespace routh::detail {

/// Above this size the tables of a batch leave the processor's cache.
inline constexpr int most_lane_coordinates = 12;

/// `Lanes` in rows and columns.
template <int Rows, int Columns = 1>
class LaneTable {
public:
    using Lanes = LanesFor<Rows>;

    Lanes& operator()(Index i, Index j = 0) { return entries_[place(i, j)]; }
    const Lanes& operator()(Index i, Index j = 0) const { return entries_[place(i, j)]; }

private:
    static std::size_t place(Index i, Index j) { return static_cast<std::size_t>(i + Rows * j); }

    std::array<Lanes, std::size_t{Rows} * std::size_t{Columns}> entries_;
};

/// Solves K w = ω² M w for several small systems at once, by Cholesky reduction and the cyclic
/// Jacobi method. Only results for well-conditioned, stable systems are accepted (`vouches_for`);
/// the others are left to `normal_form`.
template <int N>
class LaneModes {
public:
    using Lanes = LanesFor<N>;

    using Matrix = Eigen::Matrix<double, N, N>;

    /// The coordinates without a spring go first, which makes their modes exactly rigid.
    void load(Index lane, const Matrix& mass, const Matrix& stiffness) {
        Index front = 0;
        Index back = N;
        for (Index i = 0; i < N; ++i) {
            order(stiffness(i, i) == 0 ? front++ : --back, lane) = i;
        }
        for (Index j = 0; j < N; ++j) {
            for (Index i = 0; i < N; ++i) {
                masses(i, j)[lane] = mass(order(i, lane), order(j, lane));
                stiffness_(i, j)[lane] = stiffness(order(i, lane), order(j, lane));
            }
        }
    }

    /// Every lane must have been loaded.
    void solve() {
        margin_.setOnes();
        invert_factor();
        LaneTable<N, N> matrix;
        for (Index j = 0; j < N; ++j) {
            const LaneTable<N> forces = times_shape(stiffness_, j);
            for (Index i = 0; i <= j; ++i) {
                matrix(i, j) = matrix(j, i) = along_shape(forces, i);
                require_equal(masses(i, j), masses(j, i));
                require_equal(stiffness_(i, j), stiffness_(j, i));
            }
        }
        Lanes turned = Lanes::Ones();
        for (int sweep = 0; sweep < 16 && turned.sum() > 0; ++sweep) {
            turned.setZero();
            for (Index q = 1; q < N; ++q) {
                for (Index p = 0; p < q; ++p) {
                    turned += annihilate(matrix, p, q);
                }
            }
        }
        require(0.5 - turned);
        weigh();
    }

    /// Whether a lane has passed every check of conditioning and convergence.
    bool vouches_for(Index lane) const { return margin_[lane] >= 0; }

    /// Σ w_i x_i for the mode j.
    Lanes along_shape(const LaneTable<N>& x, Index j) const {
        Lanes sum = shapes(0, j) * x(0);
        for (Index i = 1; i < N; ++i) {
            sum += shapes(i, j) * x(i);
        }
        return sum;
    }

    LaneTable<N> times_shape(const LaneTable<N, N>& matrix, Index j) const {
        LaneTable<N> product;
        for (Index i = 0; i < N; ++i) {
            product(i) = matrix(i, 0) * shapes(0, j);
            for (Index k = 1; k < N; ++k) {
                product(i) += matrix(i, k) * shapes(k, j);
            }
        }
        return product;
    }

    /// M and W, with their rows in each lane's `order`.
    LaneTable<N, N> masses;
    LaneTable<N, N> shapes;
    /// ω², in no order.
    LaneTable<N> squares;
    Eigen::Matrix<Index, N, lane_count> order;

private:
    /// Fails the lanes in which the argument is negative or NaN. The product with 0 keeps a NaN,
    /// which `min` might drop.
    void require(const Lanes& non_negative) {
        margin_ = margin_.min(non_negative) + 0.0 * (non_negative + margin_);
    }

    void require_equal(const Lanes& a, const Lanes& b) {
        require(4 * epsilon<double>() * a.abs() - (a - b).abs());
    }

    /// Sets `shapes` to the inverse Cholesky factor by Gram-Schmidt: W is upper triangular, and WᵀM
    /// W = I.
    void invert_factor() {
        for (Index j = 0; j < N; ++j) {
            LaneTable<N> column;
            for (Index i = 0; i < N; ++i) {
                column(i) = masses(i, j);
                shapes(i, j).setConstant(i == j ? 1 : 0);
            }
            Lanes pivot = masses(j, j);
            for (Index k = 0; k < j; ++k) {
                const Lanes share = along_shape(column, k);
                pivot -= share * share;
                for (Index i = 0; i <= k; ++i) {
                    shapes(i, j) -= share * shapes(i, k);
                }
            }
            const Lanes scale = pivot.sqrt().inverse();
            Lanes magnitude = Lanes::Zero();
            for (Index i = 0; i <= j; ++i) {
                shapes(i, j) *= scale;
                magnitude += shapes(i, j).square() * masses(i, i);
            }
            require(pivot);
            require(1e4 - magnitude);
        }
    }

    /// One Jacobi rotation, which zeroes the entry (p, q). Returns 1 in the lanes that it has
    /// rotated, and leaves the others exactly as they were.
    Lanes annihilate(LaneTable<N, N>& matrix, Index p, Index q) {
        const Lanes gap = (matrix(q, q) - matrix(p, p)) / 2;
        const Lanes excess =
            matrix(p, q).abs() - epsilon<double>() / 16 * (matrix(p, p).abs() + matrix(q, q).abs());
        Lanes turns;
        Lanes signs;
        for (Index lane = 0; lane < lane_count; ++lane) {
            turns[lane] = excess[lane] > 0 ? 1 : 0;
            signs[lane] = std::copysign(1.0, gap[lane]);
        }
        if (turns.sum() == 0) {
            return turns;
        }
        const Lanes entry = turns * matrix(p, q);
        const Lanes divisor = gap.abs() + (gap * gap + entry * entry).sqrt() + (1 - turns);
        const Lanes tangent = signs * entry / divisor;
        const Lanes cosine = turns * (1 + tangent * tangent).sqrt().inverse() + (1 - turns);
        const Lanes sine = tangent * cosine;
        const auto turn = [&](Lanes& first, Lanes& second) {
            const Lanes turned = cosine * first - sine * second;
            second = sine * first + cosine * second;
            first = turned;
        };
        matrix(p, p) -= tangent * entry;
        matrix(q, q) += tangent * entry;
        matrix(q, p) = matrix(p, q) -= entry;
        for (Index i = 0; i < N; ++i) {
            turn(shapes(i, p), shapes(i, q));
            if (i != p && i != q) {
                turn(matrix(i, p), matrix(i, q));
                matrix(p, i) = matrix(i, p);
                matrix(q, i) = matrix(i, q);
            }
        }
        return turns;
    }

    /// Takes each ω² from Rayleigh's quotient. One that is only the rounding of its terms becomes
    /// zero, a rigid mode. Any other must be at least 1e-6 of the largest and 1e-5 of its terms,
    /// and lie between 1e-100 and 1e100, since the rotations square it.
    void weigh() {
        constexpr double least_share = 1e-6;
        constexpr double widest = 1e100;
        Lanes largest = Lanes::Zero();
        LaneTable<N> magnitudes;
        for (Index j = 0; j < N; ++j) {
            squares(j) =
                along_shape(times_shape(stiffness_, j), j) / along_shape(times_shape(masses, j), j);
            magnitudes(j).setZero();
            for (Index i = 0; i < N; ++i) {
                for (Index k = 0; k < N; ++k) {
                    magnitudes(j) += (shapes(i, j) * stiffness_(i, k) * shapes(k, j)).abs();
                }
            }
            largest = largest.max(squares(j));
        }
        require(widest - largest);
        for (Index j = 0; j < N; ++j) {
            const Lanes excess = squares(j).abs() - 2 * epsilon<double>() * magnitudes(j);
            Lanes strained;
            for (Index lane = 0; lane < lane_count; ++lane) {
                strained[lane] = excess[lane] > 0 ? 1 : 0;
            }
            require(strained *
                    (squares(j) - least_share * largest.max(10 * magnitudes(j)) - 1 / widest));
            squares(j) = strained * squares(j).abs();
        }
    }

    LaneTable<N, N> stiffness_;
    Lanes margin_;
};

} // namespace routh::detail
