#pragma once

#include <routh/core/scalar.hpp>
#include <routh/core/verdict.hpp>
#include <routh/linear/detail/modes/companion.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/tolerances.hpp>

#include <algorithm>
#include <complex>

// Floquet multipliers, and what they say of stability.

namespace routh::detail {

/// The eigenvalues of a monodromy matrix, largest first. The matrix is balanced beforehand, by a
/// diagonal scaling that makes each row about as large as its column.
template <Real Scalar>
Poles<Scalar> multipliers_of(Dense<Scalar> matrix) {
    for (Index turn = 0; turn < 8 * matrix.rows(); ++turn) {
        const Index i = turn % matrix.rows();
        const Scalar factor = sqrt(matrix.row(i).norm() / matrix.col(i).norm());
        if (factor > 0 && is_finite(factor)) {
            matrix.row(i) /= factor;
            matrix.col(i) *= factor;
        }
    }
    Poles<Scalar> values = matrix.size() == 0 ? Poles<Scalar>{} : eigenvalues_of(matrix);
    std::reverse(values.begin(), values.end());
    return values;
}

/// Stability from the multipliers' moduli. The error of each is its distance to the nearest `rough`
/// one, from a coarser integration. An autonomous system's cycle has a multiplier of exactly 1, and
/// any within `blur` of 1 is taken for that. `blur` is 0 for a forced system.
template <Real Scalar>
Verdict verdict_of(const Poles<Scalar>& multipliers, const Poles<Scalar>& rough, Scalar blur) {
    int on_circle = 0;
    for (const std::complex<Scalar>& value : multipliers) {
        Scalar error = abs(value);
        for (const std::complex<Scalar>& other : rough) {
            error = std::min(error, abs(value - other));
        }
        // An error δ of the matrix splits a double multiplier by √δ. A simple one moves by δ times
        // its condition number, which is taken to be 10.
        const Scalar split = sqrt(tolerance::solved);
        const auto is_close = [&](const auto& other) { return abs(value - other) < split; };
        error += std::count_if(multipliers.begin(), multipliers.end(), is_close) > 1
                     ? split
                     : 10 * tolerance::solved;
        error = abs(value - Scalar(1)) <= blur ? std::max(error, blur) : error;
        if (abs(value) > 1 + error) {
            return Verdict::unstable;
        }
        on_circle += abs(value) >= 1 - error ? 1 : 0;
    }
    if (on_circle == 0) {
        return Verdict::asymptotically_stable;
    }
    return on_circle == 1 && blur > 0 ? Verdict::neutral : Verdict::linearly_stable;
}

} // namespace routh::detail
