#pragma once

#include <routh/core/scalar.hpp>
#include <routh/sparse/detail/supernodal_tree.hpp>

#include <Eigen/Core>

#include <cmath>
#include <functional>
#include <memory>
#include <optional>

namespace routh::detail {

/// A definite matrix as R Rᵀ.
struct Cholesky {
    /// R⁻¹b.
    std::function<Eigen::VectorXd(const Eigen::VectorXd&)> forward;
    /// R⁻ᵀx.
    std::function<Eigen::VectorXd(const Eigen::VectorXd&)> backward;

    Eigen::VectorXd solve(const Eigen::VectorXd& b) const { return backward(forward(b)); }
};

/// A⁻¹b for a factorised A.
using SparseSolver = std::function<Eigen::VectorXd(const Eigen::VectorXd&)>;

/// Gives nothing if the matrix is not positive definite.
using Factoriser = std::function<std::optional<Cholesky>(const Sparse&)>;

/// Whether a pivot is positive by more than the rounding of the diagonal entry that it comes from.
inline bool is_sound_pivot(double pivot, double diagonal) {
    return pivot > 8 * epsilon<double>() * std::abs(diagonal);
}

/// The Cholesky factor by `SparseLdlt`, or nothing unless each pivot is sound.
ROUTH_ENGINE
std::optional<Cholesky> cholesky_of(const std::shared_ptr<const EliminationTree>& tree,
                                    const Sparse& matrix);

/// The coordinate of the first pivot that is not sound, if there is one.
ROUTH_ENGINE
std::optional<Index> failing_coordinate(const std::shared_ptr<const EliminationTree>& tree,
                                        const Sparse& matrix);

} // namespace routh::detail

#ifndef ROUTH_SEPARATE_COMPILATION
#include <routh/sparse/detail/sparse_cholesky.ipp>
#endif
