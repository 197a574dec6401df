#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace routh::detail {

/// The unbalanced forces R = F + Gᵀλ − M a, with their derivatives.
///
/// Column 0 is R, the next n are M, and ∂R/∂q, ∂R/∂v and ∂R/∂t follow. `magnitudes` has the size of
/// the terms behind each entry.
template <Real Scalar>
struct Forces {
    using Matrix = Eigen::MatrixX<Scalar>;

    Index size() const { return values.rows(); }
    static Index mass_column(Index j) { return 1 + j; }
    Index position_column(Index j) const { return 1 + size() + j; }
    Index velocity_column(Index j) const { return 1 + 2 * size() + j; }

    /// An entry, or exactly zero if it is only rounding.
    Scalar operator()(Index row, Index column) const {
        return unless_rounding(values(row, column), magnitudes(row, column));
    }

    /// Entry (k, l) of ZᵀA Z and its magnitude, for the block A that begins at the column `first`.
    std::array<Scalar, 2> reduced(Index k, Index l, Index first) const {
        std::array<Scalar, 2> sum{};
        for (Index j = 0; j < size(); ++j) {
            for (Index i = 0; i < size() && basis(j, l) != 0; ++i) {
                if (const Scalar weight = basis(i, k) * basis(j, l); weight != 0) {
                    sum[0] += weight * values(i, first + j);
                    sum[1] += abs(weight) * magnitudes(i, first + j);
                }
            }
        }
        return sum;
    }

    /// 1/√M_ii, which makes displacements and forces comparable in any units. It is 1 for no mass.
    Scalar weight(Index i) const { return weight_of((*this)(i, mass_column(i))); }

    /// The same for each column of Z.
    Eigen::VectorX<Scalar> reduced_weights() const {
        Eigen::VectorX<Scalar> weights(basis.cols());
        for (Index k = 0; k < weights.size(); ++k) {
            weights[k] = weight_of(reduced(k, k, mass_column(0))[0]);
        }
        return weights;
    }

    [[gnu::noinline]] static Scalar weight_of(Scalar mass) {
        return mass != 0 && is_finite(mass) ? 1 / sqrt(abs(mass)) : 1;
    }

    /// The coordinate that column k of Z stands for.
    Index free_coordinate(Index k) const { return free[static_cast<std::size_t>(k)]; }

    Matrix values;
    Matrix magnitudes;
    /// The positions, on the constraints.
    Eigen::VectorX<Scalar> q = {};
    /// The steady accelerations.
    Eigen::VectorX<Scalar> a = {};
    /// The displacements Z that are allowed: a column for each free coordinate.
    Matrix basis = {};
    std::vector<Index> free = {};
    /// Why the constraints are not met, if they are not.
    std::string breach = {};
    /// λ, and the constraints that hold.
    std::vector<Scalar> multipliers = {};
    std::vector<Index> holding = {};
    /// Column j is the change of R for a unit force on coordinate j, with the reactions that Z does
    /// not remove. It is empty where it would be the identity.
    Matrix inputs = {};
};

} // namespace routh::detail
