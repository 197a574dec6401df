#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

namespace routh::detail {

/// The x that minimises |A x − b|² + λ² |x|², by Givens rotations of one row at a time, which skip
/// zeros. The damping λ takes the place of a decision on the rank: redundant rows do no harm, and x
/// has no part along a direction that A changes by much less than λ.
template <Real Scalar>
class DampedLeastSquares {
public:
    DampedLeastSquares(Index size, Scalar damping) : rows_(zeros<Scalar>(size + 1, size)) {
        for (Index j = 0; j < size; ++j) {
            rows_(j, j) = damping;
        }
    }

    /// Adds a row of A, followed by its entry of b. The array is overwritten.
    void add(Scalar* row) {
        const Index size = rows_.cols();
        for (Index j = 0; j < size; ++j) {
            if (row[j] != 0) {
                Scalar* const upper = column_of(rows_, j);
                const Scalar inverse = 1 / sqrt(upper[j] * upper[j] + row[j] * row[j]);
                const Scalar cosine = upper[j] * inverse;
                const Scalar sine = row[j] * inverse;
                for (Index k = j; k <= size; ++k) {
                    const Scalar own = upper[k];
                    upper[k] = cosine * own + sine * row[k];
                    row[k] = cosine * row[k] - sine * own;
                }
            }
        }
    }

    Column<Scalar> solution() const {
        const Index size = rows_.cols();
        Column<Scalar> x = zeros<Scalar>(size);
        for (Index j = size - 1; j >= 0; --j) {
            Scalar sum = rows_(size, j);
            for (Index k = j + 1; k < size; ++k) {
                sum -= rows_(k, j) * x[k];
            }
            x[j] = sum / rows_(j, j);
        }
        return x;
    }

private:
    /// Each column is a row of the triangular factor R, followed by its entry of Qᵀb.
    Dense<Scalar> rows_;
};

} // namespace routh::detail
