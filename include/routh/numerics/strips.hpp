#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

#include <algorithm>
#include <concepts>

// The storage and the arithmetic of the kernels for large matrices. Those act on all rows alike, so
// they take a strip of rows at a time, which stays in the cache while its columns pass through the
// registers.

namespace routh::detail {

/// Up to this many rows, plain loops are as fast as the kernels.
inline constexpr Index largest_plain_size = 32;

/// Whether a system of compile-time size N can need the kernels. No other compiles them.
template <Real Scalar, int N>
inline constexpr bool may_be_large = std::floating_point<Scalar> &&
                                     (N == Eigen::Dynamic || N > largest_plain_size);

/// One column of a strip, in three SIMD registers. It is built on Eigen's packet functions, since a
/// fixed array takes several times as long to compile, and plain loops stay in memory at -O2.
template <std::floating_point Scalar>
struct StripSlice {
    using Packet = typename Eigen::internal::packet_traits<Scalar>::type;
    static constexpr Index width = Eigen::internal::packet_traits<Scalar>::size;
    static constexpr Index height = 3 * width;

    EIGEN_ALWAYS_INLINE static StripSlice all(Scalar value) {
        const Packet packet = Eigen::internal::pset1<Packet>(value);
        return {packet, packet, packet};
    }

    EIGEN_ALWAYS_INLINE static StripSlice at(const Scalar* from) {
        using Eigen::internal::ploadu;
        return {ploadu<Packet>(from), ploadu<Packet>(from + width),
                ploadu<Packet>(from + 2 * width)};
    }

    EIGEN_ALWAYS_INLINE void store(Scalar* to) const {
        Eigen::internal::pstoreu(to, top);
        Eigen::internal::pstoreu(to + width, middle);
        Eigen::internal::pstoreu(to + 2 * width, bottom);
    }

    EIGEN_ALWAYS_INLINE StripSlice operator+(const StripSlice& x) const {
        using Eigen::internal::padd;
        return {padd(top, x.top), padd(middle, x.middle), padd(bottom, x.bottom)};
    }

    EIGEN_ALWAYS_INLINE StripSlice operator-(const StripSlice& x) const {
        using Eigen::internal::psub;
        return {psub(top, x.top), psub(middle, x.middle), psub(bottom, x.bottom)};
    }

    EIGEN_ALWAYS_INLINE StripSlice operator*(const StripSlice& x) const {
        using Eigen::internal::pmul;
        return {pmul(top, x.top), pmul(middle, x.middle), pmul(bottom, x.bottom)};
    }

    /// This + x y, fused where the processor can.
    EIGEN_ALWAYS_INLINE StripSlice plus(const StripSlice& x, const StripSlice& y) const {
        using Eigen::internal::pmadd;
        return {pmadd(x.top, y.top, top), pmadd(x.middle, y.middle, middle),
                pmadd(x.bottom, y.bottom, bottom)};
    }

    Packet top;
    Packet middle;
    Packet bottom;
};

/// Copies the strip of a plain matrix that begins at `row`. Past the last row it has zeros.
template <std::floating_point Scalar>
void pack_strip(const Dense<Scalar>& matrix, Index row, Scalar* slices) {
    using Slice = StripSlice<Scalar>;
    const Index count = matrix.rows() - row;
    for (Index j = 0; j < matrix.cols(); ++j, slices += Slice::height) {
        if (count >= Slice::height) {
            Slice::at(column_of(matrix, j) + row).store(slices);
        } else {
            Slice::all(0).store(slices);
            std::copy_n(column_of(matrix, j) + row, count, slices);
        }
    }
}

/// The same of its transpose.
template <std::floating_point Scalar>
void pack_transposed_strip(const Dense<Scalar>& matrix, Index row, Scalar* slices) {
    using Slice = StripSlice<Scalar>;
    const Index count = std::min(matrix.cols() - row, Slice::height);
    for (Index j = 0; j < matrix.rows(); ++j, slices += Slice::height) {
        Slice::all(0).store(slices);
        for (Index i = 0; i < count; ++i) {
            slices[i] = column_of(matrix, row + i)[j];
        }
    }
}

/// Writes a slice into a column of a plain matrix, from `row` on and as far as that has rows.
template <std::floating_point Scalar>
void unpack_slice(const Scalar* slice, Index row, Index column, Dense<Scalar>& matrix) {
    using Slice = StripSlice<Scalar>;
    if (row + Slice::height <= matrix.rows()) {
        Slice::at(slice).store(column_of(matrix, column) + row);
    } else {
        std::copy_n(slice, matrix.rows() - row, column_of(matrix, column) + row);
    }
}

/// A whole matrix as strips of `height` rows, each by columns.
template <std::floating_point Scalar>
class Strips {
public:
    static constexpr Index height = StripSlice<Scalar>::height;

    /// Zeros.
    Strips(Index rows, Index columns)
        : values_(zeros<Scalar>(height * columns, (rows + height - 1) / height)) {}

    explicit Strips(const Dense<Scalar>& matrix) : Strips(matrix.rows(), matrix.cols()) {
        for (Index strip = 0; strip < count(); ++strip) {
            pack_strip(matrix, strip * height, slice(strip, 0));
        }
    }

    Index count() const { return values_.cols(); }
    Scalar* slice(Index strip, Index column) { return column_of(values_, strip) + column * height; }
    Scalar& operator()(Index row, Index column) {
        return slice(row / height, column)[row % height];
    }

    /// Overwrites a plain matrix of the same size.
    void unpack(Dense<Scalar>& matrix) {
        for (Index strip = 0; strip < count(); ++strip) {
            for (Index j = 0; j < matrix.cols(); ++j) {
                unpack_slice(slice(strip, j), strip * height, j, matrix);
            }
        }
    }

private:
    Dense<Scalar> values_;
};

} // namespace routh::detail
