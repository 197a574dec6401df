#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/jacobi.hpp>
#include <routh/numerics/strips.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <limits>
#include <numeric>
#include <vector>

namespace routh::detail {

/// Overwrites x with the u of the reflection I − u uᵀ that leaves of x only the entry `kept`, and
/// returns what that entry becomes. If x has no other, u is zero.
template <std::floating_point Scalar>
Scalar make_reflection(Scalar* x, Index size, Index kept) {
    const Scalar own = x[kept];
    x[kept] = 0;
    Scalar largest = 0;
    for (Index i = 0; i < size; ++i) {
        largest = std::max(largest, abs(x[i]));
    }
    if (largest == 0) {
        return own;
    }
    x[kept] = own;
    largest = std::max(largest, abs(own));
    Scalar square = 0;
    for (Index i = 0; i < size; ++i) {
        x[i] /= largest;
        square += x[i] * x[i];
    }
    const Scalar length = own < 0 ? -sqrt(square) : sqrt(square);
    x[kept] += length;
    const Scalar scale = 1 / sqrt(length * x[kept]);
    for (Index i = 0; i < size; ++i) {
        x[i] *= scale;
    }
    return -length * largest;
}

/// The eigenvectors V of a symmetric matrix, by Householder's reduction to tridiagonal form and the
/// implicit QL iteration. Both begin at the last row, which suits a matrix whose entries grow
/// towards it. The error is ε times the largest eigenvalue.
///
/// Eigen's `SelfAdjointEigenSolver` takes seconds longer to compile, and at 400 rows half as long
/// again to run, since it passes over all of V for each sweep of rotations.
template <std::floating_point Scalar>
class SymmetricQr {
public:
    /// basis · V, with the eigenvalues in no order.
    static Dense<Scalar> turned(Dense<Scalar> basis, Dense<Scalar> matrix) {
        // At a norm of 1 no square overflows, and none that matters underflows.
        if (const Scalar scale = 1 / one_norm(matrix); is_finite(scale)) {
            for (Index k = 0; k < matrix.size(); ++k) {
                matrix.data()[k] *= scale;
            }
        }
        SymmetricQr solver(basis);
        solver.reflect_basis(solver.tridiagonalise(matrix));
        solver.iterate();
        solver.basis_.unpack(basis);
        return basis;
    }

private:
    using Slice = StripSlice<Scalar>;

    explicit SymmetricQr(const Dense<Scalar>& basis)
        : basis_(basis), diagonal_(zeros<Scalar>(basis.cols())), beside_(diagonal_) {}

    /// Sets the tridiagonal form. Column k of the result is the u of the reflection I − u uᵀ that
    /// clears column k.
    Dense<Scalar> tridiagonalise(const Dense<Scalar>& matrix) {
        const Index size = matrix.rows();
        Strips<Scalar> rest(matrix);
        const Index padded = rest.count() * Slice::height;
        Dense<Scalar> normals = zeros<Scalar>(padded, size + 1);
        // A reflection adds u wᵀ + w uᵀ to A, with w = (uᵀA u/2) u − A u. That waits for the pass
        // over A that forms the next A u.
        Column<Scalar> w = zeros<Scalar>(padded);
        Column<Scalar> image = w;
        for (Index k = size - 1; k >= 0; --k) {
            const Scalar* const last = column_of(normals, k + 1);
            Scalar* const u = column_of(normals, k);
            for (Index i = 0; i < k; ++i) {
                u[i] = rest(i, k) + last[i] * w[k] + w[i] * last[k];
            }
            diagonal_[k] = rest(k, k) + 2 * last[k] * w[k];
            if (k == 0) {
                break;
            }
            beside_[k - 1] = make_reflection(u, k, k - 1);
            for (Index row = 0; row < k; row += Slice::height) {
                update_and_multiply(rest.slice(row / Slice::height, 0), k, row, last, w.data(), u)
                    .store(&image[row]);
            }
            const Scalar half = std::inner_product(u, u + k, image.data(), Scalar(0)) / 2;
            for (Index i = 0; i < padded; ++i) {
                w[i] = i < k ? half * u[i] - image[i] : 0;
            }
        }
        return normals;
    }

    /// Adds u wᵀ + w uᵀ to `count` columns of the strip that begins at `row`, and returns their
    /// product with x.
    static Slice update_and_multiply(Scalar* slices, Index count, Index row, const Scalar* u,
                                     const Scalar* w, const Scalar* x) {
        const Slice own_u = Slice::at(u + row);
        const Slice own_w = Slice::at(w + row);
        Slice sum = Slice::all(0);
        for (Index j = 0; j < count; ++j, slices += Slice::height) {
            const Slice entries =
                Slice::at(slices).plus(own_u, Slice::all(w[j])).plus(own_w, Slice::all(u[j]));
            entries.store(slices);
            sum = sum.plus(entries, Slice::all(x[j]));
        }
        return sum;
    }

    /// B −= (B u) uᵀ for each reflection, in the pass that forms the next B u.
    void reflect_basis(const Dense<Scalar>& normals) {
        const Index size = diagonal_.size();
        for (Index strip = 0; strip < basis_.count(); ++strip) {
            Slice change = Slice::all(0);
            for (Index k = size - 1; k >= 0; --k) {
                const Scalar* const last = column_of(normals, k + 1);
                const Scalar* const u = column_of(normals, k);
                Scalar* slice = basis_.slice(strip, 0);
                Slice sum = Slice::all(0);
                for (Index j = 0; j <= k; ++j, slice += Slice::height) {
                    const Slice entries = Slice::at(slice).plus(change, Slice::all(last[j]));
                    entries.store(slice);
                    sum = sum.plus(entries, Slice::all(u[j]));
                }
                change = Slice::all(0) - sum;
            }
        }
    }

    bool is_split_after(Index i) const {
        return abs(beside_[i]) <=
               epsilon<Scalar>() * (abs(diagonal_[i]) + abs(diagonal_[i + 1]) + epsilon<Scalar>());
    }

    void iterate() {
        // So many cosines and sines stay in the cache beside a strip.
        constexpr std::size_t batch = 16384;
        const Index size = diagonal_.size();
        Index sweeps_left = 30 * size;
        for (Index first = 0; first + 1 < size;) {
            Index last = first;
            while (last + 1 < size && !is_split_after(last)) {
                ++last;
            }
            beside_[last] = 0;
            if (last == first) {
                ++first;
                continue;
            }
            if (--sweeps_left < 0) {
                refuse_unconverged_modes();
            }
            sweep(first, last);
            if (turns_.size() > batch) {
                rotate_basis();
            }
        }
        rotate_basis();
    }

    /// One QL step with Wilkinson's shift, which chases a bulge from row `last` up to `first`.
    void sweep(Index first, Index last) {
        Scalar* const d = diagonal_.data();
        Scalar* const e = beside_.data();
        const Scalar slope = (d[first + 1] - d[first]) / (2 * e[first]);
        const Scalar root = hypot(slope, Scalar(1));
        Scalar kept = d[last] - d[first] + e[first] / (slope < 0 ? slope - root : slope + root);
        Scalar bulge = e[last - 1];
        sweeps_.push_back({first, last + 1});
        turns_.resize(turns_.size() + 2 * static_cast<std::size_t>(last - first));
        Scalar* turn = turns_.data() + turns_.size() - 2 * (last - first);
        for (Index i = last - 1; i >= first; --i) {
            const Scalar square = kept * kept + bulge * bulge;
            const bool has_digits = square > std::numeric_limits<Scalar>::min() / epsilon<Scalar>();
            const Scalar length = has_digits ? sqrt(square) : hypot(kept, bulge);
            const Scalar cosine = length == 0 ? 1 : kept / length;
            const Scalar sine = length == 0 ? 0 : bulge / length;
            e[i + 1] = i + 1 < last ? length : 0;
            const Scalar mixed = sine * (d[i] - d[i + 1]) + 2 * cosine * e[i];
            d[i + 1] += sine * mixed;
            d[i] -= sine * mixed;
            kept = e[i] = cosine * mixed - e[i];
            if (i > first) {
                bulge = sine * e[i - 1];
                e[i - 1] *= cosine;
            }
            *turn++ = cosine;
            *turn++ = sine;
        }
    }

    /// Applies the rotations of the sweeps so far, and forgets them.
    void rotate_basis() {
        for (Index strip = 0; strip < basis_.count(); ++strip) {
            const Scalar* turn = turns_.data();
            for (const auto [first, end] : sweeps_) {
                Scalar* slice = basis_.slice(strip, end - 1);
                Slice carried = Slice::at(slice);
                for (Index i = end - 1; i > first; --i, slice -= Slice::height, turn += 2) {
                    const Slice next = Slice::at(slice - Slice::height);
                    const Slice cosine = Slice::all(turn[0]);
                    (next * Slice::all(turn[1])).plus(carried, cosine).store(slice);
                    carried = (next * cosine).plus(carried, Slice::all(-turn[1]));
                }
                carried.store(slice);
            }
        }
        sweeps_.clear();
        turns_.clear();
    }

    Strips<Scalar> basis_;
    Column<Scalar> diagonal_;
    /// Entry i couples rows i and i + 1.
    Column<Scalar> beside_;
    /// The rows of each sweep that the basis has yet to follow.
    std::vector<IndexSpan> sweeps_;
    /// The cosine and sine of each of their rotations.
    std::vector<Scalar> turns_;
};

} // namespace routh::detail
