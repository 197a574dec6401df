#pragma once

#include <routh/core/scalar.hpp>

#include <Eigen/Core>

#include <array>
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
};

} // namespace routh::detail
