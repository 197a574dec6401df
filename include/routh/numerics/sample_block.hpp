#pragma once

#include <routh/core/scalar.hpp>
#include <routh/numerics/dense.hpp>

#include <Eigen/Core>

namespace routh::detail {

/// The exact motion is computed, and stored columns are padded, in blocks of this many samples, so
/// that vector stores are aligned and need no remainder loop.
inline constexpr Index sample_block = 16;

constexpr Index whole_blocks(Index samples) {
    return (samples + sample_block - 1) / sample_block * sample_block;
}

/// A sum for each of `sample_block` successive samples, which stays in vector registers.
template <Real Scalar>
class SampleBlock {
public:
    // Not `Constant`: Eigen fills that through memory, with narrow stores that stall the wide load
    // after them.
    explicit SampleBlock(const Scalar& offset) : sums_(Samples::Ones() * offset) {}

    /// Adds factor · samples, in two halves that are small enough for GCC to inline at -O2.
    EIGEN_ALWAYS_INLINE void add(const Scalar& factor, const Scalar* samples) {
        const Eigen::Map<const Samples> given(samples);
        constexpr int half = sample_block / 2;
        sums_.template head<half>() += given.template head<half>() * factor;
        sums_.template tail<half>() += given.template tail<half>() * factor;
    }

    /// Adds Σ_j matrix(row, j) · block j, for blocks that follow each other in memory.
    EIGEN_ALWAYS_INLINE void add_row_times(const Dense<Scalar>& matrix, Index row,
                                           const Scalar* blocks) {
        for (Index j = 0; j < matrix.cols(); ++j) {
            add(matrix(row, j), blocks + j * sample_block);
        }
    }

    EIGEN_ALWAYS_INLINE void write(Scalar* out) const { Eigen::Map<Samples>{out} = sums_; }

    Scalar total() const { return sums_.sum(); }

private:
    using Samples = Eigen::Array<Scalar, sample_block, 1>;
    Samples sums_;
};

} // namespace routh::detail
