#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/cholesky.hpp>
#include <routh/numerics/dense.hpp>
#include <routh/numerics/strips.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <string>
#include <vector>

// The product of large matrices. At 400 rows it is three times as fast as `product`. Eigen's is no
// faster, does not skip zeros, and takes a second longer to compile.

namespace routh::detail {

/// Four columns of a product, from column `first` on, in the strip that begins at `row`. The sum
/// runs over `terms`.
template <std::floating_point Scalar>
void multiply_tile(const Scalar* slices, const Dense<Scalar>& right, Index row, Index first,
                   IndexSpan terms, Dense<Scalar>& result) {
    using Slice = StripSlice<Scalar>;
    // Past the end, the last column is repeated.
    const Index last = std::min<Index>(3, right.cols() - 1 - first);
    const Scalar* const factors = column_of(right, first);
    const Index second = std::min<Index>(1, last) * right.rows();
    const Index third = std::min<Index>(2, last) * right.rows();
    const Index fourth = last * right.rows();
    Slice a = Slice::all(0);
    Slice b = a;
    Slice c = a;
    Slice d = a;
    for (Index k = terms.first; k < terms.end; ++k) {
        const Slice x = Slice::at(slices + k * Slice::height);
        a = a.plus(x, Slice::all(factors[k]));
        b = b.plus(x, Slice::all(factors[second + k]));
        c = c.plus(x, Slice::all(factors[third + k]));
        d = d.plus(x, Slice::all(factors[fourth + k]));
    }
    std::array<Scalar, static_cast<std::size_t>(4 * Slice::height)> tile;
    a.store(tile.data());
    b.store(tile.data() + Slice::height);
    c.store(tile.data() + 2 * Slice::height);
    d.store(tile.data() + 3 * Slice::height);
    for (Index j = 0; j <= last; ++j) {
        unpack_slice(tile.data() + j * Slice::height, row, first + j, result);
    }
}

enum class ProductKind {
    /// left · right.
    plain,
    /// leftᵀ · right.
    inner,
    /// The same where it is known to be symmetric, in half the steps.
    symmetric_inner
};

/// A product in which the zeros outside a triangle or a band of either factor cost nothing.
template <std::floating_point Scalar>
Dense<Scalar> large_product(const Dense<Scalar>& left, const Dense<Scalar>& right,
                            ProductKind kind = ProductKind::plain) {
    constexpr Index height = StripSlice<Scalar>::height;
    const Index depth = right.rows();
    std::vector<IndexSpan> tiles(static_cast<std::size_t>(right.cols() + 3) / 4,
                                 IndexSpan{depth, 0});
    for (Index j = 0; j < right.cols(); ++j) {
        IndexSpan& tile = tiles[static_cast<std::size_t>(j / 4)];
        if (const IndexSpan own = nonzero_span(column_of(right, j), depth); own.first < own.end) {
            tile = {std::min(tile.first, own.first), std::max(tile.end, own.end)};
        }
    }
    const bool is_symmetric = kind == ProductKind::symmetric_inner;
    Column<Scalar> strip = zeros<Scalar>(depth * height);
    Dense<Scalar> result;
    result.resize(kind == ProductKind::plain ? left.rows() : left.cols(), right.cols());
    for (Index row = 0; row < result.rows(); row += height) {
        (kind == ProductKind::plain ? pack_strip<Scalar>
                                    : pack_transposed_strip<Scalar>)(left, row, strip.data());
        const IndexSpan own = nonzero_span(strip.data(), strip.size());
        for (Index j = is_symmetric ? row - row % 4 : 0; j < right.cols(); j += 4) {
            const IndexSpan& tile = tiles[static_cast<std::size_t>(j / 4)];
            multiply_tile(strip.data(), right, row, j,
                          {std::max(tile.first, own.first / height),
                           std::min(tile.end, (own.end + height - 1) / height)},
                          result);
        }
    }
    for (Index j = 0; is_symmetric && j < result.cols(); ++j) {
        for (Index i = j + 1; i < result.rows(); ++i) {
            result(i, j) = result(j, i);
        }
    }
    return result;
}

/// `product`, for a system of compile-time size N.
template <int N, Real Scalar>
Dense<Scalar> sized_product(const Dense<Scalar>& left, const Dense<Scalar>& right) {
    if constexpr (may_be_large<Scalar, N>) {
        if (left.rows() > largest_plain_size) {
            return large_product(left, right);
        }
    }
    return product(left, right);
}

/// `inverse_of_mass`, for a system of compile-time size N.
template <int N, Real Scalar>
Dense<Scalar> sized_inverse_of_mass(const Dense<Scalar>& mass,
                                    const std::vector<std::string>& names) {
    if constexpr (may_be_large<Scalar, N>) {
        if (mass.rows() > largest_plain_size) {
            const Dense<Scalar> factor = transposed(inverse_factor(mass, names));
            return large_product(factor, factor, ProductKind::symmetric_inner);
        }
    }
    return inverse_of_mass(mass, names);
}

} // namespace routh::detail

#ifdef ROUTH_SEPARATE_COMPILATION
namespace routh::detail {
extern template Dense<double> large_product(const Dense<double>&, const Dense<double>&,
                                            ProductKind);
} // namespace routh::detail
#endif
