#pragma once

#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/tolerances.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace routh::detail {

/// The scaled pivot up to which a row depends on the others, given the smallest pivot so far. A
/// small one amplifies the rounding that is left in a dependent row.
inline double least_pivot(double last) {
    return std::max(tolerance::rank, std::min(rounding<double>() / (last * last), last / 100));
}

/// Gauss-Jordan elimination with full pivoting on some rows of G x = r, scaled to be free of units.
///
/// It can pause at the first small pivot, and rows can be replaced there, which Eigen's
/// decompositions cannot do. It allocates only when the sizes change.
template <class... None>
class Echelon {
public:
    using Vector = Deferred<Eigen::VectorXd, None...>;
    using Matrix = Deferred<Eigen::MatrixXd, None...>;

    /// Takes the chosen columns of Gᵀ as its rows.
    void start(const Matrix& transposed, const Eigen::VectorX<bool>& chosen,
               const Vector& row_sizes, const Vector& weights) {
        size_ = transposed.rows();
        count_ = transposed.cols();
        width_ = size_ + count_;
        weights_ = weights;
        work_.setZero(size_ + 2 * count_, count_);
        pivots_.setConstant(count_, none);
        solved_.clear();
        waiting_.clear();
        last_pivot_ = 1;
        for (Index i = 0; i < count_; ++i) {
            if (chosen[i]) {
                waiting_.push_back(i);
                work_(size_ + i, i) = 1 / row_sizes[i];
                for (Index j = 0; j < size_; ++j) {
                    work_(j, i) = transposed(j, i) * weights[j] / row_sizes[i];
                }
            }
        }
    }

    /// Eliminates while the pivots exceed the threshold. Returns the next pivot, or zero if the
    /// remaining rows depend on the others.
    double reduce(double threshold = 0) {
        while (!waiting_.empty()) {
            double best = 0;
            Index row = none;
            Index column = none;
            for (const Index i : waiting_) {
                // Of equal pivots the last is taken, so that the first coordinates stay free.
                for (Index j = size_; j-- > 0;) {
                    if (std::abs(work_(j, i)) > best * (1 + tolerance::rank)) {
                        best = std::abs(work_(j, i));
                        row = i;
                        column = j;
                    }
                }
            }
            if (best <= least_pivot(last_pivot_)) {
                return 0;
            }
            if (best <= threshold) {
                return best;
            }
            last_pivot_ = std::min(last_pivot_, best);
            eliminate(row, column);
        }
        return 0;
    }

    /// The rows that have a pivot, and those that have none.
    const std::vector<Index>& solved() const { return solved_; }
    const std::vector<Index>& waiting() const { return waiting_; }

    /// The coefficient of the original row `source` in the linear combination that `row` now is.
    double share(Index row, Index source) const { return work_(size_ + source, row); }

    /// The weighted length of what is left of a row.
    double remainder(Index row) const { return work_.col(row).head(size_).norm(); }

    /// Replaces an uneliminated row uᵀG by uᵀJ / scale, where `slopes` is Jᵀu. Its right side in
    /// `solve` becomes uᵀ second / scale.
    void exchange(Index row, const Vector& slopes, double scale) {
        width_ = size_ + 2 * count_;
        for (Index i = 0; i < count_; ++i) {
            work_(size_ + count_ + i, row) = work_(size_ + i, row) / scale;
            work_(size_ + i, row) = 0;
        }
        for (Index j = 0; j < size_; ++j) {
            work_(j, row) = slopes[j] * weights_[j] / scale;
        }
        for (const Index other : solved_) {
            subtract(row, other);
        }
    }

    /// Copies an uneliminated row from another echelon form of the same rows.
    void copy_row(Index row, const Echelon& other) { work_.col(row) = other.work_.col(row); }
    void drop(Index row) { std::erase(waiting_, row); }

    /// The x with G x = factor · right whose free coordinates are zero.
    void solve(double factor, const double* right, const double* second, Vector& x) const {
        x.setZero(size_);
        for (const Index row : solved_) {
            double sum = 0;
            for (Index i = 0; i < count_; ++i) {
                // Rows that were not chosen may have a right side that is not finite.
                sum += share(row, i) != 0 ? share(row, i) * right[i] : 0;
            }
            for (Index i = 0; size_ + count_ + i < width_ && second != nullptr; ++i) {
                sum += share(row, count_ + i) != 0 ? share(row, count_ + i) * second[i] : 0;
            }
            x[pivots_[row]] = factor * sum * weights_[pivots_[row]];
        }
    }

    /// A λ with Gᵀλ = force, for a force that does no work on the allowed motions.
    void solve_transposed(const Vector& force, Vector& multipliers) const {
        multipliers.setZero(count_);
        for (const Index row : solved_) {
            const double load = force[pivots_[row]] * weights_[pivots_[row]];
            for (Index i = 0; i < count_; ++i) {
                multipliers[i] += share(row, i) * load;
            }
        }
    }

    /// The motions with G x = 0: a column for each free coordinate, in which that one moves by 1.
    void null_space(std::vector<Index>& free, Matrix& basis) const {
        free.clear();
        for (Index j = 0; j < size_; ++j) {
            if (weights_[j] > 0 && std::count(pivots_.data(), pivots_.data() + count_, j) == 0) {
                free.push_back(j);
            }
        }
        basis.setZero(size_, std::ssize(free));
        Index column = 0;
        for (const Index j : free) {
            basis(j, column) = 1;
            for (const Index row : solved_) {
                if (std::abs(work_(j, row)) > 4 * epsilon<double>()) {
                    basis(pivots_[row], column) =
                        -work_(j, row) * weights_[pivots_[row]] / weights_[j];
                }
            }
            ++column;
        }
    }

private:
    static constexpr Index none = -1;

    void subtract(Index target, Index source) {
        const double factor = work_(pivots_[source], target);
        if (factor != 0) {
            for (Index j = 0; j < width_; ++j) {
                work_(j, target) -= factor * work_(j, source);
            }
        }
    }

    void eliminate(Index source, Index coordinate) {
        const double factor = 1 / work_(coordinate, source);
        for (Index j = 0; j < width_; ++j) {
            work_(j, source) *= factor;
        }
        work_(coordinate, source) = 1;
        pivots_[source] = coordinate;
        drop(source);
        for (const std::vector<Index>* targets : {&solved_, &waiting_}) {
            for (const Index target : *targets) {
                subtract(target, source);
            }
        }
        solved_.push_back(source);
    }

    Index size_ = 0;
    Index count_ = 0;
    Index width_ = 0;
    Vector weights_;
    /// The augmented matrix, transposed. Column i has row i of the reduced G, then its coefficients
    /// for the right sides `right` and `second`.
    Matrix work_;
    Deferred<Eigen::VectorX<Index>, None...> pivots_;
    std::vector<Index> solved_;
    std::vector<Index> waiting_;
    double last_pivot_ = 1;
};

} // namespace routh::detail
